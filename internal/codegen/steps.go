package codegen

import "github.com/honejit/hone/internal/ssa"

// A loop's counter and its next value can share a register only if nothing reads the
// counter after the step. So an address that comes later counts back from the next value:
//
//	add rdi, 1                  not:   lea rax, [rdi + 1]
//	cmp byte ptr [rdi], 0              cmp byte ptr [rdi + 1], 0
//	jne loop                           mov rdi, rax

// noteSteps finds the counters among the parameters that an edge sets.
func (s *Selector) noteSteps(edge *ssa.EdgeData) {
	f := s.Func
	if !f.Dominators().Dominates(edge.To, edge.From) {
		return
	}
	for i, arg := range edge.Args {
		if in := f.Inst(arg); in.Op == ssa.OpAdd && in.Args[0] == f.Blocks[edge.To].Params[i] && in.Type == f.Pointer {
			s.values[in.Args[0]].step = arg
		}
	}
}

// Stepped returns the next value of v and how much greater that is, if v is a counter that has been stepped by now.
func (s *Selector) Stepped(v ssa.Value) (next ssa.Value, by int64, ok bool) {
	f := s.Func
	if f.Inst(v).Op != ssa.OpParam || s.values[v].step == ssa.NoValue {
		return ssa.NoValue, 0, false
	}
	next = s.values[v].step
	step, isConstant := f.IntConst(f.Inst(next).Args[1])
	by = f.Pointer.Signed(step)
	isDone := !s.values[next].passed && f.Dominators().Dominates(f.Home[next], s.block)
	return next, by, isConstant && isDone && by == int64(int16(by))
}

package opt

import (
	"github.com/honejit/hone/internal/ssa"
)

// InsertChecks puts a bounds check in front of each access of an unguarded memory that may trap.
//
//	                                  trap_if (zext p) + 12 > length
//	x = load [base + p + 8]    =>     x = load [base + p + 8] !no_trap
//
// The passes before it see the code that they would with guard pages. That is a fifth of the instructions,
// and no index has a second use, in 64 bits, that would keep it from being narrowed or folded.
// The pass keeps the graph, and takes linear time.
func InsertChecks(c *Context) {
	f, r := c.Func, &c.rewriter
	if r.f = f; !f.Memory.Unguarded {
		return
	}
	for b := range ssa.Block(len(f.Blocks)) {
		length := ssa.NoValue
		for _, v := range r.begin(b) {
			if in := *f.Inst(v); f.Memory.NeedsCheck(&in) {
				if r.at(v); length == ssa.NoValue {
					length = f.MemoryLength(r.insert)
				}
				fails := r.insert(r.exceeds(in.Args[1], int64(in.Offset())+int64(in.Part.Size()), length))
				r.insert(ssa.Inst{Op: ssa.OpTrapIf, Args: [3]ssa.Value{fails}, Imm: uint64(ssa.TrapMemoryBounds)})
				f.Inst(v).Flags |= ssa.FlagNoTrap
			} else if in.Op.Is(ssa.Writes) && in.Op != ssa.OpStore {
				length = ssa.NoValue // a call may grow the memory
			}
			r.keep(v)
		}
		r.end()
	}
}

// exceeds returns the comparison that fails a bounds check. The index may be NoValue.
func (r *rewriter) exceeds(index ssa.Value, end int64, length ssa.Value) ssa.Inst {
	if index == ssa.NoValue {
		return comparison(ssa.UGt, r.f.Const(ssa.I64, uint64(end)), length)
	}
	wide := r.insert(operation(ssa.OpZExt, ssa.I64, index, ssa.NoValue))
	if end == 1 { // which needs no sum
		return comparison(ssa.UGe, wide, length)
	}
	return comparison(ssa.UGt, r.insert(operation(ssa.OpAdd, ssa.I64, wide, r.f.Const(ssa.I64, uint64(end)))), length)
}

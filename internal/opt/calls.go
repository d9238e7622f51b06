package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	callsShared  = tuning.NewMetric("calls_shared", "calls of const or pure functions replaced by an earlier one")
	callsHoisted = tuning.NewMetric("calls_hoisted", "calls of const functions moved out of a loop")
)

const (
	maxRememberedCalls = 8   // that one is compared with
	maxFrontSize       = 128 // instructions of a block in front of a loop that are searched for writes
)

// ShareCalls makes fewer calls of the functions that C declares const or pure,
// as the C library does those behind isalpha, errno and strlen.
//
//	  n = call @strlen(s)                  n = call @strlen(s)
//	  branch n, loop(0), done              table = call @ctype_table()
//	loop(i):                       =>      branch n, loop(0), done
//	  table = call @ctype_table()        loop(i):
//	  ...                                  ...
//	  m = call @strlen(s)                  branch (cmp ult, next, n), ...
//	  branch (cmp ult, next, m), ...
//
// A const function depends only on its arguments, so an equal call that dominates
// it has the result. Without arguments it has just one, which can be had in front
// of the loops around it. A pure function also reads memory, so it is shared only
// with the last call before a loop that writes nothing. The time is linear.
func ShareCalls(c *Context) {
	s := &c.callSharer
	s.loopEditor, s.record, c.loops.f = &c.loops, c.Record, c.Func
	if s.f.Module == nil || !slices.ContainsFunc(s.f.Insts, func(in ssa.Inst) bool { return s.traitsOf(&in) != 0 }) {
		return
	}
	s.start(c.Func)
	s.earlier, s.changed, s.judged = s.earlier[:0], false, analysis.Body
	for _, b := range s.Order {
		s.shareIn(b)
	}
	if s.changed {
		resolveFunc(s.f)
		c.unfolded = true
		TidyUp(c)
	}
}

type callSharer struct {
	*loopEditor
	record  *tuning.Record
	earlier []earlierCall
	changed bool

	judged   analysis.Loop // the last of which it was asked whether it writes
	isSilent bool
}

type earlierCall struct {
	call, result ssa.Value
	scope        ssa.Block // it has run in the blocks that this dominates
}

func (s *callSharer) traitsOf(in *ssa.Inst) ssa.FuncTraits {
	if in.Op != ssa.OpCall || in.Flags&ssa.FlagReadOnly == 0 {
		return 0
	}
	return s.f.Module.Global(in.Symbol()).Traits & (ssa.Pure | ssa.Const)
}

func (s *callSharer) shareIn(b ssa.Block) {
	f, insts := s.f, s.f.Block(b).Insts
	kept := insts[:0]
	for i := 0; i < len(insts); i++ {
		v := insts[i]
		hasOneResult := s.traitsOf(f.Inst(v)) != 0 && f.Inst(insts[i+1]).Op == ssa.OpResult && len(f.CallSignature(v).Results) == 1
		if hasOneResult && len(f.CallSignature(v).Passing) == 0 && !f.IsFrameBound(v) && s.takeOut(earlierCall{v, insts[i+1], b}) {
			s.changed = true
			i++
		} else {
			kept = append(kept, v)
		}
	}
	f.Block(b).Insts = kept
}

// takeOut reports whether it has replaced or moved a call.
func (s *callSharer) takeOut(this earlierCall) bool {
	f, b := s.f, this.scope
	resolveAll(f, f.Args(this.call))
	isSlot := func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpSlotAddr } // as a struct that goes by reference is
	isConst := s.traitsOf(f.Inst(this.call))&ssa.Const != 0 && !slices.ContainsFunc(f.Args(this.call), isSlot)
	for _, other := range slices.Backward(s.earlier[max(len(s.earlier)-maxRememberedCalls, 0):]) {
		isEqual := f.Inst(other.call).Symbol() == f.Inst(this.call).Symbol() && slices.Equal(f.Args(other.call), f.Args(this.call)) &&
			f.Type(other.result) == f.Type(this.result)
		if isEqual && s.dominators.Dominates(other.scope, b) && (isConst || s.isUnchangedSince(other.call, s.Of(b))) {
			f.Replace(this.result, other.result)
			s.record.Count(callsShared)
			return true
		}
	}
	outermost := analysis.Body
	if isConst && len(f.Args(this.call)) == 0 && !f.Block(b).Cold {
		outermost = s.outermostAround(b)
	}
	if outermost != analysis.Body {
		s.moveInFront(this.call, outermost)
		s.moveInFront(this.result, outermost)
		f.Disown(this.call, this.result)
		this.scope = s.Data[outermost].Header
		s.record.Count(callsHoisted)
	}
	s.earlier = append(s.earlier, this)
	return outermost != analysis.Body
}

// outermostAround returns the outermost of the nearest few loops around b that has a preheader, or Body.
func (s *callSharer) outermostAround(b ssa.Block) (outermost analysis.Loop) {
	const maxLoops = 3
	for loop, n := s.Of(b), 0; loop != analysis.Body && !s.Data[loop].Irreducible && n < maxLoops; loop, n = s.Data[loop].Parent, n+1 {
		outermost = loop
	}
	return outermost
}

// isUnchangedSince reports whether nothing is written from a call just before an inner loop to anywhere in that.
func (s *callSharer) isUnchangedSince(call ssa.Value, loop analysis.Loop) bool {
	f := s.f
	if loop == analysis.Body || !s.isInnermost(loop) || len(s.entriesOf(loop)) != 1 {
		return false
	}
	writes := func(v ssa.Value) bool {
		in := f.Inst(v)
		return in.Op.Is(ssa.Writes) && s.traitsOf(in) == 0 || isVolatile(in)
	}
	front := f.Edge(s.entries[0]).From
	if block := f.Block(front); front != f.Home[call] && len(block.Preds) == 1 && len(block.Insts) <= maxFrontSize && !slices.ContainsFunc(block.Insts, writes) {
		front = f.Edge(block.Preds[0]).From
	}
	if front != f.Home[call] || len(f.Block(front).Insts) > maxFrontSize {
		return false
	}
	if loop != s.judged {
		s.judged, s.isSilent = loop, !s.hasInst(loop, writes)
	}
	insts := f.Block(front).Insts
	return s.isSilent && !slices.ContainsFunc(insts[slices.Index(insts, call):], writes)
}

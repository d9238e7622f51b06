package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file gives an i32 counter that cannot wrap a twin of pointer width, which then takes its place.

var countersWidened = tuning.NewMetric("counters_widened", "32-bit loop counters made as wide as the addresses that they index")

// counter is one that is of pointer width, or whose extension moves as it does.
type counter struct {
	analysis.Counter
	loop           analysis.Loop
	extension      ssa.Op
	wide, wideNext ssa.Value // once they are needed
	hasPointers    bool
}

func (r *addressReducer) consider(c counter) {
	switch step := *r.f.Inst(c.Next); {
	case step.Type == ssa.I64:
		c.wide, c.wideNext = c.Param, c.Next
	case step.Type != ssa.I32:
		return
	case step.Flags&ssa.FlagNoSignedWrap != 0:
		c.extension = ssa.OpSExt
	case r.modes != IndexAndOffset && (step.Flags&ssa.FlagNoUnsignedWrap != 0 || r.staysBelowLimit(c)):
		c.extension = ssa.OpZExt
	default:
		return
	}
	r.counters = append(r.counters, c)
}

// staysBelowLimit reports whether a counter goes up by one, and is always below some unsigned integer.
func (r *addressReducer) staysBelowLimit(c counter) bool {
	test, ok := r.exitTestOf(c.loop, c.Counter)
	step, _ := r.f.IntConst(r.f.Inst(c.Next).Args[1])
	return ok && step == 1 && r.prover.HoldsIn(analysis.Relation{Cond: ssa.ULt, X: c.Param, Y: test.Y}, r.Data[c.loop].Header)
}

// counterOf returns the counter whose Param or Next is v, if it needs no extension or the one given, or else nil.
func (r *addressReducer) counterOf(v ssa.Value, extension ssa.Op) *counter {
	if int(v) >= len(r.numbers) || r.numbers[v] == 0 {
		return nil
	}
	if c := &r.counters[r.numbers[v]-1]; c.extension == extension || c.extension == ssa.OpInvalid {
		return c
	}
	return nil
}

// widened returns the counter's twin, which gets its arguments when the counter retires.
func (r *addressReducer) widened(c *counter) ssa.Value {
	if f := r.f; c.wide == ssa.NoValue {
		c.wide = f.NewValue(ssa.Inst{Op: ssa.OpParam, Type: ssa.I64}, r.Data[c.loop].Header, 0)
		c.wideNext = f.NewValue(ssa.Inst{Op: ssa.OpAdd, Type: ssa.I64}, f.Home[c.Next], f.Pos[c.Next])
	}
	return c.wide
}

// twinOf returns the twin of v, if that is a narrow counter, or its next value, of a loop around b.
func (r *addressReducer) twinOf(v ssa.Value, extension ssa.Op, b ssa.Block) ssa.Value {
	c := r.counterOf(v, extension)
	if c == nil || !r.Contains(c.loop, b) {
		return ssa.NoValue
	}
	if wide := r.widened(c); v == c.Param {
		return wide
	}
	return c.wideNext
}

// extended returns an integer as an i64, in front of a loop.
func (r *addressReducer) extended(extension ssa.Op, v ssa.Value, loop analysis.Loop) ssa.Value {
	if r.f.Type(v) == ssa.I64 {
		return v
	}
	if twin := r.twinOf(v, extension, r.preheader(loop)); twin != ssa.NoValue {
		return twin
	}
	return r.placeInFront(loop, operation(extension, ssa.I64, v, ssa.NoValue))
}

// widenCounters replaces the extensions of counters by twins, and then each counter that has a twin.
func (r *addressReducer) widenCounters() {
	f := r.f
	if !slices.ContainsFunc(r.counters, func(c counter) bool { return c.extension != ssa.OpInvalid }) {
		return
	}
	for _, b := range r.Order {
		if r.Of(b) == analysis.Body || f.Block(b).Cold {
			continue
		}
		f.Block(b).Insts = slices.DeleteFunc(f.Block(b).Insts, r.replaceExtension)
	}
	for i := range r.counters { // an inner one may give an outer one a twin
		if c := &r.counters[i]; c.wide != ssa.NoValue && c.wide != c.Param {
			r.retire(c)
		}
	}
	for i := range r.counters {
		if c := &r.counters[i]; c.wide != ssa.NoValue && c.wide != c.Param && r.isInnermost(c.loop) {
			r.truncateOnExits(c)
		}
	}
}

// truncateOnExits keeps the truncations that only the ways out of a loop need from running in every iteration.
func (r *addressReducer) truncateOnExits(c *counter) {
	f := r.f
	for _, b := range r.blocksOf(c.loop) {
		stay, leaves := r.stayingEdge(b, c.loop)
		if !leaves {
			continue
		}
		exit := f.Block(b).Succs[boolBit(f.Block(b).Succs[0] == stay)]
		for i, arg := range f.Edge(exit).Args {
			if arg == c.Param || arg == c.Next {
				way := f.SplitEdge(exit)
				r.Adopt(way, analysis.Body) // all that matters now is that it is not in this loop
				narrow := f.NewValue(*f.Inst(arg), way, f.Pos[arg])
				appendBeforeEnd(f, way, narrow)
				f.Edge(f.Block(way).Succs[0]).Args[i] = narrow
				break
			}
		}
	}
}

// replaceExtension reports whether it has replaced v by a twin. If pointers have
// taken over a counter's addresses, its extensions are most likely dead, and so may it be.
func (r *addressReducer) replaceExtension(v ssa.Value) bool {
	in := *r.f.Inst(v)
	if in.Op != ssa.OpSExt && in.Op != ssa.OpZExt || r.f.Type(in.Args[0]) != ssa.I32 {
		return false
	}
	if c := r.counterOf(in.Args[0], in.Op); c == nil || c.hasPointers && c.wide == ssa.NoValue {
		return false
	}
	twin := r.twinOf(in.Args[0], in.Op, r.f.Home[v])
	if twin != ssa.NoValue {
		r.f.Replace(v, twin)
	}
	return twin != ssa.NoValue
}

// retire puts a counter's twin in its place, and makes the counter and its step truncations.
func (r *addressReducer) retire(c *counter) {
	f, header, home := r.f, r.Data[c.loop].Header, r.f.Home[c.Next]
	entry := f.Block(r.preheader(c.loop)).Succs[0]
	first, step := r.extended(c.extension, f.Edge(entry).Args[c.Place], c.loop), r.extended(c.extension, f.Inst(c.Next).Args[1], c.loop)
	if r.modes == OffsetOnly {
		r.widenExitTest(c)
	}
	*f.Inst(c.wideNext) = operation(ssa.OpAdd, ssa.I64, c.wide, step)
	f.Inherit(c.wideNext, c.Next)
	f.Block(home).Insts = slices.Insert(f.Block(home).Insts, slices.Index(f.Block(home).Insts, c.Next), c.wideNext)
	*f.Inst(c.Next) = operation(ssa.OpTrunc, ssa.I32, c.wideNext, ssa.NoValue)
	*f.Inst(c.Param) = operation(ssa.OpTrunc, ssa.I32, c.wide, ssa.NoValue)
	f.Block(header).Insts = slices.Insert(f.Block(header).Insts, 0, c.Param)
	f.Block(header).Params[c.Place] = c.wide
	for _, e := range f.Block(header).Preds {
		f.Edge(e).Args[c.Place] = c.wideNext
	}
	f.Edge(entry).Args[c.Place] = first
	r.changed = true
	r.record.Count(countersWidened)
}

// widenExitTest compares the twin instead, for a target that has no narrow compares.
func (r *addressReducer) widenExitTest(c *counter) {
	test, ok := r.exitTestOf(c.loop, c.Counter)
	if ok && (!test.Cond.IsOrder() || test.Cond.IsSigned() == (c.extension == ssa.OpSExt)) {
		r.setExitTest(c.loop, analysis.Relation{Cond: test.Cond, X: c.wideNext, Y: r.extended(c.extension, test.Y, c.loop)})
	}
}

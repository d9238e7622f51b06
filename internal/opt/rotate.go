package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	rotationLimit = tuning.NewNumber("rotate-loops.size-limit", 16, "instructions that the test at the top of a loop may have, to be copied in front of it")

	loopsRotated = tuning.NewMetric("loops_rotated", "loops whose test was moved from the top to the bottom")
)

// RotateLoops turns `while (c) body` into `if (c) do body while (c)`.
//
//	  jump test(0)                       branch (cmp ult, 0, n), body(0), done
//	test(i):                           body(i):
//	  branch (cmp ult, i, n), body, done   ...
//	body:                         =>     next = add i, 1
//	  ...                                branch (cmp ult, next, n), body(next), done
//	  jump test(add i, 1)
//
// Whatever enters the loop now runs its body, so [HoistInvariants] can move loads
// and divisions in front of it, and [CloneLoops] knows its last iteration. Only
// inner loops gain by that. The edges into the loop are led to a copy of its
// header, so every path runs the same instructions as before. The time is linear.
func RotateLoops(c *Context) {
	l, f := &c.loops, c.Func
	if !l.start(f) {
		return
	}
	l.chosen = l.chosen[:0]
	for loop := analysis.Loop(1); int(loop) < len(l.Data); loop++ {
		if l.isInnermost(loop) && l.testsAtTop(loop) && l.isWorthRotating(c, l.Data[loop].Header) {
			l.chosen = append(l.chosen, loop)
			l.preheader(loop)
		}
	}
	if len(l.chosen) == 0 {
		return
	}
	c.copier.start(f)
	for _, loop := range l.chosen {
		test := c.copier.copy(l.blocksOf(loop)[:1])
		f.Redirect(f.Block(l.preheader(loop)).Succs[0], test)
		// The poll that stays in the loop is enough.
		f.Block(test).Insts = slices.DeleteFunc(f.Block(test).Insts, isPoll(f))
	}
	c.Record.Add(loopsRotated, len(l.chosen))
	c.copier.finish(c)
	TidyUp(c)
}

// testsAtTop reports whether a loop's header can leave it, and no block that goes back to the header can.
func (l *loopEditor) testsAtTop(loop analysis.Loop) bool {
	header := l.Data[loop].Header
	if _, ok := l.stayingEdge(header, loop); !ok {
		return false
	}
	return !slices.ContainsFunc(l.f.Block(header).Preds, func(e ssa.Edge) bool {
		if !l.IsBackEdge(l.f.Edge(e)) {
			return false
		}
		_, exits := l.stayingEdge(l.f.Edge(e).From, loop)
		return exits
	})
}

func (l *loopEditor) isWorthRotating(c *Context, header ssa.Block) bool {
	f := l.f
	insts := f.Block(header).Insts
	if f.Block(header).Cold || slices.ContainsFunc(insts, func(v ssa.Value) bool { return f.Inst(v).Op.Is(ssa.Writes) || !canCopy(f, v) }) {
		return false
	}
	fits := len(insts) <= rotationLimit.Value(c.Settings)
	switch pos := f.Pos[f.Terminator(header)]; {
	case !c.Record.Explaining:
	case fits:
		c.Record.Decide("rotated the loop at position %d", pos)
	default:
		c.Record.Decide("not rotated: the test at position %d has %d instructions > %s", pos, len(insts), rotationLimit.Name)
	}
	return fits
}

package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/tuning"
)

// A function may begin with bare blocks, which run before it has a frame. They all come before the prologue in the
// code too, so that the tables for unwinding describe it like any other.

var framesDelayed = tuning.NewMetric("frames_delayed", "functions that build their frame only on the ways that need it")

// IsBare reports whether the code being emitted runs without a frame.
func (e *Emitter) IsBare() bool { return e.bare }

// frameStart returns the block in front of which the frame is to be built.
func (e *Emitter) frameStart() int32 {
	f := e.Func
	if f.FrameStart == 0 || e.Frame.Locals > abi.UncheckedFrame/2 {
		return 0
	}
	needsFrame := func(loc mach.Loc) bool {
		return loc.Kind() != mach.InConst && (!loc.IsReg() || f.Registers.CalleeSaved.Has(loc.Reg()))
	}
	moves := func(r mach.Range) bool {
		return slices.ContainsFunc(mach.Of(f.Moves, r), func(m mach.Move) bool { return needsFrame(m.From) || needsFrame(m.To) })
	}
	isFramed := func(in mach.Inst) bool {
		return in.Traits&mach.Calls != 0 || slices.ContainsFunc(f.OperandsOf(&in), func(o mach.Operand) bool { return needsFrame(o.Loc) })
	}
	for i := range f.Blocks {
		block := &f.Blocks[i]
		if block.Bare && (moves(block.Moves) || slices.ContainsFunc(mach.Of(f.Insts, block.Insts), isFramed) ||
			slices.ContainsFunc(mach.Of(f.Edges, block.Succs), func(edge mach.Edge) bool { return edge.To != f.FrameStart && moves(edge.Moves) })) {
			return 0
		}
	}
	e.Record.Count(framesDelayed)
	return f.FrameStart
}

// putBareFirst reorders the nodes, so that the block that starts the frame follows the bare ones.
func (l *layout) putBareFirst() {
	rank := func(n int32) int {
		if e := n - l.edgeNode(0); e >= 0 {
			n = l.f.Edges[e].From
		} else if n == l.frameStart {
			return 1
		}
		if l.f.Blocks[n].Bare {
			return 0
		}
		return 2
	}
	slices.SortStableFunc(l.order, func(a, b int32) int { return rank(a) - rank(b) })
}

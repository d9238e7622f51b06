package irgen

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// sweep is a loop as C has them: it tests before it starts and at its bottom, and
// its counter, which stays within 28 of an origin, addresses the middle of an area.
type sweep struct {
	*generator
	area             area
	counter, pointer ssa.Value
	origin           uint64
	flags            ssa.Flags // that hold for the counter
	extension        ssa.Op
	scale            ssa.Value // at most 8
}

// sweepLoop emits a loop with several counters, whose accesses meet those of the neighbouring iterations.
func (g *generator) sweepLoop() {
	g.repeat(func(times int) {
		t, size := oneOf(g.dice, ssa.I32, ssa.I32, g.Func.Pointer), oneOf[int64](g.dice, 1, 2, 3, 4, 4, 8, -4)
		s := sweep{generator: g, area: g.areas[firstWorkArea], origin: 32, flags: ssa.FlagNoSignedWrap, extension: oneOf(g.dice, ssa.OpSExt, ssa.OpSExt, ssa.OpZExt)}
		if s.scale = g.Const(t, uint64(size)); g.oneIn(5) {
			s.scale = g.below(t, 9)
		}
		if g.oneIn(5) {
			s.origin, s.flags = oneOf[uint64](g.dice, math.MaxInt32-5, t.Mask()-5), 0
		} else if g.oneIn(3) {
			s.flags = 0
		}
		s.run(g.with(ssa.OpAdd, g.below(t, 4), s.origin), g.below(t, times+1), size)
	})
}

func (s *sweep) run(first, trips ssa.Value, size int64) {
	t := s.Func.Type(first)
	step, goesOn := oneOf(s.dice, s.Const(t, 1), s.Const(t, 1), s.Const(t, t.Mask()), s.Const(t, 2), s.with(ssa.OpAdd, s.below(t, 2), 1)), ssa.Ne
	limit := s.Binary(ssa.OpAdd, first, s.Binary(ssa.OpMul, trips, step))
	if s.origin == 32 {
		if goesOn = oneOf(s.dice, ssa.Ne, ssa.SLt, ssa.ULt, ssa.SLe); goesOn == ssa.SLe {
			limit = s.Binary(ssa.OpSub, limit, step)
		}
		if step == s.Const(t, t.Mask()) {
			goesOn = goesOn.Swapped()
		}
	}
	header, exit, start := s.newTarget(), s.newTarget(t), len(s.pool)
	s.counter, s.pointer = s.Func.AddParam(header.block, t), s.Func.AddParam(header.block, s.Func.Pointer)
	twin := s.Func.AddParam(header.block, t)
	to := func(where target, args ...ssa.Value) ssa.Destination {
		return ssa.Destination{Block: where.block, Args: args}
	}
	s.Branch(s.Compare(goesOn, first, limit), to(header, first, s.middle(), first), to(exit, first))
	s.SetBlock(header.block)
	if s.oneIn(4) {
		s.search(exit)
	} else {
		for range 1 + s.IntN(3) {
			s.visit(exit)
		}
		if s.oneIn(4) {
			s.observe(twin)
		}
	}
	next := s.promise(s.Binary(ssa.OpAdd, s.counter, step))
	back := to(header, next, s.with(ssa.OpAdd, s.pointer, uint64(size)), s.Binary(ssa.OpAdd, twin, step))
	s.Branch(s.Compare(goesOn, next, limit), back, to(exit, oneOf(s.dice, next, first, first)))
	s.pool = s.pool[:start]
	s.enter(exit)
}

func (s *sweep) middle() ssa.Value {
	return s.with(ssa.OpAdd, s.area.base, uint64(s.area.start+areaSize/2))
}

func (s *sweep) promise(v ssa.Value) ssa.Value {
	s.Func.Inst(v).Flags = s.flags
	return v
}

// search leaves with the counter if the byte at its place is small.
func (s *sweep) search(exit target) {
	rest := s.newTarget()
	found := s.Compare(ssa.ULt, s.LoadPart(ssa.OpLoad, ssa.I32, ssa.I8, s.place()), s.Const(ssa.I32, s.Uint64N(24)))
	s.Branch(found, ssa.Destination{Block: exit.block, Args: []ssa.Value{s.counter}}, s.edgeTo(rest))
	s.enter(rest)
}

// visit loads near the counter's place, and stores there, perhaps only in some iterations. It may trap or leave first.
func (s *sweep) visit(exit target) {
	if s.oneIn(8) {
		oneOf(s.dice, s.trapIf, s.store, func() { s.continueIf(s.condition(), exit) })()
	}
	at, part := s.place(), s.intUpTo(ssa.I64)
	near := func() ssa.Address {
		moved := at
		moved.Offset += oneOf[int32](s.dice, 0, 0, 0, 1, -1, 2, 4, -4, 8, -8)
		return moved
	}
	t := max(part, s.intType())
	v := s.mix(s.loadPart(t, part, near()), s.pick(t))
	if s.oneIn(4) {
		join, arm := s.newTarget(), s.newTarget()
		s.Branch(s.condition(), s.edgeTo(arm), s.edgeTo(join))
		s.enter(arm)
		defer func() {
			s.jumpTo(join)
			s.enter(join)
		}()
	}
	s.StorePart(part, near(), v)
}

// place returns an address that is fixed, or moves with one of the counters.
func (s *sweep) place() ssa.Address {
	at := ssa.Address{Base: s.middle(), Region: s.area.region, Flags: oneOf(s.dice, 0, ssa.FlagNoTrap, ssa.FlagNoTrap, ssa.FlagNoTrap)}
	widened := func(op ssa.Op, v ssa.Value) ssa.Value {
		if s.Func.Type(v) == s.Func.Pointer {
			return v
		}
		return s.Convert(op, s.Func.Pointer, v)
	}
	switch roll := s.IntN(6); {
	case roll == 0:
	case roll == 1:
		at.Base = s.pointer
	case roll == 2 || s.origin != 32:
		distance := s.promise(s.with(ssa.OpSub, s.counter, s.origin))
		at.Index = widened(ssa.OpSExt, s.promise(s.Binary(ssa.OpMul, distance, s.scale)))
	default:
		scale := widened(ssa.OpSExt, s.scale)
		at.Base = s.Binary(ssa.OpSub, at.Base, s.with(ssa.OpMul, scale, s.origin))
		at.Base = s.Binary(ssa.OpAdd, at.Base, s.Binary(ssa.OpMul, widened(s.extension, s.counter), scale))
	}
	return at
}

package opt

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// guardWriter writes the tests that go in front of a cloned loop. Each is about
// all the iterations from 0 to the last. No sum or product that a test relies on
// can wrap unless an earlier test has failed, or another one will.
type guardWriter struct {
	f         *ssa.Func
	prover    *analysis.Prover
	induction *analysis.Induction
	code      []guardStep // of all loops; in no block until a loop is cloned

	entry      ssa.Edge
	exit       analysis.Relation // under which the loop goes on; its X is NoValue if the loop is not counted
	last       ssa.Value         // an i64 that no iteration's number exceeds, once it is needed
	extensions []ssa.Value       // in the loop, whose operands are yet to be kept from wrapping
	firstOwn   ssa.Value         // those before it are not the guards' own
	hopeless   bool              // some test always fails
}

// guardStep is an instruction of a guard. The fast loop needs each test to be nonzero.
type guardStep struct {
	value  ssa.Value
	isTest bool
}

// course is the way that a value moves through the signed or the unsigned integers.
type course struct {
	signed, descends bool
	stride           uint64
}

func (g *guardWriter) begin(entry ssa.Edge) {
	g.entry, g.exit, g.last, g.extensions, g.hopeless = entry, analysis.Relation{}, ssa.NoValue, g.extensions[:0], false
	g.firstOwn = ssa.Value(len(g.f.Insts))
}

// end adds the tests that others have taken for granted.
func (g *guardWriter) end() {
	for i := 0; i < len(g.extensions); i++ {
		in := *g.f.Inst(g.extensions[i])
		g.requireNoWrap(g.first(in.Args[0]), g.courseOf(in.Args[0], in.Op == ssa.OpSExt))
	}
}

func (g *guardWriter) isCounted() bool { return g.exit.X != ssa.NoValue }

func (g *guardWriter) courseOf(v ssa.Value, signed bool) course {
	step, _ := g.induction.Step(v)
	return course{signed, step < 0, uint64(max(step, -step))}
}

// canFollow reports whether guards can tell what v is in every iteration.
func (g *guardWriter) canFollow(v ssa.Value) bool {
	_, ok := g.induction.Step(v)
	return ok && (g.isCounted() || !g.readsCounter(v))
}

// readsCounter is for a value that has a step, which bounds the search.
func (g *guardWriter) readsCounter(v ssa.Value) bool {
	return !g.induction.IsOutside(v) && (g.f.Inst(v).Op == ssa.OpParam || slices.ContainsFunc(g.f.Args(v), g.readsCounter))
}

func (g *guardWriter) isInvariant(v ssa.Value) bool {
	step, ok := g.induction.Step(v)
	return ok && step == 0 && g.canFollow(v)
}

// oriented returns r with an invariant on the right, if it has one.
func (g *guardWriter) oriented(r analysis.Relation) (analysis.Relation, bool) {
	if !g.isInvariant(r.Y) {
		r = r.Swapped()
	}
	return r, g.isInvariant(r.Y)
}

// countBy takes the number of iterations from a relation that each must meet for the next to run, if it can.
func (g *guardWriter) countBy(goesOn analysis.Relation) bool {
	r, ok := g.oriented(goesOn)
	step, moves := g.induction.Step(r.X)
	if ok && moves && step != 0 && (r.Cond == ssa.Ne || r.Cond.IsOrder() && r.Cond.IsLess() == (step > 0)) {
		g.exit = r
	}
	return g.isCounted()
}

// lastIteration returns the number of the iteration in which the exit is sure to be taken.
func (g *guardWriter) lastIteration() ssa.Value {
	if g.last != ssa.NoValue {
		return g.last
	}
	cond, start, limit := g.exit.Cond, g.first(g.exit.X), g.first(g.exit.Y)
	t, way := g.f.Type(start), g.courseOf(g.exit.X, cond.IsSigned())
	distance := g.distance(start, limit, way)
	if cond == ssa.Ne {
		g.require(ssa.Eq, g.with(ssa.OpURem, distance, way.stride), g.f.Const(t, 0))
	} else {
		// The first value that fails lies at most this far past the limit.
		overshoot := way.stride - boolBit(cond != cond.OrEqual())
		g.require(cond.OrEqual(), start, limit)
		room, needed := g.room(limit, way), g.f.Const(t, overshoot)
		if left, isConstant := g.f.IntConst(room); isConstant && left < overshoot && overshoot < way.stride && isPowerOfTwo(way.stride) {
			needed = g.with(ssa.OpAnd, g.binary(ssa.OpSub, g.f.Const(t, 0), distance), overshoot) // just how far
		}
		if !g.exitCannotWrap() {
			g.require(ssa.UGe, room, needed)
		}
		distance = g.with(ssa.OpAdd, distance, overshoot)
	}
	g.last = g.widened(g.with(ssa.OpUDiv, distance, way.stride))
	return g.last
}

// exitCannotWrap reports whether the exit tests the next value of a counter that promises not to wrap.
func (g *guardWriter) exitCannotWrap() bool {
	return g.exit.Cond.IsSigned() && g.f.Inst(g.exit.X).Flags&ssa.FlagNoSignedWrap != 0 &&
		slices.ContainsFunc(g.induction.Counters, func(c analysis.Counter) bool { return c.Next == g.exit.X })
}

// iterations returns one more than lastIteration, if that takes no more instructions. All the values of a type count as 0.
func (g *guardWriter) iterations() (count ssa.Value, ok bool) {
	last := g.lastIteration()
	if in := g.f.Inst(last); in.Op == ssa.OpZExt {
		last = in.Args[0]
	}
	if last < g.firstOwn || g.f.Inst(last).Op != ssa.OpAdd || g.f.Inst(g.f.Inst(last).Args[1]).Op != ssa.OpConst {
		return ssa.NoValue, false
	}
	return g.widened(g.with(ssa.OpAdd, last, 1)), true
}

// distance returns how far it is from one value to another, as an unsigned number.
func (g *guardWriter) distance(from, to ssa.Value, way course) ssa.Value {
	if way.descends {
		from, to = to, from
	}
	return g.binary(ssa.OpSub, to, from)
}

// room returns how far v can go without wrapping.
func (g *guardWriter) room(v ssa.Value, way course) ssa.Value {
	t := g.f.Type(v)
	var extreme uint64
	if way.signed {
		extreme = signBit(t)
	}
	return g.distance(v, g.f.Const(t, extreme-boolBit(!way.descends)), way)
}

func (g *guardWriter) requireNoWrap(start ssa.Value, way course) {
	if way.stride != 0 {
		g.require(ssa.ULe, g.lastIteration(), g.widened(g.with(ssa.OpUDiv, g.room(start, way), way.stride)))
	}
}

// requireAlways tests that r, which has an invariant on the right, holds in every iteration.
func (g *guardWriter) requireAlways(r analysis.Relation) {
	worst, way := g.first(r.X), g.courseOf(r.X, r.Cond.IsSigned())
	if way.stride != 0 {
		if r.Cond == ssa.Ne { // it must not get as far
			r.Cond = [...]ssa.Cond{ssa.ULt, ssa.UGt}[boolBit(way.descends)]
		}
		g.requireNoWrap(worst, way)
		if r.Cond.IsLess() != way.descends {
			step, _ := g.induction.Step(r.X)
			worst = g.binary(ssa.OpAdd, worst, g.with(ssa.OpMul, g.converted(ssa.OpTrunc, g.f.Type(worst), g.lastIteration()), uint64(step)))
		}
	}
	g.require(r.Cond, worst, g.first(r.Y))
}

// span returns how far a value moves in all, as an i64 below 2^62.
func (g *guardWriter) span(way course) ssa.Value {
	if way.stride == 0 {
		return g.f.Const(ssa.I64, 0)
	}
	g.requireAtMost(math.MaxUint32)
	return g.with(ssa.OpMul, g.lastIteration(), way.stride)
}

func (g *guardWriter) requireAtMost(iterations uint64) {
	g.require(ssa.ULe, g.lastIteration(), g.f.Const(ssa.I64, iterations))
}

// boundsGroup stands for the bounds checks whose indexes are one value plus constants.
type boundsGroup struct {
	root, length ssa.Value
	low, high    int64 // the least constant, and the greatest sum of a constant and an end
}

// requireInBounds computes the highest end exactly. An index that wraps upward is only smaller.
func (g *guardWriter) requireInBounds(group boundsGroup) {
	top := g.f.Const(ssa.I64, 0)
	if group.root != ssa.NoValue {
		way := g.courseOf(group.root, false)
		top = g.widened(g.with(ssa.OpAdd, g.first(group.root), uint64(group.low)))
		if way.descends {
			g.require(ssa.UGe, top, g.span(way))
		} else {
			top = g.binary(ssa.OpAdd, top, g.span(way))
		}
	}
	g.require(ssa.ULe, g.with(ssa.OpAdd, top, uint64(group.high-group.low)), g.first(group.length))
}

// requireApart tests that a store never touches the bytes of a load that does not move.
func (g *guardWriter) requireApart(store, load ssa.Inst) {
	var step int64
	pointer := g.f.Pointer
	gap := g.binary(ssa.OpSub, g.first(load.Args[0]), g.first(store.Args[0]))
	if load.Args[1] != ssa.NoValue {
		gap = g.binary(ssa.OpAdd, gap, g.converted(ssa.OpZExt, pointer, g.first(load.Args[1])))
	}
	if index := store.Args[1]; index != ssa.NoValue {
		start := g.first(index)
		if step, _ = g.induction.Step(index); g.f.Type(index) != pointer {
			g.requireNoWrap(start, g.courseOf(index, false))
		}
		gap = g.binary(ssa.OpSub, gap, g.converted(ssa.OpZExt, pointer, start))
	}
	baseStep, _ := g.induction.Step(store.Args[0])
	step += baseStep
	span := g.span(course{stride: uint64(max(step, -step))})
	if step < 0 {
		gap = g.binary(ssa.OpAdd, gap, g.converted(ssa.OpTrunc, pointer, span))
	}
	// From the lowest byte stored to the highest one loaded, around the address space if need be.
	tail := int64(load.Part.Size() - 1)
	gap = g.with(ssa.OpAdd, gap, uint64(int64(load.Offset())-int64(store.Offset())+tail))
	g.require(ssa.UGe, g.widened(gap), g.with(ssa.OpAdd, span, uint64(int64(store.Part.Size())+tail)))
}

// first returns what v is in the first iteration.
func (g *guardWriter) first(v ssa.Value) ssa.Value {
	if g.induction.IsOutside(v) {
		return v
	}
	if counter := g.induction.CounterOf(v); counter != nil {
		return g.f.Edge(g.entry).Args[counter.Place]
	}
	in := *g.f.Inst(v)
	if (in.Op == ssa.OpZExt || in.Op == ssa.OpSExt) && !slices.Contains(g.extensions, v) {
		g.extensions = append(g.extensions, v)
	}
	for i := range g.f.Args(v) {
		in.Args[i] = g.first(in.Args[i])
	}
	if in.Op != ssa.OpLoad {
		in.Flags = 0
	}
	return g.emit(in)
}

func (g *guardWriter) require(cond ssa.Cond, x, y ssa.Value) {
	if g.prover.HoldsOn(analysis.Relation{Cond: cond, X: x, Y: y}, g.entry) {
		return
	}
	if outcome, isConstant := g.f.IntConst(g.emit(comparison(cond, x, y))); isConstant {
		g.hopeless = g.hopeless || outcome == 0
	} else {
		g.code[len(g.code)-1].isTest = true
	}
}

func (g *guardWriter) widened(v ssa.Value) ssa.Value { return g.converted(ssa.OpZExt, ssa.I64, v) }

func (g *guardWriter) converted(op ssa.Op, t ssa.Type, v ssa.Value) ssa.Value {
	if g.f.Type(v) == t {
		return v
	}
	return g.emit(operation(op, t, v, ssa.NoValue))
}

func (g *guardWriter) with(op ssa.Op, x ssa.Value, c uint64) ssa.Value {
	return g.binary(op, x, g.f.Const(g.f.Type(x), c))
}

func (g *guardWriter) binary(op ssa.Op, x, y ssa.Value) ssa.Value {
	in := operation(op, g.f.Type(x), x, y)
	variable, addend := splitConstant(g.f, x)
	switch c, isConstant := g.f.IntConst(y); {
	case op == ssa.OpSub && isConstant:
		return g.with(ssa.OpAdd, x, -c)
	case op == ssa.OpAdd && isConstant && x >= g.firstOwn && variable != x && variable != ssa.NoValue:
		return g.with(ssa.OpAdd, variable, c+uint64(addend))
	case op == ssa.OpSub && x == y, op == ssa.OpURem && c == 1:
		return g.f.Const(in.Type, 0)
	case op == ssa.OpUDiv && c == 1, op == ssa.OpMul && isConstant && c == 1, op == ssa.OpAdd && isConstant && c == 0:
		return x
	case op == ssa.OpUDiv && isPowerOfTwo(c):
		return g.with(ssa.OpLShr, x, log2(c))
	case op == ssa.OpURem && isPowerOfTwo(c):
		return g.with(ssa.OpAnd, x, c-1)
	case op.Is(ssa.MayTrap):
		in.Flags = ssa.FlagNoTrap // it divides by a stride
	}
	return g.emit(in)
}

func (g *guardWriter) emit(in ssa.Inst) ssa.Value {
	if v := evaluate(g.f, &in); v != ssa.NoValue {
		return v
	}
	from := g.f.Edge(g.entry).From
	v := g.f.NewValue(in, from, g.f.Pos[g.f.Terminator(from)])
	g.code = append(g.code, guardStep{value: v})
	return v
}

// findExit looks for a test that bounds the iterations, from the last that all of them pass to the first.
func (l *loopEditor) findExit(loop analysis.Loop, g *guardWriter) (exit ssa.Block) {
	f, header := l.f, l.Data[loop].Header
	last := ssa.NoBlock
	for _, e := range f.Block(header).Preds {
		if edge := f.Edge(e); l.IsBackEdge(edge) {
			last = l.commonDominator(last, edge.From)
		}
	}
	for b := last; l.Contains(loop, b); b = l.dominators.Idom(b) {
		if stay, ok := l.stayingEdge(b, loop); ok && (b == last || !l.avoidsColdExit(stay, loop)) {
			if goesOn, _ := analysis.RelationOn(f, stay); g.countBy(goesOn) {
				return b
			}
		}
	}
	return ssa.NoBlock
}

// avoidsColdExit reports whether the other edge of e's branch leaves the loop for a cold block.
func (l *loopEditor) avoidsColdExit(e ssa.Edge, loop analysis.Loop) bool {
	to := l.otherEdge(e).To
	return l.f.Block(to).Cold && !l.Contains(loop, to)
}

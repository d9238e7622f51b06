package lanes

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// Loop is one iteration of a loop, and the vector code that is made of it. It is ready for [Loop.Reset].
type Loop struct {
	Streams    []Stream
	Reductions []Reduction

	// These are set by [Loop.Vectorize]. Each concerns a chunk.
	Stores    []Node // none of which overlap
	Exits     Node   // a mask of the lanes whose iterations leave the loop, or None
	Ramps     []Node
	Lanes     int  // the iterations of the rerolled loop
	Rerolled  int  // how many of those make one of the loop as it is
	Reversed  bool // its first lane is the last iteration
	Widening  bool // the loop has vectors already, so that a chunk is one iteration
	ReadsPast bool // it reads bytes that only the iteration after it shows to be there

	// These are set by [Loop.Guard].
	Guards     []Node // must all be nonzero
	Watched    []Node // invariant loads that a round may change, in which case it must be undone
	GuardsSpan bool   // some guard is about all the iterations, and holds only if they are at most [MaxIterations]

	f        *ssa.Func
	nodes    []node
	table    [2 * maxNodes]Node
	accesses []access
	roots    []Node // the stores, terms and exits of an iteration
	least    ssa.Type
	lags     bool
	refusal  Refusal
	pieces   [][16]Node // by Node: what piece has returned
	marks    []Node     // by Node, for whoever needs them
	work     []Node
	covered  []Node // by the place of a store in roots: the condition under which it stores anything new
}

// Reset empties l, keeping its storage.
func (l *Loop) Reset(f *ssa.Func) {
	*l = Loop{
		f: f, nodes: append(l.nodes[:0], node{}), accesses: l.accesses[:0], roots: l.roots[:0], covered: l.covered[:0],
		Streams: l.Streams[:0], Reductions: l.Reductions[:0], Stores: l.Stores[:0], Ramps: l.Ramps[:0],
		Guards: l.Guards[:0], Watched: l.Watched[:0], pieces: l.pieces, marks: l.marks, work: l.work,
	}
}

// Load returns the value of a load, whose operands are given as nodes. Accesses must come in the order in which they run.
func (l *Loop) Load(in *ssa.Inst, base, index Node, isConditional bool) Node {
	return l.loadOf(in, l.locate(in, base, index, isConditional, 0))
}

func (l *Loop) loadOf(in *ssa.Inst, a access) Node {
	return l.intern(Expr{Op: in.Op, Type: in.Type, Part: in.Part, Imm: accessImm(a.stream, a.offset)})
}

// MaxLag is the most iterations for which a loop may keep what it has loaded.
const MaxLag = 2

// Lagging returns what a load has read some iterations before, and what is first the invariant
// start. Vectors load it again, behind a guard that it starts so. It comes before all accesses.
func (l *Loop) Lagging(in *ssa.Inst, base, index, start Node, lag int64) Node {
	a := l.locate(in, base, index, false, lag)
	l.speculate(a.stream, "an iteration needs a value of the one before")
	n := l.loadOf(in, a)
	first := l.At(n, l.Const(ssa.I64, 0))
	if in.Type.IsFloat() {
		first, start = l.convert(ssa.OpBitcast, widthOf(in.Type), first), l.convert(ssa.OpBitcast, widthOf(in.Type), start)
	}
	l.require(ssa.Eq, first, start)
	l.lags = true
	return n
}

// Store adds a store that happens under a condition. It joins any earlier one to the same bytes.
func (l *Loop) Store(in *ssa.Inst, base, index, value, cond Node) {
	a := l.locate(in, base, index, cond != l.Always(), 0)
	store := Expr{Op: ssa.OpStore, Part: in.Part, Imm: accessImm(a.stream, a.offset)}
	if l.Streams[a.stream].Step == 0 {
		l.Refuse("it stores to one place again and again")
	}
	t := l.nodes[value].Type
	place := slices.IndexFunc(l.roots, func(n Node) bool { return l.nodes[n].Imm == store.Imm && l.nodes[n].Part == store.Part })
	old := l.intern(Expr{Op: ssa.OpLoad, Type: t, Part: in.Part, Imm: store.Imm})
	if place < 0 {
		place, l.roots, l.covered = len(l.roots), append(l.roots, None), append(l.covered, cond)
	} else {
		old, l.covered[place] = l.nodes[l.roots[place]].Args[0], l.Either(l.covered[place], cond)
		l.Streams[a.stream].storesTwice = true
	}
	if l.nodes[old].Type != t {
		l.Refuse("it stores values of two types to one place")
	}
	store.Args[0] = l.Select(cond, value, old)
	l.roots[place] = l.intern(store)
}

// Either returns the condition that holds if one of two does. The first may be None.
func (l *Loop) Either(x, y Node) Node {
	switch always := l.Always(); {
	case x == None || y == always:
		return y
	case x == always:
		return x
	}
	return l.Binary(ssa.OpOr, x, y)
}

// Exit adds a condition under which the loop is left early. Exits come after all stores.
func (l *Loop) Exit(cond Node) {
	l.roots = append(l.roots, l.intern(Expr{Op: opExit, Args: [3]Node{cond}}))
}

// Carried returns the value that the iteration before has left in a place. It must become part of a reduction.
func (l *Loop) Carried(t ssa.Type, place int) Node {
	return l.intern(Expr{Op: OpCarried, Type: t, Imm: uint64(place)})
}

// Ramp returns a vector that starts as an invariant, and has another added to its lanes in each iteration.
func (l *Loop) Ramp(lane ssa.Type, start, step Node) Node {
	ramp := l.vector(OpRamp, lane, start, step)
	if !slices.Contains(l.Ramps, ramp) {
		l.Ramps = append(l.Ramps, ramp)
	}
	return ramp
}

// Vectorize makes the code of a chunk, and returns about how many instructions an iteration takes without it.
func (l *Loop) Vectorize() (scalarCost int) {
	l.checkRoots()
	l.Widening = len(l.Ramps) > 0
	const loopControl = 2
	scalarCost = loopControl
	l.visit(l.roots, func(n Node) {
		e := &l.nodes[n]
		scalarCost += max(int(scalarCosts[e.Op]), 1)
		l.Widening = l.Widening || e.Type.IsVector() || e.Part.IsVector()
	})
	for _, r := range l.Reductions {
		l.Widening = l.Widening || l.nodes[r.start].Type.IsVector()
	}
	if l.Rerolled = 1; len(l.Ramps) == 0 {
		l.reroll()
	}
	if l.Widening {
		l.keep()
	} else {
		l.lower()
	}
	return scalarCost
}

// scalarCosts has the operations that take more than one instruction.
var scalarCosts = [256]uint8{
	ssa.OpVMinS: 2, ssa.OpVMinU: 2, ssa.OpVMaxS: 2, ssa.OpVMaxU: 2, ssa.OpVAbs: 3, opDistance: 4, ssa.OpVAvgU: 3,
	ssa.OpVAddSatS: 5, ssa.OpVAddSatU: 3, ssa.OpVSubSatS: 5, ssa.OpVSubSatU: 3, ssa.OpSelect: 2,
	ssa.OpFMin: 7, ssa.OpFMax: 7, ssa.OpToSignedSat: 4, ssa.OpToUnsignedSat: 4,
}

func (l *Loop) checkRoots() {
	exits := 0
	for place, root := range l.roots {
		switch e := &l.nodes[root]; {
		case e.carries:
			l.Refuse("an iteration needs a result of the one before")
		case e.Op == opExit:
			exits++
		case e.Op == ssa.OpStore && l.covered[place] != l.Always():
			l.speculate(e.Stream(), "it stores under a condition")
		}
	}
	if exits > 0 && exits < len(l.roots) {
		l.Refuse("it has a second exit, and does more than search")
	}
	if exits > 0 && l.descends() {
		l.Refuse("it searches downward, which seldom goes far")
	}
	for i, a := range l.accesses {
		isSure := func(b access) bool { return b.covers(a) && !b.isConditional }
		if exits > 0 || !a.isStore && a.isConditional && !slices.ContainsFunc(l.accesses, isSure) {
			l.speculate(l.accesses[i].stream, "it would load what the loop may not")
		}
	}
	if !slices.ContainsFunc(l.Streams, func(s Stream) bool { return s.Step != 0 }) || len(l.roots) == 0 {
		l.Refuse("it does not move through memory")
	}
}

// OnlyCopies reports whether the loop does no more than copy arrays.
func (l *Loop) OnlyCopies() bool {
	return !slices.ContainsFunc(l.roots, func(n Node) bool {
		e := &l.nodes[n]
		if e.Op != ssa.OpStore {
			return true
		}
		from := &l.nodes[e.Args[0]]
		return !from.IsLoad() || from.Part != e.Part || l.Stride(from.Stream()) != l.Stride(e.Stream()) || abs(l.Stride(e.Stream())) != int64(e.Part.Size())
	})
}

// Results returns the nodes that a chunk must compute. They last until the next call.
func (l *Loop) Results() []Node {
	l.work = append(append(l.work[:0], l.Stores...), l.Exits)
	for _, r := range l.Reductions {
		l.work = append(l.work, r.Term)
	}
	return l.work
}

// visit calls a function once for each node that varies and that some nodes need, users first.
func (l *Loop) visit(from []Node, each func(Node)) {
	needed := l.freshMarks()
	for _, n := range from {
		needed[n] = n
	}
	for n := Node(len(needed) - 1); n > None; n-- {
		if needed[n] != None && l.nodes[n].varies {
			for _, arg := range l.nodes[n].Args {
				needed[arg] = arg
			}
			each(n)
		}
	}
}

func (l *Loop) freshMarks() []Node {
	l.marks = append(l.marks[:0], make([]Node, len(l.nodes))...)
	return l.marks
}

// keep takes an iteration that has vectors already as the chunk.
func (l *Loop) keep() {
	l.Lanes, l.Reversed = 1, l.descends()
	for _, root := range l.roots {
		switch e := l.nodes[root].Expr; {
		case e.Op == ssa.OpStore:
			l.Stores = append(l.Stores, root)
		case e.Op == opTerm && l.nodes[e.Args[0]].Type.IsVector():
			l.Reductions[e.Imm].add(l, e.Args[0])
		default:
			l.Refuse("it mixes vectors with a scalar reduction or a second exit")
		}
	}
	l.visit(l.roots, func(n Node) {
		if e := &l.nodes[n]; !e.Type.IsVector() && !e.IsLoad() && e.Op != ssa.OpStore && e.Op != ssa.OpExtractLane && e.Op != opTerm {
			l.Refuse("it mixes vectors with scalar arithmetic")
		}
	})
	for i := range l.Reductions {
		l.Reductions[i].finish(l)
	}
}

// descends reports whether most streams move down.
func (l *Loop) descends() bool {
	votes := 0
	for _, s := range l.Streams {
		votes += bit(s.Step < 0) - bit(s.Step > 0)
	}
	return votes > 0
}

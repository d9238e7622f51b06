package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
)

// roundWriter turns the vectorizer's nodes into instructions. In a wide stage it does two chunks at once.
type roundWriter struct {
	*vectorizer
	block ssa.Block
	at    ssa.Pos
	// Scalar invariants go into front, which dominates all that is still to be written. Vectors go in front of their stage.
	front, stageFront ssa.Block
	invariants        [][2]ssa.Value // by Node: as it is, and in both halves of a v256

	starts, state    []ssa.Value // the arguments for the loop itself, and those for the next stage
	entering, params []ssa.Value // the state before a stage, and before a round

	vector  ssa.Type
	steps   []int64        // whose multiples the state has
	offsets []ssa.Value    // by stream: how far it has moved
	gains   []ssa.Value    // by vector of the state: what the round has for it so far
	chunks  [2]int         // that are in each half
	values  [][3]ssa.Value // by Node: in each half, and in both
	pieces  []storedPiece
	stores  []pendingStore
}

const bothHalves = 2

// storedPiece is what one chunk stores at an offset.
type storedPiece struct {
	offset int64
	store  lanes.Node
	half   int
}

// pendingStore waits for the end of its round.
type pendingStore struct {
	inst       ssa.Inst
	value, old ssa.Value
}

func (w *roundWriter) begin(v *vectorizer) {
	w.vectorizer, w.at, w.vector, w.invariants = v, v.pos(), ssa.V128, w.invariants[:0]
}

func (w *roundWriter) enter(b ssa.Block) { w.block, w.front, w.stageFront = b, b, ssa.NoBlock }

// beginStage forgets the vectors of the stage before, which may not have run.
func (w *roundWriter) beginStage(vector ssa.Type) {
	w.vector, w.stageFront = vector, w.block
	for n := range w.invariants {
		if w.lanes.Expr(lanes.Node(n)).Type.IsVector() {
			w.invariants[n] = [2]ssa.Value{}
		}
	}
}

func (w *roundWriter) emit(in ssa.Inst) ssa.Value { return w.emitIn(w.block, in) }

func (w *roundWriter) emitIn(b ssa.Block, in ssa.Inst) ssa.Value {
	if v := evaluate(w.f, &in); v != ssa.NoValue {
		return v
	}
	if len(w.f.Block(b).Succs) == 0 {
		return appendInst(w.f, b, in, w.at)
	}
	v := w.f.NewValue(in, b, w.at)
	appendBeforeEnd(w.f, b, v)
	return v
}

func (w *roundWriter) sum(x, y ssa.Value) ssa.Value {
	return w.emit(operation(ssa.OpAdd, ssa.I64, x, y))
}

// combined applies an operation to the lanes of x and y, in a block. If x is NoValue, it returns y.
func (w *roundWriter) combined(b ssa.Block, op ssa.Op, part ssa.Type, x, y ssa.Value) ssa.Value {
	if x == ssa.NoValue {
		return y
	}
	return w.emitIn(b, ssa.Inst{Op: op, Type: w.f.Type(x), Part: part, Args: [3]ssa.Value{y, x}})
}

func (w *roundWriter) half(x ssa.Value, half int) ssa.Value {
	return w.emit(ssa.Inst{Op: ssa.OpVHalf, Type: ssa.V128, Args: [3]ssa.Value{x}, Imm: uint64(half)})
}

func (w *roundWriter) invariant(n lanes.Node) ssa.Value {
	for int(n) >= len(w.invariants) {
		w.invariants = append(w.invariants, [2]ssa.Value{})
	}
	if n == lanes.None || w.invariants[n][0] != ssa.NoValue {
		return w.invariants[n][0]
	}
	e, home := w.lanes.Expr(n), w.front
	if e.Type.IsVector() && w.stageFront != ssa.NoBlock {
		home = w.stageFront
	}
	var v ssa.Value
	switch {
	case e.Op == lanes.OpOutside:
		v = ssa.Value(e.Imm)
	case e.Op == ssa.OpConst:
		v = w.f.Floating(e.Op, e.Type, e.Imm)
	case e.Op == lanes.OpLength:
		v = w.f.MemoryLength(func(in ssa.Inst) ssa.Value { return w.emitIn(home, in) })
	case e.IsLoad():
		v = w.emitIn(home, w.firstAccess(e))
	case e.Op == lanes.OpLoadAt:
		in := w.firstAccess(e)
		in.Op, in.Args[1] = ssa.OpLoad, w.invariant(e.Args[0])
		v = w.emitIn(home, in)
	default:
		v = w.emitIn(home, instOf(e, w.invariant))
	}
	w.invariants[n][0] = v
	return v
}

func instOf(e lanes.Expr, operand func(lanes.Node) ssa.Value) ssa.Inst {
	in := ssa.Inst{Op: e.Op, Type: e.Type, Part: e.Part, Imm: e.Imm}
	for i, arg := range e.Args {
		in.Args[i] = operand(arg)
	}
	return in
}

// wideInvariant returns a vector in both halves, or a scalar as it is.
func (w *roundWriter) wideInvariant(n lanes.Node) ssa.Value {
	x := w.invariant(n) // which selection drops if nothing uses it
	switch in := *w.f.Inst(x); {
	case !in.Type.IsVector():
		return x
	case w.invariants[n][1] != ssa.NoValue:
	case in.Op == ssa.OpConst:
		w.invariants[n][1] = w.f.Floating(in.Op, ssa.V256, in.Imm)
	case in.Op == ssa.OpSplat:
		in.Type = ssa.V256
		w.invariants[n][1] = w.emitIn(w.stageFront, in)
	default:
		w.invariants[n][1] = w.emitIn(w.stageFront, operation(ssa.OpVJoin, ssa.V256, x, x))
	}
	return w.invariants[n][1]
}

// firstAccess returns the instruction of a load or store in the first iteration.
func (w *roundWriter) firstAccess(e lanes.Expr) ssa.Inst {
	s := &w.lanes.Streams[e.Stream()]
	return ssa.Inst{
		Op: e.Op, Type: e.Type, Part: e.Part, Flags: ssa.FlagNoTrap,
		Args: [3]ssa.Value{w.invariant(s.Start)}, Imm: ssa.AccessImm(int32(e.Offset()-s.Low), s.Region),
	}
}

// access returns the instruction of a load or store for a chunk of the current round.
func (w *roundWriter) access(e lanes.Expr, chunk int) ssa.Inst {
	in := w.firstAccess(e)
	in.Args[1], in.Imm = w.offsets[e.Stream()], ssa.AccessImm(in.Offset()+int32(int64(chunk)*w.lanes.Advance(e.Stream())), in.Region())
	return in
}

func (w *roundWriter) beginChunks(first int) {
	w.chunks = [2]int{first, first + 1}
	if w.vector == ssa.V256 && w.lanes.Reversed {
		w.chunks = [2]int{first + 1, first}
	}
	w.values = dense.Zeroed(w.values, w.lanes.Len()+len(w.lanes.Stores))
}

// value returns n for the chunk in one half, or for both.
func (w *roundWriter) value(n lanes.Node, half int) ssa.Value {
	l := &w.lanes
	switch {
	case !l.Varies(n) && half == bothHalves:
		return w.wideInvariant(n)
	case !l.Varies(n):
		return w.invariant(n)
	case w.values[n][half] != ssa.NoValue:
		return w.values[n][half]
	}
	var in ssa.Inst
	switch e := l.Expr(n); {
	case half == bothHalves && l.Spreads(n):
		in = instOf(e, w.spread)
	case half == bothHalves && !l.IsWide(n):
		in = operation(ssa.OpVJoin, ssa.V256, w.value(n, 0), w.value(n, 1))
	case e.IsLoad():
		if in = w.access(e, w.chunks[half%2]); half == bothHalves {
			in.Part = ssa.V256
		}
	case half != bothHalves && w.vector == ssa.V256 && l.IsWide(n):
		in = ssa.Inst{Op: ssa.OpVHalf, Type: ssa.V128, Args: [3]ssa.Value{w.value(n, bothHalves)}, Imm: uint64(half)}
	default:
		in = instOf(e, func(arg lanes.Node) ssa.Value { return w.value(arg, half) })
	}
	if half == bothHalves {
		in.Type = ssa.V256
	}
	w.values[n][half] = w.emit(in)
	return w.values[n][half]
}

// packed returns a vector that starts with the bytes of n that count, for both chunks in turn.
func (w *roundWriter) packed(n lanes.Node) ssa.Value {
	if n == lanes.None {
		return ssa.NoValue
	}
	e := w.lanes.Expr(n)
	if e.Op != ssa.OpFromScalar {
		return w.emit(instOf(e, w.packed))
	}
	load := w.access(w.lanes.Expr(e.Args[0]), w.chunks[0])
	if load.Type, load.Part = ssa.V128, ssa.V128; e.Part.Size() == ssa.I64.Size() {
		return w.emit(load)
	}
	load.Type, load.Part = ssa.I64, ssa.I64
	return w.emit(ssa.Inst{Op: e.Op, Type: e.Type, Part: ssa.I64, Args: [3]ssa.Value{w.emit(load)}})
}

// spread returns a v256 whose halves start with the 8 bytes of n that count.
func (w *roundWriter) spread(n lanes.Node) ssa.Value {
	if n == lanes.None {
		return ssa.NoValue
	}
	x := w.packed(n)
	upper := w.emit(ssa.Inst{Op: ssa.OpShuffle, Type: ssa.V128, Args: [3]ssa.Value{x, x}, Imm: w.f.VectorImm(ssa.UpperTwice)})
	return w.emit(operation(ssa.OpVJoin, ssa.V256, x, upper))
}

// writeChunks writes one chunk, or two, but for their stores.
func (w *roundWriter) writeChunks(first int) {
	l, whole := &w.lanes, bothHalves*int(boolBit(w.vector == ssa.V256))
	w.beginChunks(first)
	for i, ramp := range l.Ramps {
		w.values[ramp][whole] = w.advanced(len(l.Reductions) + i)
	}
	w.computeStores()
	for i, r := range l.Reductions {
		w.gains[i] = w.combined(w.block, r.Op, r.Part(), w.gains[i], w.value(r.Term, whole))
	}
	for i, ramp := range l.Ramps {
		for range w.vector.Size() / ssa.V128.Size() {
			e, gain := l.Expr(ramp), &w.gains[len(l.Reductions)+i]
			*gain = w.combined(w.stageFront, ssa.OpVAdd, e.Part, *gain, w.value(e.Args[1], whole))
		}
	}
}

// advanced returns a vector of the state, with what it has gained in this round. Adding
// the gains up first leaves the next round only one instruction to wait for.
func (w *roundWriter) advanced(i int) ssa.Value {
	op, part := w.operationOn(i)
	return w.combined(w.block, op, part, w.gains[i], w.state[1+i])
}

// operationOn returns how a vector of the state changes.
func (w *roundWriter) operationOn(i int) (op ssa.Op, part ssa.Type) {
	l := &w.lanes
	if i < len(l.Reductions) {
		return l.Reductions[i].Op, l.Reductions[i].Part()
	}
	return ssa.OpVAdd, l.Expr(l.Ramps[i-len(l.Reductions)]).Part
}

// computeStores makes one wide store of every two vectors that are neighbours in memory.
func (w *roundWriter) computeStores() {
	l := &w.lanes
	w.pieces = w.pieces[:0]
	for _, store := range l.Stores {
		for half := range w.vector.Size() / ssa.V128.Size() {
			e := l.Expr(store)
			w.pieces = append(w.pieces, storedPiece{int64(e.Stream())<<32 + e.Offset() + int64(w.chunks[half])*l.Advance(e.Stream()), store, half})
		}
	}
	slices.SortFunc(w.pieces, func(a, b storedPiece) int { return cmp.Compare(a.offset, b.offset) })
	for i := 0; i < len(w.pieces); i++ {
		low, high := w.pieces[i], w.pieces[min(i+1, len(w.pieces)-1)]
		e := l.Expr(low.store)
		s := pendingStore{inst: w.access(e, w.chunks[low.half])}
		if w.vector == ssa.V256 && e.Part == ssa.V128 && l.Expr(high.store).Part == ssa.V128 && high.offset-low.offset == int64(ssa.V128.Size()) {
			s.inst.Part, i = ssa.V256, i+1
		} else {
			high = low
		}
		s.value = w.pair(e.Args[0], low.half, l.Expr(high.store).Args[0], high.half, s.inst.Part)
		if len(l.Watched) > 0 {
			other := l.Expr(high.store)
			s.old = w.pair(l.Whole(e.Stream(), e.Offset()), low.half, l.Whole(other.Stream(), other.Offset()), high.half, s.inst.Part)
		}
		w.stores = append(w.stores, s)
	}
}

// pair returns a half of x, and above it one of y if the part has room for it.
func (w *roundWriter) pair(x lanes.Node, xHalf int, y lanes.Node, yHalf int, part ssa.Type) ssa.Value {
	switch {
	case part != ssa.V256:
		return w.value(x, xHalf)
	case x == y && (xHalf < yHalf || !w.lanes.Varies(x)):
		return w.value(x, bothHalves)
	}
	return w.emit(operation(ssa.OpVJoin, ssa.V256, w.value(x, xHalf), w.value(y, yHalf)))
}

func (w *roundWriter) flushStores(valueOf func(pendingStore) ssa.Value) {
	for _, s := range w.stores {
		s.inst.Args[2] = valueOf(s)
		w.emit(s.inst)
	}
}

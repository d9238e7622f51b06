package opt

import (
	"math/bits"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/opt/lanes"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file writes the blocks of a plan:
//
//	guards ─ stage ─ stage ─ finish ─ what follows the loop
//	   └────────────────────────┴─ the loop ─┘
//
// From one to the next they pass a state: the number of iterations done, and a vector for each reduction and ramp.

// The odds of the new branches.
const (
	guardOdds = 1 - 1.0/64
	stageOdds = 3.0 / 4
	evenOdds  = 1.0 / 2
	roundOdds = 7.0 / 8
)

func (v *vectorizer) write() {
	f, l, w := v.f, &v.lanes, &v.writer
	entry := v.guards.entry
	w.begin(v)
	scalar := v.blockLike(f.Edge(entry).Args)
	w.starts = append(w.starts[:0], f.Edge(entry).Args...)
	w.jump(scalar, v.Data[v.loop].Header, f.Block(scalar).Params)
	w.enterGuards(entry)

	w.writeGuards(scalar)
	w.firstState()
	finish := v.blockLike(w.state)
	for i, s := range v.stages {
		next := finish
		if i+1 < len(v.stages) {
			next = v.blockLike(w.state)
		}
		w.writeStage(s, next, finish)
		w.block, w.state = next, append(w.state[:0], f.Block(next).Params...)
	}
	w.writeFinish(scalar)

	if v.record.Count([...]*tuning.Metric{loopsVectorized, loopsWidened}[boolBit(l.Widening)]); l.Rerolled > 1 {
		v.record.Count(loopsRerolled)
	}
}

// enterGuards leads the way into the loop to a new block. Counters that start as constants
// become its parameters, so that they are set once, rather than on each way past the vector loops.
func (w *roundWriter) enterGuards(entry ssa.Edge) {
	f := w.f
	w.enter(w.blockLike(nil))
	f.Detour(entry, w.block)
	edge := f.Edge(entry)
	edge.Args = edge.Args[:0]
	for i, start := range w.starts {
		if f.Inst(start).Op == ssa.OpConst {
			edge.Args, w.starts[i] = append(edge.Args, start), f.AddParam(w.block, f.Type(start))
		}
	}
}

// blockLike returns a new block beside the loop, with parameters for some arguments.
func (v *vectorizer) blockLike(args []ssa.Value) ssa.Block {
	b := v.f.NewBlock()
	v.Adopt(b, v.Data[v.loop].Parent)
	for _, arg := range args {
		v.f.AddParam(b, v.f.Type(arg))
	}
	return b
}

func (w *roundWriter) jump(from, to ssa.Block, args []ssa.Value) {
	appendInst(w.f, from, ssa.Inst{Op: ssa.OpJump}, w.at)
	w.f.AddEdge(from, to, args)
}

// branch ends the current block.
func (w *roundWriter) branch(cond ssa.Value, odds float32, yes, no ssa.Destination) {
	w.emit(ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{cond}})
	w.f.Edge(w.f.AddEdge(w.block, yes.Block, yes.Args)).Odds = odds
	w.f.Edge(w.f.AddEdge(w.block, no.Block, no.Args)).Odds = 1 - odds
}

// goOnIf continues in a new block if cond holds.
func (w *roundWriter) goOnIf(cond ssa.Value, odds float32, otherwise ssa.Block, args []ssa.Value) {
	next := w.blockLike(nil)
	w.branch(cond, odds, ssa.Destination{Block: next}, ssa.Destination{Block: otherwise, Args: args})
	w.block = next
}

// writeGuards leads to the loop itself unless all hold. Only the one for the number of iterations is likely to fail.
func (w *roundWriter) writeGuards(scalar ssa.Block) {
	f, failed := w.f, ssa.NoBlock
	require := func(test ssa.Value) {
		if test == w.isLong {
			w.goOnIf(test, stageOdds, scalar, w.starts)
		} else {
			if failed == ssa.NoBlock {
				failed = w.blockLike(nil)
				f.Block(failed).Cold = true
				w.jump(failed, scalar, w.starts)
			}
			w.goOnIf(test, guardOdds, failed, nil)
		}
		w.enter(w.block)
	}
	for _, step := range w.guards.code {
		if f.Block(w.block).Insts, f.Home[step.value] = append(f.Block(w.block).Insts, step.value), w.block; step.isTest {
			require(step.value)
		}
	}
	for _, test := range w.lanes.Guards {
		require(w.invariant(test))
	}
}

func (w *roundWriter) firstState() {
	l := &w.lanes
	w.state = append(w.state[:0], w.f.Const(ssa.I64, 0))
	for _, r := range l.Reductions {
		w.state = append(w.state, w.invariant(r.Identity))
	}
	for _, ramp := range l.Ramps {
		w.state = append(w.state, w.invariant(l.Expr(ramp).Args[0]))
	}
}

// writeStage writes a loop that leads to next when too few iterations are left, or to finish if it must stop before that.
func (w *roundWriter) writeStage(s stage, next, finish ssa.Block) {
	f, count := w.f, w.invariant(w.count)
	round := f.Const(ssa.I64, uint64(s.iterations))
	if len(w.stages) > 1 {
		w.goOnIf(w.emit(comparison(ssa.ULe, w.sum(w.state[0], round), count)), stageOdds, next, w.state)
	}
	limit, front := w.emit(operation(ssa.OpSub, ssa.I64, count, round)), w.block
	w.beginStage(s.vector)
	w.widenState()
	carried := len(w.state)
	w.addOffsets()
	header := w.blockLike(w.state)
	w.entering = append(w.entering[:0], w.state...)
	w.block, w.state = header, append(w.state[:0], f.Block(header).Params...)
	w.params = append(w.params[:0], w.state[:carried]...)
	if w.reader.polls {
		w.emit(ssa.Inst{Op: ssa.OpPoll})
	}
	w.writeRound(s, carried, finish)

	w.state[0] = w.sum(w.state[0], round)
	for i, step := range w.steps {
		w.state[carried+i] = w.sum(w.state[carried+i], f.Const(ssa.I64, uint64(step*s.iterations)))
	}
	after := w.blockLike(nil)
	w.branch(w.emit(comparison(ssa.ULe, w.state[0], limit)), roundOdds, ssa.Destination{Block: header, Args: w.state}, ssa.Destination{Block: after})
	w.jump(front, header, w.entering)
	w.block = after
	w.leaveStage(w.state[:carried], next)
}

// isScale reports whether the address of a vector can have a counter times step for nothing.
func (v *vectorizer) isScale(step int64) bool {
	return v.modes.fits(&affine{motion: motion{scale: step}}, ssa.V128.Size())
}

// addOffsets adds to the state how far the streams have moved, for each step that is no scale.
func (w *roundWriter) addOffsets() {
	w.steps = w.steps[:0]
	for _, s := range w.lanes.Streams {
		if s.Step != 0 && !w.isScale(s.Step) && !slices.Contains(w.steps, s.Step) {
			w.steps, w.state = append(w.steps, s.Step), append(w.state, w.emit(scaling(w.f, w.state[0], s.Step)))
		}
	}
}

// widenState gives the second half of each vector its share.
func (w *roundWriter) widenState() {
	l := &w.lanes
	if w.vector != ssa.V256 {
		return
	}
	for i, r := range l.Reductions {
		w.state[1+i] = w.wideInvariant(r.Identity) // as the wide stage is the first
	}
	for i, ramp := range l.Ramps {
		e, x := l.Expr(ramp), &w.state[1+len(l.Reductions)+i]
		halves := []ssa.Value{*x, w.combined(w.block, ssa.OpVAdd, e.Part, *x, w.invariant(e.Args[1])), *x}[boolBit(l.Reversed):]
		*x = w.emit(operation(ssa.OpVJoin, ssa.V256, halves[0], halves[1]))
	}
}

// leaveStage ends the current block by passing on a state, in vectors of 128 bits.
func (w *roundWriter) leaveStage(state []ssa.Value, to ssa.Block) {
	l := &w.lanes
	for i := 1; i < len(state) && w.vector == ssa.V256; i++ {
		if x := state[i]; i > len(l.Reductions) {
			state[i] = w.half(x, int(boolBit(l.Reversed)))
		} else {
			state[i] = w.combined(w.block, l.Reductions[i-1].Op, l.Reductions[i-1].Part(), w.half(x, 0), w.half(x, 1))
		}
	}
	if w.vector == ssa.V256 {
		w.emit(ssa.Inst{Op: ssa.OpVRest})
	}
	w.jump(w.block, to, state)
}

// writeRound writes all the loads and arithmetic of a round, and then its stores.
func (w *roundWriter) writeRound(s stage, carried int, finish ssa.Block) {
	f, l := w.f, &w.lanes
	w.offsets, w.stores, w.gains = w.offsets[:0], w.stores[:0], dense.Zeroed(w.gains, carried-1)
	for _, stream := range l.Streams {
		offset := w.state[0]
		if i := slices.Index(w.steps, stream.Step); i >= 0 {
			offset = w.state[carried+i]
		} else if stream.Step > 1 {
			offset = w.emit(scaling(f, offset, stream.Step))
		}
		w.offsets = append(w.offsets, offset)
	}
	for chunk := 0; chunk < s.chunks; chunk += s.vector.Size() / ssa.V128.Size() {
		w.writeChunks(chunk)
	}
	for i := range w.gains {
		w.state[1+i] = w.advanced(i)
	}
	if l.Exits != lanes.None {
		w.stopAtExit(finish)
	}
	w.flushStores(func(s pendingStore) ssa.Value { return s.value })
	if len(l.Watched) > 0 {
		w.undoIfChanged(finish)
	}
}

// unless writes a block for when cond holds, which is rare, and goes on in another.
func (w *roundWriter) unless(cond ssa.Value, write func()) {
	rare, rest := w.blockLike(nil), w.blockLike(nil)
	w.branch(cond, 1-roundOdds, ssa.Destination{Block: rare}, ssa.Destination{Block: rest})
	w.block = rare
	write()
	w.block = rest
}

// stopAtExit has the loop itself do the first iteration that leaves it.
func (w *roundWriter) stopAtExit(finish ssa.Block) {
	l := &w.lanes
	found := w.emit(ssa.Inst{Op: ssa.OpVBitmask, Type: ssa.I32, Part: l.Lane(), Args: [3]ssa.Value{w.value(l.Exits, 0)}})
	w.unless(found, func() {
		skipped := w.emit(operation(ssa.OpCtz, ssa.I32, found, ssa.NoValue))
		if l.Rerolled > 1 {
			skipped = w.emit(operation(ssa.OpLShr, ssa.I32, skipped, w.f.Const(ssa.I32, uint64(bits.TrailingZeros(uint(l.Rerolled))))))
		}
		w.params[0] = w.sum(w.params[0], w.emit(operation(ssa.OpZExt, ssa.I64, skipped, ssa.NoValue)))
		w.leaveStage(w.params, finish)
	})
}

// undoIfChanged takes back a round that has changed what it took to be invariant, and leaves the rest to the loop itself.
func (w *roundWriter) undoIfChanged(finish ssa.Block) {
	var changed ssa.Value
	for _, n := range w.lanes.Watched {
		differs := w.emit(comparison(ssa.Ne, w.emit(w.firstAccess(w.lanes.Expr(n))), w.invariant(n)))
		if changed != ssa.NoValue {
			differs = w.emit(operation(ssa.OpOr, ssa.I32, changed, differs))
		}
		changed = differs
	}
	w.unless(changed, func() {
		w.f.Block(w.block).Cold = true
		w.flushStores(func(s pendingStore) ssa.Value { return s.old })
		w.leaveStage(w.params, finish)
	})
}

// writeFinish hands the rest to the loop, or goes around it if nothing is left.
func (w *roundWriter) writeFinish(scalar ssa.Block) {
	f, l, done := w.f, &w.lanes, w.state[0]
	if w.endsEvenly() {
		done = w.invariant(w.count)
	}
	w.beginStage(ssa.V128)
	w.enter(w.block)
	w.beginChunks(0)
	for i, r := range l.Reductions {
		w.values[r.Sum][0] = w.state[1+i]
	}
	sums := 0
	for i, param := range f.Block(w.Data[w.loop].Header).Params {
		switch n := w.reader.nodes[param]; l.Expr(n).Op {
		case lanes.OpCarried:
			w.starts[i], sums = w.value(l.Reductions[sums].Result, 0), sums+1
		case lanes.OpRamp:
			w.starts[i] = w.state[1+len(l.Reductions)+slices.Index(l.Ramps, n)]
		default:
			w.starts[i] = w.invariant(l.At(n, l.Outside(done)))
		}
	}
	if !w.isLast {
		w.jump(w.block, scalar, w.starts)
		return
	}
	w.goOnIf(w.emit(comparison(ssa.Eq, done, w.invariant(w.count))), evenOdds, scalar, w.starts)
	w.enter(w.block)
	w.goAround()
}

// goAround leads to what follows the loop, with what its last iteration would have left.
func (w *roundWriter) goAround() {
	f, l := w.f, &w.lanes
	stay, _ := w.stayingEdge(w.exit, w.loop)
	succs := f.Block(w.exit).Succs
	leaving := succs[boolBit(succs[0] == stay)]
	after, last := f.SplitEdge(leaving), l.Binary(ssa.OpAdd, w.count, l.Const(ssa.I64, -1))
	w.Adopt(after, w.Data[w.loop].Parent)
	w.entering = w.entering[:0]
	for _, v := range w.reader.outliving {
		n := w.reader.nodes[v]
		if r := w.reader.reductionTo(n); r != nil {
			n = r.Result
		} else {
			n = l.At(n, last)
		}
		w.entering, f.Edge(leaving).Args = append(w.entering, w.value(n, 0)), append(f.Edge(leaving).Args, v)
		w.outlivers.replace(v, f.AddParam(after, f.Type(v)))
	}
	w.jump(w.block, after, w.entering)
	if f.Debug != nil { // they may never be computed
		w.reader.eachValue(func(v ssa.Value) { f.Distrust(v, ssa.AllBits) })
	}
}

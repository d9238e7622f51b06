package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// callSize is what a call counts for in a trial, with the moves and spills around it.
const callSize = 12

// loopTrial runs an inner loop on the integers that are known at compile time. It
// takes both ways of a branch that they do not decide.
type loopTrial struct {
	*loopEditor
	loop     analysis.Loop
	guesses  []guess // by Value
	incoming []guess // by parameter: for the next run of its block
	reached  []bool  // by Block
	counted  bool    // this iteration has decided a branch that can leave the loop
	trialResult
}

type trialResult struct {
	trips        int // runs of the header
	work, size   int // instructions met, and those of them that would not fold
	indexesArray bool
	local        *ssa.Inst // an access to the array, if it is in the frame
}

// guess is what an iteration knows of a value.
type guess struct {
	kind guessKind
	bits uint64    // of a number
	base ssa.Value // of a place
}

type guessKind uint8

const (
	varies guessKind = iota
	place            // an invariant plus a constant, which fits into an address
	tabled           // a constant that depends on read-only data; only the size relies on this
	number
)

func (g guess) isConstant() bool { return g.kind >= tabled }

func (t *loopTrial) start(l *loopEditor) {
	t.loopEditor = l
	t.guesses, t.incoming = dense.Sized(t.guesses, len(l.f.Insts)), dense.Sized(t.incoming, len(l.f.Insts))
	t.reached = dense.Zeroed(t.reached, len(l.f.Blocks))
}

// run reports whether the loop is sure to end within maxTrips iterations that leave at most limit instructions.
func (t *loopTrial) run(loop analysis.Loop, limit int) (result trialResult, ends bool) {
	header := t.Data[loop].Header
	t.loop, t.trialResult = loop, trialResult{}
	for _, e := range t.entriesOf(loop) {
		t.follow(e)
	}
	if !slices.ContainsFunc(t.f.Block(header).Params, func(param ssa.Value) bool { return t.incoming[param].kind == number }) {
		return result, false
	}
	for t.reached[header] {
		t.counted = false
		for _, b := range t.blocksOf(loop) {
			if t.reached[b] {
				t.runBlock(b)
			}
		}
		if t.trips++; t.trips > maxTrips+1 || t.size > limit || !t.counted {
			return result, false
		}
	}
	// All of the loop is copied, even the blocks that no iteration reaches.
	return t.trialResult, t.canCopyLoop(loop) && t.trips*t.sizeOf(loop) <= 2*t.work+limit
}

func (t *loopTrial) runBlock(b ssa.Block) {
	f, block := t.f, t.f.Block(b)
	t.reached[b] = false
	for _, param := range block.Params {
		t.guesses[param] = t.incoming[param]
	}
	for _, v := range block.Insts[:len(block.Insts)-1] {
		g, size := t.runInst(v)
		t.guesses[v], t.size, t.work = g, t.size+size, t.work+max(size, 1)
	}
	if len(block.Succs) == 1 {
		t.follow(block.Succs[0])
		return
	}
	t.work++
	if operand := t.guessOf(f.Inst(f.Terminator(b)).Args[0]); operand.kind == number {
		t.counted = t.counted || t.hasUsualExit(b)
		t.follow(takenEdge(f, b, operand.bits))
		return
	}
	t.size += len(block.Succs) - 1
	for _, e := range block.Succs {
		t.follow(e)
	}
}

// hasUsualExit reports whether b can leave the loop, and not just to fail. A check's bound says little about how long a loop runs.
func (t *loopTrial) hasUsualExit(b ssa.Block) bool {
	stay, exits := t.stayingEdge(b, t.loop)
	if !exits {
		return false
	}
	exit := t.otherEdge(stay).To
	return !t.f.Block(exit).Cold && t.f.Inst(t.f.Terminator(exit)).Op != ssa.OpTrap
}

// follow passes an edge's arguments, of which a parameter keeps what all agree on.
func (t *loopTrial) follow(e ssa.Edge) {
	edge := t.f.Edge(e)
	if !t.Contains(t.loop, edge.To) {
		return
	}
	for i, param := range t.f.Block(edge.To).Params {
		g := t.guessOf(edge.Args[i])
		if t.reached[edge.To] && g != t.incoming[param] {
			g = guess{}
		}
		t.incoming[param] = g
	}
	t.reached[edge.To] = true
}

func (t *loopTrial) guessOf(v ssa.Value) guess {
	if bits, ok := t.f.IntConst(v); ok || v == ssa.NoValue {
		return guess{kind: number, bits: bits}
	}
	if t.isInvariant(v, t.loop) {
		return guess{kind: place, base: v}
	}
	return t.guesses[v]
}

// runInst returns what is known of v, and the instructions that it leaves.
func (t *loopTrial) runInst(v ssa.Value) (g guess, size int) {
	in := t.f.Inst(v)
	switch {
	case in.Op == ssa.OpPoll, in.Op == ssa.OpResult:
		return g, 0
	case in.Op.IsCall(), in.Op.Is(ssa.Variadic):
		return g, callSize
	}
	x, y := t.guessOf(in.Args[0]), t.guessOf(in.Args[1])
	switch {
	case in.Op.Is(ssa.Reads | ssa.Writes):
		return t.runAccess(in, x, y)
	case in.Op == ssa.OpTrapIf && x.kind == number:
		return g, 0
	case in.Op == ssa.OpSelect && x.kind == number:
		return t.guessOf(in.Args[1+boolBit(x.bits == 0)]), 0
	case in.Op == ssa.OpAdd && x.kind == place && y.isConstant():
		return x, 0
	case in.Op == ssa.OpAdd && y.kind == place && x.isConstant():
		return y, 0
	case !eval.IsScalar(in.Op) || !x.isConstant() || !y.isConstant():
	case x.kind == tabled || y.kind == tabled || !in.Type.IsInt():
		return guess{kind: tabled}, 0
	default:
		if bits, _, trapped := eval.Scalar(in, t.f.Type(in.Args[0]), x.bits, y.bits); !trapped {
			return guess{kind: number, bits: bits}, 0
		}
	}
	return g, 1
}

func (t *loopTrial) runAccess(in *ssa.Inst, base, index guess) (g guess, size int) {
	moves := !t.isInvariant(in.Args[0], t.loop) || !t.isInvariant(in.Args[1], t.loop)
	if !moves && t.trips > 0 && !in.MayTrap() && !isVolatile(in) {
		return g, 0 // one load and one store are likely to do for all iterations
	}
	if base.kind != place || !index.isConstant() || !moves {
		return g, 1
	}
	switch object := t.f.Inst(base.base); {
	case object.Op == ssa.OpSymbolAddr && in.Flags&ssa.FlagReadOnly != 0:
		t.indexesArray = true
		return guess{kind: tabled}, 0
	case object.Op == ssa.OpSlotAddr && int(t.f.Slots[object.Imm].Size) <= maxTrips*in.Part.Size():
		t.indexesArray, t.local = true, in
	}
	return g, 1
}

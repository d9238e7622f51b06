package analysis

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

const (
	maxCounters    = 16 // of one loop
	maxAffineDepth = 6  // of the arithmetic between a counter and a value that moves with it
	// MaxStep bounds the steps that are reported, so that a step times a 32-bit count cannot overflow.
	MaxStep = 1 << 30
)

// Induction finds the values of one loop that change by a constant from each
// iteration to the next. Each question takes bounded time.
type Induction struct {
	Counters []Counter
	Strided  []Counter   // those that add a value from outside the loop instead, which have no Step
	Steady   []ssa.Value // loads that the user knows to give the same in every iteration

	f     *ssa.Func
	loops *Loops
	loop  Loop
}

// Counter is a parameter of a loop's header to which every iteration adds the same constant.
type Counter struct {
	Param, Next ssa.Value
	Place       int // among the header's parameters
}

// Find looks for the counters of a loop, which must be reducible.
func (n *Induction) Find(f *ssa.Func, loops *Loops, loop Loop) {
	n.f, n.loops, n.loop, n.Counters, n.Strided = f, loops, loop, n.Counters[:0], n.Strided[:0]
	n.Steady = n.Steady[:0]
	header := f.Block(loops.Data[loop].Header)
	for i, param := range header.Params {
		next := n.carried(header, i)
		sum := f.Inst(next)
		switch {
		case sum.Op != ssa.OpAdd || sum.Args[0] != param || len(n.Counters)+len(n.Strided) == maxCounters:
		case f.Inst(sum.Args[1]).Op == ssa.OpConst:
			n.Counters = append(n.Counters, Counter{param, next, i})
		case n.IsOutside(sum.Args[1]):
			n.Strided = append(n.Strided, Counter{param, next, i})
		}
	}
}

// carried returns what all back edges pass for the ith parameter, or NoValue if they disagree.
func (n *Induction) carried(header *ssa.BlockData, i int) (next ssa.Value) {
	for _, e := range header.Preds {
		if edge := n.f.Edge(e); n.loops.IsBackEdge(edge) {
			if next != ssa.NoValue && next != edge.Args[i] {
				return ssa.NoValue
			}
			next = edge.Args[i]
		}
	}
	return next
}

// CounterOf returns the counter that v is, or nil.
func (n *Induction) CounterOf(v ssa.Value) *Counter {
	if i := slices.IndexFunc(n.Counters, func(c Counter) bool { return c.Param == v }); i >= 0 {
		return &n.Counters[i]
	}
	return nil
}

// IsOutside reports whether v is defined outside the loop.
func (n *Induction) IsOutside(v ssa.Value) bool {
	home := n.f.Home[v]
	return home == ssa.NoBlock || !n.loops.Contains(n.loop, home)
}

// Step returns what each iteration adds to v, modulo its width, if v is computed
// without effects from counters and from values outside the loop. An extension is
// taken to move like its operand, which is true only until that wraps.
func (n *Induction) Step(v ssa.Value) (step int64, ok bool) { return n.step(v, maxAffineDepth) }

func (n *Induction) step(v ssa.Value, depth int) (int64, bool) {
	in := n.f.Inst(v)
	var step int64
	var ok bool
	switch {
	case n.IsOutside(v), slices.Contains(n.Steady, v):
		return 0, true
	case in.Op == ssa.OpParam:
		if counter := n.CounterOf(v); counter != nil {
			step, ok = int64(n.f.Inst(n.f.Inst(counter.Next).Args[1]).Imm), true
		}
	case depth > 0 && in.Type.IsInt():
		step, ok = n.stepOfResult(in, depth-1)
	}
	if !ok {
		return 0, false
	}
	step = in.Type.Signed(uint64(step) & in.Type.Mask())
	return step, -MaxStep <= step && step <= MaxStep
}

func (n *Induction) stepOfResult(in *ssa.Inst, depth int) (int64, bool) {
	switch in.Op {
	case ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc:
		return n.step(in.Args[0], depth)
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpLShr, ssa.OpAShr, ssa.OpCmp:
	default:
		return 0, false
	}
	x, ok := n.step(in.Args[0], depth)
	if !ok {
		return 0, false
	}
	y, ok := n.step(in.Args[1], depth)
	switch c, isConstant := n.f.IntConst(in.Args[1]); {
	case in.Op == ssa.OpAdd:
		return x + y, ok
	case in.Op == ssa.OpSub:
		return x - y, ok
	case in.Op == ssa.OpMul && isConstant:
		return x * int64(c), ok
	case in.Op == ssa.OpShl && isConstant:
		return x << (c % uint64(in.Type.Bits())), ok
	}
	return 0, ok && x == 0 && y == 0
}

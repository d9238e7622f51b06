package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// loopEditor is what the loop passes share: a function's loops, and a preheader
// for each that needs one. Preheaders change neither the loops nor the dominance
// among the blocks that were there, so both analyses stay in use. Only a loop
// with one header can have a preheader.
type loopEditor struct {
	analysis.Loops
	f          *ssa.Func
	dominators *ssa.Dominators
	weights    analysis.Weights
	weighed    uint64      // the version of the graph that they are for, or 0
	preheaders []ssa.Block // by Loop
	entries    []ssa.Edge
	chosen     []analysis.Loop
}

// Loops returns the loops of the function as it is now. The passes share them, and find them again only if the graph has changed.
func (c *Context) Loops() *analysis.Loops {
	c.loops.find(c.Func)
	return &c.loops.Loops
}

// Weigh gives the blocks and edges their weights. The passes share one estimate, as they do the loops.
func (c *Context) Weigh() {
	c.loops.find(c.Func)
	c.loops.weigh()
}

func (l *loopEditor) find(f *ssa.Func) {
	if l.f != f {
		l.f, l.weighed = f, 0
	}
	l.Find(f)
}

// start reports whether f has any loop.
func (l *loopEditor) start(f *ssa.Func) bool {
	l.find(f)
	l.dominators = f.Dominators()
	l.preheaders = dense.Filled(l.preheaders, len(l.Data), ssa.NoBlock)
	return len(l.Data) > 1
}

// weigh estimates the weights of the blocks, unless it has done so since the graph last changed or was folded.
func (l *loopEditor) weigh() {
	if !l.isWeighed() {
		l.weights.Estimate(l.f, &l.Loops)
		l.weighed = l.f.GraphVersion()
	}
}

func (l *loopEditor) isWeighed() bool { return l.weighed != 0 && l.weighed == l.f.GraphVersion() }

// blocksOf returns the blocks that a loop had at the start.
func (l *loopEditor) blocksOf(loop analysis.Loop) []ssa.Block {
	return l.Order[l.Data[loop].Start:l.Data[loop].End]
}

// sizeOf returns the number of instructions in a loop.
func (l *loopEditor) sizeOf(loop analysis.Loop) (size int) {
	for _, b := range l.blocksOf(loop) {
		size += len(l.f.Block(b).Insts)
	}
	return size
}

// hasInst reports whether a loop has an instruction that passes a test.
func (l *loopEditor) hasInst(loop analysis.Loop, test func(ssa.Value) bool) bool {
	return slices.ContainsFunc(l.blocksOf(loop), func(b ssa.Block) bool { return slices.ContainsFunc(l.f.Block(b).Insts, test) })
}

func (l *loopEditor) canCopyLoop(loop analysis.Loop) bool {
	return !l.hasInst(loop, func(v ssa.Value) bool { return !canCopy(l.f, v) })
}

// isInvariant reports whether v is defined outside a loop.
func (l *loopEditor) isInvariant(v ssa.Value, loop analysis.Loop) bool {
	home := l.f.Home[v]
	return home == ssa.NoBlock || !l.Contains(loop, home)
}

// isInnermost reports whether a loop has one header, and no loop in it.
func (l *loopEditor) isInnermost(loop analysis.Loop) bool {
	return !l.Data[loop].HasInner && !l.Data[loop].Irreducible
}

// entriesOf returns the edges into a loop. They last until the next call.
func (l *loopEditor) entriesOf(loop analysis.Loop) []ssa.Edge {
	l.entries = append(l.entries[:0], l.f.Block(l.Data[loop].Header).Preds...)
	l.entries = slices.DeleteFunc(l.entries, func(e ssa.Edge) bool { return l.IsBackEdge(l.f.Edge(e)) })
	return l.entries
}

// stayingEdge returns the edge that stays in a loop, if b ends in a branch whose other edge leaves it.
func (l *loopEditor) stayingEdge(b ssa.Block, loop analysis.Loop) (stay ssa.Edge, ok bool) {
	if l.f.Inst(l.f.Terminator(b)).Op != ssa.OpBranch {
		return 0, false
	}
	succs := l.f.Block(b).Succs
	first, second := l.Contains(loop, l.f.Edge(succs[0]).To), l.Contains(loop, l.f.Edge(succs[1]).To)
	return succs[boolBit(second)], first != second
}

// otherEdge returns the edge that a branch takes if it does not take e.
func (l *loopEditor) otherEdge(e ssa.Edge) *ssa.EdgeData {
	succs := l.f.Block(l.f.Edge(e).From).Succs
	return l.f.Edge(succs[boolBit(succs[0] == e)])
}

// commonDominator only ever climbs from a, which keeps its cost for a whole loop linear.
func (l *loopEditor) commonDominator(a, b ssa.Block) ssa.Block {
	if a == ssa.NoBlock {
		return b
	}
	for !l.dominators.Dominates(a, b) {
		a = l.dominators.Idom(a)
	}
	return a
}

// preheader returns the block that runs just when a loop is entered, and then jumps to its header.
func (l *loopEditor) preheader(loop analysis.Loop) ssa.Block {
	if l.preheaders[loop] == ssa.NoBlock {
		l.preheaders[loop] = l.makePreheader(loop)
	}
	return l.preheaders[loop]
}

func (l *loopEditor) makePreheader(loop analysis.Loop) ssa.Block {
	f, data := l.f, &l.Data[loop]
	l.entriesOf(loop)
	if from := f.Edge(l.entries[0]).From; len(l.entries) == 1 && f.Inst(f.Terminator(from)).Op == ssa.OpJump && l.Of(from) == data.Parent {
		return from
	}
	preheader := f.SplitEdge(l.entries[0])
	l.Adopt(preheader, data.Parent)
	if len(l.entries) > 1 {
		first, onward := f.Edge(l.entries[0]), f.Edge(f.Block(preheader).Succs[0])
		first.Args = append(first.Args, onward.Args...)
		for i, arg := range onward.Args {
			onward.Args[i] = f.AddParam(preheader, f.Type(arg))
		}
		for _, e := range l.entries[1:] {
			f.Detour(e, preheader)
		}
	}
	return preheader
}

// moveInFront puts v at the end of a loop's preheader. The caller takes it out of any block it was in.
func (l *loopEditor) moveInFront(v ssa.Value, loop analysis.Loop) {
	appendBeforeEnd(l.f, l.preheader(loop), v)
}

// placeInFront returns the value of an instruction at the end of a loop's preheader.
func (l *loopEditor) placeInFront(loop analysis.Loop, in ssa.Inst) ssa.Value {
	if v := evaluate(l.f, &in); v != ssa.NoValue {
		return v
	}
	v := l.f.NewValue(in, ssa.NoBlock, l.f.Pos[l.f.Terminator(l.preheader(loop))])
	l.moveInFront(v, loop)
	return v
}

// inFront is placeInFront for a sum, difference or product, which it leaves out if an operand is neutral.
func (l *loopEditor) inFront(loop analysis.Loop, op ssa.Op, x, y ssa.Value) ssa.Value {
	if l.f.Inst(x).Op == ssa.OpConst && op.Is(ssa.Commutes) {
		x, y = y, x
	}
	switch c, isConstant := l.f.IntConst(y); {
	case isConstant && c == boolBit(op == ssa.OpMul):
		return x
	case isConstant && c == 0:
		return y
	case isConstant && op == ssa.OpMul:
		return l.placeInFront(loop, scaling(l.f, x, int64(c)))
	}
	return l.placeInFront(loop, operation(op, l.f.Type(x), x, y))
}

// addHeaderParam makes param, which is in no list yet, the last of a loop's header.
func (l *loopEditor) addHeaderParam(loop analysis.Loop, param, first, next ssa.Value) {
	f, preheader := l.f, l.preheader(loop)
	header := f.Block(l.Data[loop].Header)
	header.Params = append(header.Params, param)
	for _, e := range header.Preds {
		edge := f.Edge(e)
		edge.Args = append(edge.Args, [...]ssa.Value{next, first}[boolBit(edge.From == preheader)])
	}
}

// onlyLatch returns the block that goes back to a loop's header, or NoBlock if there are several ways back.
func (l *loopEditor) onlyLatch(loop analysis.Loop) ssa.Block {
	latch := ssa.NoBlock
	for _, e := range l.f.Block(l.Data[loop].Header).Preds {
		if edge := l.f.Edge(e); l.IsBackEdge(edge) {
			if latch != ssa.NoBlock {
				return ssa.NoBlock
			}
			latch = edge.From
		}
	}
	return latch
}

// exitTestOf returns the relation between a counter's next value and an invariant under which the only latch goes back.
func (l *loopEditor) exitTestOf(loop analysis.Loop, c analysis.Counter) (goesOn analysis.Relation, ok bool) {
	latch := l.onlyLatch(loop)
	if latch == ssa.NoBlock {
		return goesOn, false
	}
	stay, ok := l.stayingEdge(latch, loop)
	if !ok || l.Of(latch) != loop {
		return goesOn, false
	}
	if goesOn, _ = analysis.RelationOn(l.f, stay); goesOn.X != c.Next {
		goesOn = goesOn.Swapped()
	}
	goesOn.Y = l.f.Resolve(goesOn.Y)
	return goesOn, goesOn.X == c.Next && l.isInvariant(goesOn.Y, loop)
}

// setExitTest replaces the test that exitTestOf finds.
func (l *loopEditor) setExitTest(loop analysis.Loop, goesOn analysis.Relation) {
	f, latch := l.f, l.onlyLatch(loop)
	if stay, _ := l.stayingEdge(latch, loop); stay != f.Block(latch).Succs[0] {
		goesOn.Cond = goesOn.Cond.Negated()
	}
	branch := f.Terminator(latch)
	test := f.NewValue(comparison(goesOn.Cond, goesOn.X, goesOn.Y), latch, f.Pos[branch])
	appendBeforeEnd(f, latch, test)
	f.Inst(branch).Args[0] = test
}

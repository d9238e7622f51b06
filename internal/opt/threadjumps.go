package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	threadingLimit = tuning.NewNumber("thread-jumps.size-limit", 6, "instructions that may be copied to lead edges past a branch")

	jumpsThreaded = tuning.NewMetric("jumps_threaded", "edges led to a copy of a block, without the branch that they decide")
)

// maxFactDistance is how many blocks before an edge are searched for a branch that bears on the next.
const maxFactDistance = 3

// ThreadJumps removes a branch from the ways on which its outcome is known, as
// it often is after an inlined function has returned a status.
//
//	  branch failed, join(5), join(x)            branch failed, bad(5), join(x)
//	join(status):                        =>    join(status):
//	  c = cmp sgt, status, 0                     c = cmp sgt, status, 0
//	  branch c, bad, good                        branch c, bad(status), good
//
// An edge decides a branch by a constant argument, or by the outcome of an equal
// test just before. It is led to a copy of the block that ends in a jump, which
// all edges with that outcome share. Unlike [SimplifyGraph], the pass copies
// instructions, and repairs SSA form for the values that other blocks use.
// It leaves loop headers alone, so no loop gains an entry. The time is linear.
func ThreadJumps(c *Context) {
	f, t := c.Func, &c.threader
	t.f, t.threads = f, t.threads[:0]
	dominators, limit := f.Dominators(), threadingLimit.Value(c.Settings)
	for rank, b := range dominators.Order {
		closesLoop := func(e ssa.Edge) bool { return dominators.Rank(f.Edge(e).From) >= rank }
		if t.canCopy(b, limit) && !slices.ContainsFunc(f.Block(b).Preds, closesLoop) {
			t.findThreads(b)
		}
	}
	if len(t.threads) == 0 {
		return
	}
	c.copier.start(f)
	t.copies = dense.Zeroed(t.copies, len(f.Edges))
	for _, thread := range t.threads {
		if t.copies[thread.onward] == ssa.Entry {
			t.copies[thread.onward] = c.copier.copyAlong(thread.onward)
			if from := f.Edge(thread.onward).From; c.Record.Explaining {
				c.Record.Decide("copied a block without its branch at position %d, which some ways there decide", f.OwnPos(f.Terminator(from)))
			}
		}
		f.Detour(thread.edge, t.copies[thread.onward])
	}
	c.Record.Add(jumpsThreaded, len(t.threads))
	c.copier.finish(c)
}

// TidyUp folds the code that a pass has made since [Fold] last ran, if any, and removes what is then needless.
func TidyUp(c *Context) {
	if c.unfolded {
		Fold(c)
		RemoveDeadCode(c)
		SimplifyGraph(c)
	}
}

type jumpThreader struct {
	f       *ssa.Func
	threads []thread
	copies  []ssa.Block // by onward Edge
	images  []ssa.Value // by Value: what it is on the edge at hand
}

// thread says that onward always follows edge.
type thread struct{ edge, onward ssa.Edge }

func (t *jumpThreader) canCopy(b ssa.Block, limit int) bool {
	const maxParams = 32
	block := t.f.Block(b)
	hasList := func(v ssa.Value) bool { return t.f.Inst(v).Op.Info().Form == ssa.FormList }
	return len(block.Preds) > 1 && len(block.Succs) > 1 && len(block.Insts) <= limit+1 && len(block.Params) <= maxParams &&
		!slices.ContainsFunc(block.Insts, hasList)
}

func (t *jumpThreader) findThreads(b ssa.Block) {
	for _, e := range t.f.Block(b).Preds {
		if operand, ok := t.operandAlong(e); ok {
			t.threads = append(t.threads, thread{e, takenEdge(t.f, b, operand)})
		}
	}
}

// imageOf returns what v stands for, if it is one of b's own values.
func (t *jumpThreader) imageOf(v ssa.Value, b ssa.Block) ssa.Value {
	if t.f.Home[v] == b {
		return t.images[v]
	}
	return v
}

// operandAlong returns an operand on which the terminator of e's target does what it will do after e.
func (t *jumpThreader) operandAlong(e ssa.Edge) (operand uint64, ok bool) {
	f, b := t.f, t.f.Edge(e).To
	t.images = dense.Sized(t.images, len(f.Insts))
	for i, param := range f.Block(b).Params {
		t.images[param] = f.Edge(e).Args[i]
	}
	var in ssa.Inst
	for _, v := range f.Block(b).Insts {
		in = *f.Inst(v)
		in.Args[0], in.Args[1] = t.imageOf(in.Args[0], b), t.imageOf(in.Args[1], b)
		if t.images[v] = evaluate(f, &in); t.images[v] == ssa.NoValue {
			t.images[v] = v
			if holds, known := t.recall(e, &in); known {
				t.images[v] = f.Const(ssa.I32, boolBit(holds))
			}
		}
	}
	if operand, ok = f.IntConst(in.Args[0]); ok || in.Op != ssa.OpBranch {
		return operand, ok
	}
	test := t.asComparison(in.Args[0])
	holds, known := t.recall(e, &test)
	return boolBit(holds), known
}

// asComparison returns a comparison that holds just when v is not zero.
func (t *jumpThreader) asComparison(v ssa.Value) ssa.Inst {
	if in := t.f.Inst(v); in.Op == ssa.OpCmp {
		return *in
	}
	return comparison(ssa.Ne, v, t.f.Const(t.f.Type(v), 0))
}

// recall returns the outcome of a comparison, if a branch on the only way to e has shown it.
func (t *jumpThreader) recall(e ssa.Edge, test *ssa.Inst) (holds, known bool) {
	f := t.f
	for distance := 0; distance < maxFactDistance && test.Op == ssa.OpCmp; distance++ {
		from := f.Edge(e).From
		if branch := f.Inst(f.Terminator(from)); branch.Op == ssa.OpBranch {
			if fact := t.asComparison(branch.Args[0]); fact.Args == test.Args && (fact.Imm == test.Imm || fact.Cond() == test.Cond().Negated()) {
				return (f.Block(from).Succs[0] == e) == (fact.Imm == test.Imm), true
			}
		}
		if len(f.Block(from).Preds) != 1 {
			break
		}
		e = f.Block(from).Preds[0]
	}
	return false, false
}

package opt

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var dispatchesThreaded = tuning.NewMetric("dispatches_threaded", "jumps led past a switch on a variable that they had just set")

// maxEmptyBlocks is how many blocks that only jump may lie between a setting and its switch.
const maxEmptyBlocks = 4

// ThreadDispatch recovers the control flow of a state machine. Go's compiler,
// like others that must fit any graph into WebAssembly's nested blocks, sends
// each jump through one switch at the top of the function.
//
//	  set_var state, 7
//	  jump dispatch                  =>      set_var state, 7
//	dispatch:                                jump seventh
//	  switch (get_var state), ...
//
// It runs before [BuildSSA], when a block that only reads a variable defines
// nothing that needs repair, and before every variable has become a parameter of
// the switch. A poll beside the switch is repeated on the edges that may close a loop.
//
// If only the function's entry still reaches the switch, it merely resumes a
// suspended call. State 0, the start, is then tested first, and the switch is
// cold. So are the ways that suspend the call in turn. The time is linear.
func ThreadDispatch(c *Context) {
	f, d := c.Func, &c.dispatch
	d.f, d.surveyed, d.closesLoop = f, false, false
	for b := range ssa.Block(len(f.Blocks)) {
		if !d.match(b) {
			continue
		}
		threaded := d.threadInto(b, 0)
		if threaded == 0 {
			continue
		}
		c.Record.Add(dispatchesThreaded, threaded)
		if c.Record.Explaining {
			c.Record.Decide("led %d jumps past the switch at position %d, on a variable that they set", threaded, f.OwnPos(f.Terminator(b)))
		}
		if preds := f.Block(b).Preds; len(preds) == 1 && f.Edge(preds[0]).From == ssa.Entry {
			d.testStartFirst(preds[0])
			d.coolUnwinding()
			d.untangleLoops(c)
		}
	}
}

type dispatchThreader struct {
	f *ssa.Func

	surveyed   bool
	closesLoop bool    // some edge that was threaded may
	ranks      []int32 // by Block
	escapes    dense.Bits

	dispatch ssa.Block
	state    ssa.Inst  // the OpGetVar that it switches on
	poll     ssa.Value // in it, if any
	edges    []ssa.Edge
}

// match reports whether b does nothing but switch on a variable, and perhaps poll.
func (d *dispatchThreader) match(b ssa.Block) bool {
	f := d.f
	block := f.Block(b)
	insts := block.Insts
	if len(block.Preds) < 2 || len(block.Params) > 0 || len(insts) < 2 {
		return false
	}
	if d.dispatch, d.poll = b, ssa.NoValue; f.Inst(insts[0]).Op == ssa.OpPoll {
		d.poll, insts = insts[0], insts[1:]
	}
	d.state = *f.Inst(insts[0])
	if len(insts) != 2 || d.state.Op != ssa.OpGetVar || f.Inst(insts[1]).Op != ssa.OpSwitch || f.Inst(insts[1]).Args[0] != insts[0] {
		return false
	}
	if !d.surveyed {
		d.survey()
	}
	return !d.escapes.Has(int(b))
}

// survey looks at the function before any change.
func (d *dispatchThreader) survey() {
	f := d.f
	d.surveyed, d.ranks = true, dense.Zeroed(d.ranks, len(f.Blocks))
	for rank, b := range f.Dominators().Order {
		d.ranks[b] = int32(rank)
	}
	findEscapes(f, &d.escapes)
}

// goesForward reports whether a new edge keeps the old order of the blocks. Every cycle has an edge that does not.
func (d *dispatchThreader) goesForward(from, to ssa.Block) bool {
	return int(max(from, to)) < len(d.ranks) && d.ranks[from] < d.ranks[to]
}

// threadInto threads the edges into b, which is the switch or leads straight to it, and returns how many.
func (d *dispatchThreader) threadInto(b ssa.Block, depth int) (threaded int) {
	f, first := d.f, len(d.edges)
	for d.edges = append(d.edges, f.Block(b).Preds...); len(d.edges) > first; {
		e := dense.Pop(&d.edges)
		from := f.Edge(e).From
		if state, ok := d.stateAtEnd(from); ok && d.thread(e, state) {
			threaded++
		} else if block := f.Block(from); depth < maxEmptyBlocks && len(block.Insts) == 1 && len(block.Succs) == 1 && len(block.Params) == 0 {
			threaded += d.threadInto(from, depth+1)
			if len(f.Block(from).Preds) == 0 && from != ssa.Entry {
				f.RemoveBlock(from)
			}
		}
	}
	return threaded
}

// stateAtEnd returns the constant that b leaves in the variable. Writes come last in a block.
func (d *dispatchThreader) stateAtEnd(b ssa.Block) (state uint64, ok bool) {
	insts := d.f.Block(b).Insts
	for i := len(insts) - 2; i >= 0 && d.f.Inst(insts[i]).Op == ssa.OpSetVar; i-- {
		if set := d.f.Inst(insts[i]); set.Imm == d.state.Imm {
			return d.f.IntConst(set.Args[0])
		}
	}
	return 0, false
}

func (d *dispatchThreader) thread(e ssa.Edge, state uint64) bool {
	f := d.f
	from, onward := f.Edge(e).From, f.Edge(takenEdge(f, d.dispatch, state))
	if len(onward.Args) > 0 || onward.To == d.dispatch {
		return false
	}
	f.Redirect(e, onward.To)
	back := !d.goesForward(from, onward.To)
	if d.closesLoop = d.closesLoop || back; back && d.poll != ssa.NoValue {
		middle := f.SplitEdge(e)
		block := f.Block(middle)
		block.Insts = append(block.Insts[:0], f.NewValue(*f.Inst(d.poll), middle, f.Pos[d.poll]), block.Insts[0])
	}
	return true
}

// testStartFirst makes the edge from the entry go past the switch if the state is 0.
func (d *dispatchThreader) testStartFirst(e ssa.Edge) {
	f := d.f
	start := *f.Edge(takenEdge(f, d.dispatch, 0))
	if len(start.Args) > 0 {
		return
	}
	test := f.SplitEdge(e)
	block := f.Block(test)
	branch := block.Insts[0]
	state := f.NewValue(d.state, test, f.Pos[branch])
	*f.Inst(branch) = ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{state}}
	block.Insts = append(block.Insts[:0], state, branch)
	f.AddEdge(test, start.To, nil)
	f.Block(d.dispatch).Cold = true
}

// coolUnwinding marks as cold the blocks that return a constant at once if a call's result is not zero.
func (d *dispatchThreader) coolUnwinding() {
	f := d.f
	for b := range ssa.Block(len(f.Blocks)) {
		if len(f.Block(b).Succs) != 2 {
			continue
		}
		branch, to := f.Inst(f.Terminator(b)), f.Block(f.Edge(f.Block(b).Succs[0]).To)
		if branch.Op == ssa.OpBranch && f.Inst(branch.Args[0]).Op == ssa.OpResult && f.Inst(to.Insts[0]).Op == ssa.OpReturn {
			to.Cold = true
		}
	}
}

package opt

import (
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	devirtualizing = tuning.NewSwitch("devirtualize", true, "Test for the usual target of an indirect call, which a profile names, and call that directly")

	callsDevirtualized = tuning.NewMetric("calls_devirtualized", "indirect calls given a guarded direct call of their usual target")
)

// A target is the usual one if it surely got this share of at least so many calls.
const leastTargetShare, leastCalls = 0.6, 64

// Devirtualize gives an indirect call that mostly has one target a direct call, which can be inlined.
//
//	                                  branch (cmp eq, p, @f), direct, indirect
//	y = call_indirect p(x)   =>     direct:    jump join(call @f(x))
//	                                indirect:  jump join(call_indirect p(x))
//
// The guard makes it sound, whatever the counts say. They describe the indirect
// calls in the order of the front end's blocks, so it runs before any other pass.
// The time is linear.
func Devirtualize(c *Context, calls []profile.Call) {
	if len(calls) == 0 || !devirtualizing.On(c.Settings) {
		return
	}
	f := c.Func
	d := devirtualizer{rewriter: &c.rewriter, calls: calls, record: c.Record}
	d.f = f
	blocks := len(f.Blocks)
	for b := range ssa.Block(blocks) {
		d.rewriteBlock(b)
	}
	if len(f.Blocks) > blocks {
		resolveFunc(f)
	}
}

type devirtualizer struct {
	*rewriter
	record *tuning.Record
	calls  []profile.Call // those not yet met
	old    []ssa.Value
}

func (d *devirtualizer) rewriteBlock(b ssa.Block) {
	f := d.f
	d.old = append(d.old[:0], d.begin(b)...)
	guarded := ssa.NoValue
	for _, v := range d.old {
		switch in := f.Inst(v); {
		case in.Op == ssa.OpResult && in.Args[0] == guarded:
			f.Replace(v, f.Block(d.block).Params[in.Imm])
			continue
		case in.Op == ssa.OpCallIndirect:
			counts := d.calls[0]
			if d.calls = d.calls[1:]; d.hasUsualTarget(counts) && !f.IsFrameBound(v) {
				d.guard(v, counts)
				guarded = v
				continue
			}
		}
		f.Home[v] = d.block
		d.keep(v)
	}
	d.end()
}

func (d *devirtualizer) hasUsualTarget(counts profile.Call) bool {
	if counts.Total < leastCalls || float64(counts.Lead) < leastTargetShare*float64(counts.Total) {
		return false
	}
	// An old profile may name a function that no longer has an address, and to ask for one could fail the link.
	return d.f.Module == nil || d.f.Module.Global(counts.Target).MayBePointedTo()
}

// guard ends the current block with the test, and begins the block in which the two calls meet.
func (d *devirtualizer) guard(call ssa.Value, counts profile.Call) {
	f := d.f
	d.pos = f.Pos[call]
	target := f.Floating(ssa.OpSymbolAddr, f.Pointer, uint64(counts.Target))
	signature, indirect := f.CallSignature(call), *f.Inst(call)
	direct := ssa.Inst{Op: ssa.OpCall, Flags: indirect.Flags, Args: f.NewList(f.Args(call)[1:]), Imm: f.CallImm(counts.Target, signature)}
	// The compare takes over the call's handle, which the notes for a debugger go by.
	*f.Inst(call), f.Home[call] = comparison(ssa.Eq, f.Args(call)[0], target), d.block
	d.keep(call)
	d.insert(ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{call}})
	d.end()

	test, join := d.block, f.NewBlock()
	f.Block(join).Cold = f.Block(test).Cold
	f.MoveSuccs(test, join)
	for _, t := range signature.Results {
		f.AddParam(join, t)
	}
	share := min(float32(counts.Lead)/float32(counts.Total), 0.99)
	d.addArm(test, join, direct, share)
	d.addArm(test, join, indirect, 1-share)
	d.begin(join)

	d.record.Count(callsDevirtualized)
	if d.record.Explaining {
		d.record.Decide("tested for @%d at position %d: it got at least %d of %d calls", counts.Target, d.pos, counts.Lead, counts.Total)
	}
}

// addArm adds a successor to test that makes a call, and takes its results to join.
func (d *devirtualizer) addArm(test, join ssa.Block, in ssa.Inst, odds float32) {
	f := d.f
	arm := f.NewBlock()
	f.Edge(f.AddEdge(test, arm, nil)).Odds = odds
	d.begin(arm)
	call := d.insert(in)
	for i, param := range f.Block(join).Params {
		d.insert(ssa.Inst{Op: ssa.OpResult, Type: f.Type(param), Args: [3]ssa.Value{call}, Imm: uint64(i)})
	}
	f.AddEdge(arm, join, d.list[1:])
	d.insert(ssa.Inst{Op: ssa.OpJump})
	d.end()
}

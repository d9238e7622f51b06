package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var recursionsLooped = tuning.NewMetric("tail_recursions_removed", "calls of a function by itself that became jumps to its start")

// LoopTailRecursion turns a function's call of itself, whose results it returns at once, into a jump to its start.
//
//	func gcd(a, b) {                    func gcd(x, y) {
//	  ...                                 jump start(x, y)
//	  r = call @gcd(b, rest)     =>     start(a, b):
//	  return r                            ...
//	                                      jump start(b, rest)
//
// A call whose result is only added to, or multiplied, counts too: see tailcalls_pending.go.
// That is sound if no activation can see another's frame, so the function must
// have nothing in memory there. The time is linear.
func LoopTailRecursion(c *Context) {
	f := c.Func
	if c.Library == nil || !c.Library.Summary(c.Library.Self()).Loopable {
		return
	}
	calls, op := findRecursiveCalls(f, c.Library.Self())
	if len(calls) == 0 {
		return
	}
	if usesFrame(f) {
		if c.Record.Explaining {
			c.Record.Decide("kept %d recursive calls: the function has variables in its frame", len(calls))
		}
		return
	}
	start, pending := moveEntry(f), ssa.NoValue
	if op != ssa.OpInvalid {
		pending = addPending(f, start, op)
	}
	for _, p := range calls {
		b, gathered := f.Home[p.call], pending
		f.RemoveSuccs(b)
		again := f.Edge(f.AddEdge(b, start, f.Args(p.call)))
		if block := f.Block(b); p.op == ssa.OpInvalid {
			block.Insts = block.Insts[:slices.Index(block.Insts, p.call)+1]
		} else {
			gathered = p.gather(f, pending)
			c.Record.Count(recursionsAccumulated)
		}
		if *f.Inst(f.Terminator(b)) = (ssa.Inst{Op: ssa.OpJump}); pending != ssa.NoValue {
			again.Args = append(again.Args, gathered)
		}
	}
	if f.RemoveUnreachable(); pending != ssa.NoValue {
		applyPending(f, op, pending)
	}
	f.Restricted = 0 // each activation made its own promise
	c.Record.Add(recursionsLooped, len(calls))
	c.unfolded = true
}

// findRecursiveCalls returns the calls that can become jumps, and the one operation that any of them leave pending.
func findRecursiveCalls(f *ssa.Func, self ssa.Symbol) (calls []pendingCall, op ssa.Op) {
	for b := range ssa.Block(len(f.Blocks)) {
		p, ok := pendingCallOf(f, b)
		if !ok || op != ssa.OpInvalid && p.op != op {
			p = pendingCall{call: tailCallOf(f, b)}
		}
		if p.call != ssa.NoValue && f.Inst(p.call).Symbol() == self && f.CallSignature(p.call).Equal(f.Signature) {
			calls, op = append(calls, p), max(op, p.op)
		}
	}
	return calls, op
}

// tailCallOf returns the direct call after which b does nothing but return its results, or NoValue.
func tailCallOf(f *ssa.Func, b ssa.Block) ssa.Value {
	if len(f.Block(b).Insts) == 0 {
		return ssa.NoValue
	}
	if call, results := f.LastCall(b); f.Inst(call).Op == ssa.OpCall && returnsAtOnce(f, b, results) {
		return call
	}
	return ssa.NoValue
}

// returnsAtOnce reports whether b ends by returning some values, perhaps by way of a block that does nothing else.
func returnsAtOnce(f *ssa.Func, b ssa.Block, values []ssa.Value) bool {
	end := f.Terminator(b)
	var params, args []ssa.Value
	if f.Inst(end).Op == ssa.OpJump {
		edge := f.Edge(f.Block(b).Succs[0])
		end, params, args = f.Block(edge.To).Insts[0], f.Block(edge.To).Params, edge.Args
	}
	return f.Inst(end).Op == ssa.OpReturn && slices.EqualFunc(f.Args(end), values, func(v, wanted ssa.Value) bool {
		if place := slices.Index(params, v); place >= 0 {
			v = args[place]
		}
		return v == wanted
	})
}

// moveEntry moves all of the entry block to a new one, to which it then jumps.
func moveEntry(f *ssa.Func) (start ssa.Block) {
	start = f.NewBlock()
	entry, moved := f.Block(ssa.Entry), f.Block(start)
	entry.Params, moved.Params, entry.Insts, moved.Insts = moved.Params, entry.Params, moved.Insts, entry.Insts
	f.MoveSuccs(ssa.Entry, start)
	for _, param := range moved.Params {
		f.Home[param] = start
		f.AddParam(ssa.Entry, f.Type(param))
	}
	for _, v := range moved.Insts {
		f.Home[v] = start
	}
	entry.Insts = append(entry.Insts, f.NewValue(ssa.Inst{Op: ssa.OpJump}, ssa.Entry, f.Pos[moved.Insts[0]]))
	f.AddEdge(ssa.Entry, start, entry.Params)
	return start
}

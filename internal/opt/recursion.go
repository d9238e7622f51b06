package opt

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	recursionLimit = tuning.NewNumber("inline-recursion.size-limit", 160, "instructions to which a function may grow by inlining itself")

	recursionsInlined = tuning.NewMetric("recursive_calls_inlined", "calls of a small function by itself that were replaced by its code")
)

// maxRecursionRounds is how many levels of a recursion may be inlined into the first.
const maxRecursionRounds = 3

// InlineRecursion inlines a small function into itself, a few levels deep. Most
// calls in a tree of them are of leaves, whose work is less than that of calling.
//
//	func size(t) {                    func size(t) {
//	  if !t { return 0 }                if !t { return 0 }
//	  ... size(t.left) ...     =>       ... (!t.left ? 0 : ... size(t.left.left) ...) ...
//
// The function must call nothing else but in cold blocks, or calling would not be
// what takes its time. It must have nothing in its frame, which would multiply. The size is bounded.
func InlineRecursion(c *Context) {
	f, p, limit := c.Func, &c.inliner, recursionLimit.Value(c.Settings)
	if c.Library == nil || len(f.Signatures) == 0 || len(f.Blocks) > 4*limit {
		return
	}
	summary := c.Library.Summary(c.Library.Self())
	if p.Context, p.f = c, f; !summary.Loopable || summary.Traits&(ssa.NeverInline|ssa.RarelyCalled) != 0 || !p.findRecursion(nil) {
		return
	}
	size := sizeOf(f)
	if size*(1+len(p.sites)) > limit || usesFrame(f) {
		return
	}
	body := NewBody(f.Clone(), 0)
	for round, total := 0, size; round < maxRecursionRounds && body.obstacle == "" && p.findRecursion(body); round++ {
		if total += size * len(p.sites); total > limit {
			break
		}
		p.graftAll(p.sites)
		c.Record.Add(recursionsInlined, len(p.sites))
		c.unfolded = true
	}
	TidyUp(c)
}

// findRecursion makes a site of each call outside cold blocks, and reports whether there are some, all of the function itself.
func (p *inliner) findRecursion(body *Body) bool {
	f := p.f
	p.sites = p.sites[:0]
	for _, b := range f.Dominators().Order {
		for _, v := range f.Block(b).Insts {
			switch in := f.Inst(v); {
			case !in.Op.IsCall() || f.Block(b).Cold:
			case in.Op != ssa.OpCall || in.Symbol() != p.Library.Self() || !f.CallSignature(v).Equal(f.Signature):
				return false
			default:
				p.sites = append(p.sites, callSite{call: v, body: body})
			}
		}
	}
	return len(p.sites) > 0 && !f.Signature.Variadic && len(f.Signature.Passing) == 0
}

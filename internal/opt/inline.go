package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	smallLimit  = tuning.NewNumber("inline.size-limit", 24, "instructions by which inlining a call may grow its caller")
	hotLimit    = tuning.NewNumber("inline.hot-size-limit", 120, "the same, for a call in a loop, or of a function declared inline")
	busyLimit   = tuning.NewNumber("inline.busy-size-limit", 300, "the same, for a call that a profile saw made very often")
	growthLimit = tuning.NewNumber("inline.growth-limit", 2000, "instructions that inlining may add to a function, beyond doubling it")

	callsInlined       = tuning.NewMetric("calls_inlined", "calls replaced by the callee's code")
	callsNotInlined    = tuning.NewMetric("calls_rejected_for_size", "calls kept because the callee, or the caller, is too large")
	callsFoundHarmless = tuning.NewMetric("calls_found_to_write_nothing", "calls of functions that were found to write no memory")
)

const (
	// MaxCalleeSize is the size beyond which only a function with one call, or one that insists, is inlined.
	MaxCalleeSize = 600
	// busyCalls is how often a profile must have seen a call made, for it to be busy.
	busyCalls = 20_000
	// maxForcedGrowth stops functions that must be inlined, and call each other twice over, from filling memory.
	maxForcedGrowth = 1 << 18
	// Slots are not shared, so inlining must not make the frames of a deep recursion much larger.
	maxCalleeFrame, maxFrameGrowth = 256, 1024
)

// Inline replaces calls by the code of their callees.
//
//	y = call @twice(x)       =>     y = add x, x
//
// The callees come from [Context.Library], with their own calls inlined and
// simplified already, so the copied calls are not looked at again, and recursion
// ends. A call is inlined if the callee insists; if little is left of the callee
// once the constant arguments are put in; if somewhat more is left, but the call
// is in a loop or the callee is declared inline; or if it is the callee's only call.
// A profile lets a busy call grow its caller more, and one that was never made less.
// The calls that gain most for their size are the first to share the growth budget.
//
// A call that stays is marked if its callee writes no memory. Positions keep
// their chain of calls: see [ssa.Func.OriginOf]. The time is linear in the size
// of the result, and bounded for each call that is turned down.
func Inline(c *Context) {
	c.inliner.run(c, allCalls)
	c.callsJudged = true
}

// InlineAgain looks at the calls that [Fold] has just made direct.
func InlineAgain(c *Context) {
	if c.callsExposed {
		c.inliner.run(c, exposedCalls)
	}
}

// InlineRequired inlines only the callees that insist, unless [Inline] has run. It is never turned off.
func InlineRequired(c *Context) {
	if !c.callsJudged {
		c.inliner.run(c, requiredCalls)
	}
}

// callChoice says which calls a run of the inliner looks at.
type callChoice uint8

const (
	allCalls callChoice = iota
	exposedCalls
	requiredCalls
)

// Library gives a function the callees that it may look into.
type Library interface {
	// Name returns the name of a function that Callee has something to say about.
	Name(ssa.Symbol) string
	// Callee returns a function's body, or nil and, unless it is another unit's, the reason.
	Callee(ssa.Symbol) (body *Body, withheld string)
	// IsSelf reports whether a call of a symbol is sure to run the function being compiled.
	IsSelf(ssa.Symbol) bool
	// IsCalledOnce reports whether a function is needed for nothing but one call in the unit.
	IsCalledOnce(ssa.Symbol) bool
	// IsShared reports whether the function being compiled is small, and has several callers that may inline it.
	IsShared() bool
}

type inliner struct {
	grafter
	*Context
	loops     analysis.Loops
	weights   analysis.Weights
	estimator sizeEstimator
	sites     []callSite
}

// callSite is a call whose callee could be inlined.
type callSite struct {
	call   ssa.Value
	body   *Body
	growth int
	merit  float32
	reason string // to inline it, if the budgets allow
}

func (p *inliner) run(c *Context, which callChoice) {
	if c.Library == nil {
		return
	}
	p.Context, p.f, c.callsExposed = c, c.Func, false
	if p.findSites(which); which != requiredCalls && len(p.sites) > 0 {
		p.choose()
	} else {
		p.spend(0)
	}
	if len(p.sites) == 0 {
		return
	}
	p.graftAll(p.sites)
	g := &c.graph
	g.f, g.record, g.dominators = p.f, c.Record, p.f.Dominators()
	g.mergeBlocks()
	c.unfolded = true
}

func (p *inliner) findSites(which callChoice) {
	f := p.f
	p.sites = p.sites[:0]
	for _, b := range f.Dominators().Order {
		for _, v := range f.Block(b).Insts {
			if f.Inst(v).Op != ssa.OpCall || which == exposedCalls && !p.isExposed(v) {
				continue
			}
			body, obstacle := p.Library.Callee(f.Inst(v).Symbol())
			if body != nil {
				obstacle = p.obstacleTo(v, body)
			}
			switch {
			case obstacle != "":
				p.decide(v, "did not inline", obstacle)
			case body == nil:
			case body.traits&ssa.AlwaysInline != 0:
				p.sites = append(p.sites, callSite{call: v, body: body, growth: body.size, reason: "it is always_inline"})
			case which != requiredCalls:
				p.sites = append(p.sites, callSite{call: v, body: body})
			}
		}
	}
}

// isExposed reports whether the call v was indirect until it was folded.
func (p *inliner) isExposed(v ssa.Value) bool {
	_, found := slices.BinarySearch(p.folder.madeDirect, v)
	return found
}

// obstacleTo returns why a call cannot be inlined, if it cannot, and notes what is known of it.
func (p *inliner) obstacleTo(call ssa.Value, body *Body) string {
	if !p.f.CallSignature(call).Equal(body.Func.Signature) && !body.Func.Signature.Variadic {
		return "the call does not match its definition"
	}
	if in := p.f.Inst(call); body.writesNothing && in.Flags&ssa.FlagReadOnly == 0 {
		in.Flags |= ssa.FlagReadOnly
		p.Record.Count(callsFoundHarmless)
	}
	if p.f.IsFrameBound(call) {
		return "it returns twice"
	}
	return body.obstacle
}

func (p *inliner) decide(call ssa.Value, verdict, reason string) {
	if p.Record.Explaining {
		p.Record.Decide("%s %s at position %d: %s", verdict, p.Library.Name(p.f.Inst(call).Symbol()), p.f.OwnPos(call), reason)
	}
}

// choose leaves in p.sites the calls to inline.
func (p *inliner) choose() {
	p.loops.Find(p.f)
	p.weights.Estimate(p.f, &p.loops)
	for i := range p.sites {
		if site := &p.sites[i]; site.reason == "" {
			p.judge(site)
		}
	}
	slices.SortStableFunc(p.sites, func(a, b callSite) int { return cmp.Compare(b.merit, a.merit) })
	p.spend(sizeOf(p.f) + growthLimit.Value(p.Settings))
}

// judge gives a site its reason and its merit, if there is a reason to inline it.
func (p *inliner) judge(site *callSite) {
	f, body := p.f, site.body
	home, args := f.Home[site.call], f.Args(site.call)
	block, small, hot := f.Block(home), smallLimit.Value(p.Settings), hotLimit.Value(p.Settings)
	calls := f.Entries * block.Weight // by the profile, if there is one
	cold, busy := block.Cold || body.traits&ssa.RarelyCalled != 0, calls >= busyCalls
	if busy {
		hot = max(hot, busyLimit.Value(p.Settings))
	} else if f.Entries > 0 && calls < 1 {
		hot = 0
	}
	saved := callCost + len(args)
	site.growth = p.estimator.sizeWith(body, f, args, saved+max(small, hot)) - saved
	switch {
	case site.growth <= 0:
		site.reason = "it is no larger than the call"
	case cold:
	case site.growth <= small:
		site.reason = "it is small"
	case site.growth <= hot && busy:
		site.reason = "the profile saw it made very often"
	case site.growth <= hot && p.loops.Of(home) != analysis.Body && block.Weight >= 1:
		site.reason = "the call is in a loop"
	case site.growth <= hot && body.traits&ssa.Interchangeable != 0:
		site.reason = "it is declared inline"
	case p.Library.IsCalledOnce(f.Inst(site.call).Symbol()) && (!p.Library.IsShared() || site.growth <= hot && block.Weight >= 1):
		site.growth, site.reason = body.size, "it has no other call"
	}
	site.merit = block.Weight / float32(max(site.growth, 1))
}

// spend drops the sites that have no reason, or that the budgets do not cover.
func (p *inliner) spend(budget int) {
	forced, frame := maxForcedGrowth, maxFrameGrowth
	p.sites = slices.DeleteFunc(p.sites, func(site callSite) bool {
		purse, objection := &budget, ""
		if site.body.traits&ssa.AlwaysInline != 0 {
			purse = &forced
		}
		switch {
		case site.reason == "":
			objection = "it is too large for how often the call runs"
		case site.growth > *purse:
			objection = "the caller has grown too much"
		case site.body.frame > min(frame, maxCalleeFrame) && purse == &budget:
			objection = "the caller's frame would grow too much"
		default:
			*purse -= max(site.growth, 0)
			frame = max(frame-site.body.frame, 0)
			p.decide(site.call, "inlined", site.reason)
			p.Record.Count(callsInlined)
			return false
		}
		p.decide(site.call, "did not inline", objection)
		p.Record.Count(callsNotInlined)
		return true
	})
}

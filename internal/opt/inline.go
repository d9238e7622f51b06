package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	smallLimit      = tuning.NewNumber("inline.size-limit", 24, "instructions by which inlining a call may grow its caller; on arm64, a third of that")
	hotLimit        = tuning.NewNumber("inline.hot-size-limit", 120, "the same, for a call in a loop, or of a function declared inline")
	guessedHotLimit = tuning.NewNumber("inline.module-hot-size-limit", 64, "the same, in a WebAssembly or built module, whose producer may have inlined already")
	busyLimit       = tuning.NewNumber("inline.busy-size-limit", 600, "the same, for a call that a profile saw made very often")
	growthLimit     = tuning.NewNumber("inline.growth-limit", 2000, "instructions that inlining may add to a function, beyond doubling it; three times as many with a profile")

	callsInlined       = tuning.NewMetric("calls_inlined", "calls replaced by the callee's code")
	callsNotInlined    = tuning.NewMetric("calls_rejected_for_size", "calls kept because the callee, or the caller, is too large")
	callsFoundHarmless = tuning.NewMetric("calls_found_to_write_nothing", "calls of functions that were found to write no memory")
)

const (
	// MaxCalleeSize is the size beyond which only a function with one call, or one that insists, is inlined.
	MaxCalleeSize = 600
	// busyCalls is how often a profile must have seen a call made, for it to be busy.
	busyCalls = 20_000
	// maxBusyWork is the instructions that a callee may run each time, for the call to be a part of its cost that matters.
	maxBusyWork = 200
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
// A profile lets a busy call of a callee that soon returns grow its caller more, and one that was never made less.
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
	// Self returns the function being compiled.
	Self() ssa.Symbol
	// Summary says what is known of any symbol at once.
	Summary(ssa.Symbol) Summary
	// Name returns the name of a function that is available.
	Name(ssa.Symbol) string
	// Callee returns the body of a function that is available, or nil and the reason. That may take a compilation.
	Callee(ssa.Symbol) (body *Body, withheld string)
}

// Summary is what a [Library] knows of a function without its body.
type Summary struct {
	Available  bool // it is worth asking for
	CalledOnce bool // it is needed for nothing but one call in the unit
	Shared     bool // it is small, and has several callers that may inline it
	Loopable   bool // a call of itself is sure to run it, and need not use up the stack
	Traits     ssa.FuncTraits
	// GuessedSize, unless it is 0, spares making the body for a call that could not take so much.
	GuessedSize int
}

type inliner struct {
	grafter
	*Context
	estimator sizeEstimator
	pinned    pinnedUse
	sites     []callSite
}

// pinnedUse finds out whether a function writes a pinned register, once a callee makes that matter.
type pinnedUse struct{ known, written bool }

func (u *pinnedUse) isWritten(f *ssa.Func) bool {
	if !u.known {
		u.known, u.written = true, slices.ContainsFunc(f.Insts, func(in ssa.Inst) bool { return in.Op == ssa.OpWritePinned })
	}
	return u.written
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
	p.Context, p.f, p.pinned, c.callsExposed = c, c.Func, pinnedUse{}, false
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
			switch body, obstacle := p.bodyFor(v); {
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

// bodyFor returns the body that could replace a call, or why none can, unless the callee is another unit's.
func (p *inliner) bodyFor(call ssa.Value) (body *Body, obstacle string) {
	symbol := p.f.Inst(call).Symbol()
	switch summary := p.Library.Summary(symbol); {
	case !summary.Available:
		return nil, ""
	case !p.mayFit(call, summary.GuessedSize):
		return nil, tooLarge
	}
	if body, obstacle = p.Library.Callee(symbol); body != nil {
		obstacle = p.obstacleTo(call, body)
	}
	return body, obstacle
}

const tooLarge = "it is too large for how often the call runs"

// mayFit reports whether a callee of about some size stands a chance at a call.
func (p *inliner) mayFit(call ssa.Value, size int) bool {
	growth := size - callCost - len(p.f.Args(call))
	switch {
	case growth <= p.smallGrowth():
		return true
	case growth > busyLimit.Value(p.Settings), growth > guessedHotLimit.Value(p.Settings) && p.f.Entries == 0:
		return false
	}
	if p.f.Entries == 0 && p.Loops().Of(p.f.Home[call]) == analysis.Body {
		return false
	}
	p.Weigh()
	limit, _ := p.allowance(call)
	return growth <= limit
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
	if body.usesPinned && p.pinned.isWritten(p.f) {
		return "it relies on a pinned register, which the caller writes"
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
	// If guesses have shown all callees to be small, it does not matter how often the calls run.
	if p.f.Entries > 0 || p.Library.Summary(p.f.Inst(p.sites[0].call).Symbol()).GuessedSize == 0 {
		p.Weigh()
	}
	for i := range p.sites {
		if site := &p.sites[i]; site.reason == "" {
			p.judge(site)
		}
	}
	slices.SortStableFunc(p.sites, func(a, b callSite) int { return cmp.Compare(b.merit, a.merit) })
	growth := growthLimit.Value(p.Settings)
	if p.f.Entries > 0 { // which has kept all but the busy calls small
		growth *= 3
	}
	p.spend(sizeOf(p.f) + growth)
}

// smallGrowth returns by how much any call may grow its caller.
func (p *inliner) smallGrowth() int {
	if p.CheapCalls {
		return smallLimit.Value(p.Settings) / 3
	}
	return smallLimit.Value(p.Settings)
}

// allowance returns by how much a call may grow its caller, and why.
func (p *inliner) allowance(call ssa.Value) (limit int, reason string) {
	f, home := p.f, p.f.Home[call]
	block, small, hot := f.Block(home), p.smallGrowth(), hotLimit.Value(p.Settings)
	summary := p.Library.Summary(f.Inst(call).Symbol())
	if summary.GuessedSize > 0 {
		hot = guessedHotLimit.Value(p.Settings)
	} else if p.IsFrugal() {
		hot = min(hot, frugalHotLimit.Value(p.Settings))
	}
	traits, calls := summary.Traits, f.Entries*block.Weight // by the profile, if there is one
	switch {
	case block.Cold || traits&ssa.RarelyCalled != 0:
		return 0, ""
	case calls >= busyCalls:
		return max(small, hot, busyLimit.Value(p.Settings)), "the profile saw it made very often"
	case f.Entries > 0 && calls < 1:
	case p.loops.isWeighed() && p.Loops().Of(home) != analysis.Body && block.Weight >= 1:
		return max(small, hot), "the call is in a loop"
	case traits&ssa.Interchangeable != 0:
		return max(small, hot), "it is declared inline"
	}
	return small, ""
}

// judge gives a site its reason and its merit, if there is a reason to inline it.
func (p *inliner) judge(site *callSite) {
	f, body, args := p.f, site.body, p.f.Args(site.call)
	weight, saved, hot := f.Block(f.Home[site.call]).Weight, callCost+len(args), hotLimit.Value(p.Settings)
	limit, reason := p.allowance(site.call)
	if body.work > maxBusyWork {
		limit = min(limit, max(hot, p.smallGrowth()))
	}
	site.growth = p.estimator.sizeWith(body, f, args, saved+max(limit, hot)) - saved
	switch {
	case site.growth <= 0:
		site.reason = "it is no larger than the call"
	case site.growth <= min(limit, p.smallGrowth()):
		site.reason = "it is small"
	case site.growth <= limit:
		site.reason = reason
	case f.Block(f.Home[site.call]).Cold || body.traits&ssa.RarelyCalled != 0:
	case p.Library.Summary(f.Inst(site.call).Symbol()).CalledOnce && (!p.Library.Summary(p.Library.Self()).Shared || site.growth <= hot && weight >= 1):
		site.growth, site.reason = body.size, "it has no other call"
	}
	site.merit = weight / float32(max(site.growth, 1))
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
			objection = tooLarge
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

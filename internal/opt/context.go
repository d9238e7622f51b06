// Package opt holds the passes that rewrite the IR, one to a file. Each is a
// function of a [Context]. Which passes run, and in what order, is for the
// pipeline to say, as are timing, dumping and verifying.
//
// Every pass but [BuildSSA] needs a function without variables or unreachable
// blocks, and leaves it so.
package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Context is what a pass works on. It is ready once the exported fields are
// set. A worker keeps one, so that the passes reuse their storage.
type Context struct {
	Func       *ssa.Func
	Settings   tuning.Settings
	Record     *tuning.Record
	Library    Library // nil if nothing is to be inlined
	Addressing Addressing
	// CheapCalls says that most values stay in registers across a call, so that inlining gains little outside loops.
	CheapCalls bool
	// Frugal says that code should be small as well as fast.
	Frugal  bool
	Vectors ssa.VectorUnit

	leftovers

	splitter   splitter
	threader   jumpThreader
	inliner    inliner
	dispatch   dispatchThreader
	ssaBuilder ssaBuilder
	deadCode   deadCode
	folder     folder
	propagator propagator
	graph      graphSimplifier
	loops      loopEditor
	unroller   unroller
	carrier    loadCarrier
	tabulator  tabulator
	callSharer callSharer
	chains     chainShortener
	switches   switchLowerer
	searches   searchUnroller
	hoister    hoister
	reducer    addressReducer
	copier     regionCopier
	checks     checkRemover
	cloner     cloner
	vectorizer vectorizer
	prover     analysis.Prover
	induction  analysis.Induction
	widener    widener
	polled     dense.Bits
	rewriter   rewriter
	aliases    analysis.Aliases
	demanded   analysis.DemandedBits
}

// leftovers is what passes have left for others to do.
type leftovers struct {
	unfolded          bool        // there is new code for Fold
	callsJudged       bool        // so none is left for InlineRequired
	callsExposed      bool        // a call has become direct
	invariantsExposed bool        // cloning has taken away what kept instructions in a loop
	unrolled          bool        // indexes of arrays may have become constant
	vectorizes        bool        // VectorizeLoops has run
	freedLoops        []ssa.Block // the headers of those that cloning has taken checks from
	loopsWithLoads    []ssa.Block // and of those among them that keep an invariant load
	copiesExposed     bool        // there is a call of memcpy or memset with a constant size
}

// Begin readies c for another function, so that nothing depends on the one before.
func (c *Context) Begin() {
	c.leftovers = leftovers{freedLoops: c.freedLoops[:0], loopsWithLoads: c.loopsWithLoads[:0]}
}

package compile

import (
	"sync"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
)

// library is what the workers of one compilation share in order to inline: the
// bodies of callees, each simplified once, by whichever worker needs it first.
//
// Its catalog ranks the functions, and a body may look only into those of lower
// rank. So waiting for one cannot deadlock, and no result depends on the order of the work.
type library struct {
	catalog
	bodies []stockedBody
}

// catalog knows which functions of a unit may be inlined, and where.
type catalog interface {
	// open has a worker help to make the catalog ready, and reports whether a function is to be compiled from its body.
	open(w *worker, symbol ssa.Symbol) bool
	// withholds returns why a caller may not look into a callee, if it may not.
	withholds(caller caller, callee ssa.Symbol) string
	// needs returns callees whose bodies are likely to be needed for that of a function.
	needs(ssa.Symbol) []ssa.Symbol
	// describe says what is known of a function without its body.
	describe(ssa.Symbol) opt.Summary
}

// caller is a function that asks for callees.
type caller struct {
	symbol  ssa.Symbol
	forBody bool // others may be waiting for it
}

type stockedBody struct {
	simplified sync.Once
	body       *opt.Body // nil if it has an error
}

// newLibrary returns nil if the unit's functions are not to be inlined.
func newLibrary(unit Unit, options *Options) *library {
	var c catalog
	if modular, ok := unit.(Modular); ok {
		c = newSurvey(modular.Module(), unit.NumFuncs(), options.Level)
	} else if inlinable, ok := unit.(Inlinable); ok && options.Level == O2 {
		c = bySize{inlinable}
	} else {
		return nil
	}
	return &library{c, make([]stockedBody, unit.NumFuncs())}
}

// prepare has a worker help to make the library ready, and returns a function's body if it is to be compiled from that.
func (l *library) prepare(w *worker, symbol ssa.Symbol) *opt.Body {
	if l == nil || !l.open(w, symbol) {
		return nil
	}
	return l.stock(w, symbol)
}

// stock has a worker simplify a function, after its own callees, so that helpers seldom need helpers.
func (l *library) stock(w *worker, symbol ssa.Symbol) *opt.Body {
	entry := &l.bodies[symbol]
	entry.simplified.Do(func() {
		for _, callee := range l.needs(symbol) {
			if l.withholds(caller{symbol, true}, callee) == "" {
				l.stock(w, callee)
			}
		}
		if early, _ := w.stagesOf(symbol); w.runPasses(symbol, early, nil) == nil {
			if w.ir.Entries > 0 {
				w.context.Weigh()
			}
			entry.body = opt.NewBody(&w.ir, l.describe(symbol).Traits)
		}
	})
	return entry.body
}

// shelf is the library as the function that a worker is compiling sees it. It is an [opt.Library].
type shelf struct {
	w        *worker
	isHelper bool
	helper   *worker // simplifies callees, while w is in the middle of their caller
}

func (s *shelf) Self() ssa.Symbol { return s.w.symbol }

func (s *shelf) Name(symbol ssa.Symbol) string { return s.w.unit.Name(symbol) }

func (s *shelf) Summary(symbol ssa.Symbol) opt.Summary {
	if int(symbol) >= len(s.w.library.bodies) {
		return opt.Summary{}
	}
	return s.w.library.describe(symbol)
}

func (s *shelf) Callee(symbol ssa.Symbol) (*opt.Body, string) {
	l := s.w.library
	if reason := l.withholds(caller{s.w.symbol, s.isHelper}, symbol); reason != "" {
		return nil, reason
	}
	if s.helper == nil {
		s.helper = newWorker(s.w.unit, s.w.options, l)
		s.helper.shelf.isHelper = true
	} else if s.helper.unit == nil { // it has resigned from an earlier unit
		s.helper.assign(s.w.unit, s.w.options, l)
	}
	return l.stock(s.helper, symbol), ""
}

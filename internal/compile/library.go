package compile

import (
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
)

// Modular is a [Unit] whose functions may be inlined. Backtraces then lack the calls that were.
type Modular interface {
	// Module describes the symbols of the unit.
	Module() *ssa.Module
}

// maxSharedSize is the size, as a survey counts it, up to which a function stands a fair chance of being inlined anywhere.
const maxSharedSize = 100

// library is what the workers of one compilation share in order to inline.
//
// They first survey the unit together, for each function's size and calls. That
// ranks the functions, callees before callers where recursion allows, and a
// function may look only into those of lower rank. So each body can be simplified
// once, by whichever worker needs it first; waiting for it cannot deadlock; and
// no result depends on the order of the work.
type library struct {
	module *ssa.Module
	level  Level
	funcs  []libraryFunc

	next     atomic.Int64 // the first function that nobody has begun to survey
	surveyed sync.WaitGroup
	ranked   sync.Once
}

type libraryFunc struct {
	size       int
	named      []ssa.Symbol // the unit's functions that it calls, once for each call, or whose address it takes
	mentions   int          // how often others name it
	candidate  bool         // its body is worth having
	rank       int
	simplified sync.Once
	body       *opt.Body // nil if it has an error
}

// newLibrary returns nil if the unit's functions are not to be inlined.
func newLibrary(unit Unit, options *Options) *library {
	modular, ok := unit.(Modular)
	if !ok {
		return nil
	}
	l := &library{module: modular.Module(), level: options.Level, funcs: make([]libraryFunc, unit.NumFuncs())}
	l.surveyed.Add(len(l.funcs))
	return l
}

func (l *library) has(symbol ssa.Symbol, traits ssa.FuncTraits) bool {
	return l.module.Global(symbol).Traits&traits != 0
}

// prepare has a worker help to make the library ready, and returns a function's body if it is to have one.
func (l *library) prepare(w *worker, symbol ssa.Symbol) *opt.Body {
	if l == nil {
		return nil
	}
	for i := l.next.Add(1) - 1; i < int64(len(l.funcs)); i = l.next.Add(1) - 1 {
		l.survey(w, ssa.Symbol(i))
	}
	l.surveyed.Wait()
	l.ranked.Do(l.rank)
	if !l.funcs[symbol].candidate {
		return nil
	}
	l.stock(w, symbol)
	return l.funcs[symbol].body
}

// survey ignores a function that fails. That is reported if it is ever compiled.
func (l *library) survey(w *worker, symbol ssa.Symbol) {
	defer l.surveyed.Done()
	if l.level == O0 && !l.has(symbol, ssa.AlwaysInline) || w.runPasses(symbol, pipelinePart{passes: []*pass{translate}}, nil) != nil {
		return
	}
	entry := &l.funcs[symbol]
	for _, in := range w.ir.Insts {
		if (in.Op == ssa.OpCall || in.Op == ssa.OpSymbolAddr) && int(in.Symbol()) < len(l.funcs) {
			entry.named = append(entry.named, in.Symbol())
		}
		if !in.Op.Is(ssa.Floating|ssa.Anchored) && in.Op != ssa.OpSetVar && in.Op != ssa.OpJump {
			entry.size++
		}
	}
}

// isCalledOnce reports whether inlining one call is likely to leave a function unused.
func (l *library) isCalledOnce(symbol ssa.Symbol) bool {
	return l.funcs[symbol].mentions == 1 && l.module.Global(symbol).Binding == ssa.BindLocal && !l.has(symbol, ssa.AddressTaken)
}

// isReliable reports whether a call of a function is sure to do what its body in this unit does.
func (l *library) isReliable(symbol ssa.Symbol) bool {
	g := l.module.Global(symbol)
	return l.module.IsFinal(g) || l.has(symbol, ssa.Interchangeable) && g.Binding != ssa.BindWeak
}

// withholds returns why a caller may not look into a callee, if it may not.
func (l *library) withholds(caller, callee ssa.Symbol) string {
	switch entry := &l.funcs[callee]; {
	case l.has(callee, ssa.NeverInline):
		return "it is noinline"
	case !l.isReliable(callee):
		return "another definition may replace it"
	case !entry.candidate:
		return "it is large"
	case entry.rank >= l.funcs[caller].rank:
		return "it may call back"
	}
	return ""
}

// stock has a worker simplify a candidate, after its own callees, so that helpers seldom need helpers.
func (l *library) stock(w *worker, symbol ssa.Symbol) {
	entry := &l.funcs[symbol]
	entry.simplified.Do(func() {
		for _, callee := range entry.named {
			if l.withholds(symbol, callee) == "" {
				l.stock(w, callee)
			}
		}
		if early, _ := w.stagesOf(symbol); w.runPasses(symbol, early, nil) == nil {
			entry.body = opt.NewBody(&w.ir, l.module.Global(symbol).Traits)
		}
	})
}

// shelf is the library as the function that a worker is compiling sees it. It is an [opt.Library].
type shelf struct {
	*library
	w      *worker
	helper *worker // simplifies callees, while w is in the middle of their caller
}

func (s *shelf) Name(symbol ssa.Symbol) string { return s.w.unit.Name(symbol) }

func (s *shelf) Callee(symbol ssa.Symbol) (*opt.Body, string) {
	if int(symbol) >= len(s.funcs) || s.level == O0 && !s.has(symbol, ssa.AlwaysInline) {
		return nil, ""
	}
	if reason := s.withholds(s.w.symbol, symbol); reason != "" {
		return nil, reason
	}
	if s.helper == nil {
		s.helper = new(worker)
		s.helper.reset(s.w.unit, s.w.options, s.library)
	}
	s.stock(s.helper, symbol)
	return s.funcs[symbol].body, ""
}

func (s *shelf) IsSelf(symbol ssa.Symbol) bool {
	return symbol == s.w.symbol && s.module.IsFinal(s.module.Global(symbol))
}

func (s *shelf) IsCalledOnce(symbol ssa.Symbol) bool { return s.isCalledOnce(symbol) }

func (s *shelf) IsShared() bool {
	entry := &s.funcs[s.w.symbol]
	return entry.size <= maxSharedSize && entry.mentions > 1
}

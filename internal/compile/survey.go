package compile

import (
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
)

// Modular is a [Unit] for a system linker. Its functions may be inlined, and are compiled only if they are still needed then.
type Modular interface {
	// Module describes the symbols of the unit.
	Module() *ssa.Module
}

// maxSharedSize is the size, as a survey counts it, up to which a function stands a fair chance of being inlined anywhere.
const maxSharedSize = 100

// survey is the catalog of a [Modular] unit. The workers first read the unit together, for each
// function's size and calls. That ranks the functions, callees before callers where recursion allows.
type survey struct {
	module *ssa.Module
	level  Level
	funcs  []surveyedFunc

	next     atomic.Int64 // the first function that nobody has begun to read
	surveyed sync.WaitGroup
	ranked   sync.Once
}

type surveyedFunc struct {
	size      int
	named     []ssa.Symbol // the unit's functions that it calls, once for each call, or whose address it takes
	mentions  int          // how often others name it
	candidate bool         // its body is worth having
	rank      int
}

func newSurvey(module *ssa.Module, funcs int, level Level) *survey {
	s := &survey{module: module, level: level, funcs: make([]surveyedFunc, funcs)}
	s.surveyed.Add(funcs)
	return s
}

func (s *survey) has(symbol ssa.Symbol, traits ssa.FuncTraits) bool {
	return s.module.Global(symbol).Traits&traits != 0
}

// matters reports whether the level might inline a function.
func (s *survey) matters(symbol ssa.Symbol) bool {
	return s.level != O0 || s.has(symbol, ssa.AlwaysInline)
}

func (s *survey) open(w *worker, symbol ssa.Symbol) bool {
	for i := s.next.Add(1) - 1; i < int64(len(s.funcs)); i = s.next.Add(1) - 1 {
		s.read(w, ssa.Symbol(i))
	}
	s.surveyed.Wait()
	s.ranked.Do(s.rank)
	return s.funcs[symbol].candidate
}

// read ignores a function that fails. That is reported if it is ever compiled.
func (s *survey) read(w *worker, symbol ssa.Symbol) {
	defer s.surveyed.Done()
	if !s.matters(symbol) || w.runPasses(symbol, pipelinePart{passes: []*pass{translate}}, nil) != nil {
		return
	}
	entry := &s.funcs[symbol]
	for _, in := range w.ir.Insts {
		if (in.Op == ssa.OpCall || in.Op == ssa.OpSymbolAddr) && int(in.Symbol()) < len(s.funcs) {
			entry.named = append(entry.named, in.Symbol())
		}
		if !in.Op.Is(ssa.Floating|ssa.Anchored) && in.Op != ssa.OpSetVar && in.Op != ssa.OpJump {
			entry.size++
		}
	}
}

func (s *survey) needs(symbol ssa.Symbol) []ssa.Symbol { return s.funcs[symbol].named }

func (s *survey) describe(symbol ssa.Symbol) opt.Summary {
	g, entry := s.module.Global(symbol), &s.funcs[symbol]
	return opt.Summary{
		Available: s.matters(symbol), Traits: g.Traits, Loopable: s.module.IsFinal(g),
		CalledOnce: s.isCalledOnce(symbol), Shared: entry.size <= maxSharedSize && entry.mentions > 1,
	}
}

// isCalledOnce reports whether inlining one call is likely to leave a function unused.
func (s *survey) isCalledOnce(symbol ssa.Symbol) bool {
	return s.funcs[symbol].mentions == 1 && s.module.Global(symbol).Binding == ssa.BindLocal && !s.has(symbol, ssa.AddressTaken)
}

// isReliable reports whether a call of a function is sure to do what its body in this unit does.
func (s *survey) isReliable(symbol ssa.Symbol) bool {
	g := s.module.Global(symbol)
	return s.module.IsFinal(g) || s.has(symbol, ssa.Interchangeable) && g.Binding != ssa.BindWeak
}

func (s *survey) withholds(from caller, callee ssa.Symbol) string {
	switch entry := &s.funcs[callee]; {
	case s.has(callee, ssa.NeverInline):
		return "it is noinline"
	case !s.isReliable(callee):
		return "another definition may replace it"
	case !entry.candidate:
		return "it is large"
	case entry.rank >= s.funcs[from.symbol].rank:
		return "it may call back"
	}
	return ""
}

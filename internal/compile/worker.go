package compile

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/regalloc"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/verify"
	"github.com/honejit/hone/internal/tuning"
)

// worker compiles one function after another, in the same storage.
type worker struct {
	unit      Unit
	options   *Options
	translate Translator
	target    codegen.Target

	symbol  ssa.Symbol
	runs    int64 // of optional passes, as bisection counts them
	ir      ssa.Func
	machine mach.Func
	code    *codegen.Code
	record  tuning.Record
	clock   passClock

	context   opt.Context
	loops     analysis.Loops
	weights   analysis.Weights
	selector  codegen.Selector
	allocator regalloc.Allocator
	emitter   codegen.Emitter
}

func (w *worker) reset(unit Unit, options *Options) {
	*w = worker{unit: unit, options: options, translate: unit.NewTranslator()}
	w.target = backEnds[options.Platform.Arch](options.Platform)
	w.context = opt.Context{Func: &w.ir, Settings: options.Settings, Record: &w.record}
}

// InternalError is a fault in the compiler, rather than in its input.
type InternalError struct {
	Func, Pass string
	Err        error
}

func (e *InternalError) Error() string {
	return fmt.Sprintf("internal compiler error in %s, at pass %s: %v", e.Func, e.Pass, e.Err)
}

func (e *InternalError) Unwrap() error { return e.Err }

// compile runs the pipeline on a function, and leaves the result in w.code. If
// afterPass is set, it is told of each pass that ran and the time it took.
func (w *worker) compile(symbol ssa.Symbol, afterPass func(*pass, time.Duration)) (err error) {
	internal := func(err error) error { return &InternalError{w.unit.Name(symbol), w.record.Pass, err} }
	defer func() {
		if cause := recover(); cause != nil {
			err = internal(fmt.Errorf("%v\n%s", cause, debug.Stack()))
			w.reset(w.unit, w.options) // its storage may be in any state
		}
	}()
	w.record.Reset()
	w.symbol = symbol
	w.runs = w.runsBefore()
	for _, p := range w.pipeline() {
		if w.skips(p) {
			continue
		}
		if err := w.run(p, afterPass); err != nil {
			return err
		}
		if err := w.check(p); err != nil {
			return internal(err)
		}
	}
	return nil
}

func (w *worker) run(p *pass, afterPass func(*pass, time.Duration)) error {
	w.record.Pass = p.name
	if afterPass == nil {
		return p.run(w)
	}
	start := w.clock.now()
	err := p.run(w)
	if err == nil {
		afterPass(p, w.clock.now()-start)
	}
	return err
}

func (w *worker) check(p *pass) error {
	switch {
	case !w.options.Verify:
	case p.yields == someIR:
		return verify.Func(&w.ir)
	case p.yields == allocation:
		return regalloc.Check(&w.machine)
	}
	return nil
}

func (w *worker) estimateWeights() error {
	w.loops.Find(&w.ir)
	w.weights.Estimate(&w.ir, &w.loops)
	return nil
}

func (w *worker) selectInstructions() error {
	return w.selector.Select(&w.ir, &w.loops, w.target, &w.machine, &w.record)
}

func (w *worker) allocateRegisters() error {
	w.allocator.Allocate(&w.machine, w.options.Settings, &w.record)
	return nil
}

func (w *worker) emitCode() (err error) {
	w.code, err = w.emitter.Emit(&w.ir, &w.machine, w.target, w.options.Settings)
	return err
}

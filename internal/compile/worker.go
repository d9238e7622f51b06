package compile

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/regalloc"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/verify"
	"github.com/honejit/hone/internal/tuning"
)

// worker compiles one function after another, in the same storage.
type worker struct {
	assignment
	shelf    shelf
	platform abi.Platform
	target   codegen.Target

	symbol  ssa.Symbol
	runs    int64 // of optional passes, as bisection counts them
	ir      ssa.Func
	machine mach.Func
	code    *codegen.Code
	debug   *debuginfo.Func
	record  tuning.Record
	clock   passClock

	instrumenter profile.Instrumenter

	context   opt.Context
	legalizer *legalize.Legalizer
	wasSplit  bool // the legalizer has left code to fold
	selector  codegen.Selector
	allocator regalloc.Allocator
	emitter   codegen.Emitter
}

// assignment is what a worker knows of its unit.
type assignment struct {
	unit      Unit
	options   *Options
	library   *library // nil if nothing is to be inlined
	translate Translator
	rewrite   func(*ssa.Func) // if set, it is given what translate has made
	finder    *profile.Finder // in options.Profile, once it is needed
}

func newWorker(unit Unit, options *Options, library *library) *worker {
	w := new(worker)
	w.reset(unit, options, library)
	return w
}

func (w *worker) reset(unit Unit, options *Options, library *library) {
	*w = worker{shelf: shelf{isHelper: w.shelf.isHelper}, platform: options.Platform}
	w.target = backEnds[options.Platform.Arch](options.Platform)
	w.legalizer = legalize.New(w.target.Lacks(), &w.record)
	w.context = opt.Context{Func: &w.ir, Record: &w.record, Addressing: addressingOf(options.Platform.Arch), CheapCalls: options.Platform.Arch == abi.ARM64}
	w.assign(unit, options, library)
	w.record.Reset()
}

// assign gives the worker a unit.
func (w *worker) assign(unit Unit, options *Options, library *library) {
	w.unit, w.options, w.library, w.translate = unit, options, library, unit.NewTranslator()
	w.context.Settings, w.context.Library, w.shelf.w = options.Settings, nil, w
	w.legalizer.Configure(options.Settings)
	w.context.Frugal = options.Platform.Arch == abi.ARM64 && isModular(w) && opt.FrugalKnob.On(options.Settings)
	w.context.Vectors = ssa.VectorUnit{}
	if target, ok := w.target.(codegen.Vectorizing); ok && w.legalizer.Lacks()&legalize.Vectors == 0 {
		w.context.Vectors = target.Vectors()
	}
	if library != nil {
		w.context.Library = &w.shelf
	}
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
// afterPass is set, it is told of each pass that ran and the time it took. Unless
// it is inspecting, it skips the passes whose result the library has.
func (w *worker) compile(symbol ssa.Symbol, inspecting bool, afterPass func(*pass, time.Duration)) error {
	explaining := w.record.Explaining
	w.record.Explaining = false
	body := w.library.prepare(w, symbol)
	w.record.Explaining = explaining
	w.record.Reset()
	early, late := w.stagesOf(symbol)
	if body == nil || inspecting {
		if err := w.runPasses(symbol, early, afterPass); err != nil {
			return err
		}
	}
	if body != nil {
		w.ir.CopyFrom(body.Func)
		w.ir.Module = body.Func.Module
	}
	return w.runPasses(symbol, late, afterPass)
}

// runPasses runs a part of the pipeline.
func (w *worker) runPasses(symbol ssa.Symbol, part pipelinePart, afterPass func(*pass, time.Duration)) (err error) {
	internal := func(err error) error { return &InternalError{w.unit.Name(symbol), w.record.Pass, err} }
	defer func() {
		if cause := recover(); cause != nil {
			err = internal(fmt.Errorf("%v\n%s", cause, debug.Stack()))
			w.reset(w.unit, w.options, w.library) // its storage may be in any state
		}
	}()
	w.symbol, w.wasSplit = symbol, false
	w.context.Begin()
	w.startCounting(part)
	for _, p := range part.passes {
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
	w.context.Weigh()
	return nil
}

func (w *worker) selectInstructions() error {
	w.selector.Merges = w.options.Level == O2 && codegen.MergeKnob.On(w.options.Settings)
	return w.selector.Select(&w.ir, w.context.Loops(), w.target, &w.machine, &w.record)
}

func (w *worker) allocateRegisters() error {
	w.allocator.Allocate(&w.machine, w.options.Settings, &w.record)
	return nil
}

func (w *worker) allocateLocally() error {
	w.allocator.AllocateLocally(&w.machine, &w.record)
	return nil
}

func (w *worker) emitCode() (err error) {
	w.emitter.Record, w.emitter.Optimize, w.emitter.Merges = &w.record, w.options.Level == O2, w.selector.Merges
	w.emitter.Frugal = w.context.IsFrugal()
	w.code, err = w.emitter.Emit(&w.ir, &w.machine, w.target, w.options.Settings)
	if w.debug = nil; err == nil && w.ir.Debug != nil {
		w.debug = codegen.Describe(&w.selector, &w.emitter)
	}
	return err
}

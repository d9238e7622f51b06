package engine

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tier"
	"github.com/honejit/hone/internal/tuning"
)

var (
	tiersKnob      = tuning.NewSwitch("tiers", true, "When compiling on demand, start each function as quickly compiled code with counters")
	thresholdKnob  = tuning.NewNumber("tiers.threshold", 16000, "calls and iterations, for each KiB of a function, after which it is optimized")
	backgroundKnob = tuning.NewSwitch("tiers.background", true, "Let a hot function run on while it is optimized; turn it off to make tiers repeatable")
)

// tiers is the state of a program whose functions start in a first tier.
type tiers struct {
	unit       compile.Unit
	threshold  int
	background bool
	funcs      []atomic.Pointer[tieredFunc] // by symbol; nil before the first call

	quick, continuing sync.Pool // of *rewritingCompiler

	queueLock sync.Mutex
	queue     []func()
	working   bool // a goroutine is emptying the queue
}

// tieredFunc is a function that has a first tier.
type tieredFunc struct {
	shape profile.Shape
	words native.Block // its heat, and then its counters

	busy      atomic.Bool // something is being compiled for it in the background
	optimized job
	loops     sync.Map // from a header to the *job of its continuation
}

// job is a compilation that is done once, for whoever asks first.
type job struct {
	once          sync.Once
	started, done atomic.Bool
	asked         atomic.Int64 // how often, before it started
	address       uint64
	err           error
}

func (j *job) run(work func() (uint64, error)) (uint64, error) {
	j.once.Do(func() {
		j.started.Store(true)
		j.address, j.err = work()
		j.done.Store(true)
	})
	return j.address, j.err
}

// maxRequests is how many requests a job may wait for the background. By then the first
// tier has lost about as much time as the job takes, and there is probably no idle core.
const maxRequests = 8

// overdue counts a request, and reports whether whoever made it should do the job.
func (j *job) overdue() bool { return !j.started.Load() && j.asked.Add(1) > maxRequests }

// rewritingCompiler is a compiler with what it takes to rewrite functions.
type rewritingCompiler struct {
	*compile.Compiler
	rewriter     tier.Rewriter
	instrumenter profile.Instrumenter
}

func (c *rewritingCompiler) compile(symbol ssa.Symbol, rewrite func(*ssa.Func)) (*codegen.Code, error) {
	return c.CompileRewritten(symbol, func(f *ssa.Func) {
		c.rewriter.Prepare(f)
		rewrite(f)
	})
}

func newTiers(unit compile.Unit, options compile.Options) *tiers {
	t := &tiers{
		unit: unit, threshold: thresholdKnob.Value(options.Settings), background: backgroundKnob.On(options.Settings),
		funcs: make([]atomic.Pointer[tieredFunc], unit.NumFuncs()),
	}
	quick := options
	quick.Level = compile.Quick
	t.quick.New = func() any { return &rewritingCompiler{Compiler: compile.NewCompiler(unit, quick)} }
	t.continuing.New = func() any { return &rewritingCompiler{Compiler: compile.NewCompiler(unit, options)} }
	return t
}

// thresholdFor grows with the size of a function, as the cost of optimizing it does.
func (t *tiers) thresholdFor(symbol ssa.Symbol) uint32 {
	const fixedCost = 128
	return uint32(min(int64(t.threshold)*int64(t.unit.Size(symbol)+fixedCost)>>10, math.MaxInt32))
}

// compileFirstTier installs a function's first tier.
func (l *lazyCode) compileFirstTier(symbol ssa.Symbol) error {
	t := l.tiers
	c := t.quick.Get().(*rewritingCompiler)
	defer t.quick.Put(c)
	code, err := c.compile(symbol, func(f *ssa.Func) {
		shape := profile.ShapeOf(f)
		words := native.NewBlock(8 * (1 + shape.Words()))
		t.funcs[symbol].Store(&tieredFunc{shape: shape, words: words})
		c.instrumenter.Instrument(f, shape, profile.Place{Address: words.Address() + 8})
		c.rewriter.First(tier.Trigger{Self: symbol, Heat: words.Address(), Threshold: t.thresholdFor(symbol)})
	})
	if err != nil {
		return err
	}
	_, err = l.add(symbol, code, firstTier)
	return err
}

// expectedFuture is how many times as often as so far a function that has become hot is taken to be called in all.
const expectedFuture = 64

// counts returns what a function's first tier has done so far, or nil.
func (l *lazyCode) counts(symbol ssa.Symbol) *profile.Counts {
	f := l.tiers.funcs[symbol].Load()
	if f == nil {
		return nil
	}
	counts := f.shape.Read(f.words.Words()[1:], l.symbolAt)
	counts.Entries *= expectedFuture
	return counts
}

// compileContinuation installs the rest of a function from a loop's header on, and returns its address.
func (l *lazyCode) compileContinuation(symbol ssa.Symbol, header ssa.Block) (uint64, error) {
	c := l.tiers.continuing.Get().(*rewritingCompiler)
	defer l.tiers.continuing.Put(c)
	code, err := c.compile(symbol, func(*ssa.Func) {
		c.ApplyCounts(l.counts(symbol))
		c.rewriter.Continuation(symbol, header)
	})
	if err != nil {
		return 0, err
	}
	return l.add(symbol, code, continuation)
}

func (f *tieredFunc) loop(header ssa.Block) *job {
	known, found := f.loops.Load(header)
	if !found {
		known, _ = f.loops.LoadOrStore(header, new(job))
	}
	return known.(*job)
}

// continuation serves abi.ContinueRequest.
func (l *lazyCode) continuation(symbol ssa.Symbol, header ssa.Block) (uint64, error) {
	return l.tiers.funcs[symbol].Load().loop(header).run(func() (uint64, error) { return l.compileContinuation(symbol, header) })
}

// hot serves abi.HotRequest. A loop gets a continuation only if it is still
// running after its function has been optimized: most will have ended.
func (l *lazyCode) hot(symbol ssa.Symbol, header ssa.Block) (uint64, error) {
	t, f := l.tiers, l.tiers.funcs[symbol].Load()
	_, done, err := t.pursue(f, &f.optimized, func() (uint64, error) { return 0, l.compileFinal(symbol) })
	if !done || err != nil || header == ssa.Entry {
		return 0, err
	}
	address, _, err := t.pursue(f, f.loop(header), func() (uint64, error) { return l.compileContinuation(symbol, header) })
	return address, err
}

// pursue returns the result of one of a function's jobs, or else sees to it that the function has one under way.
func (t *tiers) pursue(f *tieredFunc, j *job, work func() (uint64, error)) (address uint64, done bool, err error) {
	if j.done.Load() || !t.background || j.overdue() {
		address, err = j.run(work)
		return address, true, err
	}
	if !f.busy.Swap(true) {
		t.enqueue(func() {
			_, _ = j.run(work) // the next request gets the result
			f.busy.Store(false)
		})
	}
	return 0, false, nil
}

// enqueue has work done in the background, on a goroutine that lasts only while there is some.
func (t *tiers) enqueue(work func()) {
	t.queueLock.Lock()
	defer t.queueLock.Unlock()
	if t.queue = append(t.queue, work); !t.working {
		t.working = true
		go t.drain()
	}
}

func (t *tiers) drain() {
	for batch := t.takeQueue(); len(batch) > 0; batch = t.takeQueue() {
		for _, work := range batch {
			work()
		}
	}
}

func (t *tiers) takeQueue() (batch []func()) {
	t.queueLock.Lock()
	defer t.queueLock.Unlock()
	batch, t.queue = t.queue, nil
	t.working = len(batch) > 0
	return batch
}

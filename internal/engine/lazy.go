package engine

import (
	"sync"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// A code heap takes only the memory that it uses, so its size can be far beyond what any likely unit needs.
const (
	leastHeapSize    = native.PointerSize * native.PointerSize << 20 // 64 MiB, or 16 where addresses are scarce
	heapBytesPerWork = 64
	mostWork         = 1 << 24
)

// CompileLazily returns a program that compiles each function when it is first called.
// An error in a function is then that call's. It returns nil if that cannot be had here.
// The unit's functions must keep the rules of package tier, and the options must have no profile, counters or counts.
func CompileLazily(unit compile.Unit, mode Mode, options compile.Options) *Program {
	if mode == Interpreter {
		return nil
	}
	work := 0
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		work = min(work+unit.Size(symbol), mostWork)
	}
	heap, err := native.NewCodeHeap(unit.NumFuncs(), leastHeapSize+heapBytesPerWork*work)
	if err != nil {
		return nil
	}
	p := &Program{mode: mode}
	p.install(heap, unit, options)
	return p
}

// install gives a new program a heap into which to compile a unit.
func (p *Program) install(heap *native.CodeHeap, unit compile.Unit, options compile.Options) {
	options.Platform = p.mode.Platform()
	l := &lazyCode{first: make([]job, unit.NumFuncs())}
	l.init(heap, unit, compile.EncodingOf(options.Platform), &p.moves)
	if tiersKnob.On(options.Settings) && options.Level == compile.O2 {
		options.Counts = l.counts
		l.tiers = newTiers(unit, options)
	}
	l.compilers.New = func() any { return compile.NewCompiler(unit, options) }
	c := &code{start: heap.Address(), name: unit.Name, lazy: l}
	c.register(uint64(heap.Size()), l.arena)
	p.code.Store(c)
}

// lazyCode is machine code that is compiled as it is needed.
type lazyCode struct {
	linker
	first     []job // by symbol: the compiling that its first callers wait for
	compilers sync.Pool
	tiers     *tiers // nil if the first code of a function is final
}

// serve answers one of the requests of package abi, about the function with an address.
func (c *Call) serve(request, address, detail uint64) (answer uint64, err error) {
	l := codeAt(address).lazy
	symbol, _ := l.symbolAt(address)
	switch request {
	case abi.HotRequest:
		return l.hot(symbol, ssa.Block(detail))
	case abi.ContinueRequest:
		return l.continuation(symbol, ssa.Block(detail))
	}
	_, err = l.first[symbol].run(func() (uint64, error) {
		if l.tiers != nil {
			return 0, l.compileFirstTier(symbol)
		}
		return 0, l.compileFinal(symbol)
	})
	if profiling() {
		c.sampleCompiling(address, detail)
	}
	return 0, err
}

func (l *lazyCode) compileFinal(symbol ssa.Symbol) error {
	compiler := l.compilers.Get().(*compile.Compiler)
	defer l.compilers.Put(compiler)
	code, err := compiler.Compile(symbol)
	if err != nil {
		return err
	}
	_, err = l.add(symbol, code, finalCode)
	return err
}

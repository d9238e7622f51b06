package engine

import (
	"sync"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// A code heap takes only the memory that it uses, so its size can be far beyond what any likely unit needs.
const (
	leastHeapSize    = 64 << 20
	heapBytesPerWork = 64
	mostWork         = 1 << 24
)

// CompileLazily returns a program that compiles each function when it is first called.
// An error in a function is then that call's. It returns nil if that cannot be had here.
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
	options.Platform = mode.Platform()
	l := &lazyCode{first: make([]firstCall, unit.NumFuncs())}
	l.linker.init(heap, unit, compile.EncodingOf(options.Platform))
	l.compilers.New = func() any { return compile.NewCompiler(unit, options) }
	c := &code{start: heap.Address(), name: unit.Name, lazy: l}
	c.register(uint64(heap.Size()), &heap.Code)
	return newProgram(mode, c)
}

// lazyCode is machine code that is compiled as it is needed. A function's address is that of its stub.
type lazyCode struct {
	linker
	first     []firstCall // by symbol
	compilers sync.Pool
}

// firstCall is the compiling that a function's first callers wait for.
type firstCall struct {
	once sync.Once
	err  error
}

// resolve serves abi.ResolveRequest.
func (c *Call) resolve(stub, sp uint64) error {
	holder := codeAt(stub)
	l := holder.lazy
	symbol := ssa.Symbol(l.heap.StubAt(int(stub - holder.start)))
	first := &l.first[symbol]
	first.once.Do(func() { first.err = l.compile(symbol) })
	if profiling() {
		c.sampleCompiling(stub, sp)
	}
	return first.err
}

func (l *lazyCode) compile(symbol ssa.Symbol) error {
	compiler := l.compilers.Get().(*compile.Compiler)
	defer l.compilers.Put(compiler)
	code, err := compiler.Compile(symbol)
	if err != nil {
		return err
	}
	return l.define(symbol, code, true)
}

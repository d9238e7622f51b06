package compile

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
)

// Compiler compiles one function at a time, in the same storage. It serves one goroutine.
type Compiler struct{ w worker }

// NewCompiler returns a compiler. The platform must have a back end.
func NewCompiler(unit Unit, options Options) *Compiler {
	c := new(Compiler)
	c.w.reset(unit, &options, newLibrary(unit, &options))
	return c
}

// Compile compiles a function. Its code is not linked, and lasts until the next call.
func (c *Compiler) Compile(symbol ssa.Symbol) (*codegen.Code, error) {
	err := c.w.compile(symbol, false, nil)
	return c.w.code, err
}

// CompileRewritten is Compile for what rewrite makes of the front end's function. The options'
// counters and counts are not applied to it, but they are to the callees that it inlines.
func (c *Compiler) CompileRewritten(symbol ssa.Symbol, rewrite func(*ssa.Func)) (*codegen.Code, error) {
	c.w.rewrite = rewrite
	defer func() { c.w.rewrite = nil }()
	return c.Compile(symbol)
}

// ApplyCounts lets a rewrite optimize the function by its counts, before it changes the graph. Blocks keep their numbers.
func (c *Compiler) ApplyCounts(counts *profile.Counts) { c.w.applyCounts(counts, false) }

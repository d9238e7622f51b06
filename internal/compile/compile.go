// Package compile turns the functions of a unit into machine code: it holds the
// table of passes, the runner that times, checks and shows them, and the workers.
package compile

import (
	"context"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/amd64"
	"github.com/honejit/hone/internal/target/arm"
	"github.com/honejit/hone/internal/target/arm64"
	"github.com/honejit/hone/internal/target/loong64"
	"github.com/honejit/hone/internal/target/riscv64"
	"github.com/honejit/hone/internal/tuning"
)

// Unit is a front end's set of functions, which call each other by symbol.
type Unit interface {
	// NumFuncs returns the number of functions. Their symbols count from 0.
	NumFuncs() int
	// Name returns the name of a function, for backtraces and reports.
	Name(ssa.Symbol) string
	// Size estimates the work in a function, so that large ones can start first.
	Size(ssa.Symbol) int
	// NewTranslator returns a translator for one goroutine.
	NewTranslator() Translator
}

// Wrapping is a [Unit] with functions that only pass their arguments on. Those
// have nothing to optimize and never inline, so they are compiled as at [O0].
type Wrapping interface {
	// IsWrapper reports whether a function is one of them.
	IsWrapper(ssa.Symbol) bool
}

// Translator resets f and builds a function in it, or says what is wrong with its source.
type Translator func(symbol ssa.Symbol, f *ssa.Func) error

// Level says how hard to optimize.
type Level uint8

// The levels. The zero Level optimizes.
const (
	O2 Level = iota
	O0
	// Quick is for a first tier: it runs no optional pass, and allocates registers block by block.
	Quick
)

// String returns the level as its flag spells it.
func (l Level) String() string { return [...]string{O2: "-O2", O0: "-O0", Quick: "quick"}[l] }

// Options say how to compile.
type Options struct {
	Platform abi.Platform
	Level    Level
	Settings tuning.Settings
	Verify   bool // check the IR after each pass, and the register allocation
	Workers  int  // 0 means GOMAXPROCS; the output does not depend on it

	// Counters, if set, says where a function is to count what it does, or that it
	// is not to. It may be asked again about a function, and by several workers at once.
	Counters func(ssa.Symbol, profile.Shape) (place profile.Place, wanted bool)
	// Counts, if set while Counters is not, returns what a function did, or nil. It is called in the same way.
	Counts func(ssa.Symbol) *profile.Counts
	// Profile, if set, has saved counts, which are used in place of those of Counts.
	Profile *profile.Profile
}

var backEnds = map[abi.Arch]func(abi.Platform) codegen.Target{
	abi.AMD64:   amd64.New,
	abi.ARM64:   arm64.New,
	abi.RISCV64: riscv64.New,
	abi.Loong64: loong64.New,
	abi.ARM:     arm.New,
}

func addressingOf(arch abi.Arch) opt.Addressing {
	switch arch {
	case abi.AMD64:
		return opt.IndexAndOffset
	case abi.ARM64:
		return opt.IndexOrOffset
	}
	return opt.OffsetOnly
}

// HasBackEnd reports whether code can be generated for arch.
func HasBackEnd(arch abi.Arch) bool { return backEnds[arch] != nil }

// EncodingOf returns what completes references in code for a platform that has a back end.
func EncodingOf(platform abi.Platform) codegen.Encoding { return backEnds[platform.Arch](platform) }

// Compile compiles and links every function of a unit. If several fail, the
// error is that of the lowest symbol.
func Compile(ctx context.Context, unit Unit, options Options) (*Image, error) {
	functions := make([]codegen.Code, unit.NumFuncs())
	err := eachFunc(ctx, unit, &options, func(w *worker) func(ssa.Symbol) error {
		var store codeStore
		return func(symbol ssa.Symbol) error {
			err := w.compile(symbol, false, nil)
			if err == nil {
				functions[symbol] = store.keep(w.code)
			}
			return err
		}
	})
	if err != nil {
		return nil, err
	}
	return link(functions, EncodingOf(options.Platform))
}

package engine

import (
	"sync"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
)

// Counters is where all the functions of a unit count, for a profile that is
// to be saved. Whoever runs their code keeps it reachable.
type Counters struct {
	unit  compile.Unit
	funcs []funcCounters // by symbol
}

type funcCounters struct {
	placed sync.Once // a function is translated again to be inlined, perhaps at the same time
	shape  profile.Shape
	words  native.Block
}

// NewCounters returns counters for a unit that is not [compile.Modular].
func NewCounters(unit compile.Unit) *Counters {
	return &Counters{unit, make([]funcCounters, unit.NumFuncs())}
}

// Place serves as [compile.Options.Counters].
func (c *Counters) Place(symbol ssa.Symbol, shape profile.Shape) (profile.Place, bool) {
	f := &c.funcs[symbol]
	f.placed.Do(func() { f.shape, f.words = shape, native.NewBlock(8*shape.Words()) })
	return profile.Place{Address: f.words.Address()}, true
}

// Profile returns the counts so far of the program that was compiled with c.
func (c *Counters) Profile(program *Program) *profile.Profile {
	symbols := make(map[uint64]ssa.Symbol, len(c.funcs))
	for symbol := range ssa.Symbol(len(c.funcs)) {
		symbols[program.Address(symbol)] = symbol
	}
	funcAt := func(address uint64) (ssa.Symbol, bool) {
		symbol, ok := symbols[address]
		return symbol, ok
	}
	result := new(profile.Profile)
	for symbol := range c.funcs {
		f := &c.funcs[symbol]
		if counts := f.shape.Read(f.words.Words(), funcAt); counts.Entries > 0 {
			result.Add(c.unit, ssa.Symbol(symbol), counts)
		}
	}
	return result
}

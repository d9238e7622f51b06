package engine

import (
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
	shape profile.Shape
	words native.Block
}

// NewCounters returns counters for a unit that is not [compile.Modular].
func NewCounters(unit compile.Unit) *Counters {
	return &Counters{unit, make([]funcCounters, unit.NumFuncs())}
}

// Place serves as [compile.Options.Counters].
func (c *Counters) Place(symbol ssa.Symbol, shape profile.Shape) (profile.Place, bool) {
	c.funcs[symbol] = funcCounters{shape, native.NewBlock(8 * shape.Words())}
	return profile.Place{Address: c.funcs[symbol].words.Address()}, true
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
	for symbol, f := range c.funcs {
		if counts := f.shape.Read(f.words.Words(), funcAt); counts.Entries > 0 {
			result.Add(c.unit, ssa.Symbol(symbol), counts)
		}
	}
	return result
}

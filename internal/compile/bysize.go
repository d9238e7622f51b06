package compile

import (
	"cmp"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
)

// Inlinable is a [Unit] whose functions may be inlined, although all of them are compiled too.
type Inlinable interface {
	// InlinedSize guesses how many instructions a function has. It returns 0 for one that is to stay a call.
	InlinedSize(ssa.Symbol) int
}

// bySize is the catalog of an [Inlinable] unit. It ranks functions by their
// guessed sizes, so that compiling one never means reading all the others.
type bySize struct{ unit Inlinable }

func (bySize) open(*worker, ssa.Symbol) bool { return false }

func (bySize) needs(ssa.Symbol) []ssa.Symbol { return nil }

func (c bySize) describe(symbol ssa.Symbol) opt.Summary {
	size := c.unit.InlinedSize(symbol)
	return opt.Summary{Available: size > 0, GuessedSize: size}
}

// withholds lets a function have any callee, unless it is being simplified for its own callers.
func (c bySize) withholds(from caller, callee ssa.Symbol) string {
	if from.forBody && cmp.Or(cmp.Compare(c.unit.InlinedSize(callee), c.unit.InlinedSize(from.symbol)), cmp.Compare(callee, from.symbol)) >= 0 {
		return "it is no smaller than its caller"
	}
	return ""
}

package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// Filter chooses functions. The zero Filter chooses all.
type Filter struct {
	// Glob matches whole names. In it * is any text and ? any character.
	// Nothing else is special, since names are full of brackets and slashes.
	Glob string
	// Indexes, unless it is empty, limits the choice to those symbols.
	Indexes []ssa.Symbol
}

// ErrNoMatch is the error of a filter that asks for functions that are not there.
var ErrNoMatch = errors.New("no function matches")

// Select returns the functions that the filter chooses, in order.
func (f Filter) Select(unit compile.Unit) ([]ssa.Symbol, error) {
	symbols := slices.Compact(slices.Sorted(slices.Values(f.Indexes)))
	if n := len(symbols); n == 0 {
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			symbols = append(symbols, symbol)
		}
	} else if uint64(symbols[n-1]) >= uint64(unit.NumFuncs()) {
		return nil, fmt.Errorf("%w index %d: there are %d", ErrNoMatch, symbols[n-1], unit.NumFuncs())
	}
	if f.Glob == "" {
		return symbols, nil
	}
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	pattern, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(f.Glob)) + "$")
	if err != nil {
		return nil, err
	}
	symbols = slices.DeleteFunc(symbols, func(s ssa.Symbol) bool { return !pattern.MatchString(unit.Name(s)) })
	if len(symbols) == 0 {
		return nil, fmt.Errorf("%w %q", ErrNoMatch, f.Glob)
	}
	return symbols, nil
}

// SelectOne returns the one function that the filter chooses. A name that is
// spelled just as the glob is goes before those that merely match it.
func (f Filter) SelectOne(unit compile.Unit) (ssa.Symbol, error) {
	const mostListed = 10
	symbols, err := f.Select(unit)
	if err != nil {
		return 0, err
	}
	if exact := slices.DeleteFunc(slices.Clone(symbols), func(s ssa.Symbol) bool { return unit.Name(s) != f.Glob }); len(exact) > 0 {
		symbols = exact
	}
	switch len(symbols) {
	case 0:
		return 0, errors.New("there are no functions")
	case 1:
		return symbols[0], nil
	}
	message := fmt.Sprintf("%d functions match; choose one by its name or index", len(symbols))
	for _, symbol := range symbols[:min(len(symbols), mostListed)] {
		message += fmt.Sprintf("\n\t%d\t%s", symbol, Printable(unit.Name(symbol)))
	}
	return 0, errors.New(message)
}

// Largest returns the largest of some functions.
func Largest(unit compile.Unit, symbols []ssa.Symbol) ssa.Symbol {
	return slices.MaxFunc(symbols, func(a, b ssa.Symbol) int { return cmp.Compare(unit.Size(a), unit.Size(b)) })
}

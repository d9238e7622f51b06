package profile

import (
	"math"
	"slices"
	"sync"

	"github.com/honejit/hone/internal/ssa"
)

// Profile is the counts of a program's functions. It knows them by name, so it
// outlasts changes to the others. The zero Profile is empty.
type Profile struct {
	records []*record
	byKey   map[key]*record
}

// key tells apart even functions of one name, unless their counts could stand for each other.
type key struct {
	name  string
	shape Shape
}

// record is a function's counts, with names in place of the targets of its calls.
type record struct {
	name    string
	counts  Counts
	targets []string // by call
}

// Funcs is what a profile needs to know of a unit.
type Funcs interface {
	NumFuncs() int
	Name(ssa.Symbol) string
}

// Add adds the counts of one of a unit's functions, and keeps their storage.
func (p *Profile) Add(unit Funcs, symbol ssa.Symbol, counts *Counts) {
	r := &record{unit.Name(symbol), *counts, make([]string, len(counts.Calls))}
	for i, call := range counts.Calls {
		if call.Lead > 0 {
			r.targets[i] = unit.Name(call.Target)
		}
	}
	p.add(r)
}

func (p *Profile) add(r *record) {
	k := key{r.name, r.counts.Shape()}
	if known := p.byKey[k]; known != nil {
		known.merge(r)
		return
	}
	if p.byKey == nil {
		p.byKey = map[key]*record{}
	}
	p.byKey[k], p.records = r, append(p.records, r)
}

func (r *record) merge(other *record) {
	r.counts.Entries = sum(r.counts.Entries, other.counts.Entries)
	for i, count := range other.counts.Edges {
		r.counts.Edges[i] = sum(r.counts.Edges[i], count)
	}
	for i, more := range other.counts.Calls {
		call := &r.counts.Calls[i]
		call.Total = sum(call.Total, more.Total)
		switch {
		case r.targets[i] == other.targets[i]:
			call.Lead = sum(call.Lead, more.Lead)
		case call.Lead >= more.Lead:
			call.Lead -= more.Lead
		default:
			call.Lead, r.targets[i] = more.Lead-call.Lead, other.targets[i]
		}
	}
}

// sum saturates.
func sum(x, y uint64) uint64 { return x + min(y, math.MaxUint64-x) }

// Finder finds the counts of a unit's functions in a profile.
type Finder struct {
	profile *Profile
	unit    Funcs
	symbols func() map[string]ssa.Symbol
	names   func() map[string]bool
}

// For returns a finder for a unit.
func (p *Profile) For(unit Funcs) *Finder {
	symbols := func() map[string]ssa.Symbol {
		byName := make(map[string]ssa.Symbol, unit.NumFuncs())
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			byName[unit.Name(symbol)] = symbol
		}
		return byName
	}
	names := func() map[string]bool {
		counted := make(map[string]bool, len(p.records))
		for _, r := range p.records {
			counted[r.name] = true
		}
		return counted
	}
	return &Finder{p, unit, sync.OnceValue(symbols), sync.OnceValue(names)}
}

// Find returns a function's counts, or nil, and then whether the profile has some for another shape of it.
func (f *Finder) Find(symbol ssa.Symbol, shape Shape) (counts *Counts, stale bool) {
	name := f.unit.Name(symbol)
	r := f.profile.byKey[key{name, shape}]
	if r == nil {
		return nil, f.names()[name]
	}
	found := r.counts
	found.Calls = slices.Clone(found.Calls)
	for i := range found.Calls {
		var known bool
		if found.Calls[i].Target, known = f.symbols()[r.targets[i]]; !known {
			found.Calls[i].Lead = 0
		}
	}
	return &found, false
}

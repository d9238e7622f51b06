// Package profile counts what a function does as it runs, and gives the counts
// back to the compiler.
//
// Both happen on the front end's own IR, before any pass, so counts from
// unoptimized code fit optimized code. They become the odds of edges, which the
// passes carry along. Odds only steer choices between equally correct code, so
// counts that are wrong, or that were raced for, can cost nothing but speed.
package profile

import (
	"sync/atomic"

	"github.com/honejit/hone/internal/ssa"
)

// Shape says what there is to count in a function.
type Shape struct {
	Checksum uint32 // of the graph
	Edges    int    // out of branches and switches
	Calls    int    // indirect ones
}

// A function's counters are 64-bit words: its entries, each edge, and then these for each indirect call.
const (
	totalWord = iota
	targetWord
	leadWord
	wordsPerCall
)

// Words returns the number of counters. The first counts the function's entries.
func (s Shape) Words() int { return 1 + s.Edges + wordsPerCall*s.Calls }

// ShapeOf returns the shape of a function that a front end has just built.
func ShapeOf(f *ssa.Func) Shape {
	var s Shape
	mix := func(n int) { s.Checksum = (s.Checksum ^ uint32(n)) * 16777619 }
	for b := range f.Blocks {
		block := &f.Blocks[b]
		for _, v := range block.Insts {
			if f.Insts[v].Op == ssa.OpCallIndirect {
				s.Calls++
				mix(^b)
			}
		}
		if len(block.Succs) > 1 {
			s.Edges += len(block.Succs)
			mix(b)
			for _, e := range block.Succs {
				mix(int(f.Edges[e].To))
			}
		}
	}
	return s
}

// Counts is what a function did.
type Counts struct {
	Checksum uint32
	Entries  uint64
	Edges    []uint64
	Calls    []Call
}

// Call is what an indirect call did. Its target is found by majority vote: one
// that got most of the calls is sure to be named.
type Call struct {
	Total  uint64
	Target ssa.Symbol
	Lead   uint64 // at least this many calls went to Target; 0 if there is none
}

// Shape returns the shape of the function that was counted.
func (c *Counts) Shape() Shape { return Shape{c.Checksum, len(c.Edges), len(c.Calls)} }

// Read returns the counts in a function's counters, which code may still be
// updating. funcAt says which of the unit's functions has an address.
func (s Shape) Read(words []uint64, funcAt func(address uint64) (ssa.Symbol, bool)) *Counts {
	word := func(i int) uint64 { return atomic.LoadUint64(&words[i]) }
	c := &Counts{Checksum: s.Checksum, Entries: word(0), Edges: make([]uint64, s.Edges), Calls: make([]Call, s.Calls)}
	for i := range c.Edges {
		c.Edges[i] = word(1 + i)
	}
	for i := range c.Calls {
		call, first := &c.Calls[i], 1+s.Edges+wordsPerCall*i
		call.Total = word(first + totalWord)
		if lead := min(word(first+leadWord), call.Total); lead > 0 {
			if target, ok := funcAt(word(first + targetWord)); ok {
				call.Target, call.Lead = target, lead
			}
		}
	}
	return c
}

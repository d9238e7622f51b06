package compile

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
)

// rank chooses the candidates for inlining, and orders the functions. Of those
// that call each other in a circle, the ones that must be inlined come first,
// and then the smaller ones, so that a recursion is cut at its largest function.
func (s *survey) rank() {
	for i := range s.funcs {
		for _, symbol := range s.funcs[i].named {
			s.funcs[symbol].mentions++
		}
	}
	order := make([]ssa.Symbol, len(s.funcs))
	insists := func(symbol ssa.Symbol) bool { return s.has(symbol, ssa.AlwaysInline) }
	for symbol := range ssa.Symbol(len(s.funcs)) {
		entry := &s.funcs[symbol]
		worthIt := s.level != O0 && (entry.size <= opt.MaxCalleeSize || s.isCalledOnce(symbol))
		entry.candidate = (worthIt || insists(symbol)) && s.isReliable(symbol) && !s.has(symbol, ssa.NeverInline)
		order[symbol] = symbol
	}
	circle := s.components(func(symbol ssa.Symbol) bool { return s.funcs[symbol].candidate })
	within := s.components(insists)
	for symbol := range ssa.Symbol(len(s.funcs)) {
		if !insists(symbol) {
			within[symbol] = len(s.funcs) + 1 + s.funcs[symbol].size
		}
	}
	slices.SortFunc(order, func(a, b ssa.Symbol) int {
		return cmp.Or(cmp.Compare(circle[a], circle[b]), cmp.Compare(within[a], within[b]), cmp.Compare(a, b))
	})
	for rank, symbol := range order {
		s.funcs[symbol].rank = rank
	}
}

// components numbers the strongly connected components of the graph of calls
// of some functions, from 1 and callees first, by Tarjan's algorithm.
func (s *survey) components(counts func(callee ssa.Symbol) bool) []int {
	component, depth := make([]int, len(s.funcs)), make([]int, len(s.funcs))
	var stack []ssa.Symbol
	var visit func(ssa.Symbol) (lowest int)
	found := 0
	visit = func(symbol ssa.Symbol) int {
		if depth[symbol] != 0 {
			return depth[symbol]
		}
		stack = append(stack, symbol)
		depth[symbol] = len(stack)
		lowest := len(stack)
		for _, callee := range s.funcs[symbol].named {
			if component[callee] == 0 && counts(callee) {
				lowest = min(lowest, visit(callee))
			}
		}
		if lowest == depth[symbol] {
			for found++; len(stack) >= lowest; {
				component[dense.Pop(&stack)] = found
			}
		}
		return lowest
	}
	for symbol := range ssa.Symbol(len(s.funcs)) {
		visit(symbol)
	}
	return component
}

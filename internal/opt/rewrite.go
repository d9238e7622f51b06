package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

// resolveAll replaces each value in a list by the one that it stands for.
func resolveAll(f *ssa.Func, values []ssa.Value) {
	for i, v := range values {
		values[i] = f.Resolve(v)
	}
}

// removeParams removes the parameters of b that are doomed, with their
// arguments, and returns how many there were.
func removeParams(f *ssa.Func, b ssa.Block, doomed func(param ssa.Value) bool) int {
	block := f.Block(b)
	first := slices.IndexFunc(block.Params, doomed)
	if first < 0 {
		return 0
	}
	for _, e := range block.Preds {
		edge := f.Edge(e)
		kept := edge.Args[:first]
		for i := first + 1; i < len(block.Params); i++ {
			if !doomed(block.Params[i]) {
				kept = append(kept, edge.Args[i])
			}
		}
		edge.Args = kept
	}
	before := len(block.Params)
	block.Params = slices.DeleteFunc(block.Params, doomed)
	return before - len(block.Params)
}

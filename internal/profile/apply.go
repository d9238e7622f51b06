package profile

import "github.com/honejit/hone/internal/ssa"

// rarest is the share of a block's runs that its edges get even if they were
// never taken: the next run of the program may differ.
const rarest = 1.0 / 2048

// Apply gives the edges of a function that a front end has just built the odds
// that were counted. If the counts are of another shape, it does nothing and reports false.
func Apply(f *ssa.Func, counts *Counts) bool {
	if ShapeOf(f) != counts.Shape() {
		return false
	}
	f.Entries = float32(counts.Entries)
	edges := counts.Edges
	for b := range f.Blocks {
		if succs := f.Blocks[b].Succs; len(succs) > 1 {
			setOdds(f, succs, edges[:len(succs)])
			edges = edges[len(succs):]
		}
	}
	return true
}

// setOdds leaves a branch that never ran to the estimates. One that seldom ran is not taken at its word.
func setOdds(f *ssa.Func, succs []ssa.Edge, counts []uint64) {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	if total == 0 {
		return
	}
	doubt := max(total*rarest, 0.25)
	for i, e := range succs {
		f.Edges[e].Odds = float32((float64(counts[i]) + doubt/float64(len(succs))) / (total + doubt))
	}
}

package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// The switch that resumes a call can lead into the middle of any loop, so no loop pass would touch one. It
// really does so only after a call. A small loop without calls is therefore copied, and only the copy, which
// is cold, keeps the edges from the switch.

var (
	untangleLimit = tuning.NewNumber("thread-dispatch.loop-size-limit", 400, "instructions of a loop that may be copied, so that resuming a call cannot enter it")

	loopsUntangled = tuning.NewMetric("loops_untangled", "loops whose cold side entries now lead to a copy")
)

// untangleLoops needs a switch that only the test for the start leads to.
func (d *dispatchThreader) untangleLoops(c *Context) {
	f, l := d.f, &c.loops
	resume := f.Block(d.dispatch).Preds[0]
	succs := f.Block(f.Edge(resume).From).Succs
	if len(succs) != 2 || !d.closesLoop {
		return
	}
	f.Detour(resume, f.Edge(succs[1]).To)
	defer f.Detour(resume, d.dispatch)
	if !l.start(f) {
		return
	}
	c.copier.start(f)
	isCall := func(v ssa.Value) bool { return f.Inst(v).Op.Info().Form == ssa.FormList }
	escapes := func(b ssa.Block) bool { return int(b) < len(d.ranks) && d.escapes.Has(int(b)) }
	for loop := analysis.Body + 1; int(loop) < len(l.Data); loop++ {
		blocks := l.blocksOf(loop)
		if !l.isInnermost(loop) || l.sizeOf(loop) > untangleLimit.Value(c.Settings) || l.hasInst(loop, isCall) || slices.ContainsFunc(blocks, escapes) {
			continue
		}
		d.edges = d.edges[:0]
		for _, b := range blocks {
			for _, e := range f.Block(b).Preds {
				if from := f.Edge(e).From; int(from) < len(c.copier.blocks) && !l.dominators.Reachable(from) {
					d.edges = append(d.edges, e)
				}
			}
		}
		if len(d.edges) == 0 {
			continue
		}
		c.copier.copy(blocks)
		for _, e := range d.edges {
			f.Detour(e, c.copier.blocks[f.Edge(e).To])
		}
		c.Record.Count(loopsUntangled)
	}
	d.edges = d.edges[:0]
}

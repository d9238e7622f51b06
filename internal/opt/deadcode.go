package opt

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	deadInstructions = tuning.NewMetric("dead_instructions_removed", "instructions removed because nothing needs them")
	deadParameters   = tuning.NewMetric("dead_parameters_removed", "block parameters removed because nothing needs them")
)

// RemoveDeadCode removes the instructions and block parameters on which no
// effect depends, even if they depend on each other.
//
//	loop(i, unread):               loop(i):
//	  next = add i, 1                next = add i, 1
//	  more = add unread, i    =>     branch next, loop(next), exit
//	  branch next, loop(next, more), exit
//
// It keeps the graph, and takes linear time. It is sound because whatever
// [ssa.Inst.MustRun] is kept, every branch included, with all that it reads.
func RemoveDeadCode(c *Context) {
	d := &c.deadCode
	d.f = c.Func
	d.mark()
	d.sweep(c.Record)
}

type deadCode struct {
	f     *ssa.Func
	live  []bool      // by Value
	place []int32     // by parameter: where it stands among those of its block
	work  []ssa.Value // live, but their operands are not yet marked
	// params are live too, and wait in a queue. To follow each at once would chase
	// one variable all over a large function, and miss the cache at every step.
	params []ssa.Value
}

func (d *deadCode) mark() {
	f := d.f
	d.live = dense.Zeroed(d.live, len(f.Insts))
	d.place = dense.Sized(d.place, len(f.Insts))
	d.live[ssa.NoValue] = true
	for b := range f.Blocks {
		for i, param := range f.Blocks[b].Params {
			d.place[param] = int32(i)
			d.live[param] = ssa.Block(b) == ssa.Entry
		}
	}
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			if f.Inst(v).MustRun() {
				d.need(v)
				d.drain()
			}
		}
	}
	for next := 0; next < len(d.params); next++ {
		param := d.params[next]
		for _, e := range f.Block(f.Home[param]).Preds {
			d.need(f.Edge(e).Args[d.place[param]])
		}
		d.drain()
	}
	d.params = d.params[:0]
}

func (d *deadCode) need(v ssa.Value) {
	if !d.live[v] {
		d.live[v] = true
		d.work = append(d.work, v)
	}
}

func (d *deadCode) drain() {
	f := d.f
	for len(d.work) > 0 {
		v := dense.Pop(&d.work)
		if f.Inst(v).Op == ssa.OpParam {
			*dense.Extend(&d.params) = v
			continue
		}
		for _, arg := range f.Args(v) {
			d.need(arg)
		}
	}
}

func (d *deadCode) sweep(record *tuning.Record) {
	dead := func(v ssa.Value) bool { return !d.live[v] }
	for b := range ssa.Block(len(d.f.Blocks)) {
		block := d.f.Block(b)
		kept := block.Insts[:0]
		for _, v := range block.Insts {
			if d.live[v] {
				kept = append(kept, v)
			}
		}
		record.Add(deadInstructions, len(block.Insts)-len(kept))
		block.Insts = kept
		if len(block.Params) > 0 {
			record.Add(deadParameters, removeParams(d.f, b, dead))
		}
	}
}

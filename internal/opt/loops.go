package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// loopEditor is what the loop passes share: a function's loops, and a preheader
// for each that needs one. Preheaders change neither the loops nor the dominance
// among the blocks that were there, so both analyses stay in use. Only a loop
// with one header can have a preheader.
type loopEditor struct {
	analysis.Loops
	f          *ssa.Func
	dominators *ssa.Dominators
	preheaders []ssa.Block // by Loop
	entries    []ssa.Edge
}

// start reports whether f has any loop.
func (l *loopEditor) start(f *ssa.Func) bool {
	l.f, l.dominators = f, f.Dominators()
	l.Find(f)
	l.preheaders = dense.Filled(l.preheaders, len(l.Data), ssa.NoBlock)
	return len(l.Data) > 1
}

// blocksOf returns the blocks that a loop had at the start.
func (l *loopEditor) blocksOf(loop analysis.Loop) []ssa.Block {
	return l.Order[l.Data[loop].Start:l.Data[loop].End]
}

// isInvariant reports whether v is defined outside a loop.
func (l *loopEditor) isInvariant(v ssa.Value, loop analysis.Loop) bool {
	home := l.f.Home[v]
	return home == ssa.NoBlock || !l.Contains(loop, home)
}

// preheader returns the block that runs just when a loop is entered, and then jumps to its header.
func (l *loopEditor) preheader(loop analysis.Loop) ssa.Block {
	if l.preheaders[loop] == ssa.NoBlock {
		l.preheaders[loop] = l.makePreheader(loop)
	}
	return l.preheaders[loop]
}

func (l *loopEditor) makePreheader(loop analysis.Loop) ssa.Block {
	f, data := l.f, &l.Data[loop]
	l.entries = slices.DeleteFunc(append(l.entries[:0], f.Block(data.Header).Preds...), func(e ssa.Edge) bool { return l.IsBackEdge(f.Edge(e)) })
	if from := f.Edge(l.entries[0]).From; len(l.entries) == 1 && f.Inst(f.Terminator(from)).Op == ssa.OpJump && l.Of(from) == data.Parent {
		return from
	}
	preheader := f.SplitEdge(l.entries[0])
	l.Adopt(preheader, data.Parent)
	if len(l.entries) > 1 {
		first, onward := f.Edge(l.entries[0]), f.Edge(f.Block(preheader).Succs[0])
		first.Args = append(first.Args, onward.Args...)
		for i, arg := range onward.Args {
			onward.Args[i] = f.AddParam(preheader, f.Type(arg))
		}
		for _, e := range l.entries[1:] {
			f.Detour(e, preheader)
		}
	}
	return preheader
}

// moveInFront puts v at the end of a loop's preheader. The caller takes it out of any block it was in.
func (l *loopEditor) moveInFront(v ssa.Value, loop analysis.Loop) {
	preheader := l.preheader(loop)
	block := l.f.Block(preheader)
	block.Insts = slices.Insert(block.Insts, len(block.Insts)-1, v)
	l.f.Home[v] = preheader
}

package profile

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// Place is where a function's counters are: aligned words that start as zero.
type Place struct {
	Data    ssa.Symbol // the data that holds them, or 0, which is never data
	Address uint64     // without Data
}

// region keeps the counters apart from all memory that a front end knows of.
const region ssa.Region = math.MaxInt32

// Instrumenter adds counters to functions. It keeps its storage from one to the next.
type Instrumenter struct {
	b    ssa.Builder
	base ssa.Value
	old  []ssa.Value
}

// Instrument makes a function that a front end has just built count into the
// words of its shape. The updates are not atomic, so threads may lose a few.
func (p *Instrumenter) Instrument(f *ssa.Func, shape Shape, at Place) {
	p.b.Start(f)
	if p.base = f.Const(f.Pointer, at.Address); at.Data != 0 {
		p.base = p.b.SymbolAddr(at.Data)
	}
	p.countBlock(ssa.Entry, 0)
	edgeWord, callWord := 1, 1+shape.Edges
	for b := range ssa.Block(len(f.Blocks)) {
		if shape.Calls > 0 {
			callWord = p.countCalls(b, callWord)
		}
		if succs := f.Block(b).Succs; len(succs) > 1 {
			for _, e := range succs {
				p.countEdge(e, edgeWord)
				edgeWord++
			}
		}
	}
}

func (p *Instrumenter) countEdge(e ssa.Edge, word int) {
	f := p.b.Func
	to := f.Edge(e).To
	if len(f.Block(to).Preds) > 1 {
		to = f.SplitEdge(e)
	}
	p.countBlock(to, word)
}

func (p *Instrumenter) countBlock(b ssa.Block, word int) {
	f := p.b.Func
	p.empty(b)
	p.b.Pos = f.Pos[p.old[0]]
	p.increment(word)
	f.Block(b).Insts = append(f.Block(b).Insts, p.old...)
}

// empty moves the instructions of b to p.old, and has the builder fill it again.
func (p *Instrumenter) empty(b ssa.Block) {
	block := p.b.Func.Block(b)
	p.old, block.Insts = append(p.old[:0], block.Insts...), block.Insts[:0]
	p.b.SetBlock(b)
}

// countCalls gives the indirect calls of b the words from one on, and returns the next.
func (p *Instrumenter) countCalls(b ssa.Block, word int) int {
	f := p.b.Func
	p.empty(b)
	for _, v := range p.old {
		if f.Inst(v).Op == ssa.OpCallIndirect {
			p.b.Pos = f.Pos[v]
			p.vote(f.Args(v)[0], word)
			word += wordsPerCall
		}
		f.Block(b).Insts = append(f.Block(b).Insts, v)
	}
	return word
}

// vote is a step of Boyer and Moore's majority vote, without a branch.
func (p *Instrumenter) vote(callee ssa.Value, first int) {
	b, pointer := &p.b, p.b.Func.Pointer
	p.increment(first + totalWord)
	target, lead := b.Load(pointer, p.word(first+targetWord)), b.Load(ssa.I64, p.word(first+leadWord))
	target = b.Select(b.Compare(ssa.Eq, lead, b.Const(ssa.I64, 0)), callee, target)
	step := b.Select(b.Compare(ssa.Eq, target, callee), b.Const(ssa.I64, 1), b.Const(ssa.I64, math.MaxUint64))
	b.Store(p.word(first+targetWord), target)
	b.Store(p.word(first+leadWord), b.Binary(ssa.OpAdd, lead, step))
}

func (p *Instrumenter) increment(word int) {
	b, at := &p.b, p.word(word)
	b.Store(at, b.Binary(ssa.OpAdd, b.Load(ssa.I64, at), b.Const(ssa.I64, 1)))
}

func (p *Instrumenter) word(i int) ssa.Address {
	return ssa.Address{Base: p.base, Offset: int32(8 * i), Region: region, Flags: ssa.FlagNoTrap}
}

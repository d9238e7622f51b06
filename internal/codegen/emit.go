package codegen

import (
	"strings"

	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var alignKnob = tuning.NewSwitch("emit.align-loops", true, "Pad in front of a small inner loop if it then spans fewer cache lines")

// Alignments of code.
const (
	funcAlign  = 16
	leastAlign = 4 // that instructions and jump tables need on any CPU
	cacheLine  = 64
)

// Emitter turns an allocated function into code, and is the target's view of that.
type Emitter struct {
	Buffer
	Func  *mach.Func
	Frame Frame
	// Listing, if it is set, receives a line for every instruction.
	Listing *Listing
	Record  *tuning.Record
	// Optimize says that the code may be improved as it is emitted, and Merges that instructions may be folded into earlier ones.
	Optimize, Merges bool
	// Frugal says that neither the function, nor its loops, nor its constants are padded.
	Frugal bool

	source *ssa.Func
	target Target
	layout layout
	code   Code
	block  *mach.Block // the one being emitted
	inst   int32

	bare        bool
	lastMove    emittedMove
	copying     bool         // a jump is to be replaced by the code that it leads to
	tableLabels []Label      // by block
	site        ssa.CallSite // that the code being emitted is part of
	trapLabels  []trapLabels // by CallSite
	constLabels []Label      // by index into Func.Consts
	loopEnds    []Label      // by loop, once its padding is placed
	tables      []jumpTable
	polls       []pollPath

	steps []debuginfo.Step
}

// emittedMove is a move, and where its code ends. A label after it clears that.
type emittedMove struct {
	mach.Move
	end int
}

// Emit lays out and encodes f. The result is overwritten by the next call.
func (e *Emitter) Emit(source *ssa.Func, f *mach.Func, target Target, settings tuning.Settings) (*Code, error) {
	e.source, e.Func, e.target, e.Frame = source, f, target, newFrame(f)
	e.code = Code{
		Bytes: e.code.Bytes[:0], Align: e.alignment(), Relocs: e.code.Relocs[:0], Traps: e.code.Traps[:0],
		Frames: e.code.Frames[:0], Inlined: e.code.Inlined[:0], Unwind: e.code.Unwind[:0],
	}
	e.constLabels = dense.Zeroed(e.constLabels, len(f.Consts))
	e.loopEnds = dense.Zeroed(e.loopEnds, len(f.Loops))
	e.tables, e.polls, e.steps = e.tables[:0], e.polls[:0], e.steps[:0]
	e.site, e.trapLabels = ssa.NotInlined, dense.Zeroed(e.trapLabels, 1+len(source.InlinedCalls))
	e.layout.arrange(f, source.Entries > 0, e.frameStart())
	if e.Optimize {
		e.layout.copyTails(settings, e.Record)
	}
	e.tableLabels = dense.Zeroed(e.tableLabels, len(f.Blocks))
	e.reset(len(e.layout.nodes)) // a node's label is its number, so that no new label is 0

	e.Listing.enter(1)
	if e.bare = e.layout.frameStart != 0; e.bare {
		target.(LateFraming).BeginBare(e)
	} else {
		target.Prologue(e)
	}
	e.emitNodes(alignKnob.On(settings) && !e.Frugal)
	e.Listing.enter(0)
	e.step(debuginfo.End, 0)
	e.emitStubs()
	e.Listing.endCode(len(e.Bytes))
	e.code.DataOffset = uint32(len(e.Bytes))
	e.emitData()
	return e.finish()
}

// alignment returns that of the function, and of its data.
func (e *Emitter) alignment() int {
	if e.Frugal {
		return leastAlign
	}
	return funcAlign
}

func (e *Emitter) emitNodes(alignLoops bool) {
	order, open := e.layout.order, int32(0) // open is the padded loop that has yet to end
	line := cacheLine
	if aligner, ok := e.target.(LoopAligner); ok {
		line = aligner.FetchSize()
	}
	for i, n := range order {
		node, next := &e.layout.nodes[n], NoLabel
		if i+1 < len(order) {
			next = Label(order[i+1])
		}
		if open != 0 && node.loop != open {
			e.bind(e.loopEnds[open])
			open = 0
		}
		if alignLoops && node.loop != 0 && !node.cold && !e.Func.Loops[node.loop].HasInner && e.loopEnds[node.loop] == 0 {
			open, e.code.Align = node.loop, line
			e.loopEnds[open] = e.NewLabel()
			e.Listing.add(Line{Kind: PaddingLine}, len(e.Bytes))
			e.alignLoop(line, e.loopEnds[open])
		}
		e.Listing.enter(node.weight)
		e.Bind(Label(n))
		if e.bare && n == e.layout.frameStart {
			e.bare = false
			e.enterSite(ssa.NotInlined)
			e.target.Prologue(e)
		}
		e.copying = node.copiesTail
		if edge := n - e.layout.edgeNode(0); edge >= 0 {
			e.leaveAlong(&e.Func.Edges[edge], next)
		} else {
			e.emitBlock(n, next)
		}
	}
	if open != 0 {
		e.bind(e.loopEnds[open])
	}
}

func (e *Emitter) emitBlock(b int32, next Label) {
	f, block := e.Func, &e.Func.Blocks[b]
	e.block = block
	if entryMoves(f, block).Len() > 0 {
		e.emitMoves(&f.Edges[f.Preds[block.Preds.Start]])
	}
	e.step(debuginfo.EnterBlock, b)
	moves := mach.Of(f.Moves, block.Moves)
	for i := block.Insts.Start; i < block.Insts.End; i++ {
		in := &f.Insts[i]
		e.inst = i
		e.Listing.at(in.Pos)
		e.attribute(in)
		for ; len(moves) > 0 && moves[0].Before == i; moves = moves[1:] {
			e.step(debuginfo.BlockMove, block.Moves.End-int32(len(moves)))
			e.move(moves[0], e.flagsAreLive(i))
		}
		e.step(debuginfo.Inst, i)
		if in.Op != mach.Nop && in.Traits&mach.Conditional == 0 {
			e.lastMove = emittedMove{}
			e.target.Inst(e, in)
		}
	}

	switch last := &f.Insts[block.Insts.End-1]; {
	case last.Traits&mach.Explicit != 0:
		e.leaveAlong(&f.Edges[block.Succs.Start], NoLabel)
	case last.Op == mach.Nop:
		e.leaveAlong(&f.Edges[block.Succs.Start], next)
	case last.Traits&mach.Conditional != 0:
		// The branch goes the likelier way, so that only the other pays for a second jump.
		edges, taken := mach.Of(f.Edges, block.Succs), 0
		if e.Successor(0) == next || e.Successor(1) != next && edges[1].Weight > edges[0].Weight {
			taken = 1
		}
		e.target.Branch(e, last, taken == 0, e.Successor(taken))
		e.Listing.enter(edges[1-taken].Weight)
		e.jumpUnless(next, e.Successor(1-taken))
	}
}

// flagsAreLive reports whether the condition flags matter in front of instruction i.
// A target adds nothing but Nops and other readers between their writer and a reader.
func (e *Emitter) flagsAreLive(i int32) bool {
	for ; i < e.block.Insts.End-1 && e.Func.Insts[i].Op == mach.Nop; i++ {
	}
	return e.Func.Insts[i].Traits&mach.ReadsFlags != 0
}

func (e *Emitter) leaveAlong(edge *mach.Edge, next Label) {
	e.emitMoves(edge)
	if to := e.layout.nodes[edge.To].forward; e.copying {
		e.emitBlock(to, next)
	} else {
		e.jumpUnless(next, Label(to))
	}
}

func (e *Emitter) emitMoves(edge *mach.Edge) {
	e.step(debuginfo.LeaveBlock, edge.From)
	for i := edge.Moves.Start; i < edge.Moves.End; i++ {
		e.step(debuginfo.EdgeMove, i)
		e.move(e.Func.Moves[i], false)
	}
}

// move leaves out a move that would undo the one just before it.
func (e *Emitter) move(m mach.Move, keepFlags bool) {
	if last := e.lastMove; last.end != len(e.Bytes) || last.To != m.From || last.From != m.To || last.Type != m.Type || last.Swap || m.Swap {
		e.target.Move(e, m, keepFlags)
		e.lastMove = emittedMove{m, len(e.Bytes)}
	}
}

func (e *Emitter) jumpUnless(next, to Label) {
	if to != next {
		e.target.Jump(e, to)
	}
}

// Bind puts a label at the end of the code.
func (e *Emitter) Bind(label Label) {
	e.Listing.add(Line{Kind: LabelLine, Label: label}, len(e.Bytes))
	e.bind(label)
	e.lastMove = emittedMove{}
}

// Module returns the module of the function, if it has one.
func (e *Emitter) Module() *ssa.Module { return e.source.Module }

// Block returns the block being emitted.
func (e *Emitter) Block() *mach.Block { return e.block }

// InstNumber returns the place in Func.Insts of the instruction being emitted.
func (e *Emitter) InstNumber() int { return int(e.inst) }

// Successor returns the label of successor i of the block being emitted.
func (e *Emitter) Successor(i int) Label {
	return Label(e.layout.destination(e.block.Succs.Start + int32(i)))
}

func (e *Emitter) labelIn(label *Label) Label {
	if *label == 0 {
		*label = e.NewLabel()
	}
	return *label
}

// MayFault notes that the instruction appended next traps if it faults.
func (e *Emitter) MayFault() {
	e.code.Traps = append(e.code.Traps, TrapSite{Offset: uint32(len(e.Bytes)), Code: ssa.TrapMemoryBounds})
}

// Relocate notes that the bytes appended next refer to a function.
func (e *Emitter) Relocate(kind RefKind, symbol ssa.Symbol) {
	e.RelocateVia(Direct, kind, symbol, 0)
}

// RelocateVia is Relocate for any symbol of a module.
func (e *Emitter) RelocateVia(via Via, kind RefKind, symbol ssa.Symbol, addend int32) {
	e.code.Relocs = append(e.code.Relocs, Reloc{uint32(len(e.Bytes)), symbol, addend, kind, via})
}

// UniqueNumber stands, in inline assembly, for a number that differs in each copy of it.
const UniqueNumber = "\x00"

// Verbatim lists inline assembly, for which size bytes stand here, so that it has an offset of its own.
func (e *Emitter) Verbatim(text string, size int) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if e.code.HasAssembly = true; e.Listing != nil {
		e.List(Work{Cost: Cost{MicroOps: 1}}, func() string { return text })
		e.Listing.Lines[len(e.Listing.Lines)-1].Verbatim = true
	}
	e.Bytes = append(e.Bytes, make([]byte, size)...)
}

// SetDepth notes the distance from SP to the caller's SP, from here on.
func (e *Emitter) SetDepth(depth int) {
	e.unwind(UnwindFromSP, 0, depth)
	frames := &e.code.Frames
	if n := len(*frames); n > 0 && (*frames)[n-1].Offset == uint32(len(e.Bytes)) {
		*frames = (*frames)[:n-1]
	}
	*frames = append(*frames, FrameStep{uint32(len(e.Bytes)), uint32(depth)})
}

// Depth returns the distance from SP to the caller's SP, as last set.
func (e *Emitter) Depth() int { return int(e.code.Frames[len(e.code.Frames)-1].Depth) }

func (e *Emitter) finish() (code *Code, err error) {
	code = &e.code
	e.relax(e.target)
	if code.Bytes, err = e.assemble(code.Bytes, e.target); err != nil {
		return nil, err
	}
	offsets := e.offsets()
	for i := range code.Relocs {
		code.Relocs[i].Offset = offsets.final(code.Relocs[i].Offset)
	}
	offsets = e.offsets()
	for i := range code.Traps {
		code.Traps[i].Offset = offsets.final(code.Traps[i].Offset)
	}
	offsets = e.offsets()
	for i := range code.Frames {
		code.Frames[i].Offset = offsets.final(code.Frames[i].Offset)
	}
	offsets = e.offsets()
	code.DataOffset = offsets.final(code.DataOffset)
	offsets = e.offsets()
	for i := range code.Inlined {
		code.Inlined[i].Offset = offsets.final(code.Inlined[i].Offset)
	}
	e.finishUnwind()
	e.Listing.finish(e.offsets(), code.Bytes)
	// A step at the very end would be taken for the next function's first.
	if n := len(code.Frames); int(code.Frames[n-1].Offset) == len(code.Bytes) {
		code.Frames = code.Frames[:n-1]
	}
	return code, nil
}

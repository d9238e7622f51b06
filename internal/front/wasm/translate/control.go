package translate

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// frame is a block, loop or if that has not ended. The outermost is the function.
type frame struct {
	kind   module.Opcode    // Block, Loop, or If until its else
	height int              // of the operand stack, below the parameters
	passed []module.ValType // what a branch to the label passes
	label  ssa.Block        // NoBlock until something needs it

	// The edge that an if takes when its condition is false.
	otherwise ssa.Edge
	// One more than the label's place among the successors of the br_table being built, or 0.
	successor uint32
}

func (t *translator) pushFrame(kind module.Opcode, typ module.FuncType) *frame {
	fr := dense.Extend(&t.frames)
	*fr = frame{kind: kind, height: len(t.stack) - len(typ.Params), passed: typ.Results, label: ssa.NoBlock}
	return fr
}

func (t *translator) frameAt(depth uint32) *frame { return &t.frames[len(t.frames)-1-int(depth)] }

func (t *translator) newBlock(params []module.ValType) ssa.Block {
	block := t.Func.NewBlock()
	for _, typ := range params {
		t.Func.AddParam(block, irTypeOf[typ])
	}
	return block
}

// destination returns a frame's label, with the operands that a branch would pass to it now.
func (t *translator) destination(fr *frame) ssa.Destination {
	if fr.label == ssa.NoBlock {
		fr.label = t.newBlock(fr.passed)
	}
	return ssa.Destination{Block: fr.label, Args: t.top(len(fr.passed))}
}

// jumpTo ends the block, unless it has ended already, with a jump to a frame's label.
func (t *translator) jumpTo(fr *frame) {
	if t.Block() != ssa.NoBlock {
		to := t.destination(fr)
		t.Jump(to.Block, to.Args...)
	}
}

// resume continues in a block whose parameters are a frame's only operands.
func (t *translator) resume(fr *frame, block ssa.Block) {
	t.SetBlock(block)
	t.stack = append(t.stack[:fr.height], t.Func.Block(block).Params...)
}

func (t *translator) block(*rule) { t.pushFrame(module.Block, t.m.BlockType(t.in.Block)) }

func (t *translator) loop(*rule) {
	typ := t.m.BlockType(t.in.Block)
	fr := t.pushFrame(module.Loop, typ)
	fr.passed = typ.Params
	t.jumpTo(fr)
	t.resume(fr, fr.label)
	if t.unit.portable {
		t.Emit(ssa.Inst{Op: ssa.OpPoll})
	}
}

// ifThen sends the false edge of an if without operands straight to the label,
// since most have no else. One that turns up takes the edge over.
func (t *translator) ifThen(*rule) {
	cond, typ := t.pop(), t.m.BlockType(t.in.Block)
	fr := t.pushFrame(module.If, typ)
	from, then := t.Block(), t.Func.NewBlock()
	otherwise := ssa.Destination{Block: t.newBlock(typ.Params), Args: t.top(len(typ.Params))}
	if len(typ.Params)+len(typ.Results) == 0 {
		fr.label = otherwise.Block
	}
	t.Branch(cond, ssa.Destination{Block: then}, otherwise)
	fr.otherwise = t.Func.Block(from).Succs[1]
	t.SetBlock(then)
}

func (t *translator) orElse(*rule) {
	fr := t.frameAt(0)
	t.jumpTo(fr)
	if t.Func.Edge(fr.otherwise).To == fr.label {
		t.Func.Redirect(fr.otherwise, t.Func.NewBlock())
	}
	fr.kind = module.Block
	t.resume(fr, t.Func.Edge(fr.otherwise).To)
}

func (t *translator) end(*rule) {
	fr := t.frameAt(0)
	if fr.kind == module.If && t.Func.Edge(fr.otherwise).To != fr.label {
		t.orElse(nil)
	}
	if fr.kind != module.Loop && fr.label != ssa.NoBlock && len(t.Func.Block(fr.label).Preds) > 0 {
		t.jumpTo(fr)
		t.resume(fr, fr.label)
	}
	dense.Pop(&t.frames)
}

// skipUnreachable passes over dead code, and translates the else or end that closes it.
func (t *translator) skipUnreachable() {
	for depth := 0; t.reader.Next(&t.in); {
		switch op := t.in.Op; {
		case op == module.Block || op == module.Loop || op == module.If:
			depth++
		case depth == 0 && (op == module.Else || op == module.End):
			t.Pos = ssa.Pos(t.in.Offset)
			t.instruction()
			return
		case op == module.End:
			depth--
		}
	}
}

func (t *translator) br(*rule) { t.jumpTo(t.frameAt(t.in.Index)) }

func (t *translator) brIf(*rule) {
	cond, next := t.pop(), t.Func.NewBlock()
	t.Branch(cond, t.destination(t.frameAt(t.in.Index)), ssa.Destination{Block: next})
	t.SetBlock(next)
}

func (t *translator) brTable(*rule) {
	index := t.pop()
	t.successors, t.cases = t.successors[:0], t.cases[:0]
	t.successorFor(t.in.Index)
	for _, depth := range t.in.Labels {
		t.cases = append(t.cases, t.successorFor(depth))
	}
	t.frameAt(t.in.Index).successor = 0
	for _, depth := range t.in.Labels {
		t.frameAt(depth).successor = 0
	}
	t.Switch(index, t.successors, t.cases)
}

// successorFor returns the number of a label among a br_table's successors, adding it if it is new.
func (t *translator) successorFor(depth uint32) uint32 {
	fr := t.frameAt(depth)
	if fr.successor == 0 {
		t.successors = append(t.successors, t.destination(fr))
		fr.successor = uint32(len(t.successors))
	}
	return fr.successor - 1
}

func (t *translator) ret(*rule) { t.Return(t.top(len(t.frames[0].passed))...) }

func (t *translator) unreachable(*rule) {
	if t.Block() != ssa.Entry {
		t.markCold()
	}
	t.Trap(ssa.TrapUnreachable)
}

func (t *translator) nop(*rule) {}

func (t *translator) drop(*rule) { t.pop() }

func (t *translator) choose(*rule) {
	operands := t.popN(3)
	t.push(t.Select(operands[2], operands[0], operands[1]))
}

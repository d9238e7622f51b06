package text

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// body is the state of the function or expression being read.
type body struct {
	code     buffer
	locals   space
	labels   []label
	labelIDs map[string]int // the height of the innermost label of each identifier
	nesting  int
}

// A label is an open block, loop, if or else. Its height is its index in labels plus one.
type label struct {
	id       string
	op       module.Opcode
	shadowed int // the height of the label that it hides, or 0
}

func (b *body) forgetLocals() { b.locals = space{what: "local"} }

func (b *body) pushLabel(op module.Opcode, id string) {
	b.labels = append(b.labels, label{id, op, b.labelIDs[id]})
	b.labelIDs[id] = len(b.labels)
}

func (b *body) popLabel() {
	top := b.labels[len(b.labels)-1]
	b.labels = b.labels[:len(b.labels)-1]
	b.labelIDs[top.id] = top.shadowed
}

// labelDepth reads a branch's target.
func (a *assembler) labelDepth() uint32 {
	if a.Token.Kind != scan.ID {
		return uint32(a.Unsigned(32))
	}
	id := a.Next()
	height := a.labelIDs[id.Text]
	if height == 0 {
		a.Fail(id.Offset, "unknown label %s", id.Text)
	}
	return uint32(len(a.labels) - height)
}

// expression reads instructions up to a ")", and ends them.
func (a *assembler) expression(out *buffer) {
	a.sequence(out)
	out.opcode(module.End, a.Token.Offset)
}

// sequence reads instructions up to a ")". It must end the blocks that it
// opens, and no others. Blocks that are not folded cost no recursion.
func (a *assembler) sequence(out *buffer) {
	outer := len(a.labels)
	for a.More() {
		if a.Token.Kind == scan.Open {
			a.folded(out)
			continue
		}
		if a.Token.Text == "else" || a.Token.Text == "end" {
			a.delimiter(out, outer)
			continue
		}
		in, id := a.instruction()
		out.instruction(&in)
		if in.Op.Info().Imm == module.ImmBlock {
			a.pushLabel(in.Op, id)
		}
	}
	if len(a.labels) > outer {
		a.Unexpected("end")
	}
}

// delimiter reads the else or end of a block that lies above the first outer labels.
func (a *assembler) delimiter(out *buffer, outer int) {
	isElse := a.Token.Text == "else"
	if len(a.labels) == outer || isElse && a.labels[len(a.labels)-1].op != module.If {
		a.Unexpected("an instruction")
		return
	}
	top, source := &a.labels[len(a.labels)-1], a.Next().Offset
	if id := a.OptionalID(); id.Kind == scan.ID && id.Text != top.id {
		a.Fail(id.Offset, "mismatching label %s", id.Text)
	}
	if isElse {
		top.op = module.Else
		out.opcode(module.Else, source)
	} else {
		a.popLabel()
		out.opcode(module.End, source)
	}
}

// folded reads an instruction in parentheses, with its operands or its body.
func (a *assembler) folded(out *buffer) {
	if a.nesting++; a.nesting > MaxNesting {
		a.Fail(a.Token.Offset, "instructions nest more than %d deep", MaxNesting)
	}
	in, id := a.instruction()
	if in.Op != module.Block && in.Op != module.Loop {
		for a.Token.Kind == scan.Open && (in.Op != module.If || !a.At("then")) {
			a.folded(out)
		}
	}
	out.instruction(&in)
	if in.Op.Info().Imm == module.ImmBlock {
		a.pushLabel(in.Op, id)
		if in.Op == module.If {
			a.arms(out)
		} else {
			a.sequence(out)
		}
		a.popLabel()
		out.opcode(module.End, a.Token.Offset)
	}
	a.Leave()
	a.nesting--
}

// arms reads the two bodies of a folded if.
func (a *assembler) arms(out *buffer) {
	if !a.Enter("then") {
		a.Unexpected("(then")
	}
	a.sequence(out)
	a.Leave()
	if a.At("else") {
		out.opcode(module.Else, a.Next().Offset)
		a.sequence(out)
		a.Leave()
	}
}

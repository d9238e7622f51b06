package text

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// A placement says where a segment goes, in the terms of the binary format.
type placement struct {
	flags byte
	index uint32 // of the table or memory
	base  buffer // the expression, if active
}

// atStartOf returns the placement of a segment written inside its table or memory.
func atStartOf(index uint32, source int) placement {
	p := placement{index: index}
	if index != 0 {
		p.flags = module.SegmentHasIndex
	}
	p.base.instruction(&module.Instruction{Op: module.I32Const, Offset: source})
	p.base.opcode(module.End, source)
	return p
}

// placement reads a segment's identifier, table or memory, and offset.
func (a *assembler) placement(keyword string, kind module.ExternKind) placement {
	var p placement
	a.OptionalID()
	switch {
	case a.Enter(keyword):
		p.flags, p.index = module.SegmentHasIndex, a.index(&a.externs[kind])
		a.Leave()
	case a.AtNumber(): // as in WebAssembly 1.0
		p.index = a.index(&a.externs[kind])
		if p.index != 0 {
			p.flags = module.SegmentHasIndex
		}
	case a.Token.Kind != scan.Open:
		return placement{flags: module.SegmentInactive}
	}
	a.wrappedExpression("offset", &p.base)
	return p
}

func (b *buffer) placement(p placement) {
	b.put(p.flags)
	if p.flags&(module.SegmentInactive|module.SegmentHasIndex) == module.SegmentHasIndex {
		b.u32(p.index)
	}
	b.append(&p.base)
}

// wrappedExpression reads (keyword instruction...), or one folded instruction in its stead.
func (a *assembler) wrappedExpression(keyword string, out *buffer) {
	switch source := a.Token.Offset; {
	case a.Enter(keyword):
		a.expression(out)
		a.Leave()
	case a.Token.Kind == scan.Open:
		a.folded(out)
		out.opcode(module.End, source)
	default:
		a.Unexpected("(" + keyword)
	}
}

// An elemList is the contents of an element segment.
type elemList struct {
	typ   module.ValType
	exprs bool // the items are expressions, not function indices
	items vector
}

func (a *assembler) elemField(source int) {
	p := a.placement("table", module.KindTable)
	if p.flags == module.SegmentInactive && a.Keyword("declare") {
		p.flags |= module.SegmentDeclarative
	}
	list := elemList{typ: module.FuncRef}
	onlyIndices := p.flags == 0 && (a.atIndex() || !a.More())
	if !onlyIndices && !a.Keyword("func") {
		list.typ, list.exprs = a.refType(), true
	}
	a.elemItems(&list)
	a.emitElem(p, &list, source)
}

func (a *assembler) elemItems(list *elemList) {
	for a.More() {
		item := list.items.add(a.Token.Offset)
		if list.exprs {
			a.wrappedExpression("item", item)
		} else {
			item.u32(a.index(&a.externs[module.KindFunc]))
		}
	}
}

func (a *assembler) emitElem(p placement, list *elemList, source int) {
	if p.flags == 0 && list.typ != module.FuncRef {
		p.flags = module.SegmentHasIndex // the shortest form has no room for a type
	}
	hasType, typeCode := p.flags != 0, byte(0)
	if list.exprs {
		p.flags |= module.SegmentHasExprs
		typeCode = byte(list.typ)
	}
	entry := a.sections[module.ElementSection].add(source)
	entry.placement(p)
	if hasType {
		entry.put(typeCode)
	}
	entry.vector(&list.items)
}

func (a *assembler) dataField(source int) {
	a.emitData(a.placement("memory", module.KindMemory), a.Strings(), source)
}

func (a *assembler) emitData(p placement, contents []byte, source int) {
	entry := a.sections[module.DataSection].add(source)
	entry.placement(p)
	entry.sized(&buffer{bytes: contents})
}

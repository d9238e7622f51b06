package decode

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/front/wasm/module"
)

func (d *decoder) elements() {
	d.m.Elements = appendVector(d, nil, module.MaxSegments, "element segments", d.element)
}

func (d *decoder) element() module.Element {
	const modeBits = module.SegmentInactive | module.SegmentDeclarative
	e := module.Element{Type: module.FuncRef, Offset: d.Offset()}
	flags := d.U32()
	if flags > modeBits|module.SegmentHasExprs {
		d.Fail(e.Offset, "malformed elements segment kind %d", flags)
	}
	e.Mode, e.Table, e.Base = d.placement(flags)

	hasType, readItem := flags&modeBits != 0, d.funcItem
	if flags&module.SegmentHasExprs != 0 {
		readItem = d.constExpr
		if hasType {
			e.Type = d.RefType()
		}
	} else if hasType && d.Byte() != 0 {
		d.Fail(d.Offset()-1, "malformed element kind")
	}
	e.Items = appendVector(d, nil, module.MaxItems, "elements in a segment", readItem)
	return e
}

func (d *decoder) funcItem() module.ConstExpr {
	offset := uint32(d.Offset())
	return module.ConstExpr{Op: module.RefFunc, Index: d.U32(), Offset: offset}
}

// placement reads the table or memory, and the place in it, that a segment's flags call for.
func (d *decoder) placement(flags uint32) (mode module.SegmentMode, index uint32, base module.ConstExpr) {
	switch {
	case flags&module.SegmentInactive == 0:
		if flags&module.SegmentHasIndex != 0 {
			index = d.U32()
		}
		return module.Active, index, d.constExpr()
	case flags&module.SegmentDeclarative != 0:
		return module.Declarative, 0, base
	}
	return module.Passive, 0, base
}

func (d *decoder) declareDataCount() {
	d.m.HasDataCount, d.dataCount = true, d.U32()
}

func (d *decoder) data() {
	d.m.Data = appendVector(d, nil, module.MaxSegments, "data segments", d.dataSegment)
}

func (d *decoder) dataSegment() module.Data {
	segment := module.Data{Offset: d.Offset()}
	flags := d.U32()
	if flags > module.SegmentHasIndex {
		d.Fail(segment.Offset, "malformed data segment kind %d", flags)
	}
	segment.Mode, segment.Memory, segment.Base = d.placement(flags)
	contents := d.Sized()
	segment.Bytes = contents.Rest()
	return segment
}

// constExpr reads any expression, since one that is not constant is invalid
// rather than malformed.
func (d *decoder) constExpr() module.ConstExpr {
	expr := module.ConstExpr{Op: module.End, Offset: uint32(d.Offset())}
	for count, depth := 0, 0; d.Next(&d.in); count++ {
		switch d.in.Op {
		case module.Block, module.Loop, module.If:
			depth++
		case module.End:
			if depth == 0 {
				expr.Extra = count > 1
				return expr
			}
			depth--
		}
		if count == 0 || expr.Op.IsConstant() {
			expr = summarize(&d.in)
		}
	}
	d.Fail(d.Offset(), "unexpected end of section or function: END opcode expected")
	return expr
}

func summarize(in *module.Instruction) module.ConstExpr {
	expr := module.ConstExpr{Op: in.Op, Offset: uint32(in.Offset)}
	switch in.Op {
	case module.I32Const, module.I64Const, module.F32Const, module.F64Const:
		expr.Bits[0] = in.Bits
	case module.V128Const:
		expr.Bits = [2]uint64{binary.LittleEndian.Uint64(in.Bytes[:]), binary.LittleEndian.Uint64(in.Bytes[8:])}
	case module.RefNull:
		expr.Type = in.Type
	case module.RefFunc, module.GlobalGet:
		expr.Index = in.Index
	}
	return expr
}

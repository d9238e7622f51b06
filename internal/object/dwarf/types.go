package dwarf

import "debug/dwarf"

// attrVector is GNU's mark of an array that is a vector.
const attrVector dwarf.Attr = 0x2107

// typeEntry writes a type, unless it has been written.
func (w *writer) typeEntry(t *Type) {
	if !w.claim(t) {
		return
	}
	w.begin(t.Tag)
	w.declare(t.Declaration)
	w.flag(dwarf.AttrDeclaration, t.Incomplete)
	w.flag(dwarf.AttrPrototyped, t.Prototyped)
	w.flag(attrVector, t.Vector)
	if t.Size > 0 || !t.Incomplete && (t.Tag == dwarf.TagStructType || t.Tag == dwarf.TagUnionType) {
		w.number(dwarf.AttrByteSize, t.Size)
	}
	if t.Encoding != 0 {
		w.number(dwarf.AttrEncoding, int64(t.Encoding))
	}
	isArray := t.Tag == dwarf.TagArrayType
	w.endWith(len(t.Members) > 0 || t.Variadic || isArray, func() {
		for i := range t.Members {
			w.member(t, &t.Members[i])
		}
		w.moreParameters(t)
		if isArray {
			w.begin(dwarf.TagSubrangeType)
			if t.Count >= 0 {
				w.number(dwarf.AttrCount, t.Count)
			}
			w.end()
		}
	})
}

func (w *writer) member(t *Type, m *Member) {
	switch {
	case t.Tag == dwarf.TagSubroutineType:
		w.begin(dwarf.TagFormalParameter)
	case t.Tag == dwarf.TagEnumerationType:
		w.begin(dwarf.TagEnumerator)
		if t.Encoding == Unsigned {
			w.number(dwarf.AttrConstValue, m.Value)
		} else {
			w.attribute(dwarf.AttrConstValue, formSigned).signed(m.Value)
		}
	case m.Bits > 0:
		w.begin(dwarf.TagMember)
		w.number(dwarf.AttrBitSize, m.Bits)
		w.number(dwarf.AttrDataBitOffset, m.Offset)
	default:
		w.begin(dwarf.TagMember)
		w.number(dwarf.AttrDataMemberLoc, m.Offset)
	}
	w.declare(m.Declaration)
	w.end()
}

func (w *writer) moreParameters(subroutine *Type) {
	if subroutine.Variadic {
		w.begin(dwarf.TagUnspecifiedParameters)
		w.end()
	}
}

package lower

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// aapcs is the convention of AArch64. Where the standard leaves room, it follows gcc 12.
type aapcs struct{ records map[*types.Record]members }

// members describes a type that consists of floats, or of short vectors, of one size and nothing else.
type members struct {
	size, count int64
	vectors     bool
}

// mixed is the members of any other type, and of one that has too many.
var mixed = members{count: -1}

// with returns the members of a type that has those of m and of other, count in all.
func (m members) with(other members, count int64) members {
	switch {
	case m == mixed || other == mixed || count > abi.AAPCSMostMembers:
		return mixed
	case m.count == 0:
		m = other
	case other.count != 0 && (m.size != other.size || m.vectors != other.vectors):
		return mixed
	}
	m.count = count
	return m
}

func (a *aapcs) membersOf(t *types.Type) members {
	switch size := t.Size(); {
	case t.IsFloat(), t.Kind == types.Vector && (size == 8 || size == vectorSize):
		return members{size, 1, t.Kind == types.Vector}
	case t.Kind == types.Complex:
		return members{}.with(a.membersOf(t.Elem), 2)
	case t.Kind == types.Array && t.Len > 0:
		element := a.membersOf(t.Elem)
		return members{}.with(element, element.count*t.Len)
	case t.IsRecord():
		m, ok := a.records[t.Record]
		if !ok {
			m = a.membersOfRecord(t)
			a.records[t.Record] = m
		}
		return m
	}
	return mixed
}

func (a *aapcs) membersOfRecord(t *types.Type) (m members) {
	for _, f := range t.Record.Fields {
		if f.IsBitField && f.Width == 0 {
			continue
		}
		if inner := a.membersOf(f.Type); t.Kind == types.Union {
			m = m.with(inner, max(m.count, inner.count))
		} else {
			m = m.with(inner, m.count+inner.count)
		}
	}
	if m.size*m.count != t.Size() { // it has padding
		return mixed
	}
	return m
}

func (a *aapcs) byReference(t *types.Type) bool {
	return t.Size() > abi.AAPCSLargestComposite && a.membersOf(t) == mixed
}

// registersFor returns the pieces of a value of type t, or reports that it is passed by reference.
func (a *aapcs) registersFor(t *types.Type) (c crossing, ok bool) {
	switch m := a.membersOf(t); {
	case t.Kind == types.Void:
	case formOf(t) == formScalar:
		return whole(t), true
	case m != mixed:
		for i := range m.count {
			c.addPiece(piece{floatsBySize[m.size], i * m.size, m.size})
		}
	case a.byReference(t):
		return c, false
	default:
		for offset := int64(0); offset < t.Size(); offset += 8 {
			c.addPiece(eightbyte(t, offset))
		}
	}
	return c, true
}

// naturalAlign returns the alignment of an argument, which is 8 or 16. A typedef has
// no say in it, and nor has an attribute of a whole struct or union.
func naturalAlign(t *types.Type) int64 {
	align := t.Size()
	switch {
	case t.Kind == types.Complex:
		return naturalAlign(t.Elem)
	case t.IsRecord():
		align = 0
		for _, f := range t.Record.Fields {
			if align = max(align, f.Align); f.IsBitField {
				align = max(align, f.Type.Align())
			}
		}
	}
	return min(max(align, 8), abi.CMaxAlign)
}

// startsEven reports whether a value in general registers must start at an even one.
func startsEven(t *types.Type, c *crossing) bool {
	return c.count == 2 && c.pieces[0].typ.IsInt() && naturalAlign(t) > 8
}

func (a *aapcs) result(s *signer, t *types.Type) crossing {
	c, ok := a.registersFor(t)
	if !ok {
		s.add(ssa.I64, ssa.Passing{Kind: ssa.PassResultAddress})
		c.pointers = 1
	}
	return c
}

func (a *aapcs) param(s *signer, t *types.Type) crossing {
	c, ok := a.registersFor(t)
	if !ok {
		s.add(ssa.I64, ssa.Passing{})
		s.used.Integer++
		return crossing{pointers: 1}
	}
	used, filler := &s.used.Vector, ssa.F64
	if c.pieces[0].typ.IsInt() {
		used, filler = &s.used.Integer, ssa.I64
	}
	first := *used
	if startsEven(t, &c) {
		first += first % 2
	}
	// What does not fit goes on the stack whole, and no later argument takes the registers that it leaves.
	fits := first+c.count <= abi.AAPCSArguments || c.count == 0 || formOf(t) == formScalar
	if !fits {
		first = abi.AAPCSArguments
	}
	c.skipped = max(first-*used, 0)
	for range c.skipped {
		s.add(filler, ssa.Passing{})
	}
	if *used = first + c.count; !fits {
		skipped := c.skipped
		c = s.addBytes(t, naturalAlign(t))
		c.skipped = skipped
	}
	return c
}

func (a *aapcs) unnamed(l *lowerer, t *types.Type, list ssa.Address) value {
	c, ok := a.registersFor(t)
	switch {
	case !ok:
		return l.load(t, pointerTo(a.unnamed(l, l.types.VoidPointer, list).low))
	case c.count == 0:
		return value{at: l.temporary(t)}
	}
	cursor, end, step := l.offset(list, abi.AAPCSNextVector), l.offset(list, abi.AAPCSVectorsEnd), int64(vectorSize)
	if c.pieces[0].typ.IsInt() {
		cursor, end, step = l.offset(list, abi.AAPCSNextInteger), l.offset(list, abi.AAPCSIntegersEnd), 8
	}
	return l.savedOrStacked(t, &c, func(otherwise ssa.Block, pieces []ssa.Value) []ssa.Value {
		offset := l.Load(ssa.I32, cursor)
		l.require(l.Compare(ssa.SLt, offset, l.int32(0)), otherwise)
		if startsEven(t, &c) {
			offset = l.withConst(ssa.OpAnd, l.withConst(ssa.OpAdd, offset, 8), ^uint64(15))
		}
		next := l.withConst(ssa.OpAdd, offset, uint64(int64(c.count)*step))
		if l.Store(cursor, next); c.count > 1 {
			l.require(l.Compare(ssa.SLe, next, l.int32(0)), otherwise)
		}
		first := pointerTo(l.Binary(ssa.OpAdd, l.Load(ssa.I64, end), l.resize(ssa.OpSExt, ssa.I64, offset)))
		for i, p := range c.pieces[:c.count] {
			pieces = append(pieces, l.Load(p.typ, l.offset(first, int64(i)*step)))
		}
		return pieces
	}, func() value { return l.nextOnStack(t, l.offset(list, abi.AAPCSStack), naturalAlign(t)) })
}

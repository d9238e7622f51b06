package lower

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// systemV is the convention of x86-64.
type systemV struct{ records map[placedRecord]abi.Classes }

type placedRecord struct {
	record *types.Record
	offset int64
}

// classify returns the classes of a value of type t that lies at an offset in an argument.
func (v *systemV) classify(t *types.Type, offset int64) (c abi.Classes) {
	size := t.Size()
	switch {
	case size == 0 || t.Kind == types.Void:
	case offset+size > abi.SysVLargestInRegisters:
		return abi.InMemory
	case t.IsRecord():
		return v.classifyRecord(t.Record, offset)
	case t.Kind == types.Array || t.Kind == types.Complex:
		// Like gcc, look at the first element only: later ones of a packed type may be misaligned.
		if c = v.classify(t.Elem, offset); offset+t.Elem.Size() <= 8 && offset+size > 8 {
			c[1] = c[0]
		}
	case offset%size != 0:
		return abi.InMemory
	case t.Kind == types.LongDouble:
		return abi.Classes{abi.ClassX87, abi.ClassX87Up}
	case t.Kind == types.Vector && t.Len == 1 && t.Elem.IsFloat():
		return abi.InMemory // the psABI has no such type, and this is what gcc does
	case t.IsFloat() || t.Kind == types.Vector && size >= 8:
		if c.Merge(offset, abi.ClassSSE); size > 8 {
			c.Merge(8, abi.ClassSSEUp)
		}
	default:
		c.Merge(offset, abi.ClassInteger)
		c.Merge(offset+size-1, abi.ClassInteger)
	}
	return c
}

func (v *systemV) classifyRecord(r *types.Record, offset int64) abi.Classes {
	c, ok := v.records[placedRecord{r, offset}]
	if ok {
		return c
	}
	for _, f := range r.Fields {
		if !f.IsBitField {
			c = c.With(v.classify(f.Type, offset+f.Offset))
		} else if f.Width > 0 {
			c.Merge(offset+f.BitOffset()/8, abi.ClassInteger)
			c.Merge(offset+(f.BitOffset()+int64(f.Width)-1)/8, abi.ClassInteger)
		}
	}
	c = c.Settled()
	v.records[placedRecord{r, offset}] = c
	return c
}

// inRegisters returns the pieces of a value of type t that has the classes given.
func inRegisters(t *types.Type, classes abi.Classes) (c crossing) {
	if formOf(t) == formScalar {
		return whole(t)
	}
	for i, class := range classes {
		p := eightbyte(t, 8*int64(i))
		switch {
		case class == abi.ClassInteger:
		case class != abi.ClassSSE:
			continue
		case classes[1] == abi.ClassSSEUp:
			p.typ, p.size = ssa.V128, vectorSize
		case p.size < 8:
			p.typ = ssa.F32
		default:
			p.typ = ssa.F64
		}
		c.addPiece(p)
	}
	return c
}

func (v *systemV) result(s *signer, t *types.Type) (c crossing) {
	switch classes := v.classify(t, 0); {
	case t.Kind == types.Complex && t.Elem.Kind == types.LongDouble:
		c.pointers = 2
	case classes[0] == abi.ClassX87:
		c.pointers = 1
	case classes == abi.InMemory:
		s.add(ssa.I64, ssa.Passing{})
		s.used.Integer++
		return crossing{pointers: 1, pieces: [maxPieces]piece{{typ: ssa.I64}}, count: 1}
	default:
		return inRegisters(t, classes)
	}
	for range c.pointers {
		s.add(ssa.I64, ssa.Passing{Kind: ssa.PassLongResult})
	}
	return c
}

func (*systemV) byReference(*types.Type) bool { return false }

func (v *systemV) param(s *signer, t *types.Type) crossing {
	// The IR itself puts a scalar on the stack when the registers have run out.
	if classes := v.classify(t, 0); s.used.Take(classes) || formOf(t) == formScalar {
		return inRegisters(t, classes)
	}
	return s.addBytes(t, argumentAlign(t))
}

// argumentAlign returns the alignment of a t on the stack, in which a typedef has no say.
func argumentAlign(t *types.Type) int64 {
	switch {
	case t.IsRecord():
		return max(t.Record.Align, 8)
	case t.Kind == types.Complex:
		return argumentAlign(t.Elem)
	}
	return max(t.Size(), 8)
}

// savedRegisters describes the part of the register save area that holds one class.
type savedRegisters struct{ cursor, step, end int64 }

var (
	savedIntegers = savedRegisters{abi.SysVNextInteger, 8, abi.SysVSavedIntegersEnd}
	savedVectors  = savedRegisters{abi.SysVNextVector, 16, abi.SysVSavedVectorsEnd}
)

func (v *systemV) unnamed(l *lowerer, t *types.Type, list ssa.Address) value {
	stacked := func() value { return l.nextOnStack(t, l.offset(list, abi.SysVOverflowArea), argumentAlign(t)) }
	classes := v.classify(t, 0)
	if classes.IsMemoryArgument() {
		return stacked()
	}
	c, needed := inRegisters(t, classes), classes.Registers()
	return l.savedOrStacked(t, &c, func(otherwise ssa.Block, pieces []ssa.Value) []ssa.Value {
		l.requireSaved(list, savedIntegers, needed.Integer, otherwise)
		l.requireSaved(list, savedVectors, needed.Vector, otherwise)
		for _, p := range c.pieces[:c.count] {
			pieces = append(pieces, l.nextSaved(list, p.typ))
		}
		return pieces
	}, stacked)
}

// requireSaved goes to otherwise unless count registers of a class are left.
func (l *lowerer) requireSaved(list ssa.Address, class savedRegisters, count int, otherwise ssa.Block) {
	if count > 0 {
		used := l.Load(ssa.I32, l.offset(list, class.cursor))
		l.require(l.Compare(ssa.ULe, used, l.int32(class.end-int64(count)*class.step)), otherwise)
	}
}

func (l *lowerer) nextSaved(list ssa.Address, t ssa.Type) ssa.Value {
	class := savedVectors
	if t.IsInt() {
		class = savedIntegers
	}
	cursor := l.offset(list, class.cursor)
	used, area := l.Load(ssa.I32, cursor), l.Load(ssa.I64, l.offset(list, abi.SysVSaveArea))
	l.Store(cursor, l.withConst(ssa.OpAdd, used, uint64(class.step)))
	return l.Load(t, pointerTo(l.Binary(ssa.OpAdd, area, l.resize(ssa.OpZExt, ssa.I64, used))))
}

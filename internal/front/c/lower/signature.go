package lower

import (
	"encoding/binary"
	"slices"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// maxArgumentSize is the size of the largest argument that can be passed by value.
const maxArgumentSize = 1 << 28

// crossing is how a value goes from one function to another: as pieces in
// registers, or by way of pointers that the IR's signature describes.
type crossing struct {
	pieces   [2]piece
	count    int
	pointers int
}

// piece is the share of a value that one register holds.
type piece struct {
	typ          ssa.Type
	offset, size int64
}

// returnsPointer reports whether a result is written to the caller's memory, whose address then comes back.
func (c *crossing) returnsPointer() bool { return c.pointers > 0 && c.count > 0 }

// signer works out signatures, one at a time, and keeps one copy of each.
type signer struct {
	ssa.Signature
	used    abi.Registers
	key     []byte
	known   map[string]*ssa.Signature
	records map[placedRecord]abi.Classes
}

type placedRecord struct {
	record *types.Record
	offset int64
}

// classify returns the classes of a value of type t that lies at an offset in an argument.
func (s *signer) classify(t *types.Type, offset int64) (c abi.Classes) {
	size := t.Size()
	switch {
	case size == 0 || t.Kind == types.Void:
	case offset+size > abi.SysVLargestInRegisters:
		return abi.InMemory
	case t.IsRecord():
		return s.classifyRecord(t.Record, offset)
	case t.Kind == types.Array || t.Kind == types.Complex:
		// Like gcc, look at the first element only: later ones of a packed type may be misaligned.
		if c = s.classify(t.Elem, offset); offset+t.Elem.Size() <= 8 && offset+size > 8 {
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

func (s *signer) classifyRecord(r *types.Record, offset int64) abi.Classes {
	c, ok := s.records[placedRecord{r, offset}]
	if ok {
		return c
	}
	for _, f := range r.Fields {
		if !f.IsBitField {
			c = c.With(s.classify(f.Type, offset+f.Offset))
		} else if f.Width > 0 {
			c.Merge(offset+f.BitOffset()/8, abi.ClassInteger)
			c.Merge(offset+(f.BitOffset()+int64(f.Width)-1)/8, abi.ClassInteger)
		}
	}
	c = c.Settled()
	s.records[placedRecord{r, offset}] = c
	return c
}

// inRegisters returns the pieces of a value of type t that has the classes given.
func inRegisters(t *types.Type, classes abi.Classes) (c crossing) {
	if formOf(t) == formScalar {
		return crossing{pieces: [2]piece{{typ: typeOf(t), size: t.Size()}}, count: 1}
	}
	for i, class := range classes {
		p := piece{offset: 8 * int64(i), size: min(8, t.Size()-8*int64(i))}
		switch {
		case class == abi.ClassInteger && p.size <= 4:
			p.typ = ssa.I32
		case class == abi.ClassInteger:
			p.typ = ssa.I64
		case class != abi.ClassSSE:
			continue
		case classes[1] == abi.ClassSSEUp:
			p.typ, p.size = ssa.V128, vectorSize
		case p.size < 8:
			p.typ = ssa.F32
		default:
			p.typ = ssa.F64
		}
		c.pieces[c.count] = p
		c.count++
	}
	return c
}

// start begins a signature, and returns how its result crosses.
func (s *signer) start(result *types.Type) (c crossing) {
	s.Params, s.Results, s.Passing, s.used = s.Params[:0], s.Results[:0], s.Passing[:0], abi.Registers{}
	switch classes := s.classify(result, 0); {
	case result.Kind == types.Complex && result.Elem.Kind == types.LongDouble:
		c.pointers = 2
	case classes[0] == abi.ClassX87:
		c.pointers = 1
	case classes == abi.InMemory:
		s.add(ssa.I64, ssa.Passing{})
		s.Results, s.used.Integer = append(s.Results, ssa.I64), 1
		return crossing{pointers: 1, count: 1}
	default:
		c = inRegisters(result, classes)
	}
	for range c.pointers {
		s.add(ssa.I64, ssa.Passing{Kind: ssa.PassLongResult})
	}
	for _, p := range c.pieces[:c.count] {
		s.Results = append(s.Results, p.typ)
	}
	return c
}

func (s *signer) add(t ssa.Type, passing ssa.Passing) {
	s.Params, s.Passing = append(s.Params, t), append(s.Passing, passing)
}

// addParam adds a parameter to the signature under way.
func (l *lowerer) addParam(t *types.Type) crossing {
	s := &l.signer
	classes := s.classify(t, 0)
	// The IR itself puts a scalar on the stack when the registers have run out.
	if s.used.Take(classes) || formOf(t) == formScalar {
		c := inRegisters(t, classes)
		for _, p := range c.pieces[:c.count] {
			s.add(p.typ, ssa.Passing{})
		}
		return c
	}
	if t.Size() > maxArgumentSize {
		l.fail("an argument of more than %d bytes cannot be passed by value", maxArgumentSize)
	}
	s.add(ssa.I64, ssa.Passing{Kind: ssa.PassBytes, Size: int32(t.Size()), Align: int32(argumentAlign(t))})
	return crossing{pointers: 1}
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

// finish returns the signature.
func (s *signer) finish(variadic, returnsTwice bool) *ssa.Signature {
	s.key = append(s.key[:0], flagByte(variadic), flagByte(returnsTwice), byte(len(s.Results)))
	for _, t := range s.Results {
		s.key = append(s.key, byte(t))
	}
	plain := true
	for i, passing := range s.Passing {
		s.key = append(s.key, byte(s.Params[i]), byte(passing.Kind))
		if passing.Kind != ssa.PassValue {
			s.key, plain = binary.LittleEndian.AppendUint64(s.key, uint64(passing.Size)<<32|uint64(passing.Align)), false
		}
	}
	signature := s.known[string(s.key)]
	if signature == nil {
		signature = &ssa.Signature{
			Params: slices.Clone(s.Params), Results: slices.Clone(s.Results),
			Convention: ssa.ConventionC, Variadic: variadic, ReturnsTwice: returnsTwice,
		}
		if !plain {
			signature.Passing = slices.Clone(s.Passing)
		}
		s.known[string(s.key)] = signature
	}
	return signature
}

func flagByte(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}

// disassemble appends the pieces of v to list.
func (l *lowerer) disassemble(list []ssa.Value, t *types.Type, c *crossing, v value) []ssa.Value {
	switch formOf(t) {
	case formScalar:
		return append(list, v.low)
	case formPair:
		return append(list, v.low, v.high)
	}
	for _, p := range c.pieces[:c.count] {
		list = append(list, l.loadPiece(p, l.offset(v.at, p.offset)))
	}
	return list
}

// assemble returns the value whose pieces start the list. One in memory is put at to.
func (l *lowerer) assemble(t *types.Type, c *crossing, list []ssa.Value, to ssa.Address) value {
	switch formOf(t) {
	case formScalar:
		return scalar(l.normalize(t, list[0])) // the ABI leaves the upper bits open
	case formPair:
		return value{low: list[0], high: list[1]}
	}
	for i, p := range c.pieces[:c.count] {
		l.storePiece(p, l.offset(to, p.offset), list[i])
	}
	return value{at: to}
}

// loadPiece reads a piece, and touches no byte beyond it.
func (l *lowerer) loadPiece(p piece, at ssa.Address) ssa.Value {
	if p.size < int64(p.typ.Size()) {
		return l.loadBits(l.types.ULong, p.typ, at, bitRange{unit: int(p.size), width: 8 * int(p.size)})
	}
	return l.loadPart(p.typ, at)
}

func (l *lowerer) storePiece(p piece, at ssa.Address, v ssa.Value) {
	if p.size < int64(p.typ.Size()) {
		l.storeBits(at, bitRange{unit: int(p.size), width: 8 * int(p.size)}, v)
	} else {
		l.Store(at, v)
	}
}

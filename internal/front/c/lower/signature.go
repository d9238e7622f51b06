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

// convention is a platform's way to pass C values, in terms of the IR's signatures.
type convention interface {
	// result is called first for each signature, and param for each parameter in turn.
	result(s *signer, t *types.Type) crossing
	param(s *signer, t *types.Type) crossing
	// byReference reports whether an argument is a pointer to a copy that the caller makes.
	byReference(t *types.Type) bool
	// unnamed reads an argument of type t through a va_list.
	unnamed(l *lowerer, t *types.Type, list ssa.Address) value
}

func newConvention(arch abi.Arch) convention {
	if arch == abi.ARM64 {
		return &aapcs{records: map[*types.Record]members{}}
	}
	return &systemV{records: map[placedRecord]abi.Classes{}}
}

// maxPieces is the most registers that one value takes.
const maxPieces = abi.AAPCSMostMembers

// crossing is how a value goes from one function to another: as pieces in
// registers, or by way of pointers that the IR's signature describes.
type crossing struct {
	pieces   [maxPieces]piece
	count    int
	pointers int
	// skipped counts the parameters in front of it that only use up registers.
	skipped int
}

func (c *crossing) addPiece(p piece) {
	c.pieces[c.count] = p
	c.count++
}

// whole returns the crossing of a scalar.
func whole(t *types.Type) (c crossing) {
	c.addPiece(piece{typ: typeOf(t), size: t.Size()})
	return c
}

// eightbyte returns the piece of a t that starts at an offset, as a general register holds it.
func eightbyte(t *types.Type, offset int64) piece {
	p := piece{ssa.I64, offset, min(8, t.Size()-offset)}
	if p.size <= 4 {
		p.typ = ssa.I32
	}
	return p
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
	convention convention
	used       abi.Registers
	key        []byte
	known      map[string]*ssa.Signature
}

// start begins a signature, and returns how its result crosses.
func (s *signer) start(result *types.Type) crossing {
	s.Params, s.Results, s.Passing, s.used = s.Params[:0], s.Results[:0], s.Passing[:0], abi.Registers{}
	c := s.convention.result(s, result)
	for _, p := range c.pieces[:c.count] {
		s.Results = append(s.Results, p.typ)
	}
	return c
}

// addParam adds a parameter to the signature under way.
func (l *lowerer) addParam(t *types.Type) crossing {
	if t.Size() > maxArgumentSize {
		l.fail("an argument of more than %d bytes cannot be passed by value", maxArgumentSize)
	}
	s := &l.signer
	c := s.convention.param(s, t)
	for _, p := range c.pieces[:c.count] {
		s.add(p.typ, ssa.Passing{})
	}
	return c
}

// addBytes adds a parameter that lies on the stack.
func (s *signer) addBytes(t *types.Type, align int64) crossing {
	s.add(ssa.I64, ssa.Passing{Kind: ssa.PassBytes, Size: int32(t.Size()), Align: int32(align)})
	return crossing{pointers: 1}
}

func (s *signer) add(t ssa.Type, passing ssa.Passing) {
	s.Params, s.Passing = append(s.Params, t), append(s.Passing, passing)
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

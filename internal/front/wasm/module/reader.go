package module

import "encoding/binary"

// An Instruction is an opcode with its immediates. The opcode's Immediate says
// which fields are set; the others hold nothing of meaning.
type Instruction struct {
	Op        Opcode
	Align     uint8 // a base-2 logarithm
	Lane      uint8
	Index     uint32
	Index2    uint32
	Type      ValType
	Offset    int // of the opcode
	Bits      uint64
	MemOffset uint64
	Block     BlockType
	Bytes     [16]byte
	Labels    []uint32 // its storage is reused by the next br_table
}

// A LocalGroup declares Count locals of one type.
type LocalGroup struct {
	Count uint32
	Type  ValType
}

// A Reader reads instructions. It checks their encoding, but not their nesting
// or types. It allocates only to grow storage that it reuses.
//
//	locals := r.Open(&m.Funcs[i])
//	for r.Next(&in) { ... }
//	err := r.Err()
type Reader struct {
	Cursor
	locals []LocalGroup
}

// Open starts on a function's body and returns its local declarations, which
// last until the next Open.
func (r *Reader) Open(f *Func) []LocalGroup {
	r.Cursor = NewCursor(f.Body, f.Offset)
	r.locals = r.locals[:0]
	var total uint64
	for n := r.length(); n > 0 && !r.Failed(); n-- {
		group := LocalGroup{r.U32(), r.ValType()}
		total += uint64(group.Count)
		r.locals = append(r.locals, group)
	}
	switch {
	case total>>32 != 0:
		r.Fail(f.Offset, "too many locals")
	case total > MaxLocals:
		r.Refuse(TooLarge, f.Offset, "too many locals: %d, and the limit is %d", total, MaxLocals)
	}
	if r.Failed() {
		return nil
	}
	return r.locals
}

// Next reads an instruction into in. It returns false after the last one,
// which in a valid body is the function's End, and on an error.
func (r *Reader) Next(in *Instruction) bool {
	data, pos := r.data, r.pos
	if uint(pos) >= uint(len(data)) {
		return false
	}
	in.Offset = r.base + pos
	in.Op = Opcode(data[pos])
	r.pos = pos + 1
	info := &opcodes[in.Op]
	if info.Name == "" {
		if !r.prefixed(in) {
			return false
		}
		info = &opcodes[in.Op]
	} else if uint(pos+1) < uint(len(data)) {
		// Most instructions have no immediate, or one number of one byte.
		// Reading both kinds alike spares a branch that predicts badly.
		next, numbers := data[pos+1], member(oneNumber, info.Imm)
		if member(oneNumber|1<<ImmNone, info.Imm) != 0 && int(next>>7)&numbers == 0 {
			in.Index, in.Bits = uint32(next), uint64(uint32(signExtend(int64(next), 7)))
			r.pos += numbers
			return true
		}
	}
	switch info.Imm {
	case ImmNone:
	case ImmLabel, ImmFunc, ImmLocal, ImmGlobal, ImmTable, ImmData, ImmElem:
		in.Index = r.U32()
	case ImmI32:
		in.Bits = uint64(uint32(r.Signed(32)))
	case ImmI64:
		in.Bits = uint64(r.Signed(64))
	case ImmMemArg:
		r.memArg(in)
	case ImmBlock:
		in.Block = r.blockType()
	default:
		r.rareImmediate(in, info.Imm)
	}
	return r.err == nil
}

// oneNumber is the set of the frequent immediates that are one LEB128 number of 32 bits.
const oneNumber = 1<<ImmLabel | 1<<ImmFunc | 1<<ImmLocal | 1<<ImmGlobal | 1<<ImmI32

// member returns 1 if kind is in set, or else 0.
func member(set uint64, kind Immediate) int { return int(set >> (kind & 63) & 1) }

// prefixed replaces in.Op, a byte that is no instruction by itself, with the
// instruction that it starts.
func (r *Reader) prefixed(in *Instruction) bool {
	var first, end Opcode
	switch in.Op {
	case MiscPrefix:
		first, end = firstMisc, firstVector
	case VectorPrefix:
		first, end = firstVector, NumOpcodes
	default:
		r.Fail(in.Offset, "illegal opcode %#02x: not in WebAssembly 2.0", uint16(in.Op))
		return false
	}
	code := r.U32()
	if code >= uint32(end-first) || !(first + Opcode(code)).Defined() {
		r.Fail(in.Offset, "illegal opcode %#02x %#02x: not in WebAssembly 2.0", uint16(in.Op), code)
	}
	in.Op = first + Opcode(code)
	return r.err == nil
}

func (r *Reader) rareImmediate(in *Instruction, kind Immediate) {
	switch kind {
	case ImmLabels:
		in.Labels = in.Labels[:0]
		for n := r.length(); n > 0; n-- {
			in.Labels = append(in.Labels, r.U32())
		}
		in.Index = r.U32()
	case ImmMemory:
		in.Index = r.memoryIndex()
	case ImmTypeTable, ImmElemTable, ImmTables:
		in.Index, in.Index2 = r.U32(), r.U32()
	case ImmDataMemory:
		in.Index, in.Index2 = r.U32(), r.memoryIndex()
	case ImmMemories:
		in.Index, in.Index2 = r.memoryIndex(), r.memoryIndex()
	case ImmTypes:
		in.Index = uint32(r.length())
		for range in.Index {
			in.Type = r.ValType()
		}
	case ImmHeapType:
		in.Type = r.RefType()
	case ImmMemArgLane:
		r.memArg(in)
		in.Lane = r.Byte()
	case ImmLane:
		in.Lane = r.Byte()
	case ImmF32:
		in.Bits = r.littleEndian(4)
	case ImmF64:
		in.Bits = r.littleEndian(8)
	case ImmV128, ImmShuffle:
		copy(in.Bytes[:], r.Bytes(16))
	}
}

func (r *Reader) littleEndian(size int) uint64 {
	var buffer [8]byte
	copy(buffer[:], r.Bytes(size))
	return binary.LittleEndian.Uint64(buffer[:])
}

// memoryIndex reads the byte that stands where a second memory would be named.
func (r *Reader) memoryIndex() uint32 {
	if r.Byte() != 0 {
		r.Fail(r.Offset()-1, "zero byte expected")
	}
	return 0
}

func (r *Reader) memArg(in *Instruction) {
	align := r.U32()
	if align >= 32 {
		r.Fail(in.Offset, "malformed memop flags")
	}
	in.Index, in.Align, in.MemOffset = 0, uint8(align), uint64(r.U32())
}

// blockType reads a signed number: a type index, or a negative one of a single
// byte, which is a type code.
func (r *Reader) blockType() BlockType {
	if r.Len() > 0 {
		switch t := ValType(r.data[r.pos]); {
		case t == EmptyBlockCode:
			r.pos++
			return BlockType{}
		case t.Defined():
			r.pos++
			return BlockType{Result: t}
		}
	}
	offset := r.Offset()
	index := r.Signed(33)
	if index < 0 {
		r.Fail(offset, "malformed block type")
	}
	return BlockType{Index: uint32(index), Indexed: true}
}

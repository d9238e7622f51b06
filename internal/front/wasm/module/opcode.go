package module

import (
	"fmt"
	"math/bits"
)

// An Opcode numbers an instruction. The one-byte instructions come first, under
// their own byte, and the prefixed ones follow, so an Opcode can index an array.
type Opcode uint16

// The bytes that introduce a second opcode, in LEB128.
const (
	MiscPrefix   = 0xfc
	VectorPrefix = 0xfd
)

const (
	firstMisc   Opcode = 0x100
	firstVector Opcode = 0x120

	// NumOpcodes is the length of an array indexed by Opcode.
	NumOpcodes = 0x220
)

// An Immediate is the kind of what follows an opcode in the binary format.
type Immediate uint8

// The kinds of immediate, with the fields of Instruction that each one fills.
const (
	ImmNone       Immediate = iota
	ImmBlock                // Block
	ImmLabel                // Index: the branch depth
	ImmLabels               // Labels, and the default depth in Index
	ImmFunc                 // Index
	ImmLocal                // Index
	ImmGlobal               // Index
	ImmTable                // Index
	ImmMemory               // Index
	ImmData                 // Index
	ImmElem                 // Index
	ImmTypeTable            // Index: the type; Index2: the table
	ImmDataMemory           // Index: the segment; Index2: the memory
	ImmElemTable            // Index: the segment; Index2: the table
	ImmMemories             // Index: the destination; Index2: the source
	ImmTables               // Index: the destination; Index2: the source
	ImmTypes                // Type; Index: how many were given, which must be 1
	ImmHeapType             // Type: the type of the reference
	ImmMemArg               // Index: the memory; Align; MemOffset
	ImmMemArgLane           // as ImmMemArg, and Lane
	ImmLane                 // Lane
	ImmI32                  // Bits, zero-extended
	ImmI64                  // Bits
	ImmF32                  // Bits, zero-extended
	ImmF64                  // Bits
	ImmV128                 // Bytes
	ImmShuffle              // Bytes: the lane indices
)

// A Signature gives the types that an instruction pops and pushes.
type Signature struct {
	Fixed    bool       // false if the types depend on the immediates or the context
	Arity    uint8      // how many of Operands are used
	Operands [3]ValType // the deepest on the stack first
	Result   ValType    // Void if there is none
}

// OpInfo holds the facts about one instruction.
type OpInfo struct {
	Name  string // in the text format
	Imm   Immediate
	Size  uint8 // bytes of memory that a load or store touches
	Lanes uint8 // of the shape that starts the name, or that a lane load or store addresses
	Signature
}

// NaturalAlign returns the base-2 logarithm of a load's or store's size.
func (info *OpInfo) NaturalAlign() uint8 { return uint8(bits.TrailingZeros8(info.Size)) }

// Info returns the facts about op, which the caller must not change.
func (op Opcode) Info() *OpInfo { return &opcodes[op] }

// Defined reports whether op is the number of an instruction.
func (op Opcode) Defined() bool { return op < NumOpcodes && opcodes[op].Name != "" }

// IsVector reports whether op belongs to the SIMD instructions.
func (op Opcode) IsVector() bool { return op >= firstVector }

// Encoding returns op's prefix, or 0 if it has none, and its code in the binary format.
func (op Opcode) Encoding() (prefix byte, code uint32) {
	switch {
	case op >= firstVector:
		return VectorPrefix, uint32(op - firstVector)
	case op >= firstMisc:
		return MiscPrefix, uint32(op - firstMisc)
	}
	return 0, uint32(op)
}

// String returns op's name in the text format.
func (op Opcode) String() string {
	if !op.Defined() {
		return fmt.Sprintf("opcode(%#x)", uint16(op))
	}
	return opcodes[op].Name
}

package ssa

// Handles index the tables of a [Func].
type (
	// Value names an instruction and the value it computes.
	Value int32
	// Block names a basic block.
	Block int32
	// Edge names a control-flow edge.
	Edge int32
	// Var names a mutable variable.
	Var int32
	// Slot names a piece of the stack frame.
	Slot int32
)

// Handles with a fixed meaning.
const (
	NoValue Value = 0
	Entry   Block = 0 // has the function's parameters, and no predecessors
	NoBlock Block = -1
)

// Symbol names a function of the unit being compiled, or anything else that its [Module] describes.
type Symbol uint32

// Pos is a place in the source, in terms that the front end chooses. Zero is unknown.
type Pos uint32

// Region is a front end's promise about aliasing: accesses in different
// regions never overlap, unless one of them is AnyRegion. In a function with a
// [Module] the promise is only that no load reads what a store in another region
// wrote: a store may reuse the bytes of any region, so nothing moves down past it.
type Region uint32

// AnyRegion may overlap every region.
const AnyRegion Region = 0

// Flags are what a front end or a pass promises about one instruction. The
// interpreter checks them. Moving an instruction to where it might not have
// run drops them, and merging two keeps those that both have.
type Flags uint8

// The flags.
const (
	FlagNoTrap         Flags = 1 << iota // the address is valid, or the operands are in range
	FlagNoSignedWrap                     // of add, sub, mul and shl
	FlagNoUnsignedWrap                   // likewise
	FlagReadOnly                         // the memory loaded does not change while the function runs, nor ever if its base is pinned; of a call, that it writes none
	FlagVolatile                         // the access is never removed, merged or reordered; the jump is not left out by layout
	FlagLowByte                          // only the low 8 bits of this compare are read; the others hold anything

	// FlagDereferenceable says that an access is valid wherever its operands are, whatever branches lead to it.
	FlagDereferenceable
)

// Inst is an instruction. It holds no pointers, and takes 24 bytes.
type Inst struct {
	Op    Op
	Type  Type // of the result
	Part  Type // of a vector's lanes, or of the bytes in memory
	Flags Flags
	Args  [3]Value // use Func.Args if the operation may be variadic
	Imm   uint64
}

// MayTrap reports whether running the instruction can end in a trap. A load or
// store that may trap does so with TrapMemoryBounds, by faulting.
func (in *Inst) MayTrap() bool { return in.Op.Is(MayTrap) && in.Flags&FlagNoTrap == 0 }

// MustRun reports whether the instruction stays even if its value is unused.
func (in *Inst) MustRun() bool {
	return in.Op.Is(Writes|Effect|Terminator) || in.MayTrap() || in.Flags&FlagVolatile != 0
}

// Lane returns the type of a vector result's lanes, or of a scalar result.
func (in *Inst) Lane() Type {
	if in.Type.IsVector() {
		return in.Part
	}
	return in.Type
}

// Cond returns the relation of a comparison.
func (in *Inst) Cond() Cond { return Cond(in.Imm) }

// TrapCode returns the code of an OpTrap or OpTrapIf.
func (in *Inst) TrapCode() TrapCode { return TrapCode(in.Imm) }

// Symbol returns the symbol of an OpCall, OpSymbolAddr or OpThreadAddr.
func (in *Inst) Symbol() Symbol { return Symbol(in.Imm) }

// Offset returns the constant part of the address of a load or store.
func (in *Inst) Offset() int32 { return int32(in.Imm) }

// Region returns the alias region of a load or store.
func (in *Inst) Region() Region { return Region(in.Imm >> 32) }

// AccessImm returns the immediate of a load or store.
func AccessImm(offset int32, region Region) uint64 {
	return uint64(region)<<32 | uint64(uint32(offset))
}

// Hash mixes all of the instruction but its flags.
func (in *Inst) Hash() uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(in.Op) | uint64(in.Type)<<8 | uint64(in.Part)<<16 | uint64(in.Args[2])<<32) * odd
	h = (h ^ uint64(in.Args[0]) ^ uint64(in.Args[1])<<32) * odd
	h = (h ^ h>>32 ^ in.Imm) * odd
	return uint32((h ^ h>>32) * odd >> 32)
}

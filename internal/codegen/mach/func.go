// Package mach is the machine IR that all targets share: their own instructions,
// over virtual registers that are still in SSA form. Selection builds it,
// allocation fills in places and moves without adding instructions, and
// emission turns it into bytes.
//
// An i32 in a general register is always extended to all of it, in the way that
// [Registers] says. Those registers are moved and spilled whole, so that extension costs nothing.
package mach

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Func is a function in machine instructions. Every block follows its
// dominators, and the blocks of a loop are together.
type Func struct {
	Registers *Registers

	Blocks   []Block
	Edges    []Edge  // those out of one block are together
	Preds    []int32 // indexes into Edges; those into one block are together
	Copies   []Copy
	Insts    []Inst
	Operands []Operand
	VRegs    []VRegData // by VReg
	Consts   []Const
	Loops    []Loop // loop 0 is the whole function

	Widest       ssa.Type // the last in their order, of the types of all virtual registers
	FrameStart   int32    // the block in front of which the frame is to be built, if allocation allows
	MakesCalls   bool
	OutgoingSize int // bytes of arguments and results that calls pass on the stack
	SlotsSize    int // bytes of the IR's stack slots

	// These concern only the C convention.
	IsC           bool
	FramePointer  bool
	MovesSP       bool     // so only the frame pointer finds the frame
	ReturnsTwice  bool     // a call may return again later, so no place on the stack may hold a second value
	OutgoingAlign int      // of the most aligned argument on the stack, if any is bytes
	Texts         []string // of inline assembly

	// The results of register allocation, besides each operand's Loc.
	Moves     []Move // those before instructions in order, then those of edges
	Used      RegSet
	SpillSize int
}

// Range is the indexes from Start up to End.
type Range struct{ Start, End int32 }

// Len returns the number of indexes.
func (r Range) Len() int { return int(r.End - r.Start) }

// Of returns the elements of s in the range.
func Of[T any](s []T, r Range) []T { return s[r.Start:r.End] }

// Block is a basic block. Its last instruction is its terminator.
type Block struct {
	Source ssa.Block
	Weight float32
	Cold   bool
	Bare   bool  // it is not among the blocks that the function's FrameStart dominates
	Loop   int32 // the innermost around it
	Insts  Range
	Succs  Range // in Edges
	Preds  Range // in Preds
	Moves  Range // before its instructions
}

// Edge is a control-flow edge.
type Edge struct {
	From, To int32
	Weight   float32
	Copies   Range // happen all at once
	Moves    Range // carry out the copies, and join split live ranges
}

// Copy passes an argument to a block's parameter.
type Copy struct{ Param, Arg VReg }

// Loop is a loop that is shallow enough to be hotter than its surroundings.
type Loop struct {
	Parent   int32
	Blocks   Range // the first is its header
	HasInner bool
}

// VReg is a virtual register.
type VReg int32

// NoVReg is the absence of a virtual register.
const NoVReg VReg = 0

// VRegData describes a virtual register.
type VRegData struct {
	// Home, if set, is a place that holds the value throughout the function, so
	// that it never needs to be spilled: a constant, a pinned register or a stack argument.
	Home Loc
	Type ssa.Type
	// Ambient says that no instruction defines it, and that it is only ever at Home.
	Ambient bool
}

// Const is the bits of a constant, zero-extended, or else the address of a symbol. A v256 has them in each half.
type Const struct {
	Bits      ssa.Vector
	Type      ssa.Type
	IsAddress bool
	Symbol    ssa.Symbol
}

// IsZero reports whether no bit of the constant is set.
func (c *Const) IsZero() bool { return !c.IsAddress && c.Bits == ssa.Vector{} }

// Opcode is a target's instruction, or Nop.
type Opcode uint16

// Nop emits nothing. Its operands still cause moves, so it is also how values
// are copied, constants are loaded and parameters arrive. As a terminator it is a jump.
const Nop Opcode = 0

// Inst is a machine instruction. What Size, Cond, Scale, Origin, Disp, Symbol and Imm mean is up to the target.
type Inst struct {
	Op       Opcode
	Traits   Traits
	Size     uint8
	Cond     uint8
	Scale    uint8
	Trap     ssa.TrapCode
	Origin   uint8
	Disp     int32
	Symbol   ssa.Symbol
	Pos      ssa.Pos
	Source   ssa.Value // the instruction that it was selected for; NoValue if it receives the parameters
	Operands Range
	Imm      int64
}

// Traits are what the shared code needs to know of an instruction.
type Traits uint8

// The traits.
const (
	Calls       Traits = 1 << iota // destroys every register that is not callee-saved
	Commutes                       // the values of operands 1 and 2 may change places
	LikesReuse                     // is shorter if operand 0 gets the register of operand 1
	ReadsFlags                     // moves before it must keep the condition flags
	MayFault                       // a fault in its memory operand is a trap
	Conditional                    // a terminator that goes to successor 0 if Cond holds, else to 1
	Explicit                       // a jump that is emitted even if it leads to what comes next
)

// Operand is an instruction's use or definition of a virtual register.
type Operand struct {
	VReg VReg
	Loc  Loc // given if the mode is a fixed one; otherwise allocation sets it
	Mode Mode
	Role uint8 // where it goes in the instruction, in the target's terms; 0 if the instruction does not name it
}

// Mode says what an instruction does with an operand, and where it must be.
type Mode uint8

// The modes. An instruction reads its uses before it writes any but its early definitions.
const (
	Use      Mode = iota // in a register
	UseAny               // in a register, in the spill area, or at its home
	UseFixed             // copied to Loc first
	UseTied              // copied to the register of operand 0 first; it is operand 1
	Def                  // in a register
	DefEarly             // in a register that no other use is in; also a temporary
	DefFixed             // left in Loc, and copied from there afterwards
	Scratch              // no value: the instruction destroys Loc, a register, and no ordinary use is in it
)

// IsDef reports whether the operand defines its virtual register.
func (m Mode) IsDef() bool { return Def <= m && m <= DefFixed }

// As returns the operand with a role.
func (o Operand) As(role uint8) Operand {
	o.Role = role
	return o
}

// Move copies a value that allocation keeps in more than one place.
type Move struct {
	Before   int32 // the instruction it precedes; unused on an edge
	From, To Loc
	Type     ssa.Type
	Swap     bool // exchange two whole registers instead; past 128 bits, only if Type says so
}

// Reset empties f, keeping its storage.
func (f *Func) Reset(registers *Registers) {
	*f = Func{
		Registers: registers,
		Blocks:    f.Blocks[:0], Edges: f.Edges[:0], Preds: f.Preds[:0], Copies: f.Copies[:0],
		Insts: f.Insts[:0], Operands: f.Operands[:0], VRegs: append(f.VRegs[:0], VRegData{}),
		Consts: f.Consts[:0], Loops: f.Loops[:0], Moves: f.Moves[:0],
	}
}

// FindPreds lists the edges into each block.
func (f *Func) FindPreds() {
	for _, edge := range f.Edges {
		f.Blocks[edge.To].Preds.End++
	}
	var next int32
	for i := range f.Blocks {
		preds := &f.Blocks[i].Preds
		*preds, next = Range{next, next}, next+preds.End
	}
	f.Preds = dense.Sized(f.Preds, len(f.Edges))
	for e, edge := range f.Edges {
		preds := &f.Blocks[edge.To].Preds
		f.Preds[preds.End] = int32(e)
		preds.End++
	}
}

// NewVReg adds a virtual register.
func (f *Func) NewVReg(data VRegData) VReg {
	f.VRegs, f.Widest = append(f.VRegs, data), max(f.Widest, data.Type)
	return VReg(len(f.VRegs) - 1)
}

// OperandsOf returns the operands of an instruction.
func (f *Func) OperandsOf(in *Inst) []Operand { return Of(f.Operands, in.Operands) }

// SpillSize returns the bytes that a value of type t takes on the stack.
func SpillSize(t ssa.Type) int { return max(t.Size(), 8) }

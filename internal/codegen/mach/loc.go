package mach

import (
	"fmt"
	"math/bits"

	"github.com/honejit/hone/internal/ssa"
)

// Class is a register file.
type Class uint8

// The classes. Floats live in vector registers.
const (
	General Class = iota
	Vector
	NumClasses
)

// ClassOf returns the class that holds values of type t.
func ClassOf(t ssa.Type) Class {
	if t.IsInt() {
		return General
	}
	return Vector
}

// Reg is a physical register: 32 general ones, then 32 vector ones.
type Reg uint8

// Limits of Reg.
const (
	FirstVector Reg = 32
	NumRegs         = 64
	NoReg       Reg = 255
)

// Class returns the register's class.
func (r Reg) Class() Class { return Class(r >> 5) }

// Number returns the register's number within its class, as instructions encode it.
func (r Reg) Number() uint8 { return uint8(r & 31) }

// RegSet is a set of registers.
type RegSet uint64

// SetOf returns the set of the registers given.
func SetOf(regs ...Reg) RegSet {
	var s RegSet
	for _, r := range regs {
		s |= r.Set()
	}
	return s
}

// Set returns the set of r alone, which is empty for NoReg.
func (r Reg) Set() RegSet { return 1 << r }

// Set returns all registers of the class.
func (c Class) Set() RegSet { return (1<<32 - 1) << (32 * c) }

// Regs returns the registers of the class whose numbers go from start up to end.
func (c Class) Regs(start, end uint8) []Reg {
	regs := make([]Reg, end-start)
	for i := range regs {
		regs[i] = Reg(c)<<5 + Reg(start) + Reg(i)
	}
	return regs
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// Len returns the number of registers in the set.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the registers in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(Reg(bits.TrailingZeros64(uint64(s)))); s &= s - 1 {
	}
}

// Backward yields the registers in descending order.
func (s RegSet) Backward(yield func(Reg) bool) {
	for s != 0 {
		r := Reg(bits.Len64(uint64(s)) - 1)
		if s &^= r.Set(); !yield(r) {
			return
		}
	}
}

// Loc is a place that holds a value.
type Loc uint32

// LocKind is a kind of place.
type LocKind uint8

// The kinds of place. The index of one on the stack is a byte offset into its area.
const (
	Nowhere    LocKind = iota
	InReg              // the index is a Reg
	InSpill            // this frame's spill area
	InOutgoing         // the arguments and results of the calls that this function makes
	InIncoming         // this function's own arguments and results
	InConst            // the index is into Func.Consts; it can only be read
)

const locIndexBits = 29

// NoLoc is the place of what has none yet.
const NoLoc Loc = 0

// At returns the place of that kind with an index.
func (k LocKind) At(index int) Loc { return Loc(k)<<locIndexBits | Loc(index) }

// Loc returns the register as a place.
func (r Reg) Loc() Loc { return InReg.At(int(r)) }

// Kind returns the kind of the place.
func (l Loc) Kind() LocKind { return LocKind(l >> locIndexBits) }

// Index returns the index of the place within its kind.
func (l Loc) Index() int { return int(l & (1<<locIndexBits - 1)) }

// IsReg reports whether the place is a register.
func (l Loc) IsReg() bool { return l.Kind() == InReg }

// Reg returns the register of a place that is one.
func (l Loc) Reg() Reg { return Reg(l) }

func (l Loc) String() string {
	if l.IsReg() {
		return fmt.Sprintf("%c%d", "rv"[l.Reg().Class()], l.Reg().Number())
	}
	return fmt.Sprintf("%s%d", [...]string{Nowhere: "nowhere", InSpill: "spill+", InOutgoing: "out+", InIncoming: "in+", InConst: "const"}[l.Kind()], l.Index())
}

// Registers is a target's register file and calling convention.
type Registers struct {
	// Order lists the registers that may be allocated. Those that a call
	// destroys come first, and of these the ones that short-lived values should take.
	Order         [NumClasses][]Reg
	CalleeSaved   RegSet
	Args, Results [NumClasses][]Reg
	Pinned        []Reg
	// HalfSaved are the callee-saved registers of which a call keeps only 8 bytes. They never hold a vector.
	HalfSaved RegSet
	// ResultAddress carries a parameter of [ssa.PassResultAddress], unless it is 0.
	ResultAddress Reg
	// AddressConstants says that the address of a symbol is a [Const], since it takes several instructions to load.
	AddressConstants bool
	// SignExtends says that an i32 in a general register has copies of its sign above it, rather than zeros.
	SignExtends bool
}

// FreeExtension returns the extension of an i32 that leaves its register as it is.
func (r *Registers) FreeExtension() ssa.Op {
	if r.SignExtends {
		return ssa.OpSExt
	}
	return ssa.OpZExt
}

// Unfit returns the registers that must not be given to a value of type t.
func (r *Registers) Unfit(t ssa.Type) RegSet {
	if t.IsVector() {
		return r.HalfSaved
	}
	return 0
}

// Allocatable returns the registers in Order.
func (r *Registers) Allocatable() RegSet {
	return SetOf(r.Order[General]...) | SetOf(r.Order[Vector]...)
}

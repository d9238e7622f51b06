// Package debuginfo works out, for each byte of a function's code, its place in
// the source and where the source's variables are.
//
// Two things are found apart, and then joined. The IR says which value each
// piece of a variable holds at each instruction (timeline.go). A dataflow over
// the allocated code says which places hold each value (contents.go). A value
// that is in no place may still be a constant, or a little arithmetic on values
// that are (values.go).
package debuginfo

import (
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Func is the debug information of a compiled function.
type Func struct {
	Rows   []Row   // in ascending order
	Scopes []Scope // the first is the function's
}

// Row gives the place in the source of the code from Offset on.
type Row struct {
	Offset      uint32
	Pos         ssa.Pos
	Stop        bool // a debugger may stop here for the line
	PrologueEnd bool
}

// Range is the offsets from Start up to End.
type Range struct{ Start, End uint32 }

// Scope is a scope with its code.
type Scope struct {
	ssa.Scope
	Ranges    []Range // in ascending order; they include those of the scopes inside
	Inner     []int32 // the scopes inside that have code
	Variables []Variable
}

// Variable is a variable that can be found somewhere.
type Variable struct {
	Source    any
	Locations []Location // in ascending order; they mean nothing outside the scope
}

// Location says where a variable is during some code.
type Location struct {
	Range
	Ops []Op
}

// Input is what code generation knows of a function.
type Input struct {
	Source  *ssa.Func
	Machine *mach.Func
	Steps   []Step // all that was emitted, in order

	VRegOf      func(ssa.Value) mach.VReg // or NoVReg
	Arrivals    []Arrival
	Register    func(mach.Reg) uint8 // DWARF's number for it
	StackOffset func(mach.Loc) int   // from the caller's SP
	// SlotAddress and ParamAddress say where a slot lies, and where a parameter points, if that is in the frame.
	SlotAddress  func(ssa.Slot) (FrameAddress, bool)
	ParamAddress func(ssa.Value) (FrameAddress, bool)
}

// Arrival is the place in which a parameter is passed.
type Arrival struct {
	Param ssa.Value
	Loc   mach.Loc
}

// FrameAddress is the caller's SP plus Base, rounded down to any Align, plus Offset.
type FrameAddress struct{ Base, Align, Offset int }

// Step is something that the code does from Offset until the next step.
type Step struct {
	Offset uint32
	Kind   StepKind
	Index  int32
	// Overwrites has the registers that it writes early, for later steps that were merged into it.
	Overwrites mach.RegSet
}

// StepKind says what a step is, and what its index counts.
type StepKind uint8

// The kinds of step.
const (
	EnterBlock StepKind = iota // a block, after the moves of the edge into it
	LeaveBlock                 // a block, before the moves of an edge out of it
	BlockMove                  // a move
	EdgeMove                   // a move
	Inst                       // an instruction
	End                        // nothing: stubs and data follow
)

// Describe returns the debug information of a function.
func Describe(in *Input) *Func {
	in.Source.SettleDebug()
	t := newTimeline(in)
	l := locator{Input: in, stays: findStays(in), bindings: t.bindings, arrived: map[ssa.Value]content{}}
	for i, arrival := range in.Arrivals {
		l.arrived[arrival.Param] = in.arrival(i)
	}
	d := in.Source.Debug
	pieces := make([][]int32, len(d.Variables))
	for i, piece := range d.Pieces {
		if piece.Variable != ssa.NoVariable {
			pieces[piece.Variable] = append(pieces[piece.Variable], int32(i))
		}
	}
	for i := range d.Variables {
		v := &d.Variables[i]
		scope := &t.Scopes[v.Scope]
		if locations := l.variable(v, pieces[i], scope.Ranges); len(locations) > 0 {
			scope.Variables = append(scope.Variables, Variable{v.Source, locations})
		}
	}
	return t.Func
}

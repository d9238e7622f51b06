package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// CTarget is a [Target] that also knows its platform's C convention. Its Select
// takes intrinsics, thread-local addresses, and the parameters of [Selector.InFrame].
type CTarget interface {
	Target
	// CRegisters returns the register file and the convention, with or without a frame pointer.
	CRegisters(framePointer bool) *mach.Registers

	// DwarfNumber returns the number by which debug information names a register.
	DwarfNumber(r mach.Reg) uint8

	// ClearHigh returns an i32 that foreign code made, with zeros above it.
	ClearHigh(s *Selector, x mach.VReg) mach.VReg
	// AlignDown defines result as an address in the slot area, rounded down.
	AlignDown(s *Selector, result mach.VReg, offset, align int)
	// StoreInSlots stores all of x in the slot area.
	StoreInSlots(s *Selector, offset int, x mach.VReg)
	// CopyArgument copies the bytes that from points to among the outgoing arguments.
	CopyArgument(s *Selector, offset int, from ssa.Value, size int)
}

// X87Target is a [CTarget] that has [ssa.PassLongResult].
type X87Target interface {
	// PushLong loads a long double into the place of a result, and PopLong stores one from there.
	PushLong(s *Selector, from ssa.Value)
	PopLong(s *Selector, to ssa.Value)
}

// Area is a part of the frame whose place is known only after allocation.
type Area uint8

// The areas.
const (
	SlotArea Area = iota
	IncomingArea
	OutgoingArea
	// AlignedArea holds the slots that need more alignment than the stack has. It starts at [Selector.AlignedBase].
	AlignedArea
)

// FramePlace is an address in the frame.
type FramePlace struct {
	Area   Area
	Offset int
}

// VarArgs says where a variadic function finds the arguments that it does not name.
type VarArgs struct {
	// Saved is where the slot area has room for all argument registers, the general ones first.
	Saved int
	Named [mach.NumClasses]int // how many registers the named arguments take
	Stack int                  // and how many bytes of the incoming area
}

// stackAlign is the alignment of SP at a call.
const stackAlign = 16

// cState is what selection keeps of a function's frame and of its dealings with C.
type cState struct {
	// AlignedBase points to the AlignedArea.
	AlignedBase mach.VReg
	// VarArgs is set in a function that has a VaStart.
	VarArgs VarArgs

	c          CTarget // nil in hone's own convention
	err        error
	hasVaStart bool
	scratch    int          // 1 more than its offset, once there is one
	slotPlaces []FramePlace // by Slot
	inFrame    map[ssa.Value]FramePlace
	aligned    struct{ size, align, end int }
}

// begin resets Out for the function's convention.
func (s *Selector) begin() error {
	clear(s.inFrame)
	s.cState = cState{slotPlaces: s.slotPlaces, inFrame: s.inFrame}
	if s.Func.Signature.Convention == ssa.ConventionHone {
		s.Out.Reset(s.target.Registers())
		return nil
	}
	if s.c, _ = s.target.(CTarget); s.c == nil {
		return fmt.Errorf("the C convention of %s on this target: %w", s.Func.Name, errors.ErrUnsupported)
	}
	s.Out.Reset(nil)
	s.Out.IsC = true
	for _, b := range s.loops.Order {
		for _, v := range s.Func.Blocks[b].Insts {
			switch op := s.Func.Inst(v).Op; op {
			case ssa.OpCall, ssa.OpCallIndirect, ssa.OpIntrinsic:
				s.noteNeeds(v)
			case ssa.OpCallHost, ssa.OpPoll, ssa.OpReadPinned, ssa.OpWritePinned:
				s.Fail("the C convention has no %v", op)
			}
		}
	}
	s.Out.FramePointer = s.Out.FramePointer || s.Out.OutgoingAlign > stackAlign || s.Func.Module != nil && s.Func.Module.FramePointers
	s.Out.Registers = s.c.CRegisters(s.Out.FramePointer)
	s.checkSignature(s.Func.Signature)
	return s.err
}

// noteNeeds notes what a call or an intrinsic asks of the frame.
func (s *Selector) noteNeeds(v ssa.Value) {
	out, signature := s.Out, s.Func.CallSignature(v)
	if s.Func.Inst(v).Op != ssa.OpIntrinsic {
		s.checkSignature(signature)
	}
	out.ReturnsTwice = out.ReturnsTwice || signature.ReturnsTwice
	for _, passing := range signature.Passing {
		out.OutgoingAlign = max(out.OutgoingAlign, int(passing.Align))
	}
	if in := s.Func.Inst(v); in.Op == ssa.OpIntrinsic {
		switch in.Intrinsic() {
		case ssa.StackAllocate, ssa.StackRestore:
			out.FramePointer, out.MovesSP = true, true
		case ssa.FrameAddress:
			out.FramePointer = true
		case ssa.VaStart:
			s.hasVaStart = true
		}
	}
}

func (s *Selector) checkSignature(signature *ssa.Signature) {
	registers := s.c.CRegisters(false)
	at := places{regs: registers.Results}
	for _, t := range signature.Results {
		if !at.next(t).IsReg() {
			s.Fail("the C convention has too few registers for the results %v", signature.Results)
		}
	}
	_, hasX87 := s.c.(X87Target)
	for i, passing := range signature.Passing {
		if passing.Kind == ssa.PassLongResult && !hasX87 || passing.Kind == ssa.PassResultAddress && registers.ResultAddress == 0 {
			s.Fail("the C convention of this target cannot pass parameter %d in that way", i)
		}
	}
}

// Fail makes selection end in an error about the program.
func (s *Selector) Fail(format string, args ...any) {
	s.err = cmp.Or(s.err, fmt.Errorf("in %s: %s", s.Func.Name, fmt.Sprintf(format, args...)))
}

// selectForC selects an operation that only a CTarget knows.
func (s *Selector) selectForC(v ssa.Value) mach.VReg {
	if s.c == nil {
		s.Fail("%v needs the C convention", s.Func.Inst(v).Op)
		return mach.NoVReg
	}
	var result mach.VReg
	switch in := s.Func.Inst(v); {
	case in.Op == ssa.OpIntrinsic && in.Intrinsic() == ssa.Barrier:
	case in.Op == ssa.OpIntrinsic && in.Intrinsic() == ssa.IsConstant:
		result = s.Copyable(s.Func.Const(ssa.I32, 0))
	default:
		result = s.target.Select(s, v)
	}
	if result != mach.NoVReg {
		s.SetResult(0, result)
	}
	s.pendingResults = s.pendingResults[:0]
	return result
}

// AllocationAlign returns the alignment of the current root, which is a StackAllocate.
func (s *Selector) AllocationAlign() int64 {
	align, ok := s.Func.IntConst(s.Func.Args(s.root)[1])
	if !ok || align&(align-1) != 0 || align > math.MaxInt32 {
		s.Fail("the alignment of a stack allocation is not a constant power of two")
	}
	return max(int64(align), int64(s.Out.OutgoingAlign), stackAlign)
}

// Parts yields the offsets and the types of the fewest accesses that cover size bytes exactly.
func Parts(size int) iter.Seq2[int, ssa.Type] {
	return func(yield func(int, ssa.Type) bool) {
		done := 0
		for _, part := range [...]ssa.Type{ssa.V128, ssa.I64, ssa.I32, ssa.I16, ssa.I8} {
			for ; size-done >= part.Size(); done += part.Size() {
				if !yield(done, part) {
					return
				}
			}
		}
	}
}

// SetResult gives the register of a result of the current root, which is an intrinsic.
// For one with a single result it is enough that Select returns it.
func (s *Selector) SetResult(i int, vreg mach.VReg) {
	for _, result := range s.pendingResults {
		if s.Func.Inst(result).Imm == uint64(i) {
			s.values[result].vreg = vreg
		}
	}
}

// findWideReads marks the values that may be read together with the bits above
// them. Foreign code leaves junk there, which only then has to be cleared.
func (s *Selector) findWideReads() {
	f := s.Func
	mark := func(operands []ssa.Value) {
		for _, x := range operands {
			s.values[x].readWide = true
		}
	}
	for _, b := range s.loops.Order {
		for _, v := range f.Blocks[b].Insts {
			if in := f.Inst(v); in.Op == ssa.OpStore {
				mark(in.Args[:2])
			} else if !readsOnlyLowHalves(in) {
				mark(f.Args(v))
			}
		}
		for _, e := range f.Blocks[b].Succs {
			mark(f.Edges[e].Args)
		}
	}
}

// readsOnlyLowHalves reports whether an instruction ignores what is above an i32
// operand, even if it is folded into another. One that cannot wrap may be done in 64 bits.
func readsOnlyLowHalves(in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl:
		return in.Flags&ssa.FlagNoUnsignedWrap == 0
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpLShr, ssa.OpAShr, ssa.OpSExt, ssa.OpSExtLow, ssa.OpFromSigned,
		ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem, ssa.OpCmp, ssa.OpBranch, ssa.OpCall, ssa.OpCallIndirect, ssa.OpReturn:
		return true
	}
	return false
}

// clean gives v, which foreign code made, zeros in its upper half if they matter.
func (s *Selector) clean(v ssa.Value) {
	if state := &s.values[v]; state.readWide && state.needed && s.Func.Type(v) == ssa.I32 {
		state.vreg = s.c.ClearHigh(s, state.vreg)
	}
}

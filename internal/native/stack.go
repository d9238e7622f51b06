package native

import (
	"fmt"
	"unsafe"

	"github.com/honejit/hone/internal/abi"
)

const (
	stackMask = abi.StackSize - 1

	// stackGuard is the inaccessible part of the reserve, in either mode, so that
	// programs of both can nest on one stack. No unchecked frame steps over it,
	// and the rest of the reserve holds portable code's last frames and the routines' own.
	stackGuard = 2 * abi.UncheckedFrame
)

// stackTop is the last bytes of a guest stack, which the routines find by masking SP.
type stackTop struct {
	GoSP, GoFP, GoLR uint64 // where Go stopped, in the innermost activation
	Activation       uint64 // its address
	// GoLow is, on Windows, the lower bound of Go's stack. There Go's profiler finds a thread's
	// goroutine by SP, and crashes if it finds none for a PC in Go's text, as that of a routine is.
	// So while SP is here, the bounds in g take in every address.
	GoLow    uint64
	Routines [abi.NumRoutines]uint64 // at their abi.Routine.Offset
}

// Stack is a guest stack, laid out as package abi says. Only touched pages take memory.
type Stack struct {
	pages  []byte
	bottom uint64
}

// NewStack returns a stack, which its owner must Free.
func NewStack() (*Stack, error) {
	s, err := mapStack()
	if err != nil {
		return nil, fmt.Errorf("allocate a guest stack: %w", err)
	}
	for routine, address := range routineAddresses() {
		*at[uint64](s.bottom + uint64(abi.Routine(routine).Offset())) = address
	}
	markStack(s.bottom, true)
	return s, nil
}

func mapStack() (*Stack, error) {
	if err := checkRoom(abi.StackSize); err != nil {
		return nil, err
	}
	pages, err := reserve(2 * abi.StackSize)
	if err != nil {
		return nil, err
	}
	start := int(-addressOf(pages) & stackMask)
	stack := pages[start : start+abi.StackSize]
	pages = trim(pages, start, start+abi.StackSize)

	avoidHugePages(stack) // or one call would take 2 MiB
	usable := stack
	if guardsStacks() {
		usable = stack[stackGuard:]
	}
	if err := commit(usable); err != nil {
		release(pages)
		return nil, err
	}
	return &Stack{pages, addressOf(stack)}, nil
}

// Top returns the SP of an outermost activation.
func (s *Stack) Top() uint64 { return s.bottom + abi.StackSize - uint64(unsafe.Sizeof(stackTop{})) }

// Holds reports whether an aligned word of a frame could be at an address.
func (s *Stack) Holds(address uint64) bool {
	return address%PointerSize == 0 && s.bottom+stackGuard <= address && address < s.Top()
}

// InReserve reports whether an address is in the part that only an overflow reaches.
func (s *Stack) InReserve(address uint64) bool { return address-s.bottom < abi.StackReserve }

// Free gives the stack back. Nothing may be running on it.
func (s *Stack) Free() {
	markStack(s.bottom, false)
	release(s.pages)
	*s = Stack{}
}

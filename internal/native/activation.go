package native

// Handler is the Go side of running code. Its methods run on the goroutine that
// called Enter, and may panic or end it. If they return false, the guest is abandoned.
type Handler interface {
	// Host serves abi.RoutineHost. It may enter other activations below [Activation.InnerSP].
	Host(x, y, z uint64) (result uint64, resume bool)
	// Yielded is told that the guest paused for Go's scheduler or an [Interrupter].
	Yielded() (resume bool)
}

// Exit says how an activation ended.
type Exit uint64

// The ways to end.
const (
	Returned  Exit = iota
	Abandoned      // the handler said so
	Trapped        // the guest called abi.RoutineTrap
	// These two come from signals. The caller decides whether they are traps.
	AccessFault      // the guest could not access FaultAddress
	InstructionFault // a division failed, or an instruction was illegal
)

// Activation is one run of generated code. It can be used again once that ends, in whatever way.
type Activation struct {
	Handler Handler

	// Where the guest stopped. After a fault PC is that of the instruction;
	// in Handler.Host and after a trap they are as the routine's return would leave them.
	PC, SP       uint64
	Link         uint64 // after a fault, the link register of a CPU that has one
	FaultAddress uint64

	// Detoured is for the handler to set. A [Gate] then leaves its locks held.
	Detoured bool

	exit Exit

	// What the last [Pass] was given. The collector sees it in the caller's frame.
	gate uintptr
	ctx  [2]uintptr
}

// Exit says how the activation last ended.
func (a *Activation) Exit() Exit { return a.exit }

// Enter calls code on a guest stack, from sp down.
func (a *Activation) Enter(sp, code, a0, a1, a2, a3 uint64) (uint64, Exit) {
	result := enter(a, sp, code, a0, a1, a2, a3)
	return result, a.exit
}

// InnerSP returns, during Handler.Host, the SP for a nested activation on the same stack.
func (a *Activation) InnerSP() uint64 { return (a.SP - hostFrame) &^ 15 }

// Frame is where a function is: a byte of its instruction, its SP, and its link register or 0.
type Frame struct{ PC, SP, Link uint64 }

// PausedAt returns, during Handler.Yielded, where the guest paused. A signal may have paused it in one of the routines.
func (a *Activation) PausedAt() Frame {
	returnAddress, sp := pollCaller(a.SP)
	return interruptedAt(Frame{PC: returnAddress - 1, SP: sp})
}

// hostFrame is room for what the host routine saves below the guest's SP, on any CPU.
const hostFrame = 96

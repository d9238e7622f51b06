package native

// The size of the stub named preempted, and how much it and the handler put on the stack.
const preemptedSize, preemptedFrame = 32, 16 + 8

// interrupted returns where a signal found the guest, from the SP of the stub.
func interrupted(sp uint64) Frame {
	sp += preemptedFrame
	return Frame{PC: *at[uint64](sp - 8), SP: sp}
}

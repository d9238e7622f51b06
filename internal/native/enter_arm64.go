package native

import "github.com/honejit/hone/internal/abi"

// routines is filled in by the assembler.
var routines struct{ trap, poll, host uint64 }

func routineAddresses() [abi.NumRoutines]uint64 {
	return [...]uint64{abi.RoutineTrap: routines.trap, abi.RoutinePoll: routines.poll, abi.RoutineHost: routines.host}
}

// The size of the poll routine's frame, and where it has the link register.
const pollFrame, pollLink = (9 + 32) * 16, 8 * 16

func pollCaller(frame uint64) (returnAddress, sp uint64) {
	return *at[uint64](frame + pollLink), frame + pollFrame
}

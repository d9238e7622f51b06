package native

import (
	"golang.org/x/sys/cpu"

	"github.com/honejit/hone/internal/abi"
)

// routines is filled in by the assembler.
var routines struct{ trap, pollSSE, pollAVX, host uint64 }

// Only assembly goes to leave.
func leave()

var _ = leave

func routineAddresses() [abi.NumRoutines]uint64 {
	poll := routines.pollSSE
	if cpu.X86.HasAVX {
		poll = routines.pollAVX
	}
	return [...]uint64{abi.RoutineTrap: routines.trap, abi.RoutinePoll: poll, abi.RoutineHost: routines.host}
}

// pollFrame is the size of the poll routine's frame.
const pollFrame = 560

func pollCaller(frame uint64) (returnAddress, sp uint64) {
	return *at[uint64](frame + pollFrame), frame + pollFrame + 8
}

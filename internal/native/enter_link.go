//go:build arm || arm64 || riscv64 || loong64

package native

import "github.com/honejit/hone/internal/abi"

// routines is filled in by the assembler.
var routines struct{ trap, poll, host, resolve uint64 }

func routineAddresses() [abi.NumRoutines]uint64 {
	return [...]uint64{abi.RoutineTrap: routines.trap, abi.RoutinePoll: routines.poll, abi.RoutineHost: routines.host}
}

func pollCaller(frame uint64) (returnAddress, sp uint64) {
	return uint64(*at[uintptr](frame + pollLink)), frame + pollFrame
}

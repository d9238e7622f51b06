//go:build !amd64 && !arm && !arm64 && !riscv64 && !loong64

package native

import (
	"bytes"
	"runtime"
	"strconv"

	"github.com/honejit/hone/internal/abi"
)

const canEnter = false

func enter(*Activation, uint64, uint64, uint64, uint64, uint64, uint64) uint64 {
	panic("native: generated code cannot run on " + runtime.GOARCH)
}

func routineAddresses() (none [abi.NumRoutines]uint64) { return none }

func pollCaller(uint64) (returnAddress, sp uint64) { return 0, 0 }

// Goroutine returns a number, never 0, that no other running goroutine has.
func Goroutine() uint64 {
	var text [48]byte // "goroutine 18 [running]:"
	fields := bytes.Fields(text[:runtime.Stack(text[:], false)])
	id, _ := strconv.ParseUint(string(fields[1]), 10, 64)
	return id + 1
}

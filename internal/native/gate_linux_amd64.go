//go:build !race && !go1.28

package native

import "unsafe"

// routine is the address of code. Called as a func value, assembly has its arguments and results
// in registers. Declared as a function, it would have them in memory, and take 2 ns longer.
// Go may change those registers, so the build tags name the releases that this was tested with.
type routine = uint64

// passRoutine is filled in by the assembler.
var passRoutine routine

// Open finishes a gate whose exported fields are set.
func (g *Gate) Open() *Gate {
	g.routine = passRoutine
	return g
}

// Pass returns the way through an open gate.
func (g *Gate) Pass() Pass { return *(*Pass)(unsafe.Pointer(&g)) }

//go:build !(linux && amd64) || race || go1.28

package native

import (
	"context"
	"unsafe"
)

type routine = Pass

// Open finishes a gate whose exported fields are set.
func (g *Gate) Open() *Gate {
	g.routine = g.pass
	return g
}

// Pass returns the way through an open gate.
func (g *Gate) Pass() Pass { return g.routine }

func (g *Gate) pass(ctx context.Context, a0, a1, a2, a3, a4, a5 uint64, veto bool) (x, y, z uint64, _ Passage) {
	self, first, second, a := Goroutine(), g.Permits[0], g.Permits[1], g.Activation
	if veto || !first.Admits(self) || !second.Admits(self) || !first.Enter() {
		return 0, 0, 0, Refused
	}
	if g.Version.Load() != g.Current || !second.Enter() {
		first.Leave()
		return 0, 0, 0, Refused
	}
	g.words = [...]uint64{a0, a1, a2, a3, a4, a5}
	a.gate, a.ctx = uintptr(unsafe.Pointer(g)), *(*[2]uintptr)(unsafe.Pointer(&ctx))
	_, exit := a.Enter(g.SP, g.Thunk, g.Pinned[0], g.Code, AddressOf(&g.words), 0)
	x, y, z = g.words[0], g.words[1], g.words[2]
	if exit != Returned || a.Detoured {
		return x, y, z, Detoured
	}
	if second.Leave(); !first.Leave() {
		return x, y, z, Recalled
	}
	return x, y, z, Passed
}

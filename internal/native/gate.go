package native

import (
	"context"
	"sync/atomic"
	"unsafe"
)

// Gate is one goroutine's quickest way to one function. A pass takes two locks by their
// permits, runs the function as an outermost activation, and gives the locks up again.
// No exported field changes once the gate is open.
type Gate struct {
	routine routine // first, so that a pointer to the gate can be a func value

	Permits    [2]*Permit // only the first one's lock can have waiters
	Activation *Activation
	SP         uint64 // the top of a stack
	Owner      any
	Callee

	words [6]uint64 //nolint:unused // for the thunk, by the assembly too
}

// Callee is what a [Gate] calls.
type Callee struct {
	Code   uint64
	Pinned [2]uint64 // the values of the pinned registers; only a direct pass needs the second
	// Thunk is given Pinned[0], Code and the address of the arguments, which it replaces by the results.
	Thunk uint64
	// Direct says that a pass may do without the thunk: the code has guard pages, and takes and returns only integers.
	Direct bool

	// The addresses are the best ones while Version holds Current.
	Version *atomic.Uint32
	Current uint32
}

// Pass goes through a gate, unless vetoed, and returns three words of results. An argument of 32 bits has
// zeros above it. The caller keeps the gate and ctx reachable until it has dealt with the passage.
type Pass func(ctx context.Context, a0, a1, a2, a3, a4, a5 uint64, veto bool) (x, y, z uint64, _ Passage)

// Passage says how a pass went.
type Passage uint64

// The passages.
const (
	// Passed says that the function has returned, and the locks are free.
	Passed Passage = iota
	// Recalled is Passed with a revoked first permit. The caller must go on to [Lock.TryLock].
	Recalled
	// Refused says that nothing has run. The caller must go on to [Lock.TryLock].
	Refused
	// Detoured says that the function did not return, or that its activation is marked so. The locks are still held.
	Detoured
)

// Shut is a gate that refuses every pass.
var Shut = (&Gate{Permits: [...]*Permit{{}, {}}}).Open()

// Stale reports whether the gate will refuse every pass.
func (g *Gate) Stale() bool {
	return g == Shut || g.Permits[0].revoked.Load() || g.Permits[1].revoked.Load() || g.Version.Load() != g.Current
}

// Passing returns the gate and the context of an activation that a pass began.
func (a *Activation) Passing() (*Gate, context.Context) {
	return at[Gate](uint64(a.gate)), *(*context.Context)(unsafe.Pointer(&a.ctx))
}

var background = context.Background()

// IsBackground reports whether ctx is context.Background(), without the call that comparing would take.
func IsBackground(ctx context.Context) bool {
	return *(*uintptr)(unsafe.Pointer(&ctx)) == *(*uintptr)(unsafe.Pointer(&background))
}

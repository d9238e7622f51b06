// Package interp runs the IR directly. It executes programs where there is no
// back end, and is the oracle that the optimizer and the back ends are tested against.
//
// It runs any verified function, with or without variables, and only reads it,
// so several machines may share one. Addresses mean what the [Host] says they do.
package interp

import (
	"fmt"

	"github.com/honejit/hone/internal/ssa"
)

// Host is the world around a [Machine].
type Host interface {
	// Func returns the function at an address, or nil if there is none. Symbol s
	// of its unit has the address base+s. An error unwinds the call.
	Func(address uint64) (f *ssa.Func, base uint64, err error)
	// Bytes returns the size bytes at an address, or nil if touching them faults.
	// The machine keeps the slice for one access only.
	Bytes(address uint64, size int) []byte
	// CallHost performs OpCallHost. It may call m again. An error unwinds the call.
	CallHost(m *Machine, x, y, z uint64) (uint64, error)
	// Poll performs OpPoll. An error unwinds the call.
	Poll() error
	// Stack returns the addresses that stack slots may take, which Bytes must
	// serve. It is asked only when a function has slots.
	Stack() (start, size uint64)
}

// Value is the bits of an argument or result. A scalar is in Lo, zero-extended.
// A vector has its first eight bytes in Lo and the others in Hi.
type Value struct{ Lo, Hi uint64 }

// Past any of these limits, a call traps with ssa.TrapStackOverflow.
const (
	maxFrames  = 1 << 17
	maxCells   = 1 << 23 // values and variables of all frames, at 16 bytes each
	maxEntries = 1 << 12 // nested uses of Machine.Call, which do take Go stack
)

// Machine is a thread of execution. It is ready once Host is set, and keeps its
// storage from call to call, also after an error or a panic of the host.
type Machine struct {
	Host   Host
	Pinned [2]uint64 // Call leaves them as it found them
	// MaxSteps, unless zero, is how far Steps may go before ErrOutOfSteps.
	MaxSteps uint64
	// Steps counts instructions, a whole block at a time.
	Steps uint64

	frames      []frame
	cells       []Value // of all frames
	moving      []Value // arguments and results on their way
	movingUpper []Value // the high halves of those that are a v256, the last first
	entries     int
}

// Call runs the function at an address and copies its results to results, which
// may share storage with args. The error is a [*Trap], a [*BrokenPromise],
// [ErrOutOfSteps], or one from the host, unchanged.
func (m *Machine) Call(address uint64, args, results []Value) error {
	floor, pinned := len(m.frames), m.Pinned
	m.entries++
	defer func() {
		m.frames, m.Pinned = m.frames[:floor], pinned
		m.entries--
	}()
	if m.entries > maxEntries {
		return m.trap(ssa.TrapStackOverflow)
	}
	f, base, err := m.Host.Func(address)
	if err != nil {
		return err
	}
	if f == nil {
		return fmt.Errorf("no function at address %#x", address)
	}
	if len(args) != len(f.Signature.Params) || len(results) != len(f.Signature.Results) {
		return fmt.Errorf("%s is %v, but was called with %d arguments for %d results", f.Name, f.Signature, len(args), len(results))
	}
	m.moving = append(m.moving[:0], args...)
	for i, t := range f.Signature.Params {
		if !t.IsVector() {
			m.moving[i] = Value{Lo: args[i].Lo & t.Mask()}
		}
	}
	if err := m.push(f, address, base); err != nil {
		return err
	}
	if err := m.run(floor); err != nil {
		return err
	}
	copy(results, m.moving)
	return nil
}

// Backtrace returns the addresses of the running functions, innermost first.
// It sees through calls of the host that entered the machine again.
func (m *Machine) Backtrace() []uint64 {
	addresses := make([]uint64, len(m.frames))
	for i := range addresses {
		addresses[i] = m.frames[len(m.frames)-1-i].address
	}
	return addresses
}

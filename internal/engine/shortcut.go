package engine

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/native"
)

// Shortcut keeps a [native.Gate] to a function. If that runs under a lock of its host's, which keeps the program
// from being closed, the host opens the gate and passes through it. Otherwise it uses [Shortcut.Call].
//
// A pass neither begins a [Call] nor defers its end. That is made up for each time
// that the guest turns to Go after all, so a function that does so often gets no gate again.
type Shortcut struct {
	program *Program
	host    ShortcutHost
	gate    atomic.Pointer[native.Gate]
	useless bool // the lock guards it
}

// maxDetours is how many host calls in one pass cost as much as the gate saves.
const maxDetours = 8

// ShortcutHost is the [Host] of a [Shortcut].
type ShortcutHost interface {
	EntryHost
	// Detoured is called when a pass, which holds the lock by its permit, first turns to Go.
	Detoured()
}

// Init prepares a shortcut, with a gate that is shut.
func (s *Shortcut) Init(program *Program, host ShortcutHost) {
	s.program, s.host, s.useless = program, host, program.mode == Interpreter
	s.gate.Store(native.Shut)
}

// Gate returns the latest gate. Its permit for the thread is revoked when the thread is freed, or a profile starts.
func (s *Shortcut) Gate() *native.Gate { return s.gate.Load() }

// Wanted tells the holder of the lock whether to call Open.
func (s *Shortcut) Wanted() bool { return !s.useless && s.gate.Load().Stale() }

// Open makes a gate for a goroutine that holds the lock by a permit, if it has one for its thread too and is in no call.
// Without a lock that permit is nil.
func (s *Shortcut) Open(lock *native.Permit, callee native.Callee) {
	self := native.Goroutine()
	slot := threads.slotOf(self)
	permit := slot.lock.Permit()
	if permit == nil || !permit.Admits(self) || !permit.Enter() {
		return
	}
	defer slot.lock.Unlock()
	t := slot.thread
	if t == nil || t.stack == nil || profiling() {
		return
	}
	callee.Version = &s.program.moves
	gate := native.Gate{
		Permits: [...]*native.Permit{cmp.Or(lock, permit), permit}, Callee: callee,
		Activation: &t.outermost.activation, SP: t.stack.Top(), Owner: s,
	}
	s.gate.Store(gate.Open())
}

// Call is [Entry.Call] for one goroutine at a time, which always gives it the same address and arguments.
func (s *Shortcut) Call(ctx context.Context, address, a0, a1 uint64) (err error) {
	running, gate := s.program.code.Load(), s.Gate()
	switch _, _, _, passage := gate.Pass()(ctx, 0, 0, 0, 0, 0, 0, running == nil || native.PreemptionLost()); passage {
	case native.Detoured:
		err = EndDetour(gate)
	case native.Refused:
		if s.Wanted() {
			s.Open(nil, native.Callee{Thunk: address, Pinned: [2]uint64{a0}, Code: a1, Current: s.program.Moves()})
		}
		entry := Entry{s.program, address, s.host}
		err = entry.Call(ctx, a0, a1, 0)
	}
	runtime.KeepAlive(running)
	return err
}

// EndDetour ends the call of a pass that was [native.Detoured]. The host's lock stays held.
func EndDetour(gate *native.Gate) (err error) {
	c := (*Call)(gate.Activation.Handler.(*handler))
	if exit := c.activation.Exit(); exit != native.Returned {
		c.catchUp(func(*Shortcut) { err = c.failure(exit) })
	}
	c.End()
	return err
}

// catchUp does for a pass what Begin would have done, and then runs do.
func (c *Call) catchUp(do func(*Shortcut)) {
	gate, ctx := c.activation.Passing()
	s, returned := gate.Owner.(*Shortcut), false
	defer func() {
		if !returned {
			c.End()
			s.host.Unwind()
		}
	}()
	if c.endDeferred = true; !c.activation.Detoured {
		s.host.Detoured()
		c.thread.innermost, c.activation.Detoured, c.onStack, c.detours = c, true, true, 0
		c.mode, c.host, c.ctx = s.program.mode, s.host, ctx
		c.done = ctx.Done()
	}
	do(s)
	c.endDeferred, returned = false, true
}

func (h *handler) hostInPass(x, y, z uint64) (result uint64, resume bool) {
	(*Call)(h).catchUp(func(s *Shortcut) {
		if !abi.IsRequest(x) {
			h.detours++
		}
		if h.detours == maxDetours {
			s.useless = true
			s.gate.Store(native.Shut)
		}
		result, resume = h.Host(x, y, z)
	})
	return result, resume
}

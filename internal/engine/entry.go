package engine

import (
	"context"
	"runtime"

	"github.com/honejit/hone/internal/native"
)

// Entry is a function that Go calls often, from one goroutine at a time.
//
// A goroutine that has a permit for its thread enters by a shortcut, which neither
// begins a [Call] nor defers its end. That is made up for if the guest turns to Go
// after all, and an entry that has called its host takes the shortcut no more.
type Entry struct {
	Program *Program
	Address uint64
	Host    EntryHost

	callsHost bool

	// The shortcut.
	permit *native.Permit // revoked when the rest goes stale, the program is closed, or a profile starts
	call   *Call
	sp     uint64
}

// EntryHost is the [Host] of an [Entry].
type EntryHost interface {
	Host
	// Unwind is called when a panic or runtime.Goexit leaves [Entry.Call], whose caller so needs no defer.
	Unwind()
	// Paused is called when the guest has yielded, which one that runs for long does regularly.
	Paused()
}

// Call is Begin, Run and End for a function without a result. It is given
// native.Goroutine(), and leaves it to the caller to check that ctx is not done already.
func (e *Entry) Call(ctx context.Context, goroutine, a0, a1, a2 uint64) error {
	permit := e.permit
	if permit == nil { // joined to the next test, it would cost a taken branch
		return e.callInFull(ctx, goroutine, a0, a1, a2)
	}
	if !permit.Admits(goroutine) || !permit.Enter() {
		return e.callInFull(ctx, goroutine, a0, a1, a2)
	}
	c := e.call
	c.shortcut, c.ctx = e, ctx
	code := e.Program.code.Load()
	if code == nil {
		c.End()
		return ErrClosed
	}
	if native.PreemptionLost() && e.Program.mode == GuardPages {
		native.CheckHandlers()
	}
	_, exit := c.activation.Enter(e.sp, e.Address, a0, a1, a2, 0)
	if exit != native.Returned || c.host != nil {
		return c.endShortcut(exit, code)
	}
	c.shortcut, c.ctx = nil, nil
	if !permit.Leave() {
		c.thread.slot.lock.Surrender(permit)
	}
	return nil
}

func (e *Entry) callInFull(ctx context.Context, goroutine, a0, a1, a2 uint64) (err error) {
	var c *Call
	returned := false
	defer func() { // one costs less than two
		if c != nil {
			c.End()
		}
		if !returned {
			e.Host.Unwind()
		}
	}()
	if c, err = e.Program.begin(ctx, goroutine, e.Host); err == nil {
		if !e.callsHost {
			e.openShortcut(c)
		}
		_, err = c.run(e.Address, a0, a1, a2, 0)
	}
	returned = true
	return err
}

// openShortcut lets later calls follow one that has just begun, if it has a permit.
func (e *Entry) openShortcut(c *Call) {
	if t := c.thread; c.outer == nil && c.mode != Interpreter && t.slot != nil && t.stack != nil {
		if permit := t.slot.lock.Permit(); permit != nil && !profiling() {
			e.permit, e.call, e.sp = permit, c, t.stack.Top()
		}
	}
}

// catchUp does for a call that took the shortcut what Begin would have done, and then runs do.
func (c *Call) catchUp(do func()) {
	e, returned := c.shortcut, false
	defer func() {
		if !returned {
			c.End()
			e.Host.Unwind()
		}
	}()
	c.shortcut = nil
	if c.host == nil {
		c.thread.innermost, c.mode, c.host, c.onStack = c, e.Program.mode, e.Host, true
		c.done = c.ctx.Done()
	}
	do()
	c.shortcut, returned = e, true
}

// endShortcut ends a call that took the shortcut into some code, and did more than run and return.
func (c *Call) endShortcut(exit native.Exit, running *code) (err error) {
	if exit != native.Returned {
		c.catchUp(func() { err = c.failure(exit) })
	}
	c.End()
	runtime.KeepAlive(running)
	return err
}

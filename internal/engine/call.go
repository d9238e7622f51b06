package engine

import (
	"context"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// Host serves ssa.OpCallHost. It may begin other calls, panic or end its
// goroutine. An error unwinds the guest, and [Call.Run] returns it as it is.
type Host interface {
	Dispatch(call *Call, x, y, z uint64) (uint64, error)
}

// Call is one entry into guest code. It belongs to the goroutine that began it,
// until End. A goroutine's calls end in the reverse order of their beginning.
type Call struct {
	// These last from one use to the next.
	thread       *thread
	outer, inner *Call
	depth        int
	activation   native.Activation
	interrupter  native.Interrupter

	endDeferred bool // false in a pass, while nothing would end the call if Go code panicked
	detours     int  // host calls of the pass

	code *code
	mode Mode
	host Host
	ctx  context.Context
	done <-chan struct{}

	onStack   bool        // its machine code is running, or waits for the host
	err       error       // why that code was abandoned
	stopWatch func() bool // ends the watch of ctx that a long call starts
}

func (c *Call) init(t *thread, outer *Call) {
	c.thread, c.outer = t, outer
	if outer != nil {
		c.depth, outer.inner = outer.depth+1, c
	}
	c.activation.Handler = (*handler)(c)
}

// Begin prepares a call, without allocating. Unless it fails, the caller must
// defer End. Calls nested too deeply on one goroutine fail with a [Trap].
func (p *Program) Begin(ctx context.Context, host Host) (*Call, error) {
	done := ctx.Done() // first, as it may panic
	t := threads.claim(native.Goroutine())
	c := &t.outermost
	if outer := t.innermost; outer != nil {
		if outer.depth+1 == maxDepth {
			return nil, outer.Trap(ssa.TrapStackOverflow)
		}
		if outer.inner == nil {
			new(Call).init(t, outer)
		}
		c = outer.inner
	}
	t.innermost, c.endDeferred = c, true
	c.code, c.mode, c.host, c.ctx, c.done = p.code.Load(), p.mode, host, ctx, done
	if c.code == nil {
		c.End()
		return nil, ErrClosed
	}
	if profiling() {
		c.sampleBegin()
	}
	return c, nil
}

// End finishes the call.
func (c *Call) End() {
	if c.stopWatch != nil {
		c.stopWatch()
		c.stopWatch = nil
	}
	c.code, c.host, c.ctx, c.done = nil, nil, nil, nil
	c.endDeferred, c.onStack, c.activation.Detoured = false, false, false
	if c.thread.ticks != nil {
		c.sampleEnd()
	}
	c.thread.innermost = c.outer
	if c.outer == nil {
		threads.release(c.thread)
	}
}

// Context returns the context that the call began with. Once it has ended, that is the context of the nearest call around it.
func (c *Call) Context() context.Context {
	for ; c != nil; c = c.outer {
		if c.ctx != nil {
			return c.ctx
		}
	}
	return context.Background()
}

// Run calls a function that takes up to four integers and returns at most one;
// bits that the function does not define are unspecified. The error is a [*Trap],
// the host's, or that of the context once it is done. Run panics with a [*Fault]
// if the code fails in a way that the compiler did not foresee.
func (c *Call) Run(address, a0, a1, a2, a3 uint64) (uint64, error) {
	if c.cancelled() {
		return 0, c.ctx.Err()
	}
	return c.run(address, a0, a1, a2, a3)
}

func (c *Call) run(address, a0, a1, a2, a3 uint64) (uint64, error) {
	if c.mode == Interpreter {
		return c.interpret(address, [...]uint64{a0, a1, a2, a3})
	}
	if native.PreemptionLost() && c.mode == GuardPages {
		native.CheckHandlers()
	}
	var sp uint64
	if stack := c.thread.stack; stack != nil && c.outer == nil {
		sp = stack.Top()
	} else if sp = c.findRoom(); sp == 0 {
		return 0, c.takeError()
	}

	c.onStack = true
	result, exit := c.activation.Enter(sp, address, a0, a1, a2, a3)
	if exit != native.Returned {
		return 0, c.failure(exit)
	}
	c.onStack = false
	return result, nil
}

// findRoom returns the SP to start from, or sets c.err and returns 0.
func (c *Call) findRoom() uint64 {
	t := c.thread
	if t.stack == nil {
		if t.stack, c.err = threads.newStack(); c.err != nil {
			return 0
		}
	}
	outer := c.outer.innermostOnStack()
	if outer == nil {
		return t.stack.Top()
	}
	sp := outer.activation.InnerSP()
	if t.stack.InReserve(sp) {
		c.err = outer.Trap(ssa.TrapStackOverflow)
		return 0
	}
	return sp
}

// innermostOnStack returns c or the nearest call around it that has frames on the guest stack, or nil.
func (c *Call) innermostOnStack() *Call {
	for c != nil && !c.onStack {
		c = c.outer
	}
	return c
}

func (c *Call) takeError() (err error) {
	err, c.err = c.err, nil
	return err
}

func (c *Call) cancelled() bool { return c.done != nil && closed(c.done) }

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// handler is a Call as machine code sees it.
type handler Call

// Host implements native.Handler. It looks at the context too, since a guest
// that spends its time in the host is preempted there, and never yields.
func (h *handler) Host(x, y, z uint64) (uint64, bool) {
	c := (*Call)(h)
	if !c.endDeferred {
		return h.hostInPass(x, y, z)
	}
	var result uint64
	var err error
	if abi.IsRequest(x) {
		result, err = c.serve(x, y, z)
	} else {
		result, err = c.host.Dispatch(c, x, y, z)
	}
	if profiling() {
		c.sampleInGo()
	}
	if err == nil && !c.cancelled() {
		return result, true
	}
	if c.err = err; err == nil {
		c.err = c.ctx.Err()
	}
	return 0, false
}

// Yielded implements native.Handler. Only a call that has lasted until a yield
// pays for watching its context, which saves up to a time slice when it is cancelled.
func (h *handler) Yielded() (resume bool) {
	c := (*Call)(h)
	if !c.endDeferred {
		c.catchUp(func(*Shortcut) { resume = h.Yielded() })
		return resume
	}
	if profiling() {
		c.samplePause()
	}
	if host, ok := c.host.(EntryHost); ok {
		host.Paused()
	}
	c.giveWay()
	if c.done == nil {
		return true
	}
	c.interrupter.Aim()
	if c.cancelled() {
		c.err = c.ctx.Err()
		return false
	}
	if c.stopWatch == nil {
		c.stopWatch = context.AfterFunc(c.ctx, c.interrupter.Interrupt)
	}
	return true
}

package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// label is a block that is yet to be built.
type label struct {
	block   ssa.Block
	reached bool // by live code
}

type loop struct{ next, done label }

func (f *Func) newLabel() label { return label{block: f.fn.IR.NewBlock()} }

func (f *Func) enter(l label) {
	f.emit.SetBlock(l.block)
	f.live = l.reached
}

// enterDeadCode starts a block for whatever follows a terminator, which is checked but never runs.
func (f *Func) enterDeadCode() { f.enter(f.newLabel()) }

func (f *Func) jump(to *label) {
	if !f.live {
		f.emit.Trap(ssa.TrapUnreachable)
		return
	}
	f.emit.Jump(to.block)
	to.reached = true
}

// unless goes to a label if cond is zero, and otherwise on.
func (f *Func) unless(cond ssa.Value, to *label) {
	if f.live {
		next := f.fn.IR.NewBlock()
		f.emit.Branch(cond, ssa.Destination{Block: next}, ssa.Destination{Block: to.block})
		f.emit.SetBlock(next)
		to.reached = true
	}
}

// nested builds a body in a scope of its own, and reports whether building may go on.
func (f *Func) nested(body func()) bool {
	outer, inner := f.scope, int32(len(f.closed))
	f.scope, f.closed = inner, append(f.closed, false)
	body()
	f.scope, f.closed[inner] = outer, true
	return f.check()
}

func (f *Func) checkBodies(given bool) bool { return given || f.module.fail("a func argument is nil") }

// If runs what then builds if the Bool cond is true.
func (f *Func) If(cond Value, then func()) { f.IfElse(cond, then, func() {}) }

// IfElse runs what then builds if the Bool cond is true, and else what otherwise builds.
func (f *Func) IfElse(cond Value, then, otherwise func()) {
	if !f.checkOne(built.Boolean, cond) || !f.checkBodies(then != nil && otherwise != nil) {
		return
	}
	second, done := f.newLabel(), f.newLabel()
	if f.unless(f.read(cond)[0], &second); !f.nested(then) {
		return
	}
	f.jump(&done)
	if f.enter(second); f.nested(otherwise) {
		f.jump(&done)
		f.enter(done)
	}
}

// Loop repeats what body builds, until a Break or a Return.
func (f *Func) Loop(body func()) {
	if f.check() && f.checkBodies(body != nil) {
		f.repeat(body, func() {})
	}
}

// While repeats what body builds as long as the Bool that cond builds is true.
func (f *Func) While(cond func() Value, body func()) {
	if !f.check() || !f.checkBodies(cond != nil && body != nil) {
		return
	}
	f.repeat(func() {
		if goOn := cond(); f.checkOne(built.Boolean, goOn) {
			f.unless(f.read(goOn)[0], &f.loop.done)
			body()
		}
	}, func() {})
}

// For runs what body builds for each i from low up to, but not including, high.
// Those are integers of one type, and are read once. The counter cannot be set.
func (f *Func) For(low, high Value, body func(i Value)) {
	if !f.checkPair(built.Integer, low, high) || !f.checkBodies(body != nil) {
		return
	}
	register, end := low.t.Register(), f.read(high)[0]
	counter := f.fn.IR.NewVar(register)
	f.emit.Set(counter, f.read(low)[0])
	below, noWrap := ssa.ULt, ssa.FlagNoUnsignedWrap // as the counter is below something
	switch {
	case low.natural && high.natural: // the test is then that of Index, which folds away
		noWrap |= ssa.FlagNoSignedWrap
	case low.t.Is(built.Signed):
		below, noWrap = ssa.SLt, ssa.FlagNoSignedWrap
	}
	f.repeat(func() {
		i := f.emit.Get(counter)
		f.unless(f.emit.Compare(below, i, end), &f.loop.done)
		body(f.computed(low.t, i))
	}, func() {
		next := f.emit.Binary(ssa.OpAdd, f.emit.Get(counter), f.emit.Const(register, 1))
		f.fn.IR.Inst(next).Flags = noWrap
		f.emit.Set(counter, next)
	})
}

// repeat builds a loop in which Continue goes to step.
func (f *Func) repeat(body, step func()) {
	outer, top := f.loop, f.newLabel()
	inner := &loop{f.newLabel(), f.newLabel()}
	f.jump(&top)
	f.enter(top)
	if f.loop = inner; !f.nested(body) {
		return
	}
	f.loop = outer
	f.jump(&inner.next)
	f.enter(inner.next)
	step()
	f.jump(&top)
	f.enter(inner.done)
}

func (f *Func) checkInLoop() bool {
	return f.check() && (f.loop != nil || f.module.fail("it is not inside a loop"))
}

// Break leaves the innermost loop.
func (f *Func) Break() {
	if f.checkInLoop() {
		f.jump(&f.loop.done)
		f.enterDeadCode()
	}
}

// Continue goes on to the next round of the innermost loop.
func (f *Func) Continue() {
	if f.checkInLoop() {
		f.jump(&f.loop.next)
		f.enterDeadCode()
	}
}

// Trap ends the call from Go with jit.TrapUnreachable. To end it with an error
// of your own, call a Go function that returns that error.
func (f *Func) Trap() {
	if f.check() {
		f.emit.Trap(ssa.TrapUnreachable)
		f.enterDeadCode()
	}
}

package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// maxFrame bounds the bytes of a function's structs and arrays, and of its parameters.
const maxFrame = 256 << 10

// Func is a function of a module, and the builder of its body.
type Func struct {
	self     *Func // to tell a copy
	module   *Module
	fn       built.Func
	emit     built.Emitter
	declared site

	live   bool   // control can reach the place being built
	scope  int32  // the innermost body being built; the function's is 0
	closed []bool // by scope
	loop   *loop  // the innermost
	frame  int64  // bytes
}

// Func adds a function. It can be called at once, by itself too, and its body can
// be built at any time until the module is finished. The result holds no pointer.
func (m *Module) Func(name string, result Type, params ...Type) *Func {
	f := m.declare(name, result, params, built.Any)
	f.declared, f.fn.Complete = here(), f.complete
	return f
}

func (m *Module) declare(name string, result Type, params []Type, allowed built.Class) *Func {
	f := &Func{module: m, live: true, closed: make([]bool, 1, 8)}
	if f.self = f; !m.isOpen() || !f.checkType("the result", result.t, built.Plain) || !f.reserve(result.t) {
		return f
	}
	f.fn.Result, f.fn.Params = result.t, make([]*built.Type, len(params))
	for i, param := range params {
		if f.fn.Params[i] = param.t; !f.checkType("a parameter", param.t, allowed) || !f.reserve(param.t) {
			return f
		}
	}
	const usualValues, usualBlocks = 96, 10
	f.fn.IR = new(ssa.Func)
	f.fn.IR.Reserve(usualValues)
	f.fn.IR.ReserveBlocks(usualBlocks)
	f.fn.IR.Reset(name, f.fn.Lower(), built.Address)
	f.emit.Start(f.fn.IR)
	if name == "" || !m.state().Add(&f.fn) {
		m.fail("the name %q is empty or taken", name)
	}
	return f
}

// complete ends the last block.
func (f *Func) complete() {
	switch name := f.fn.IR.Name; {
	case f.scope != 0:
		f.module.state().Fail(f.declared.errorf("the module was finished inside a branch or loop of %s", name))
	case !f.live && len(f.fn.IR.Block(f.emit.Block()).Insts) == 0: // so the block counts as removed
	case !f.live:
		f.emit.Trap(ssa.TrapUnreachable)
	case f.fn.Result == built.Void:
		f.emit.Return()
	default:
		f.module.state().Fail(f.declared.errorf("missing return: %s can reach its end without returning %v", name, f.fn.Result))
	}
}

// Param returns parameter i, from 0. It cannot be set.
func (f *Func) Param(i int) Value {
	if !f.check() {
		return Value{}
	}
	if i < 0 || i >= len(f.fn.Params) {
		return f.invalid("there is no parameter %d: %s has %d", i, f.fn.IR.Name, len(f.fn.Params))
	}
	lowered := f.fn.IR.Block(ssa.Entry).Params
	for _, t := range f.fn.Params[:i] {
		lowered = lowered[t.NumParts():]
	}
	v := Value{f: f, t: f.fn.Params[i]}
	copy(v.parts[:v.t.NumParts()], lowered)
	return v
}

// Call calls a function of the same module, and returns its result.
func (f *Func) Call(callee *Func, args ...Value) Value {
	if !f.check(args...) || !f.checkCallee(callee) {
		return Value{}
	}
	lowered, room, ok := f.arguments(callee.fn.IR.Name, callee.fn.Signature, args)
	if !ok {
		return Value{}
	}
	return f.computed(callee.fn.Result, f.emit.Invoke(&callee.fn, lowered, room))
}

func (f *Func) checkCallee(callee *Func) bool {
	return callee != nil && callee.module == f.module || f.module.fail("the callee is not a function of this module")
}

// arguments checks and reads the arguments of a call, and makes room for a result that is an aggregate.
func (f *Func) arguments(name string, signature built.Signature, args []Value) (lowered []ssa.Value, room ssa.Value, ok bool) {
	if len(args) != len(signature.Params) {
		return nil, room, f.module.fail("%s takes %d arguments, not %d", name, len(signature.Params), len(args))
	}
	lowered = make([]ssa.Value, 0, 2*len(args)+1)
	for i, arg := range args {
		if want := signature.Params[i]; arg.t != want {
			return nil, room, f.module.fail("argument %d of %s is %v, not %v", i+1, name, arg.t, want)
		}
		parts := f.snapshot(arg)
		lowered = append(lowered, parts[:arg.t.NumParts()]...)
	}
	if signature.Result.Is(built.Aggregate) {
		room = f.newSlot(signature.Result)
	}
	return lowered, room, true
}

// Return returns from the function: with one value, or with none if the result is
// Void. Only such a function may reach its end without it.
func (f *Func) Return(result ...Value) {
	switch {
	case !f.check(result...):
		return
	case len(result) == 0 && f.fn.Result == built.Void:
		f.emit.Return()
	case len(result) == 1 && result[0].t == f.fn.Result:
		f.emit.Leave(f.fn.Result, f.read(result[0])[0])
	case len(result) == 1:
		f.invalid("%s returns %v, not %v", f.fn.IR.Name, f.fn.Result, result[0].t)
		return
	default:
		f.invalid("%s returns one %v, not %d values", f.fn.IR.Name, f.fn.Result, len(result))
		return
	}
	f.enterDeadCode()
}

// reserve counts a t against the frame's limit.
func (f *Func) reserve(t *built.Type) bool {
	f.frame += int64(t.Size)
	return f.frame <= maxFrame || f.module.fail("the function's parameters, structs and arrays take more than %d bytes", maxFrame)
}

func (f *Func) newSlot(t *built.Type) ssa.Value {
	f.reserve(t)
	return f.emit.NewSlot(t)
}

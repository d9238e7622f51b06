package ir

import (
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/ssa"
)

// FuncOf returns the type of a function, for a variable or parameter that holds one. Its zero value is nil.
// Such a value stays in generated code: it cannot be a result, lie in memory, or pass to or from Go.
func FuncOf(result Type, params ...Type) Type {
	signature := built.Signature{Result: result.t, Params: make([]*built.Type, len(params))}
	for i, param := range params {
		signature.Params[i] = param.t
	}
	return Type{built.FuncOf(signature)}
}

// FuncValue returns a function of the same module as a value, for [Func.CallValue]. It can be used anywhere in f.
func (f *Func) FuncValue(callee *Func) Value {
	if !f.check() || !f.checkCallee(callee) {
		return Value{}
	}
	t := built.FuncOf(callee.fn.Signature)
	if !f.checkType("the function", t, built.Function) {
		return Value{}
	}
	return Value{f: f, t: t, parts: built.Parts{f.emit.SymbolAddr(callee.fn.Symbol)}}
}

// CallValue calls the function that a value holds, and returns its result. It traps if that is nil.
func (f *Func) CallValue(callee Value, args ...Value) Value {
	if !f.checkOne(built.Function, callee) || !f.check(args...) {
		return Value{}
	}
	signature := callee.t.Signature
	lowered, room, ok := f.arguments(callee.t.Name, signature, args)
	if !ok {
		return Value{}
	}
	address := f.read(callee)[0]
	f.emit.TrapIf(f.emit.Compare(ssa.Eq, address, f.emit.Word(0)), ssa.TrapNullElement)
	return f.computed(signature.Result, f.emit.InvokeValue(address, signature, lowered, room))
}

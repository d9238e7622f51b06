package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// typed is an argument.
type typed struct {
	typ *types.Type
	value
}

// callee is what a call goes to.
type callee struct {
	symbol                 ssa.Symbol
	address                ssa.Value // NoValue in a direct call
	variadic, returnsTwice bool
	writesNothing          bool
}

// call evaluates a call. A result in memory goes to the address given, if that has a base.
func (l *lowerer) call(e *ast.Expr, to ssa.Address) value {
	o := e.Callee()
	if inline := l.libraryExpansion(e); inline != nil {
		return inline(l, e)
	}
	// Without a prototype, the function may be variadic.
	t := e.X.Type.Elem
	target := callee{variadic: t.Variadic || !t.Prototyped}
	if o == nil {
		target.address = l.scalar(e.X)
	} else {
		target.symbol, target.returnsTwice = l.unit.SymbolOf(o), o.Is(ast.ReturnsTwice)
		target.writesNothing = o.Is(ast.Pure | ast.ConstFunction)
		if o.Body != nil {
			target.variadic = o.Type.Variadic
		}
	}
	first := len(l.arguments)
	for _, arg := range e.Args() {
		v := l.eval(arg)
		l.arguments = append(l.arguments, typed{arg.Type, v})
	}
	l.setPos(e.Pos)
	result := l.invoke(target, e.Type, l.arguments[first:], to)
	l.arguments = l.arguments[:first]
	switch {
	case o == nil:
	case o.Is(ast.NoReturn):
		l.stop()
	case o.Is(ast.Cold) && l.Block() != ssa.Entry:
		l.Func.Block(l.Block()).Cold = true
	}
	return result
}

// invoke passes arguments by the ABI, calls, and returns a result of type t.
func (l *lowerer) invoke(target callee, t *types.Type, args []typed, to ssa.Address) value {
	if formOf(t) == formMemory && to.Base == ssa.NoValue {
		to = l.temporary(t)
	}
	for i, arg := range args {
		if l.signer.convention.byReference(arg.typ) || l.isWorthSparing(arg) { // before the signature starts, since copying may be a call
			args[i].value = l.snapshot(arg.typ, arg.value)
		}
	}
	result, operands := l.signer.start(t), l.operands[:0]
	for i := range int64(result.pointers) {
		operands = append(operands, l.pointer(l.offset(to, i*l.types.LongDouble.Size())))
	}
	for _, arg := range args {
		operands = l.pass(operands, arg)
	}
	l.operands = operands
	var room [maxPieces]ssa.Value
	signature, results := l.signer.finish(target.variadic, target.returnsTwice), room[:0]
	if target.address == ssa.NoValue {
		results = l.Call(target.symbol, signature, operands, results)
	} else {
		results = l.CallIndirect(target.address, signature, operands, results)
	}
	if result.pointers > 0 {
		return value{at: to}
	}
	if target.writesNothing && len(results) > 0 {
		l.Func.Inst(l.Func.Inst(results[0]).Args[0]).Flags |= ssa.FlagReadOnly
	}
	return l.assemble(t, &result, results, to)
}

// isWorthSparing reports whether an argument is a small variable that goes on the stack. If a copy is passed instead, it can be in registers.
func (l *lowerer) isWorthSparing(arg typed) bool {
	return !l.unit.options.Plain && formOf(arg.typ) == formMemory && 16 < arg.typ.Size() && arg.typ.Size() <= maxWordCopy &&
		l.isLocal(arg.at) && l.Func.Slots[l.Func.Inst(arg.at.Base).Imm].Name != ""
}

// pass adds an argument to the signature under way, and appends what carries it to operands.
func (l *lowerer) pass(operands []ssa.Value, arg typed) []ssa.Value {
	c := l.addParam(arg.typ)
	for range c.skipped {
		operands = append(operands, l.Const(l.signer.Params[len(operands)], 0))
	}
	if c.pointers > 0 {
		return append(operands, l.pointer(l.inMemory(arg.typ, arg.value)))
	}
	return l.disassemble(operands, arg.typ, &c, arg.value)
}

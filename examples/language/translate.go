package main

import (
	"slices"
	"strconv"
	"text/scanner"

	"github.com/honejit/hone/ir"
)

// translator builds IR as it parses, with no tree in between.
type translator struct {
	lexer
	f         *ir.Func
	functions map[string]function
	variables []variable // innermost last
	loops     int
}

type function struct {
	*ir.Func
	params int
}

type variable struct {
	name  string
	place ir.Value
}

func translate(m *ir.Module, file, source string, builtins map[string]function) error {
	t := &translator{functions: builtins}
	for t.start(file, source); t.kind != scanner.EOF; {
		t.function(m)
	}
	return t.err
}

func (t *translator) function(m *ir.Module) {
	t.expect("fn")
	name := t.name()
	if _, taken := t.functions[name.text]; taken {
		t.failAt(name.at, "%s is already defined", name.text)
	}
	var params []string
	t.list(func() { params = append(params, t.name().text) })
	t.f, t.variables = m.Func(name.text, ir.Int64, slices.Repeat([]ir.Type{ir.Int64}, len(params))...), nil
	t.functions[name.text] = function{t.f, len(params)}
	for i, param := range params {
		t.declare(param, t.f.Param(i))
	}
	t.block()
	t.f.Return(t.f.Const(int64(0)))
}

func (t *translator) declare(name string, value ir.Value) {
	place := t.f.Var(ir.Int64)
	t.f.Set(place, value)
	t.variables = append(t.variables, variable{name, place})
}

func (t *translator) variable(name name) ir.Value {
	for _, v := range slices.Backward(t.variables) {
		if v.name == name.text {
			return v.place
		}
	}
	t.failAt(name.at, "there is no variable %s", name.text)
	return ir.Value{}
}

func (t *translator) block() {
	outer := t.variables
	for t.expect("{"); t.token != "}" && t.kind != scanner.EOF; {
		t.statement()
	}
	t.expect("}")
	t.variables = outer
}

func (t *translator) statement() {
	switch first := t.name(); {
	case first.text == "let":
		name := t.name()
		t.expect("=")
		t.declare(name.text, t.expr(0))
	case first.text == "if":
		t.f.IfElse(t.condition(), t.block, func() {
			if t.accept("else") {
				t.block()
			}
		})
	case first.text == "while":
		t.loops++
		t.f.While(t.condition, t.block)
		t.loops--
	case first.text == "return":
		t.f.Return(t.expr(0))
	case (first.text == "break" || first.text == "continue") && t.loops == 0:
		t.failAt(first.at, "%s is not in a loop", first.text)
	case first.text == "break":
		t.f.Break()
	case first.text == "continue":
		t.f.Continue()
	case t.accept("="):
		t.f.Set(t.variable(first), t.expr(0))
	default:
		t.call(first)
	}
}

func (t *translator) condition() ir.Value { return t.f.Ne(t.expr(0), t.f.Const(int64(0))) }

var operators = map[string]struct {
	precedence int
	build      func(f *ir.Func, x, y ir.Value) ir.Value
}{
	"==": {1, (*ir.Func).Eq}, "<": {1, (*ir.Func).Lt}, "<=": {1, (*ir.Func).Le},
	"!=": {1, (*ir.Func).Ne}, ">": {1, (*ir.Func).Gt}, ">=": {1, (*ir.Func).Ge},
	"+": {2, (*ir.Func).Add}, "-": {2, (*ir.Func).Sub},
	"*": {3, (*ir.Func).Mul}, "/": {3, (*ir.Func).Div}, "%": {3, (*ir.Func).Rem},
}

// expr reads operands, and the operators between them that are above a precedence.
func (t *translator) expr(above int) ir.Value {
	x := t.operand()
	for operators[t.token].precedence > above {
		op := operators[t.next()]
		x = t.f.Convert(ir.Int64, op.build(t.f, x, t.expr(op.precedence)))
	}
	return x
}

func (t *translator) operand() ir.Value {
	switch {
	case t.accept("-"):
		return t.f.Neg(t.operand())
	case t.accept("("):
		defer t.expect(")")
		return t.expr(0)
	case t.kind == scanner.Int:
		value, err := strconv.ParseInt(t.token, 0, 64)
		if err != nil {
			t.fail("%s is too large", t.token)
		}
		t.next()
		return t.f.Const(value)
	}
	name := t.name()
	if t.token == "(" {
		return t.call(name)
	}
	return t.variable(name)
}

func (t *translator) call(name name) ir.Value {
	var args []ir.Value
	t.list(func() { args = append(args, t.expr(0)) })
	callee, known := t.functions[name.text]
	if !known || callee.params != len(args) {
		t.failAt(name.at, "there is no function %s of %d parameters", name.text, len(args))
	}
	return t.f.Call(callee.Func, args...)
}

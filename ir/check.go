package ir

import "github.com/honejit/hone/internal/front/built"

// check reports whether f can be added to, and the values can be used here.
func (f *Func) check(values ...Value) bool {
	if f == nil || !f.module.isOpen() {
		return false
	}
	if f.self != f {
		return f.module.fail("the Func was copied; pass a pointer to it")
	}
	if f.fn.Host != nil {
		return f.module.fail("%s is written in Go, and has no body to build", f.fn.IR.Name)
	}
	for _, v := range values {
		switch {
		case v.f == nil:
			return f.module.fail("an operand is the zero Value")
		case v.f != f:
			return f.module.fail("an operand belongs to %s, not to %s", v.f.fn.IR.Name, f.fn.IR.Name)
		case f.closed[v.scope]:
			return f.module.fail("an operand was made in a branch or loop that has ended; set a Var from outside it instead")
		}
	}
	return true
}

var classNames = map[built.Class]string{
	built.Boolean:                 "a bool",
	built.Integer:                 "an integer",
	built.Integer | built.Boolean: "an integer or a bool",
	built.Float:                   "a float",
	built.Number:                  "a number",
	built.Scalar:                  "a number or a bool",
	built.Comparable:              "a number, a bool or a function",
	built.Function:                "a function",
	built.Struct:                  "a struct",
	built.Pointer:                 "a pointer",
	built.Sequence:                "a slice or a string",
	built.Sequence | built.Array:  "a slice, a string or an array",
	built.Plain:                   "a type without pointers",
	built.Any:                     "a type that generated code can have",
}

func (f *Func) checkType(what string, t *built.Type, want built.Class) bool {
	return t.Is(want) || f.module.fail("%s is %v, not %s", what, t, classNames[want])
}

// checkOne is check for one operand of a class.
func (f *Func) checkOne(want built.Class, x Value) bool {
	return f.check(x) && f.checkType("an operand", x.t, want)
}

// checkPair is check for two operands of one type.
func (f *Func) checkPair(want built.Class, x, y Value) bool {
	return f.checkOne(want, x) && f.check(y) && (x.t == y.t || f.module.fail("mismatched types %v and %v", x.t, y.t))
}

// invalid records a mistake, and returns the zero Value.
func (f *Func) invalid(format string, args ...any) Value {
	f.module.fail(format, args...)
	return Value{}
}

package validate

import "github.com/honejit/hone/internal/front/wasm/module"

// unknown is the type of an operand conjured in unreachable code. It matches every type.
const unknown = module.Void

func matches(got, want module.ValType) bool { return got == want || got == unknown || want == unknown }

func (v *FuncValidator) push(t module.ValType) { v.stack = append(v.stack, t) }

// pushAll is the one way for the stack to outgrow the code, so it holds the limit.
func (v *FuncValidator) pushAll(types []module.ValType) {
	if len(types) == 0 {
		return
	}
	v.stack = append(v.stack, types...)
	if len(v.stack) > module.MaxOperands {
		v.reader.Refuse(module.TooLarge, v.in.Offset, "more than %d operands on the stack", module.MaxOperands)
	}
}

// pop removes an operand of the wanted type.
func (v *FuncValidator) pop(want module.ValType) {
	if top := len(v.stack) - 1; top >= v.floor && v.stack[top] == want {
		v.stack = v.stack[:top]
		return
	}
	v.take(want)
}

// take removes an operand that matches want, and returns its type.
func (v *FuncValidator) take(want module.ValType) module.ValType {
	top := len(v.stack) - 1
	if top < v.floor {
		v.underflow(want)
		return unknown
	}
	got := v.stack[top]
	v.expect(got, want)
	v.stack = v.stack[:top]
	return got
}

func (v *FuncValidator) expect(got, want module.ValType) {
	if !matches(got, want) {
		v.fail("type mismatch: expected %v, found %v", want, got)
	}
}

// underflow deals with a missing operand, which only unreachable code may ask for.
func (v *FuncValidator) underflow(want module.ValType) {
	switch {
	case v.innermost().unreachable:
	case want == unknown:
		v.fail("type mismatch: expected a value, found nothing")
	default:
		v.fail("type mismatch: expected %v, found nothing", want)
	}
}

// peekAll checks that the stack ends in the given types, and returns the height below them.
func (v *FuncValidator) peekAll(types []module.ValType) int {
	height := len(v.stack)
	for i := len(types) - 1; i >= 0; i-- {
		if height == v.floor {
			v.underflow(types[i])
			break
		}
		height--
		if got := v.stack[height]; got != types[i] {
			v.expect(got, types[i])
		}
	}
	return height
}

func (v *FuncValidator) popAll(types []module.ValType) { v.stack = v.stack[:v.peekAll(types)] }

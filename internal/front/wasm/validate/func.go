package validate

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// A FuncValidator checks function bodies in one pass, by the algorithm in the
// specification's appendix. The zero value is ready to use. It keeps its storage
// from one function to the next, and belongs to one goroutine.
//
// A fault ends the reader, so an instruction's checks may carry on after one:
// only the first is kept, and no further instruction is read.
type FuncValidator struct {
	context *Context
	m       *module.Module
	reader  module.Reader
	in      module.Instruction
	locals  locals
	stack   []module.ValType
	frames  []frame
	floor   int // the innermost frame's height

	noSkimming bool // for tests
}

// Validate checks the body of the function with the given index, which must not be imported.
func (v *FuncValidator) Validate(c *Context, index uint32) error {
	v.context, v.m = c, c.m
	f, t := &v.m.Funcs[index], v.m.FuncType(index)
	v.locals.declare(t.Params, v.reader.Open(f), len(f.Body))
	v.stack, v.frames = v.stack[:0], v.frames[:0]
	v.pushFrame(module.Block, module.FuncType{Results: t.Results})

	v.instructions(f)
	if end := v.reader.Offset(); len(v.frames) > 0 {
		v.reader.Fail(end, "unexpected end of section or function: END opcode expected")
	} else if v.reader.Len() > 0 {
		v.reader.Fail(end, "section size mismatch: code follows the end of the function")
	}
	if !v.reader.Failed() {
		return nil
	}
	return inFunction(v.reader.Err(), v.m, index)
}

// inFunction adds a function's index and name to an error.
func inFunction(err error, m *module.Module, index uint32) error {
	if fault, ok := errors.AsType[*module.Error](err); ok {
		fault.Func = strconv.FormatUint(uint64(index), 10)
		if name := m.FuncName(index); name != "" {
			fault.Func += fmt.Sprintf(" %q", name)
		}
	}
	return err
}

// instructions checks up to the function's end or the first fault. It holds
// the rules of the most frequent instructions itself.
func (v *FuncValidator) instructions(f *module.Func) {
	for in := &v.in; ; {
		if !v.noSkimming {
			v.skim(f)
		}
		if !v.reader.Next(in) {
			return
		}
		switch in.Op {
		case module.LocalGet:
			v.push(v.local())
		case module.LocalSet:
			v.pop(v.local())
		case module.LocalTee:
			t := v.local()
			v.pop(t)
			v.push(t)
		case module.I32Const:
			v.push(module.I32)
		case module.End:
			if v.end(); len(v.frames) == 0 {
				return
			}
		default:
			if info := in.Op.Info(); info.Fixed {
				v.fixed(info)
			} else {
				rules[in.Op](v)
			}
		}
	}
}

// fixed checks an instruction whose types stand in the opcode table.
func (v *FuncValidator) fixed(info *module.OpInfo) {
	if info.Imm != module.ImmNone {
		v.immediates(info)
	}
	for i := int(info.Arity) - 1; i >= 0; i-- {
		v.pop(info.Operands[i])
	}
	if info.Result != module.Void {
		v.push(info.Result)
	}
}

// fail records that the current instruction is invalid.
func (v *FuncValidator) fail(format string, args ...any) {
	v.reader.Refuse(module.Invalid, v.in.Offset, "%v: %s", v.in.Op, fmt.Sprintf(format, args...))
}

package validate

import (
	"encoding/binary"
	"math/bits"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// skim passes over instructions for as long as they are of the commonest forms and
// plainly valid. It leaves any other to the rules, and so never reports a fault.
// Validating is most of what a large module costs before it runs, and this
// saves a third of it by reading bytes in place and keeping the stack's height in a register.
func (v *FuncValidator) skim(f *module.Func) {
	start := v.reader.Offset() - f.Offset
	code, stack := f.Body[start:], v.stack
	for size := 0; len(code) >= 8; code = code[size:] {
		word := binary.LittleEndian.Uint64(code)
		top := len(stack) - 1
		switch op := module.Opcode(byte(word)); op {
		case module.LocalGet, module.LocalSet, module.LocalTee:
			index, length := shortNumber(word >> 8)
			if size = 1 + length; index >= uint32(len(v.locals.listed)) {
				size = 0
			} else if t := v.locals.listed[index]; op == module.LocalGet {
				stack = append(stack, t)
			} else if top < v.floor || stack[top] != t {
				size = 0
			} else if op == module.LocalSet {
				stack = stack[:top]
			}
		case module.I32Const:
			if size = sizeWithNumber(1, word); size != 0 {
				stack = append(stack, module.I32)
			}
		case module.Block, module.Loop, module.End, module.BrIf, module.Call:
			v.stack = stack
			size = v.skimControl(op, word)
			stack = v.stack
		default:
			info := op.Info()
			if size = v.fixedSize(info, word); size == 0 || !endsIn(stack, v.floor, info.Operands[:info.Arity]) {
				size = 0
			} else if stack = stack[:len(stack)-int(info.Arity)]; info.Result != module.Void {
				stack = append(stack, info.Result)
			}
		}
		if size == 0 {
			break
		}
	}
	v.stack = stack
	v.reader.Bytes(len(f.Body) - len(code) - start)
}

// skimControl checks a call, or a control instruction that carries no values.
// It returns the size of the instruction at the start of word, or 0 if it did nothing.
func (v *FuncValidator) skimControl(op module.Opcode, word uint64) int {
	index, length := shortNumber(word >> 8)
	top := len(v.stack) - 1
	switch op {
	case module.Block, module.Loop:
		if byte(word>>8) == byte(module.EmptyBlockCode) {
			v.pushFrame(op, module.FuncType{})
			return 2
		}
	case module.End:
		if f := v.innermost(); len(v.frames) > 1 && top < v.floor && len(f.Params)+len(f.Results) == 0 {
			v.frames = v.frames[:len(v.frames)-1]
			v.floor = v.innermost().height
			return 1
		}
	case module.BrIf:
		if index < uint32(len(v.frames)) && len(v.label(index).labelTypes()) == 0 && top >= v.floor && v.stack[top] == module.I32 {
			v.stack = v.stack[:top]
			return 1 + length
		}
	case module.Call:
		if index < uint32(len(v.m.Funcs)) && len(v.stack) < module.MaxOperands {
			if t := v.m.FuncType(index); len(t.Results) <= 1 && endsIn(v.stack, v.floor, t.Params) {
				v.stack = append(v.stack[:len(v.stack)-len(t.Params)], t.Results...)
				return 1 + length
			}
		}
	}
	return 0
}

// fixedSize returns the size of the instruction at the start of word if it has
// a fixed signature and its immediates are plainly valid, or else 0.
func (v *FuncValidator) fixedSize(info *module.OpInfo, word uint64) int {
	switch {
	case !info.Fixed:
	case info.Imm == module.ImmMemArg && byte(word>>8) <= info.NaturalAlign() && len(v.m.Memories) > 0:
		return sizeWithNumber(2, word)
	case info.Imm == module.ImmNone:
		return 1
	case info.Imm == module.ImmI64:
		return sizeWithNumber(1, word)
	}
	return 0
}

// endsIn reports whether the operands above floor end in exactly these types.
func endsIn(stack []module.ValType, floor int, types []module.ValType) bool {
	below := len(stack) - len(types)
	if below < floor {
		return false
	}
	for i, t := range types {
		if stack[below+i] != t {
			return false
		}
	}
	return true
}

// continuationBits are those of the four bytes of a LEB128 number that is too short to overflow.
const continuationBits = 0x80808080

// sizeWithNumber returns the size of so many bytes and a short number after them, or 0 if it is not short.
func sizeWithNumber(before int, word uint64) int {
	stops := ^uint32(word>>(8*before)) & continuationBits
	if stops == 0 {
		return 0
	}
	return before + bits.TrailingZeros32(stops)/8 + 1
}

// shortNumber returns the unsigned number at the start of word and its size.
// If it is not short, the number is too large for any index.
func shortNumber(word uint64) (number uint32, size int) {
	stops := ^uint32(word) & continuationBits
	if stops == 0 {
		return 1<<32 - 1, 0
	}
	b := uint32(word) & (stops ^ (stops - 1))
	return b&0x7f | b>>1&(0x7f<<7) | b>>2&(0x7f<<14) | b>>3&(0x7f<<21), bits.TrailingZeros32(stops)/8 + 1
}

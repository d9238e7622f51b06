package translate

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

const (
	// maxInlinedBytes is the size of a body past which it is not even measured.
	maxInlinedBytes = 4096
	// innerCallSize is what a call that returns counts for. A callee that makes one gains
	// little from being inlined, since registers must be saved around that call anyway.
	innerCallSize = 24
)

// InlinedSize makes the unit [compile.Inlinable]. Thunks and helpers stay calls.
func (u *Unit) InlinedSize(symbol ssa.Symbol) int {
	if u.isHelper(symbol) || u.Module.IsImported(module.KindFunc, uint32(symbol)) || u.Size(symbol) > maxInlinedBytes {
		return 0
	}
	size := &u.inlinedSizes[symbol]
	if size.Load() == 0 {
		size.Store(measure(&u.Module.Funcs[symbol]))
	}
	return int(size.Load())
}

// measure counts the instructions of a body that are likely to become machine instructions.
func measure(source *module.Func) (size int32) {
	var reader module.Reader
	var in module.Instruction
	reader.Open(source)
	for previous := module.Nop; reader.Next(&in); previous = in.Op {
		switch in.Op {
		case module.LocalGet, module.LocalSet, module.LocalTee, module.I32Const, module.I64Const, module.Drop,
			module.Block, module.Loop, module.End, module.Br, module.I32Eqz, module.I32WrapI64, module.I64ExtendI32U:
		case module.Call, module.CallIndirect:
			size += innerCallSize
		case module.Unreachable:
			if previous == module.Call {
				size -= innerCallSize / 2
			}
		default:
			size++
		}
	}
	return max(size, 1)
}

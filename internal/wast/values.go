package wast

import (
	"encoding/binary"
	"math"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/script"
	"github.com/honejit/hone/wasm"
)

// A script's (ref.extern N) is the handle N+1. Nothing looks behind it.

func fromScript(v script.Value) wasm.Value {
	switch low := v.Bits[0]; v.Type {
	case module.I32:
		return wasm.I32(int32(low))
	case module.I64:
		return wasm.I64(int64(low))
	case module.F32:
		return wasm.F32(math.Float32frombits(uint32(low)))
	case module.F64:
		return wasm.F64(math.Float64frombits(low))
	case module.V128:
		return wasm.V128([16]byte(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, low), v.Bits[1])))
	case module.ExternRef:
		if v.Null {
			return wasm.ExternRef(0).Value()
		}
		return wasm.ExternRef(low + 1).Value()
	}
	return wasm.FuncRef(nil)
}

func toScript(v wasm.Value) script.Value {
	converted, bits := script.Value{Type: module.ValType(v.Type())}, [2]uint64{}
	switch v.Type() {
	case wasm.TypeI32:
		bits[0] = uint64(uint32(v.I32()))
	case wasm.TypeI64:
		bits[0] = uint64(v.I64())
	case wasm.TypeF32:
		bits[0] = uint64(math.Float32bits(v.F32()))
	case wasm.TypeF64:
		bits[0] = math.Float64bits(v.F64())
	case wasm.TypeV128:
		bytes := v.V128()
		bits = [2]uint64{binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:])}
	case wasm.TypeExternRef:
		converted.Null = v.ExternRef() == 0
		bits[0] = uint64(max(v.ExternRef(), 1) - 1)
	case wasm.TypeFuncRef:
		converted.Null = v.FuncRef() == nil
	}
	converted.Bits = bits
	return converted
}

package wast

import (
	"errors"

	"github.com/honejit/hone/wasm"
)

// defineSpectest makes the module that scripts may import from. Its functions print nothing.
func (r *runner) defineSpectest() error {
	const name = "spectest"
	imports := new(wasm.Imports)
	var errs []error
	for suffix, params := range map[string][]wasm.ValueType{
		"": nil, "_i32": {wasm.TypeI32}, "_i64": {wasm.TypeI64}, "_f32": {wasm.TypeF32}, "_f64": {wasm.TypeF64},
		"_i32_f32": {wasm.TypeI32, wasm.TypeF32}, "_f64_f64": {wasm.TypeF64, wasm.TypeF64},
	} {
		ignore := func(_ *wasm.Caller, _, _ []wasm.Value) error { return nil }
		imports.Define(name, "print"+suffix, wasm.NewHostFunc(wasm.FuncType{Params: params}, ignore))
	}
	for _, value := range []wasm.Value{wasm.I32(666), wasm.I64(666), wasm.F32(666.6), wasm.F64(666.6)} {
		global, err := wasm.NewGlobal(value, false)
		imports.Define(name, "global_"+value.Type().String(), global)
		errs = append(errs, err)
	}
	table, tableErr := wasm.NewTable(wasm.TableType{Elem: wasm.TypeFuncRef, Limits: wasm.Limits{Min: 10, Max: 20, HasMax: true}})
	memory, memoryErr := wasm.NewMemory(wasm.MemoryType{Limits: wasm.Limits{Min: 1, Max: 2, HasMax: true}})
	if memoryErr == nil {
		r.closers = append(r.closers, memory.Close)
	}
	r.setImports(name, imports.Define(name, "table", table).Define(name, "memory", memory))
	return errors.Join(append(errs, tableErr, memoryErr)...)
}

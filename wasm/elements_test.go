package wasm_test

import (
	"testing"

	"github.com/honejit/hone/wasm"
)

// Instances after the first fill their tables from an image, which tiers make stale.
func TestEachInstanceHasItsOwnElements(t *testing.T) {
	const dispatch = `
		(import "env" "start" (global $start i32))
		(global $calls (mut i32) (i32.const 0))
		(func $count (result i32) (global.set $calls (i32.add (global.get $calls) (i32.const 1))) (global.get $calls))
		(func $other (param i32))
		(elem (global.get $start) func $count $other)
		(elem (i32.const 3) funcref (ref.null func) (ref.func $count))
		(func (export "call") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))`
	startAt := func(start int32) *wasm.Imports { return one("start", must(wasm.NewGlobal(wasm.I32(start), false))) }
	inEveryMode(t, func(e env) {
		for _, table := range []string{`(table 5 5 funcref)`, `(table (export "table") 5 funcref)`} {
			module := e.compile(dispatch + table)
			for i := range int32(4) {
				start := i % 2
				instance := e.start(module, startAt(start))
				for calls := range int32(1000) {
					e.returns(calls+1, instance, "call", start)
				}
				e.returns(1001, instance, "call", 4)
				e.fails(wasm.TrapSignatureMismatch, instance, "call", start+1)
				e.fails(wasm.TrapNullElement, instance, "call", 3)
				if exported := instance.Table("table"); exported != nil {
					importer := e.instantiate(`(import "env" "table" (table 5 funcref))
						(func (export "call") (param i32) (result i32) (call_indirect (result i32) (local.get 0)))`, one("table", exported))
					e.returns(1002, importer, "call", start)
				}
			}
			_, err := module.Instantiate(e.Context(), &wasm.Config{Imports: []*wasm.Imports{startAt(4)}})
			e.is(err, wasm.TrapTableBounds)
		}
	})
}

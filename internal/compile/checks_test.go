package compile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/honejit/hone/wasm"
)

// TestChecksFollowTheMemory tries the last index that fits and the first that does not, with offsets
// in and past the table of last indexes, right after each way in which a portable memory can grow and move.
func TestChecksFollowTheMemory(t *testing.T) {
	const offsets, pages = 300, 40
	ctx := t.Context()
	var source strings.Builder
	source.WriteString(`
		(import "host" "grow" (func $host)) (import "other" "call" (func $other))
		(memory (export "memory") 1)`)
	ways := []string{"(call $host)", "(call $other)", fmt.Sprintf("(drop (memory.grow (i32.const %d)))", pages)}
	for way, grow := range ways {
		fmt.Fprintf(&source, `(func (export "grow%d") (param $x i32) (result i32) (local $last i32)
			(i32.store (i32.const 8) (local.get $x)) %s
			(local.set $last (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 4)))
			(i32.store (local.get $last) (i32.load (i32.const 8))) (local.get $last))`, way, grow)
	}
	for offset := range offsets {
		fmt.Fprintf(&source, `(func (export "%d") (param i32) (result i32) (i32.load8_u offset=%[1]d (local.get 0)))`, offset)
	}
	for _, options := range []wasm.Options{{Level: wasm.O0}, {Eager: true}, {}} {
		options.Portable = true
		instantiate := func(text string, imports *wasm.Imports) *wasm.Instance {
			instance := must(must(wasm.Compile(ctx, []byte(text), &options)).Instantiate(ctx, &wasm.Config{Imports: []*wasm.Imports{imports}}))
			t.Cleanup(func() { must(0, instance.Close()) })
			return instance
		}
		relay := instantiate(`(table (export "table") 1 funcref) (func (export "call") (call_indirect (i32.const 0)))`, new(wasm.Imports))
		host := wasm.Host0(func(caller *wasm.Caller) (wasm.Void, error) {
			_, err := caller.Memory().Grow(pages)
			return wasm.Void{}, err
		})
		owner := instantiate(source.String(), new(wasm.Imports).Define("host", "grow", host).Define("other", "call", relay.Export("call")))
		instantiate(fmt.Sprintf(`(import "" "memory" (memory 1)) (import "" "table" (table 1 funcref))
			(func $grow (drop (memory.grow (i32.const %d)))) (elem (i32.const 0) $grow)`, pages),
			new(wasm.Imports).Define("", "memory", owner.Export("memory")).Define("", "table", relay.Export("table")))

		call := func(name string, x uint32) (uint32, error) {
			return must(wasm.Func1[uint32, uint32](owner, name))(ctx, x)
		}
		for way := range uint32(len(ways)) {
			last := must(call(fmt.Sprint("grow", way), (way+1)<<24)) + 3
			if want := (1+(way+1)*pages)*wasm.PageSize - 1; last != want {
				t.Fatalf("%+v, %s: the last byte is at %d, want %d", options, ways[way], last, want)
			}
			for offset := range uint32(offsets) {
				got, err := call(fmt.Sprint(offset), last-offset)
				_, errPast := call(fmt.Sprint(offset), last-offset+1)
				if _, traps := errors.AsType[*wasm.Trap](errPast); got != way+1 || err != nil || !traps {
					t.Fatalf("%+v, %s, offset %d: got %d and %v, and past the end %v", options, ways[way], offset, got, err, errPast)
				}
			}
		}
	}
}

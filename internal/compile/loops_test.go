package compile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/honejit/hone/wasm"
)

// TestLoopsKeepTheirEffects runs the twins of rotation.c and cloning.c over arrays
// that overlap, wrap and cross the end of memory, and compares with unoptimized code.
func TestLoopsKeepTheirEffects(t *testing.T) {
	const size = 1 << 16
	places := []int32{-4, 0, 2, 4, 13, size - 21, size - 20, size - 9, size - 4, size}
	initial := make([]byte, size)
	for i := range initial {
		initial[i] = byte(i*i/3 + 1)
	}
	outcomes := func(path, name string, options wasm.Options) (all []string) {
		module := must(wasm.Compile(t.Context(), must(os.ReadFile(path)), &options))
		instance := must(module.Instantiate(t.Context(), nil))
		defer func() { must(0, instance.Close()) }()
		run, memory := must(wasm.Func3[int32, int32, int32, wasm.Void](instance, name)), instance.Memory("memory")
		for i := range len(places) * len(places) * 8 {
			n, to, from := int32(i%8), places[i/8%len(places)], places[i/8/len(places)]
			ends := [2][]byte{bytes.Clone(initial[:64]), bytes.Clone(initial[size-64:])}
			must(memory.WriteAt(ends[0], 0))
			must(memory.WriteAt(ends[1], size-64))
			_, err := run(t.Context(), n, to, from)
			if trap, ok := errors.AsType[*wasm.Trap](err); ok {
				err = fmt.Errorf("%v", trap.Code)
			}
			must(memory.ReadAt(ends[0], 0))
			must(memory.ReadAt(ends[1], size-64))
			all = append(all, fmt.Sprintf("%s(%d, %d, %d): %v, %x", name, n, to, from, err, ends))
		}
		return all
	}
	for path, names := range map[string][]string{
		"testdata/rotation.wat": {"max_array", "broadcast", "add_first"},
		"testdata/cloning.wat":  {"scale", "shift_up", "fields"},
	} {
		for _, name := range names {
			want := outcomes(path, name, wasm.Options{Level: wasm.O0, Portable: true})
			for _, portable := range []bool{false, true} {
				for i, got := range outcomes(path, name, wasm.Options{Portable: portable, Verify: true}) {
					if got != want[i] {
						t.Fatalf("portable %v:\n got %s\nwant %s", portable, got, want[i])
					}
				}
			}
		}
	}
}

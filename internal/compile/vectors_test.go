package compile_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/wasm"
)

// TestVectorLoopsKeepTheirEffects runs vectorized loops over arrays that overlap, wrap and cross
// the end of a memory that is fixed, has grown or is imported. It compares with unoptimized code.
func TestVectorLoopsKeepTheirEffects(t *testing.T) {
	const size, declared = 2 << 16, `(memory (export "memory") 1)`
	source := must(os.ReadFile("testdata/vectors.wat"))
	initial := make([]byte, size)
	must(rand.NewChaCha8([32]byte{}).Read(initial))
	names := []string{"unrolled", "downward", "distance", "sparse", "relax", "search", "convert", "convert_or_trap", "widened", "differences"}
	outcomes := func(memory string, options wasm.Options) (all []string) {
		instance := instantiateWith(t, bytes.Replace(source, []byte(declared), []byte(memory), 1), &options)
		random, contents := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
		for i := range 200 * len(names) {
			near := func(place int32) int32 { return place + random.Int32N(1<<random.IntN(10)) - random.Int32N(70) }
			to := near([]int32{100, 5000, size/2 - 300, size - 600, size - 100}[random.IntN(5)])
			name, n, from := names[i%len(names)], 1+random.Int32N(150), []int32{to, near(to), near(size - 400), 9000}[random.IntN(4)]
			must(instance.Memory("memory").WriteAt(initial, 0))
			result, err := must(wasm.Func3[int32, int32, int32, int32](instance, name))(t.Context(), n, to, from)
			if trap, ok := errors.AsType[*wasm.Trap](err); ok {
				err = fmt.Errorf("%v", trap.Code)
			}
			must(instance.Memory("memory").ReadAt(contents, 0))
			all = append(all, fmt.Sprintf("%s(%d, %d, %d) = %d, %v, memory %x", name, n, to, from, result, err, crc32.ChecksumIEEE(contents)))
		}
		return all
	}
	const fixed = `(memory (export "memory") 2 2)`
	want := outcomes(fixed, wasm.Options{Level: wasm.O0, Portable: true})
	for _, memory := range []string{fixed, declared, `(memory (export "memory") (import "other" "memory") 1)`} {
		for _, portable := range []bool{false, true} {
			for i, got := range outcomes(memory, wasm.Options{Portable: portable, Verify: true}) {
				if got != want[i] {
					t.Fatalf("%s, portable %v:\n got %s\nwant %s", memory, portable, got, want[i])
				}
			}
		}
	}
}

// TestWideVectors checks what only AVX2 has. The upper halves are cleared after the wide loop, and so not on the way around it.
func TestWideVectors(t *testing.T) {
	for features, counts := range map[abi.Features]string{
		abi.X86V3: "#loops_widened = 1; vpackuswb ymm = 2; vzeroupper = 1",
		0:         "#loops_widened = 0; ymm|vzeroupper = 0",
	} {
		options := compile.Options{Platform: abi.Platform{Arch: abi.AMD64, Features: features}, Verify: true}
		texts, metrics := instructionsOf(t, "testdata/vectors.wat", "widened", options)
		checkCounts(t, texts, metrics, counts, options)
		if i := slices.Index(texts, "vzeroupper"); i >= 0 && texts[i+1] == "ret" {
			t.Errorf("every way through clears the upper halves:\n%s", strings.Join(texts, "\n"))
		}
	}
}

// instantiateWith returns an instance whose memory, which it may import, has two pages.
func instantiateWith(t *testing.T, source []byte, options *wasm.Options) *wasm.Instance {
	instantiate := func(source []byte, imports ...*wasm.Imports) *wasm.Instance {
		instance := must(must(wasm.Compile(t.Context(), source, options)).Instantiate(t.Context(), &wasm.Config{Imports: imports}))
		t.Cleanup(func() { must(0, instance.Close()) })
		return instance
	}
	other := instantiate([]byte(`(module (memory (export "memory") 1))`))
	instance := instantiate(source, new(wasm.Imports).DefineInstance("other", other))
	memory := instance.Memory("memory")
	must(memory.Grow(2 - memory.Size()/wasm.PageSize))
	return instance
}

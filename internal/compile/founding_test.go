package compile_test

import (
	"encoding/binary"
	"math"
	"math/bits"
	"os"
	"testing"

	"github.com/honejit/hone/wasm"
)

// These tests run the modules whose machine code TestMachineCode looks at.

func eachInstance(t *testing.T, path string, test func(*wasm.Instance)) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, options := range []wasm.Options{{}, {Level: wasm.O0}, {Settings: []string{"allocate.spill-all=true"}}} {
		options.Verify = true
		module := must(wasm.Compile(t.Context(), source, &options))
		instance := must(module.Instantiate(t.Context(), nil))
		test(instance)
		if err := instance.Close(); err != nil {
			t.Error(err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestComparesStoredAsBytes(t *testing.T) {
	ctx, edges := t.Context(), []int32{math.MinInt32, -256, -1, 0, 1, 255, 256, math.MaxInt32}
	eachInstance(t, "testdata/compare-store.wat", func(instance *wasm.Instance) {
		memory := instance.Memory("memory")
		for name, kept := range map[string]uint32{"store_to_local": 0xAABBCC00, "store_through_pointer": 0xAABBCC00, "store_as_int": 0} {
			store := must(wasm.Func3[int32, int32, int32, wasm.Void](instance, name))
			for _, x := range edges {
				for _, y := range edges {
					want := kept
					if x > y {
						want |= 1
					}
					word := binary.LittleEndian.AppendUint32(nil, 0xAABBCCDD)
					must(memory.WriteAt(word, 16))
					must(store(ctx, 16, x, y))
					must(memory.ReadAt(word, 16))
					if got := binary.LittleEndian.Uint32(word); got != want {
						t.Errorf("%s(%d, %d) left %#x, want %#x", name, x, y, got, want)
					}
				}
			}
		}
	})
}

func TestShiftsWithoutMasks(t *testing.T) {
	const a, b, wide = uint32(0x87654321), uint32(0xDEADBEEF), uint64(0xFEDCBA9876543211)
	ctx := t.Context()
	eachInstance(t, "testdata/shift-mask.wat", func(instance *wasm.Instance) {
		narrow := func(name string, n uint32) uint64 {
			return uint64(must(must(wasm.Func2[uint32, uint32, uint32](instance, name))(ctx, a, n)))
		}
		for count := int32(-130); count <= 130; count++ {
			n := uint32(count)
			for name, result := range map[string][2]uint64{
				"shared_count": {
					uint64(must(must(wasm.Func3[uint32, uint32, uint32, uint32](instance, "shared_count"))(ctx, a, b, n))),
					uint64(a>>(n&31) ^ b<<(n&31)),
				},
				"mask_on_the_left": {
					must(must(wasm.Func3[uint64, uint64, uint32, uint64](instance, "mask_on_the_left"))(ctx, wide, wide, n)),
					wide>>(n&63) + wide<<(n&63),
				},
				"mask_of_a_narrower_type": {
					must(must(wasm.Func2[uint64, uint32, uint64](instance, "mask_of_a_narrower_type"))(ctx, wide, n)),
					wide << (n & 31),
				},
				"masked_and_unmasked": {narrow("masked_and_unmasked", n), 0},
				"rotate":              {narrow("rotate", n), uint64(bits.RotateLeft32(a, int(count)))},
				"narrow_mask":         {narrow("narrow_mask", n), uint64(a << (n & 15))},
			} {
				if got, want := result[0], result[1]; got != want {
					t.Errorf("%s by %d = %#x, want %#x", name, count, got, want)
				}
			}
		}
	})
}

package wasm_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/wasm"
)

// withData returns a module with overlapping data segments that cover about size bytes, and its first memory.
func withData(random *rand.Rand, size int) (source string, contents []byte) {
	pages := size/wasm.PageSize + 2
	contents = make([]byte, pages*wasm.PageSize)
	source = fmt.Sprintf(`(memory (export "memory") %d) (data "passive")`, pages)
	for _, letter := range "abc" {
		offset, text := random.IntN(size/2+1), strings.Repeat(string(letter), size/2)
		copy(contents[offset:], text)
		source += fmt.Sprintf(`(data (i32.const %d) "%s")`, offset, text)
	}
	return source, contents
}

// Memories are pooled, and data segments are mapped or copied by their size.
func TestNothingLeaksToTheNextInstance(t *testing.T) {
	e, random := env{t, nil}, rand.New(rand.NewPCG(1, 2))
	modules := map[*wasm.Module][]byte{}
	var order []*wasm.Module
	for _, size := range []int{0, 100, 40 << 10, 600 << 10, 3 << 20} {
		source, contents := withData(random, size)
		order = append(order, e.compile(source))
		modules[order[len(order)-1]] = contents
	}
	var open []*wasm.Instance
	for range 150 {
		module := order[random.IntN(len(order))]
		instance := e.start(module)
		memory := instance.Memory("memory")
		want := append(bytes.Clone(modules[module]), make([]byte, wasm.PageSize)...)
		must(memory.Grow(1))
		e.ok(memory.ViewAll(func(data []byte) error {
			if !bytes.Equal(data, want) {
				t.Fatalf("a new memory of %d bytes is not as its module says", len(data))
			}
			for range 200 {
				data[random.IntN(len(data))] = 0xFF
			}
			return nil
		}))
		for open = append(open, instance); len(open) > 0 && random.IntN(2) == 0; open = open[1:] {
			e.ok(open[0].Close())
		}
	}
}

func TestTenThousandLiveInstances(t *testing.T) {
	testenv.SkipIfEmulated(t) // which keeps a record of each reserved page
	e := env{t, nil}
	module := e.compile(cell + `(data (i32.const 4) "` + strings.Repeat("*", 20<<10) + `")`)
	imports := one("host", action(nil))
	instances := make([]*wasm.Instance, 10_000)
	for i := range instances {
		instances[i] = e.start(module, imports)
		e.returns(0, instances[i], "store", 0, int32(i))
	}
	for i, instance := range instances {
		e.returns(int32(i), instance, "load", 0)
		e.returns(0x2A2A2A2A, instance, "load", 4)
		e.ok(instance.Close())
	}
}

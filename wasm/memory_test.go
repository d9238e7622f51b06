package wasm_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/honejit/hone/wasm"
)

func TestMemoryAccessIsChecked(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.cell(nil)
		memory := instance.Memory("memory")
		for _, offset := range []int64{-1, wasm.PageSize - 1, math.MaxInt64} {
			_, err := memory.WriteAt([]byte{1, 1}, offset)
			e.is(err, wasm.ErrOutOfBounds)
		}
		e.is(memory.View(1, math.MaxUint64, nil), wasm.ErrOutOfBounds)
		must(memory.WriteAt([]byte{7}, wasm.PageSize-4))
		e.returns(7, instance, "load", wasm.PageSize-4)
		if n, err := memory.ReadAt(make([]byte, 8), wasm.PageSize-4); n != 4 || err != io.EOF {
			e.Errorf("a read over the end gave %d, %v", n, err)
		}
		e.ok(memory.View(8, 4, func(data []byte) error {
			if cap(data) != 4 {
				e.Errorf("a view of 4 bytes reaches %d", cap(data))
			}
			return nil
		}))
	})
}

func TestCallerWithoutMemory(t *testing.T) {
	e := env{t, nil}
	host := action(func(c *wasm.Caller) error { return c.Memory().View(0, 1, nil) })
	e.fails(wasm.ErrOutOfBounds, e.instantiate(`(func (export "f") (import "env" "f"))`, one("f", host)), "f")
}

func TestGrowingKeepsAViewValid(t *testing.T) {
	inEveryMode(t, func(e env) {
		instance := e.cell(nil)
		e.ok(instance.Memory("memory").ViewAll(func(data []byte) error {
			_, err := e.call(instance, "grow", 1000) // refused if the memory may move
			data[0] = 9
			return err
		}))
		e.returns(9, instance, "load", 0)
	})
}

func TestLimits(t *testing.T) {
	inEveryMode(t, func(e env) {
		config := &wasm.Config{MaxMemory: 2*wasm.PageSize + 1}
		for _, source := range []string{"(memory 3)", "(table 3000 funcref) (table 3000 3000 funcref)"} {
			_, err := e.compile(source).Instantiate(e.Context(), config)
			e.is(err, wasm.ErrLimit)
		}
		_, err := e.compile("(table 0xffffffff funcref)").Instantiate(e.Context(), nil)
		e.is(err, wasm.ErrLimit)

		const growing = `(table 0 externref)
			(func (export "memory") (param i32) (result i32) (memory.grow (local.get 0)))
			(func (export "table") (param i32) (result i32) (table.grow (ref.null extern) (local.get 0)))`
		config.Imports = []*wasm.Imports{one("memory", must(wasm.NewMemory(wasm.MemoryType{Limits: wasm.Limits{Min: 1}})))}
		for _, memory := range []string{"(memory 1)", `(import "env" "memory" (memory 1))`} {
			instance := must(e.compile(memory+growing).Instantiate(e.Context(), config))
			e.returns(-1, instance, "memory", 2)
			e.returns(1, instance, "memory", 1)
			e.returns(0, instance, "table", 4096)
			e.returns(-1, instance, "table", 1)
		}
	})
}

// TestBulkMemory compares every size class, with constant and variable lengths, against Go's own moves.
func TestBulkMemory(t *testing.T) {
	const pages, constants = 8, 67
	var source strings.Builder
	fmt.Fprintf(&source, `(memory (export "memory") %d)`, pages)
	for _, op := range []string{"copy", "fill"} {
		const format = `(func (export "%s%v") (param i32 i32 i32) (memory.%[1]s (local.get 0) (local.get 1) (%[3]s)))`
		fmt.Fprintf(&source, format, op, "", "local.get 2")
		for n := range constants {
			fmt.Fprintf(&source, format, op, n, fmt.Sprint("i32.const ", n))
		}
	}
	lengths := []int32{1000, 2047, 2048, 2049, 5000, 300_000}
	for n := range int32(270) {
		lengths = append(lengths, n)
	}
	inEveryMode(t, func(e env) {
		instance := e.instantiate(source.String())
		random := rand.NewChaCha8([32]byte{})
		model := make([]byte, pages*wasm.PageSize)
		size := int32(len(model))
		try := func(name string, to, from, n int32) {
			low := min(to, size-n) - 100
			window := model[low:min(low+n+200, size)]
			must(random.Read(window))
			must(instance.Memory("memory").WriteAt(window, int64(low)))
			var want error
			switch isCopy := strings.HasPrefix(name, "copy"); {
			case to+n > size || isCopy && from+n > size:
				want = wasm.TrapMemoryBounds
			case isCopy:
				copy(model[to:to+n], model[from:])
			default:
				copy(model[to:], bytes.Repeat([]byte{byte(from)}, int(n)))
			}
			e.fails(want, instance, name, to, from, n)
			e.ok(instance.Memory("memory").View(uint64(low), uint64(len(window)), func(data []byte) error {
				if !bytes.Equal(data, window) {
					return fmt.Errorf("%s(%d, %d, %d) left the wrong bytes", name, to, from, n)
				}
				return nil
			}))
		}
		for _, n := range lengths {
			names := []string{"copy", "fill"}
			if n < constants {
				names = append(names, fmt.Sprint("copy", n), fmt.Sprint("fill", n))
			}
			for _, name := range names {
				for _, distance := range []int32{-65, -17, -1, 0, 1, 15, 64} {
					try(name, 1000, 1000+distance, n)
				}
				try(name, size-n, 0x1a5, n)
				try(name, size-n+1, 0x1a5, n)
				try(name, 1000, size-n+1, n)
			}
		}
	})
}

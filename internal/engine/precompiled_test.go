package engine

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native/handmade"
	"github.com/honejit/hone/internal/object/precompiled"
	"github.com/honejit/hone/internal/ssa"
)

func TestPrecompiledRuns(t *testing.T) {
	image, names := handmade.Image(t)
	data := precompiled.Encode([]byte("source"), Portable.Platform(), image)
	path := filepath.Join(t.TempDir(), "a guest.hone")
	check(t, precompiled.WriteFile(path, data))
	mapped, err := OpenPrecompiled(path)
	check(t, err)
	copied, err := ReadPrecompiled(append([]byte{0}, data...)[1:]) // misaligned, as embedded bytes may be
	check(t, err)
	check(t, precompiled.WriteFile(path, []byte("something else")))

	var guests []guest
	for _, file := range []*Precompiled{mapped, copied} {
		if string(file.Module()) != "source" {
			t.Errorf("the module is %q", file.Module())
		}
		program, err := file.Load(Portable, func(s ssa.Symbol) string { return names[s] })
		check(t, err)
		guests = append(guests, guest{program, names})
	}
	runtime.GC() // only the programs hold the files now
	runtime.GC()
	image.Text, image.Inlined = nil, []codegen.InlineStep{}
	for _, g := range guests {
		if got := g.code.Load().image; !reflect.DeepEqual(got, *image) {
			t.Errorf("the tables are %v, want %v", got, *image)
		}
		_, err := g.call(t.Context(), nil, "apply", g.address("unreachable"))
		expectTrap(t, err, ssa.TrapUnreachable, "unreachable", "apply")
		g.Close()
	}
}

func TestPrecompiledFits(t *testing.T) {
	for _, test := range []struct {
		platform abi.Platform
		mode     Mode
		want     bool
	}{
		{Portable.Platform(), Portable, true},
		{GuardPages.Platform(), GuardPages, true},
		{abi.Platform{Arch: hostArch}, GuardPages, true},
		{Portable.Platform(), GuardPages, false},
		{GuardPages.Platform(), Portable, false},
		{Portable.Platform(), Interpreter, false},
		{abi.Platform{Arch: "other"}, GuardPages, false},
		{abi.Platform{Arch: hostArch, Features: 1 << 31}, GuardPages, false},
	} {
		file, err := ReadPrecompiled(precompiled.Encode(nil, test.platform, &compile.Image{}))
		check(t, err)
		if got := file.Fits(test.mode); got != test.want {
			t.Errorf("%+v fits %v: %t", test.platform, test.mode, got)
		}
		if _, err := file.Load(test.mode, nil); !test.want && err == nil {
			t.Errorf("%+v was loaded in %v mode", test.platform, test.mode)
		}
	}
}

func TestPrecompiledRefusals(t *testing.T) {
	path := filepath.Join(t.TempDir(), "guest.hone")
	_, err := OpenPrecompiled(path)
	expectError(t, err, os.ErrNotExist)

	data := precompiled.Encode(nil, Portable.Platform(), &compile.Image{})
	for size, want := range map[int]error{0: precompiled.ErrNotPrecompiled, len(data) - 1: precompiled.ErrDamaged} {
		check(t, precompiled.WriteFile(path, data[:size]))
		_, err = OpenPrecompiled(path)
		expectError(t, err, want)
	}
}

func BenchmarkOpenPrecompiled(b *testing.B) {
	const size = 100 << 20
	path := filepath.Join(b.TempDir(), "large.hone")
	check(b, precompiled.WriteFile(path, precompiled.Encode(nil, Portable.Platform(), &compile.Image{Text: make([]byte, size)})))
	b.SetBytes(size)
	for b.Loop() {
		_, err := OpenPrecompiled(path)
		check(b, err)
	}
}

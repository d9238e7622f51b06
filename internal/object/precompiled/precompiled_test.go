package precompiled

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

var platform = abi.Platform{Arch: abi.AMD64, Features: abi.X86V3, Portable: true}

func sample() []byte {
	return Encode([]byte("module"), platform, &compile.Image{
		Text:    []byte("text"),
		Funcs:   []compile.Span{{Start: 1, End: 2}},
		Traps:   []codegen.TrapSite{{Offset: 3, Code: ssa.TrapDivideByZero}},
		Frames:  []codegen.FrameStep{{Offset: 4, Depth: 0x105}},
		Inlined: []codegen.InlineStep{{Offset: 6, Callee: 7}},
	})
}

func TestRoundTrip(t *testing.T) {
	if binary.Size(preamble{}) != preambleSize || binary.Size(header{}) != headerSize {
		t.Fatal("the sizes of the preamble and the header are stale")
	}
	data := sample()
	got, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	want := &File{Module: []byte("module"), Code: &Code{
		Platform: platform,
		Funcs:    []byte{1, 0, 0, 0, 2, 0, 0, 0},
		Traps:    []byte{3, 0, 0, 0, byte(ssa.TrapDivideByZero), 0, 0, 0},
		Frames:   []byte{4, 0, 0, 0, 5, 1, 0, 0},
		Inlined:  []byte{6, 0, 0, 0, 7, 0, 0, 0},
		Text:     []byte("text"),
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if string(data[textAlign:]) != "text" {
		t.Error("the text is not aligned to a page")
	}
}

func TestDamageIsRefused(t *testing.T) {
	data := sample()
	for i := range data {
		want := ErrDamaged
		if i < len(magic) {
			want = ErrNotPrecompiled
		}
		if _, err := Parse(data[:i]); !errors.Is(err, want) {
			t.Fatalf("cut to %d bytes: %v", i, err)
		}
		data[i] ^= 1 << (i % 8)
		if _, err := Parse(data); !errors.Is(err, want) {
			t.Fatalf("byte %d changed: %v", i, err)
		}
		data[i] ^= 1 << (i % 8)
	}
	if _, err := Parse(append(data, 0)); !errors.Is(err, ErrDamaged) {
		t.Errorf("a byte added: %v", err)
	}
}

func TestOtherReleasesYieldTheirModule(t *testing.T) {
	otherBuild := sample()
	otherBuild[preambleSize]++
	seal(otherBuild)
	// These bytes pin the part of the format that must never change.
	otherVersion := []byte("\x89hone\r\n\x1a" + "\xaf\xf4\x93\x24" + "\x63\x00\x00\x00" + "\x2e\x00\x00\x00\x00\x00\x00\x00" +
		"\x28\x00\x00\x00\x00\x00\x00\x00" + "\x06\x00\x00\x00\x00\x00\x00\x00" + "module")

	for _, data := range [][]byte{otherBuild, otherVersion} {
		if file, err := Parse(data); err != nil || file.Code != nil || string(file.Module) != "module" {
			t.Errorf("got %+v, %v", file, err)
		}
	}
}

func TestSourceIdentity(t *testing.T) {
	release := debug.Module{Path: modulePath, Version: "v1.0.0", Sum: "h1:one"}
	edited := release
	edited.Replace = &debug.Module{Path: "../hone"}
	application := debug.Module{Path: "example.com/application", Sum: "h1:two"}
	for i, test := range []struct {
		info debug.BuildInfo
		want string
	}{
		{debug.BuildInfo{Main: release}, "h1:one"},
		{debug.BuildInfo{Main: application, Deps: []*debug.Module{&release}}, "h1:one"},
		{debug.BuildInfo{Main: application, Deps: []*debug.Module{&edited}}, ""},
		{debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: "(devel)"}}, ""},
	} {
		if got := sourceIdentity(&test.info); got != test.want {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestWriteFileLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	for _, contents := range []string{"first", "second"} {
		if err := WriteFile(path, []byte(contents)); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(path); string(got) != contents {
			t.Errorf("read %q, %v", got, err)
		}
	}
	missing := filepath.Join(dir, "missing", "out")
	if err, ok := errors.AsType[*os.PathError](WriteFile(missing, nil)); !ok || err.Path != missing || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("in a missing folder: %v", err)
	}
	if WriteFile(dir, nil) == nil {
		t.Error("a folder was overwritten")
	}
	if entries, err := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder has %v, %v", entries, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= preambleSize { // get past the checks of integrity
			data = bytes.Clone(data)
			byteOrder.PutUint64(data[16:], uint64(len(data)))
			seal(data)
		}
		if file, err := Parse(data); err == nil && !bytes.Contains(data, file.Module) {
			t.Error("the module is not part of the file")
		}
	})
}

package engine

import (
	"fmt"
	"os"
	"runtime"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/object/precompiled"
)

// Precompiled is an opened file of package precompiled. It is released once
// neither it nor a program made from it is reachable.
type Precompiled struct {
	file  *native.File
	parts *precompiled.File
}

// OpenPrecompiled maps a file and checks that it is intact.
func OpenPrecompiled(path string) (*Precompiled, error) {
	file, err := native.OpenFile(path)
	if err != nil {
		return nil, err
	}
	return parsePrecompiled(file)
}

// MapPrecompiled is [OpenPrecompiled] of a file that is open.
func MapPrecompiled(open *os.File) (*Precompiled, error) {
	file, err := native.MapFile(open)
	if err != nil {
		return nil, err
	}
	return parsePrecompiled(file)
}

// ReadPrecompiled copies a file's contents and checks that they are intact.
func ReadPrecompiled(data []byte) (*Precompiled, error) {
	return parsePrecompiled(native.CopyFile(data))
}

func parsePrecompiled(file *native.File) (*Precompiled, error) {
	defer runtime.KeepAlive(file)
	parts, err := precompiled.Parse(file.Bytes())
	if err != nil {
		return nil, err
	}
	return &Precompiled{file, parts}, nil
}

// Module returns the source that the file carries. The bytes are read-only, and valid while f is reachable.
func (f *Precompiled) Module() []byte { return f.parts.Module }

// Fits reports whether the file's code can run in a mode. If not, compile Module.
func (f *Precompiled) Fits(mode Mode) bool {
	return f.parts.Code != nil && mode.runs(f.parts.Code.Platform)
}

// Load returns the file's code as a program of a mode that it fits.
func (f *Precompiled) Load(mode Mode, name Namer) (*Program, error) {
	return f.load(mode, name, f.file.Code)
}

// LoadCopy is Load without running the code in place. Linux perf reads a perf map only for code that no file backs.
func (f *Precompiled) LoadCopy(mode Mode, name Namer) (*Program, error) {
	return f.load(mode, name, native.NewCode)
}

func (f *Precompiled) load(mode Mode, name Namer, install func([]byte) (*native.Code, error)) (*Program, error) {
	if !f.Fits(mode) {
		return nil, fmt.Errorf("the precompiled code is not for this build and CPU in %v mode", mode)
	}
	code := f.parts.Code
	image := compile.Image{
		Text:    code.Text,
		Funcs:   native.Table[compile.Span](code.Funcs),
		Traps:   native.Table[codegen.TrapSite](code.Traps),
		Frames:  native.Table[codegen.FrameStep](code.Frames),
		Inlined: native.Table[codegen.InlineStep](code.Inlined),
	}
	return load(image, mode, name, install, f.file)
}

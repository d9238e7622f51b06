package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/tuning"
	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

// compileFlags are taken by every subcommand that compiles.
type compileFlags struct {
	Optimize string    `short:"O" enum:"0,2" default:"2" placeholder:"0|2" help:"How hard to optimize: -O0, or -O2, the default."`
	Set      []setting `sep:"none" placeholder:"KNOB=VALUE" help:"Set a knob of the compiler; see \"hone knobs\"."`
	Portable bool      `help:"Check bounds and poll in code, and use no signals."`
	Verify   bool      `help:"Check the IR after each pass, and the register allocation."`
}

func (f *compileFlags) options() *wasm.Options {
	options := &wasm.Options{Portable: f.Portable, Verify: f.Verify}
	if f.Optimize == "0" {
		options.Level = wasm.O0
	}
	for _, assignment := range f.Set {
		options.Settings = append(options.Settings, string(assignment))
	}
	return options
}

// spell returns the flags but the level as another hone takes them, with more settings after those of --set.
func (f *compileFlags) spell(more ...setting) (flags []string) {
	if f.Portable {
		flags = append(flags, "--portable")
	}
	if f.Verify {
		flags = append(flags, "--verify")
	}
	for _, assignment := range slices.Concat(f.Set, more) {
		flags = append(flags, "--set="+string(assignment))
	}
	return flags
}

// engineFlags are taken by every subcommand that also runs the code.
type engineFlags struct {
	compileFlags
	Eager     bool `help:"Compile every function first, rather than each on its first call."`
	Interpret bool `help:"Run on the interpreter, and generate no machine code."`
}

func (f *engineFlags) options() *wasm.Options {
	options := f.compileFlags.options()
	options.Eager, options.Interpreter = f.Eager, f.Interpret
	return options
}

// setting is KNOB=VALUE.
type setting string

func (s *setting) UnmarshalText(text []byte) error {
	*s = setting(text)
	_, err := tuning.ParseSettings(string(text))
	return err
}

// byteSize is a number of bytes, written with an optional unit.
type byteSize uint64

var byteUnits = [...]struct {
	name string
	size uint64
}{
	{"", 1}, {"B", 1},
	{"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30},
	{"K", 1 << 10}, {"M", 1 << 20}, {"G", 1 << 30},
	{"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9},
}

func (s *byteSize) UnmarshalText(text []byte) error {
	unitName := strings.TrimLeft(string(text), "0123456789")
	count, err := strconv.ParseUint(string(text[:len(text)-len(unitName)]), 10, 64)
	for _, unit := range byteUnits {
		if err == nil && strings.EqualFold(unitName, unit.name) && count > 0 && count <= math.MaxUint64/unit.size {
			*s = byteSize(count * unit.size)
			return nil
		}
	}
	return fmt.Errorf("%q is not a size above zero, such as 64MiB", text)
}

// folder is HOST[:GUEST][:ro].
type folder struct {
	host, guest string
	readOnly    bool
}

func (f *folder) UnmarshalText(text []byte) error {
	f.host, f.readOnly = strings.CutSuffix(string(text), ":ro")
	f.guest = filepath.ToSlash(f.host)
	if colon := strings.LastIndexByte(f.host, ':'); colon >= len(filepath.VolumeName(f.host)) {
		f.host, f.guest = f.host[:colon], f.host[colon+1:]
	}
	if f.host == "" || f.guest == "" {
		return fmt.Errorf("%q is not of the form HOST[:GUEST][:ro]", text)
	}
	return nil
}

func (f folder) mount() wasi.Mount {
	if f.readOnly {
		return wasi.ReadOnlyDir(f.host, f.guest)
	}
	return wasi.Dir(f.host, f.guest)
}

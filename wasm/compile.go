package wasm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/object/precompiled"
)

// Level says how hard to optimize.
type Level uint8

// The levels. The zero Level optimizes.
const (
	O2 = Level(compile.O2)
	O0 = Level(compile.O0)
)

// Options say how to compile. A nil *Options means the defaults. Where guard
// pages or machine code cannot be had, Portable or Interpreter is chosen unasked.
type Options struct {
	Level       Level
	Eager       bool     // compile every function now, rather than each on its first call
	Portable    bool     // check bounds and poll in code, and use no signals
	Interpreter bool     // generate no machine code
	Verify      bool     // check the compiler's work after each pass; implies Eager unless Settings has a knob of the tiers
	Settings    []string // knobs, each as KNOB=VALUE
	Workers     int      // goroutines that compile; 0 means GOMAXPROCS
	PerfMap     bool     // name the machine code for Linux perf, in /tmp/perf-PID.map
	Profile     *Profile // counts from earlier runs, to optimize by; implies Eager
}

func (o *Options) wantsPerfMap() bool { return o != nil && o.PerfMap }

// mode returns how code with these options runs in this process.
func (o *Options) mode() engine.Mode {
	return engine.ChooseFor(o != nil && o.Portable, o != nil && o.Interpreter)
}

func (o *Options) forCompiler(platform abi.Platform) (compile.Options, error) {
	o = cmp.Or(o, &Options{})
	compiler, err := compile.NewOptions(compile.Level(o.Level), o.Settings, o.Verify, cmp.Or(o.Workers, runtime.GOMAXPROCS(0)))
	if compiler.Platform = platform; o.Profile != nil {
		compiler.Profile = o.Profile.forCompiler()
	}
	return compiler, err
}

// Compile validates a module in the binary or text format, and keeps no reference to source.
// Each function is compiled on its first call and optimized once it is hot, unless the options
// or the platform require both now. It refuses a precompiled file with [ErrPrecompiled].
func Compile(ctx context.Context, source []byte, options *Options) (*Module, error) {
	mode := options.mode()
	source = bytes.Clone(source) // the module keeps parts of it, and from here on the original can be collected
	unit, compiler, err := prepare(source, mode.Platform(), options)
	if err != nil {
		return nil, err
	}
	program, err := options.program(ctx, unit, mode, compiler)
	if err != nil {
		return nil, translate.Locate(source, err)
	}
	return newModule(unit, program, nil, options)
}

// eager reports whether every function is to be compiled at once. To verify means
// to check them all, unless it is the tiers that are being tested.
func (o *Options) eager() bool {
	isOfTiers := func(setting string) bool { return strings.HasPrefix(setting, "tiers") }
	return o != nil && (o.Eager || o.Profile != nil || o.Verify && !slices.ContainsFunc(o.Settings, isOfTiers))
}

// program validates a unit and makes it ready to run.
func (o *Options) program(ctx context.Context, unit *translate.Unit, mode engine.Mode, compiler compile.Options) (*engine.Program, error) {
	if mode != engine.Interpreter && o.eager() {
		return engine.Compile(ctx, unit, mode, compiler) // which validates as it translates
	}
	if err := cmp.Or(unit.Validate(compiler.Workers), ctx.Err()); err != nil {
		return nil, err
	}
	if program := engine.CompileLazily(unit, mode, compiler); program != nil {
		return program, nil
	}
	return engine.Compile(ctx, unit, mode, compiler)
}

func prepare(source []byte, platform abi.Platform, options *Options) (*translate.Unit, compile.Options, error) {
	compiler, err := options.forCompiler(platform)
	if err != nil {
		return nil, compiler, err
	}
	if IsPrecompiled(source) {
		return nil, compiler, ErrPrecompiled
	}
	unit, err := translate.Read(source, platform)
	return unit, compiler, err
}

// Precompile compiles a module into the bytes of a precompiled file. The code
// is for this machine if arch is "", and else for any CPU of that GOARCH.
// Extensions that it may use follow a plus sign, as in "amd64+v3".
func Precompile(ctx context.Context, source []byte, arch string, options *Options) ([]byte, error) {
	options = cmp.Or(options, &Options{})
	if options.Interpreter {
		return nil, errors.New("cannot precompile for the interpreter: there would be no machine code")
	}
	platform, err := engine.Target(arch, options.Portable)
	if err != nil {
		return nil, err
	}
	unit, compiler, err := prepare(source, platform, options)
	if err != nil {
		return nil, err
	}
	image, err := compile.Compile(ctx, unit, compiler)
	if err != nil {
		return nil, translate.Locate(source, err)
	}
	return precompiled.Encode(unit.Binary, platform, image), nil
}

// IsPrecompiled reports whether data starts as a precompiled file does. Its first 16 bytes suffice.
func IsPrecompiled(data []byte) bool { return precompiled.HasMagic(data) }

// LoadPrecompiled loads a copy of what [Precompile] returned. That is to trust
// it as native code: the file is checked for damage, but not for malice.
//
// If the code is for another version of hone, another CPU or another mode, the
// module that the file carries is compiled again, with the options.
func LoadPrecompiled(ctx context.Context, data []byte, options *Options) (*Module, error) {
	file, err := engine.ReadPrecompiled(data)
	if err != nil {
		return nil, err
	}
	return load(ctx, file, options)
}

// LoadPrecompiledFile is [LoadPrecompiled] of a file, which it maps rather than
// reads. While the module is in use the file may be replaced, but not written to.
func LoadPrecompiledFile(ctx context.Context, path string, options *Options) (*Module, error) {
	file, err := engine.OpenPrecompiled(path)
	if err != nil {
		return nil, err
	}
	return load(ctx, file, options)
}

func load(ctx context.Context, file *engine.Precompiled, options *Options) (*Module, error) {
	defer runtime.KeepAlive(file)
	mode := options.mode()
	if !file.Fits(mode) {
		return Compile(ctx, file.Module(), options)
	}
	unit, _, err := prepare(file.Module(), mode.Platform(), options)
	if err != nil {
		return nil, err
	}
	install := file.Load
	if options.wantsPerfMap() {
		install = file.LoadCopy
	}
	program, err := install(mode, unit.Name)
	if err != nil {
		return nil, err
	}
	return newModule(unit, program, file, options)
}

package wasm

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// Level says how hard to optimize.
type Level uint8

// The levels. The zero Level optimizes.
const (
	O2 Level = iota
	O0
)

// Options say how to compile. A nil *Options means the defaults.
type Options struct {
	Level       Level
	Portable    bool     // check bounds and poll in code, and use no signals
	Interpreter bool     // generate no machine code
	Verify      bool     // check the compiler's work after each pass
	Settings    []string // knobs, each as KNOB=VALUE
	Workers     int      // goroutines that compile; 0 means GOMAXPROCS
}

// Module is a compiled module. Goroutines may share it.
type Module struct{ decoded *module.Module }

// Compile compiles a module in the binary or text format. It refuses a precompiled file with [ErrPrecompiled].
func Compile(ctx context.Context, source []byte, options *Options) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// Precompile compiles a module into the bytes of a precompiled file, for a GOARCH, or for this machine if arch is "".
func Precompile(ctx context.Context, source []byte, arch string, options *Options) ([]byte, error) {
	return nil, errors.ErrUnsupported
}

// IsPrecompiled reports whether data starts as a precompiled file does. Its first 16 bytes suffice.
func IsPrecompiled(data []byte) bool { return false }

// LoadPrecompiled loads a copy of a precompiled file's bytes, trusting its native code.
func LoadPrecompiled(ctx context.Context, data []byte, options *Options) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// LoadPrecompiledFile maps a precompiled file, trusting its native code.
func LoadPrecompiledFile(ctx context.Context, path string, options *Options) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// Imports lists what the module needs.
func (m *Module) Imports() []Import { return nil }

// Exports lists what the module offers.
func (m *Module) Exports() []Export { return nil }

// Close frees the module's code once its instances are gone.
func (m *Module) Close() error { return nil }

// Config says how to instantiate. A nil *Config gives the guest nothing.
type Config struct {
	Imports   []*Imports // searched in order
	State     []any      // the instance's own values, which host functions find with [State]
	MaxMemory uint64     // bytes; 0 means WebAssembly's 4 GiB
}

// Instantiate makes an instance, and runs the module's start function (not the export "_start").
func (m *Module) Instantiate(ctx context.Context, config *Config) (*Instance, error) {
	return nil, errors.ErrUnsupported
}

// Instance is a module with its own memory, tables and globals.
type Instance struct{ module *Module }

// Export returns an export, or nil.
func (in *Instance) Export(name string) Extern { return nil }

// Func returns an exported function, or nil.
func (in *Instance) Func(name string) *Func { return nil }

// Memory returns an exported memory, or nil.
func (in *Instance) Memory(name string) *Memory { return nil }

// NewRef returns a handle to a Go value.
func (in *Instance) NewRef(value any) ExternRef { return 0 }

// Close frees the instance.
func (in *Instance) Close() error { return nil }

type handle struct{}

func (h handle) export() handle { return h }

// Func is a function of an instance.
type Func struct{ handle }

// Name returns the function's name.
func (f *Func) Name() string { return "" }

// Type returns the function's type.
func (f *Func) Type() FuncType { return FuncType{} }

// Call calls the function.
func (f *Func) Call(ctx context.Context, args ...Value) ([]Value, error) {
	return nil, errors.ErrUnsupported
}

// HostFunc is a Go function that guests can import.
type HostFunc struct {
	handle
	typ   FuncType
	words int
	call  func(*Caller, []uint64) error
	err   error
}

// NewHostFunc makes a host function of any type. fn sets each of results.
func NewHostFunc(t FuncType, fn func(caller *Caller, args, results []Value) error) *HostFunc {
	return nil
}

// Caller is the guest that called a host function. It is valid until that returns.
type Caller struct{}

// Context returns the context of the call that entered the guest.
func (c *Caller) Context() context.Context { return nil }

// Instance returns the calling instance.
func (c *Caller) Instance() *Instance { return nil }

// Memory returns the caller's memory, exported or not. Without one, it is empty. It is never nil.
func (c *Caller) Memory() *Memory { return nil }

// State returns the first of the calling instance's [Config.State] values that is a T.
func State[T any](c *Caller) (state T, ok bool) { return state, false }

// Memory is a linear memory. An access outside it fails with [ErrOutOfBounds].
type Memory struct{ handle }

// Size returns the memory's size in bytes.
func (m *Memory) Size() uint64 { return 0 }

// View calls fn with length bytes of the memory itself. fn must not keep the slice. Views may nest.
func (m *Memory) View(offset, length uint64, fn func(data []byte) error) error {
	return errors.ErrUnsupported
}

// ViewAll is View of the whole memory.
func (m *Memory) ViewAll(fn func(data []byte) error) error { return errors.ErrUnsupported }

// ReadAt implements [io.ReaderAt].
func (m *Memory) ReadAt(p []byte, offset int64) (int, error) { return 0, errors.ErrUnsupported }

// WriteAt implements [io.WriterAt]. It writes all of p or nothing.
func (m *Memory) WriteAt(p []byte, offset int64) (int, error) { return 0, errors.ErrUnsupported }

// Table is a table.
type Table struct{ handle }

// Global is a global.
type Global struct{ handle }

type typedWords [6]uint64
type boundFunc[R Result] struct{}

func bind[R Result](*Instance, string, ...ValueType) (*boundFunc[R], error) {
	return nil, errors.ErrUnsupported
}
func (*boundFunc[R]) call(context.Context, *typedWords) (r R, err error) {
	return r, errors.ErrUnsupported
}

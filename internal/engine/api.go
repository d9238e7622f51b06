// Package engine runs compiled units in this process, natively or on the interpreter.
//
//	call, err := program.Begin(ctx, host)
//	if err != nil { ... }
//	defer call.End()
//	words, address := call.Scratch(n)
//	result, err := call.Run(program.Address(symbol), address, 0, 0, 0)
package engine

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// Mode is a way to run code. Programs that call each other by address must have the same one.
type Mode uint8

// The modes, fastest first.
const (
	GuardPages Mode = iota
	Portable
	Interpreter
)

// Choose returns the first mode, from want on, that works in this process.
func Choose(want Mode) Mode { return want }

// Platform returns what code of this mode is compiled for here. The interpreter's is portable.
func (m Mode) Platform() abi.Platform { return abi.Platform{} }

// Program is a unit that is ready to run, from any number of goroutines. Its
// code is freed once it is closed or unreachable, and no call begun on it is
// running. Whoever gives one of its addresses to another program keeps it reachable and open.
type Program struct{}

// Namer names the function with a symbol, for backtraces.
type Namer func(ssa.Symbol) string

// Compile prepares a unit for a mode that Choose returned. It sets options.Platform itself.
func Compile(ctx context.Context, unit compile.Unit, mode Mode, options compile.Options) (*Program, error) {
	return nil, errors.ErrUnsupported
}

// Load installs a copy of an image that was compiled for mode's platform.
func Load(image *compile.Image, mode Mode, name Namer) (*Program, error) {
	return nil, errors.ErrUnsupported
}

// Mode returns how the program runs.
func (p *Program) Mode() Mode { return 0 }

// Address returns the address of a function, for Call.Run and OpCallIndirect. It is never 0.
func (p *Program) Address(symbol ssa.Symbol) uint64 { return 0 }

// Close makes later calls fail with ErrClosed. Running ones finish.
func (p *Program) Close() {}

// ErrClosed is the error of a call of a closed program.
var ErrClosed = errors.New("program is closed")

// Host serves OpCallHost. It may begin other calls, panic or end its goroutine.
// An error unwinds the guest, and Run returns it as it is.
type Host interface {
	Dispatch(call *Call, x, y, z uint64) (uint64, error)
}

// Call is one entry into guest code. It belongs to the goroutine that began it, until End.
type Call struct{}

// Begin prepares a call, without allocating. Unless it fails, the caller must defer End.
// Calls nested too deeply on one goroutine fail with a Trap.
func (p *Program) Begin(ctx context.Context, host Host) (*Call, error) {
	return nil, errors.ErrUnsupported
}

// Scratch returns n words of unspecified contents and their address, valid until End or the next Scratch.
func (c *Call) Scratch(n int) ([]uint64, uint64) { return nil, 0 }

// Run calls a function that takes up to four integers and returns at most one.
// The error is a *Trap, the host's, or that of the context once it is done.
func (c *Call) Run(address, a0, a1, a2, a3 uint64) (uint64, error) { return 0, errors.ErrUnsupported }

// End finishes the call.
func (c *Call) End() {}

// Context returns the context that the call began with.
func (c *Call) Context() context.Context { return nil }

// Trap returns a trap with the guest's backtrace, for Dispatch to return.
func (c *Call) Trap(code ssa.TrapCode) *Trap { return nil }

// Trap is the error of a guest that stopped itself.
type Trap struct {
	Code      ssa.TrapCode
	Backtrace []string // the innermost functions' names, innermost first; those named "" are left out
}

func (t *Trap) Error() string { return t.Code.Message() }

// Precompiled is an opened file of package precompiled. It is released once
// neither it nor a program made from it is reachable.
type Precompiled struct{}

// OpenPrecompiled maps a file and checks that it is intact.
func OpenPrecompiled(path string) (*Precompiled, error) { return nil, errors.ErrUnsupported }

// ReadPrecompiled copies a file's contents and checks that they are intact.
func ReadPrecompiled(data []byte) (*Precompiled, error) { return nil, errors.ErrUnsupported }

// Module returns the source that the file carries. The bytes are read-only, and valid while f is reachable.
func (f *Precompiled) Module() []byte { return nil }

// Fits reports whether the file's code can run in a mode. If not, compile Module.
func (f *Precompiled) Fits(mode Mode) bool { return false }

// Load returns the file's code as a program of a mode that it fits.
func (f *Precompiled) Load(mode Mode, name Namer) (*Program, error) {
	return nil, errors.ErrUnsupported
}

// Package engine runs compiled units in this process, natively or on the
// interpreter. It knows nothing of the language they came from.
//
//	call, err := program.Begin(ctx, host)
//	if err != nil { ... }
//	defer call.End()
//	result, err := call.Run(program.Address(symbol), a0, a1, a2, a3)
package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/native"
	"github.com/honejit/hone/internal/ssa"
)

// ErrClosed is the error of a call of a closed program.
var ErrClosed = errors.New("program is closed")

// Program is a unit that is ready to run, from any number of goroutines. Its
// code is freed once it is closed or unreachable, and no call begun on it is running.
// Whoever gives one of its addresses to another program keeps it reachable and open.
type Program struct {
	mode  Mode
	code  atomic.Pointer[code] // nil once closed
	moves atomic.Uint32
}

// Namer names the function with a symbol, for backtraces.
type Namer func(ssa.Symbol) string

// Compile prepares a unit for a mode that [Choose] returned, and sets
// options.Platform itself. The interpreter translates a function when it is
// first called, and an error in it is then that call's.
func Compile(ctx context.Context, unit compile.Unit, mode Mode, options compile.Options) (*Program, error) {
	if mode == Interpreter {
		return newProgram(mode, interpretedCode(unit, options.Verify)), nil
	}
	options.Platform = mode.Platform()
	image, err := compile.Compile(ctx, unit, options)
	if err != nil {
		return nil, err
	}
	return install(*image, mode, unit.Name, native.NewCode, nil)
}

// Load installs an image that was compiled for mode's platform. It copies the text and keeps the tables.
func Load(image *compile.Image, mode Mode, name Namer) (*Program, error) {
	return load(*image, mode, name, native.NewCode, nil)
}

// load installs an image whose tables are valid while owner is reachable.
func load(image compile.Image, mode Mode, name Namer, place func([]byte) (*native.Code, error), owner any) (*Program, error) {
	if mode == Interpreter || !native.CanRun() || mode == GuardPages && !native.EnableGuardPages() {
		return nil, fmt.Errorf("machine code cannot run here in %v mode", mode)
	}
	return install(image, mode, name, place, owner)
}

// install is load for a mode that is known to work here, which it takes system calls to find out.
func install(image compile.Image, mode Mode, name Namer, place func([]byte) (*native.Code, error), owner any) (*Program, error) {
	text, err := place(image.Text)
	if err != nil {
		return nil, err
	}
	c := &code{start: text.Address(), name: name, image: image, owner: owner}
	c.image.Text = nil
	c.register(uint64(len(image.Text)), text)
	return newProgram(mode, c), nil
}

func newProgram(mode Mode, c *code) *Program {
	p := &Program{mode: mode}
	p.code.Store(c)
	return p
}

// Mode returns how the program runs.
func (p *Program) Mode() Mode { return p.mode }

// Address returns the address of a function, for [Call.Run] and ssa.OpCallIndirect.
// It is 0 only if the program is closed. A later answer may be quicker to call, but each stays good.
func (p *Program) Address(symbol ssa.Symbol) uint64 {
	if c := p.code.Load(); c != nil {
		return c.address(symbol)
	}
	return 0
}

// Moves returns a number that changes whenever an answer of Address does.
func (p *Program) Moves() uint32 { return p.moves.Load() }

// Close makes later calls fail with [ErrClosed]. Running ones finish.
func (p *Program) Close() {
	// A call claims its thread before it reads p.code, so one of the two sees the other.
	// Counting each program's calls would make all cores share a word. So if any
	// call is running, it is left to the collector to tell when this code is unused.
	if c := p.code.Swap(nil); c != nil {
		if threads.recall(); threads.busy() == 0 {
			c.free()
		}
	}
}

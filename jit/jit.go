// Package jit compiles functions that package [ir] built into machine code, and
// returns them as typed Go functions.
//
//	program, err := jit.Compile(ctx, &m, nil)
//	defer program.Close()
//	sum, err := jit.Func1[[]int64, int64](program, "sum")
//	total, err := sum(ctx, []int64{1, 2, 3})
//
// Generated code reads and writes the slices and pointers that it is given in
// place, only within their bounds, and only until the call returns.
package jit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sys/cpu"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/ir"
)

// Level says how hard to optimize.
type Level uint8

// The levels. The zero Level optimizes.
const (
	O2 = Level(compile.O2)
	O0 = Level(compile.O0)
)

// Options say how to compile. A nil *Options means the defaults. Where signals
// or machine code cannot be had, Portable or Interpreter is chosen unasked.
type Options struct {
	Level       Level
	Portable    bool     // poll and check the stack in code, and use no signals
	Interpreter bool     // generate no machine code
	Verify      bool     // check the compiler's work after each pass
	Settings    []string // knobs, each as KNOB=VALUE
	Workers     int      // goroutines that compile; 0 means as many as pay, up to GOMAXPROCS
	PerfMap     bool     // name the machine code for Linux perf, in /tmp/perf-PID.map
}

// Program is a compiled module. Goroutines may share it.
type Program struct {
	unit built.Unit
	code *engine.Program
}

// Compile finishes a module and compiles it. If the builder was misused, the error is an [*ir.Error].
func Compile(ctx context.Context, module *ir.Module, options *Options) (*Program, error) {
	if cpu.IsBigEndian {
		return nil, fmt.Errorf("sharing Go's memory on a big-endian CPU: %w", errors.ErrUnsupported)
	}
	o := cmp.Or(options, &Options{})
	compiler, err := compile.NewOptions(compile.Level(o.Level), o.Settings, o.Verify, o.Workers)
	if err := cmp.Or(module.Finish(), err, ctx.Err()); err != nil {
		return nil, err
	}
	mode := engine.ChooseFor(o.Portable, o.Interpreter)
	unit := built.Unit{Module: (*built.Module)(module), Polls: mode.Platform().Portable}
	code, err := engine.Compile(ctx, unit, mode, compiler)
	if err != nil {
		return nil, err
	}
	if o.PerfMap {
		if err := code.AddToPerfMap(); err != nil {
			code.Close()
			return nil, err
		}
	}
	return &Program{unit, code}, nil
}

// Interpreted reports whether the program runs on the interpreter rather than as machine code.
func (p *Program) Interpreted() bool { return p.code.Mode() == engine.Interpreter }

// Close frees the code. Running calls finish, and later ones fail with [ErrClosed].
// It always returns nil. The collector frees a program that is dropped instead.
func (p *Program) Close() error {
	p.code.Close()
	return nil
}

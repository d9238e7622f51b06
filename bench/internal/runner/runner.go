// Package runner is the frame of the programs that measure one engine each.
// An engine has a program to itself, so that it pays for no other's start or memory.
//
//	RUNNER run MODULE [ARG...]   runs a WASI command, with the working folder as "/"
//	RUNNER start MODULE [ARG...] does the same on the engine's default settings
//	RUNNER calls MODULE          times calls to and from the module of calls.wat
//
// All write their [Figures] as JSON to descriptor 3.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"syscall"
	"time"
)

// Figures are named measurements, of which less is better. Times are in seconds.
type Figures map[string]float64

// The figures that "run" reports.
const (
	CompileCPU = "compile" // CPU time of all threads
	Run        = "run"     // from instantiating to the guest's exit
)

// Command instantiates and runs a compiled WASI command. A status other than 0 is an error.
type Command func(args []string) error

// Engine is a WebAssembly runtime.
type Engine struct {
	Compile func(ctx context.Context, source []byte) (Command, error)
	Start   func(ctx context.Context, source []byte) (Command, error) // nil if Compile has the default settings
	Calls   func(ctx context.Context, source []byte) (*Calls, error)  // may be nil
}

// Main does what the process's arguments say.
func Main(engine Engine) {
	log.SetFlags(0)
	figures, err := engine.measure(context.Background(), os.Args[1:])
	if err == nil {
		err = json.NewEncoder(os.NewFile(3, "figures")).Encode(figures)
	}
	if err != nil {
		log.Fatal(err)
	}
}

var errUsage = errors.New("usage: run|start MODULE [ARG...] | calls MODULE")

func (e Engine) measure(ctx context.Context, args []string) (Figures, error) {
	if len(args) < 2 {
		return nil, errUsage
	}
	source, err := os.ReadFile(args[1])
	switch {
	case err != nil:
		return nil, err
	case args[0] == "start" && e.Start != nil:
		return Engine{Compile: e.Start}.measureCommand(ctx, source, args[1:])
	case args[0] == "run" || args[0] == "start":
		return e.measureCommand(ctx, source, args[1:])
	case args[0] == "calls" && e.Calls != nil:
		return e.measureCalls(ctx, source)
	}
	return nil, errUsage
}

func (e Engine) measureCommand(ctx context.Context, source []byte, args []string) (Figures, error) {
	before := cpuTime()
	command, err := e.Compile(ctx, source)
	if err != nil {
		return nil, err
	}
	compiling, start := cpuTime()-before, time.Now()
	err = command(args)
	return Figures{CompileCPU: compiling.Seconds(), Run: time.Since(start).Seconds()}, err
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

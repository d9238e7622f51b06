// Package runner is the frame of the programs that measure one engine each.
// An engine has a program to itself, so that it pays for no other's start or memory.
//
//	RUNNER MEASURE MODE MODULE [ARG...]
//
// MODE names one of the engine's ways to compile. MEASURE is one of:
//
//	run       runs a WASI command, with the working folder as "/"
//	calls     times calls to and from the module of calls.wat
//	lifetime  times instantiating, calling once and closing
//	crowd     does so with many instances alive at once
//
// The last two take a WASI command with arguments, or the module of calls.wat without.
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

// The figures of "run". Every measure reports the first.
const (
	CompileCPU = "compile" // CPU time of all threads
	Run        = "run"     // from instantiating to the guest's exit
)

// The modes. Every engine has the first two.
const (
	Eager    = "eager"    // compiles the whole module optimized, before it runs
	Default  = "default"  // has the engine's default settings
	Portable = "portable" // is Eager, without guard pages
	Counting = "counting" // writes a profile beside the module
	Guided   = "guided"   // is Eager with that profile
)

// Source is a module to compile, and how.
type Source struct {
	Mode, Path string
	Binary     []byte
}

// Engine compiles a module that imports WASI, or the function of calls.wat.
type Engine func(context.Context, Source) (Module, error)

// Module makes an instance. It gets WASI unless the Command is nil.
type Module func(*Command) (Instance, error)

// Command is what an instance sees through WASI.
type Command struct {
	Args     []string
	Attached bool // to the process's output and working folder; otherwise to nothing
}

// Instance is a running module. Each method takes the engine's fastest interface.
type Instance interface {
	// Start calls "_start". An exit status other than 0 is an error.
	Start() error
	// Func returns an export of calls.wat.
	Func(name string) (func(uint32) (uint32, error), error)
	Close() error
}

var measures = map[string]func(Module, []string) (Figures, error){
	"run": run, "calls": calls, "lifetime": lifetime, "crowd": crowd,
}

// Main does what the process's arguments say.
func Main(engine Engine) {
	log.SetFlags(0)
	figures, err := engine.measure(os.Args[1:])
	if err == nil {
		err = json.NewEncoder(os.NewFile(3, "figures")).Encode(figures)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (compile Engine) measure(args []string) (Figures, error) {
	if len(args) < 3 || measures[args[0]] == nil {
		return nil, errors.New("usage: run|calls|lifetime|crowd MODE MODULE [ARG...]")
	}
	binary, err := os.ReadFile(args[2])
	if err != nil {
		return nil, err
	}
	before := cpuTime()
	module, err := compile(context.Background(), Source{Mode: args[1], Path: args[2], Binary: binary})
	if err != nil {
		return nil, err
	}
	compiling := cpuTime() - before
	figures, err := measures[args[0]](module, args[2:])
	if err != nil {
		return nil, err
	}
	figures[CompileCPU] = compiling.Seconds()
	return figures, nil
}

func run(module Module, args []string) (Figures, error) {
	start := time.Now()
	instance, err := module(&Command{Args: args, Attached: true})
	if err != nil {
		return nil, err
	}
	err = instance.Start()
	return Figures{Run: time.Since(start).Seconds()}, errors.Join(err, instance.Close())
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

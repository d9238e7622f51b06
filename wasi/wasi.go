// Package wasi runs WebAssembly programs that use WASI preview 1.
//
// [Run] runs a command and returns its exit status. [Instantiate] makes an
// instance whose exports the host calls itself.
//
// A guest has only what its [Config] gives it, and the clocks and random
// numbers. It cannot leave a [Mount], or change a read-only one.
package wasi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/honejit/hone/wasm"
)

// DefaultMaxOpenFiles is the limit on descriptors where a [Config] sets none.
const DefaultMaxOpenFiles = 1024

// Config says what a guest is given. A nil *Config gives it nothing.
type Config struct {
	Args []string // by custom, the program's name comes first
	Env  []string // each as NAME=VALUE

	// A nil Stdin is empty, and a nil Stdout or Stderr discards. An *os.File is
	// seen as the file, pipe or terminal that it is. None is ever closed.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Mounts []Mount

	// MaxOpenFiles limits the guest's descriptors, counting the three streams
	// and the mounts. Zero means DefaultMaxOpenFiles.
	MaxOpenFiles int

	// Instance holds the memory limit, and further imports with their state.
	// Its imports are searched first, so they can replace functions of WASI.
	Instance wasm.Config
}

// ExitError is the error of a call in which the guest exited, even with status 0.
type ExitError struct {
	Status uint32
}

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// ErrNotCommand is a module that [Run] cannot run.
var ErrNotCommand = errors.New(`the module exports no function "_start"`)

// Run instantiates a command, calls its "_start" and closes it. An exit is not
// an error, whatever its status; a trap or the end of ctx is.
func Run(ctx context.Context, module *wasm.Module, config *Config) (status int, err error) {
	err = start(ctx, module, config)
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return int(exit.Status), nil
	}
	return 0, err
}

func start(ctx context.Context, module *wasm.Module, config *Config) error {
	instance, err := Instantiate(ctx, module, config)
	if err != nil {
		return err
	}
	if entry := instance.Func("_start"); entry != nil {
		_, err = entry.Call(ctx)
	} else {
		err = ErrNotCommand
	}
	return cmp.Or(err, instance.Close())
}

// Instantiate makes an instance with WASI among its imports, and calls its
// "_initialize" if it is a reactor. The guest's files are closed with the
// instance, or by the garbage collector if that is dropped.
func Instantiate(ctx context.Context, module *wasm.Module, config *Config) (*wasm.Instance, error) {
	if config == nil {
		config = &Config{}
	}
	linked := config.Instance
	onClose := linked.OnClose
	if onClose == nil {
		onClose = func() error { return nil }
	}
	system, err := newSystem(config)
	if err != nil {
		return nil, cmp.Or(err, onClose())
	}
	linked.Imports = append(slices.Clip(linked.Imports), imports())
	linked.State = append(slices.Clip(linked.State), system)
	linked.OnClose = func() error { return errors.Join(system.close(), onClose()) }
	instance, err := module.Instantiate(ctx, &linked)
	if err != nil {
		return nil, err
	}
	if initialize := instance.Func("_initialize"); initialize != nil {
		if _, err := initialize.Call(ctx); err != nil {
			return nil, cmp.Or(err, instance.Close())
		}
	}
	return instance, nil
}

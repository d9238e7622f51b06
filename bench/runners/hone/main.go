// Command hone measures hone's library. See package runner.
package main

import (
	"context"
	"errors"
	"os"

	"github.com/honejit/hone/bench/internal/runner"
	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

func main() { runner.Main(engine) }

func engine(ctx context.Context, source runner.Source) (runner.Module, error) {
	module, err := compile(ctx, source)
	hostNext := wasm.Host1(func(_ *wasm.Caller, x uint32) (uint32, error) { return x + 1, nil })
	config := &wasm.Config{Imports: []*wasm.Imports{new(wasm.Imports).Define("host", "next", hostNext)}}
	return func(command *runner.Command) (runner.Instance, error) {
		if command == nil {
			made, err := module.Instantiate(ctx, config)
			return instance{made, ctx}, err
		}
		system := wasiConfig(command)
		if source.Mode == runner.Counting {
			system.Instance.OnClose = func() error { return writeProfile(module, source) }
		}
		made, err := wasi.Instantiate(ctx, module, &system)
		return instance{made, ctx}, err
	}, err
}

func compile(ctx context.Context, source runner.Source) (*wasm.Module, error) {
	options := &wasm.Options{Eager: source.Mode == runner.Eager || source.Mode == runner.Portable, Portable: source.Mode == runner.Portable}
	switch source.Mode {
	case runner.Counting:
		return wasm.CompileCounting(ctx, source.Binary, options)
	case runner.Guided:
		data, err := os.ReadFile(profilePath(source))
		if err == nil {
			options.Profile, err = wasm.ParseProfile(data)
		}
		if err != nil {
			return nil, err
		}
	}
	return wasm.Compile(ctx, source.Binary, options)
}

func profilePath(source runner.Source) string { return source.Path + ".profile" }

func writeProfile(module *wasm.Module, source runner.Source) error {
	profile, err := module.Profile()
	if err != nil {
		return err
	}
	return os.WriteFile(profilePath(source), profile.Bytes(), 0o666)
}

func wasiConfig(command *runner.Command) wasi.Config {
	if !command.Attached {
		return wasi.Config{Args: command.Args}
	}
	return wasi.Config{Args: command.Args, Stdout: os.Stdout, Stderr: os.Stderr, Mounts: []wasi.Mount{wasi.Dir(".", "/")}}
}

type instance struct {
	*wasm.Instance
	ctx context.Context
}

func (in instance) Start() error {
	start, err := wasm.Func0[wasm.Void](in.Instance, "_start")
	if err == nil {
		_, err = start(in.ctx)
	}
	if exit, ok := errors.AsType[*wasi.ExitError](err); ok && exit.Status == 0 {
		return nil
	}
	return err
}

func (in instance) Func(name string) (func(uint32) (uint32, error), error) {
	f, err := wasm.Func1[uint32, uint32](in.Instance, name)
	return func(x uint32) (uint32, error) { return f(in.ctx, x) }, err
}

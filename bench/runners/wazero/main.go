// Command wazero measures wazero or, with the build tag "wazy", its fork of the same API. See package runner.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"

	"github.com/honejit/hone/bench/internal/runner"
)

func main() { runner.Main(engine) }

func engine(ctx context.Context, source runner.Source) (runner.Module, error) {
	runtime := newRuntime(ctx)
	module, err := runtime.CompileModule(ctx, source.Binary)
	hostNext := goFunc(func(_ context.Context, stack []uint64) { stack[0]++ })
	_, hostErr := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithGoFunction(hostNext, oneI32, oneI32).Export("next").Instantiate(ctx)
	_, wasiErr := instantiateWASI(ctx, runtime)
	plain := newModuleConfig().WithName("").WithStartFunctions()
	return func(command *runner.Command) (runner.Instance, error) {
		config := plain
		if command != nil {
			config = config.WithArgs(command.Args...)
		}
		if command != nil && command.Attached {
			config = config.WithStdout(os.Stdout).WithStderr(os.Stderr).WithFSConfig(newFSConfig().WithDirMount(".", "/")).
				WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
		}
		made, err := runtime.InstantiateModule(ctx, module, config)
		return instance{made, ctx}, err
	}, errors.Join(err, hostErr, wasiErr)
}

type instance struct {
	module apiModule
	ctx    context.Context
}

type exitError interface {
	error
	ExitCode() uint32
}

func (in instance) Start() error {
	err := in.module.ExportedFunction("_start").CallWithStack(in.ctx, nil)
	if exit, ok := errors.AsType[exitError](err); ok && exit.ExitCode() == 0 {
		return nil
	}
	return err
}

func (in instance) Func(name string) (func(uint32) (uint32, error), error) {
	f, stack := in.module.ExportedFunction(name), make([]uint64, 1)
	return func(x uint32) (uint32, error) {
		stack[0] = uint64(x)
		err := f.CallWithStack(in.ctx, stack)
		return uint32(stack[0]), err
	}, nil
}

func (in instance) Close() error { return in.module.Close(in.ctx) }

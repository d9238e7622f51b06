// Command wazero measures wazero. See package runner.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/honejit/hone/bench/internal/runner"
)

func main() { runner.Main(runner.Engine{Compile: compile, Calls: calls}) }

func compile(ctx context.Context, source []byte) (runner.Command, error) {
	runtime := wazero.NewRuntime(ctx)
	module, err := runtime.CompileModule(ctx, source)
	return func(args []string) error {
		wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
		_, err := runtime.InstantiateModule(ctx, module, wazero.NewModuleConfig().
			WithArgs(args...).WithStdout(os.Stdout).WithStderr(os.Stderr).
			WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader).
			WithFSConfig(wazero.NewFSConfig().WithDirMount(".", "/")))
		return err
	}, err
}

func calls(ctx context.Context, source []byte) (*runner.Calls, error) {
	runtime := wazero.NewRuntime(ctx)
	i32 := []api.ValueType{api.ValueTypeI32}
	hostNext := api.GoFunc(func(_ context.Context, stack []uint64) { stack[0]++ })
	_, hostErr := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().WithGoFunction(hostNext, i32, i32).Export("next").Instantiate(ctx)
	module, err := runtime.CompileModule(ctx, source)
	if err := errors.Join(hostErr, err); err != nil {
		return nil, err
	}
	config := wazero.NewModuleConfig().WithName("")
	instance, err := runtime.InstantiateModule(ctx, module, config)
	if err != nil {
		return nil, err
	}
	return &runner.Calls{
		Next:  runner.OnStack(ctx, instance.ExportedFunction("next")),
		Count: runner.OnStack(ctx, instance.ExportedFunction("count")),
		FreshNext: func(x uint32) (uint32, error) {
			fresh, err := runtime.InstantiateModule(ctx, module, config)
			if err != nil {
				return 0, err
			}
			x, err = runner.OnStack(ctx, fresh.ExportedFunction("next"))(x)
			return x, errors.Join(err, fresh.Close(ctx))
		},
	}, nil
}

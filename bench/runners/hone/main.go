// Command hone measures hone's library. See package runner.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/honejit/hone/bench/internal/runner"
	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

func main() { runner.Main(runner.Engine{Compile: compileEagerly, Start: start, Calls: calls}) }

func compileEagerly(ctx context.Context, source []byte) (runner.Command, error) {
	return compile(ctx, source, &wasm.Options{Eager: true})
}

func start(ctx context.Context, source []byte) (runner.Command, error) {
	return compile(ctx, source, nil)
}

func compile(ctx context.Context, source []byte, options *wasm.Options) (runner.Command, error) {
	module, err := wasm.Compile(ctx, source, options)
	return func(args []string) error {
		config := wasi.Config{Args: args, Stdout: os.Stdout, Stderr: os.Stderr, Mounts: []wasi.Mount{wasi.Dir(".", "/")}}
		status, err := wasi.Run(ctx, module, &config)
		if status != 0 {
			return fmt.Errorf("exit status %d", status)
		}
		return err
	}, err
}

func calls(ctx context.Context, source []byte) (*runner.Calls, error) {
	module, err := wasm.Compile(ctx, source, nil)
	if err != nil {
		return nil, err
	}
	hostNext := wasm.Host1(func(_ *wasm.Caller, x uint32) (uint32, error) { return x + 1, nil })
	config := &wasm.Config{Imports: []*wasm.Imports{new(wasm.Imports).Define("host", "next", hostNext)}}
	instance, err := module.Instantiate(ctx, config)
	if err != nil {
		return nil, err
	}
	next, nextErr := wasm.Func1[uint32, uint32](instance, "next")
	count, countErr := wasm.Func1[uint32, uint32](instance, "count")
	return &runner.Calls{
		Next:  func(x uint32) (uint32, error) { return next(ctx, x) },
		Count: func(n uint32) (uint32, error) { return count(ctx, n) },
		FreshNext: func(x uint32) (uint32, error) {
			fresh, err := module.Instantiate(ctx, config)
			if err != nil {
				return 0, err
			}
			next, err := wasm.Func1[uint32, uint32](fresh, "next")
			if err == nil {
				x, err = next(ctx, x)
			}
			return x, errors.Join(err, fresh.Close())
		},
	}, errors.Join(nextErr, countErr)
}

//go:build cgo

// Command wasmtime measures Wasmtime with Cranelift. See package runner.
package main

import (
	"context"
	"errors"

	"github.com/bytecodealliance/wasmtime-go/v39"

	"github.com/honejit/hone/bench/internal/runner"
)

func main() { runner.Main(runner.Engine{Compile: compile}) }

func compile(_ context.Context, source []byte) (runner.Command, error) {
	engine := wasmtime.NewEngine()
	module, err := wasmtime.NewModule(engine, source)
	return func(args []string) error { return run(engine, module, args) }, err
}

func run(engine *wasmtime.Engine, module *wasmtime.Module, args []string) error {
	config := wasmtime.NewWasiConfig()
	config.SetArgv(args)
	config.InheritStdout()
	config.InheritStderr()
	store, linker := wasmtime.NewStore(engine), wasmtime.NewLinker(engine)
	err := config.PreopenDir(".", "/", wasmtime.DIR_READ|wasmtime.DIR_WRITE, wasmtime.FILE_READ|wasmtime.FILE_WRITE)
	if err := errors.Join(err, linker.DefineWasi()); err != nil {
		return err
	}
	store.SetWasi(config)
	instance, err := linker.Instantiate(store, module)
	if err != nil {
		return err
	}
	_, err = instance.GetFunc(store, "_start").Call(store)
	if exit, ok := errors.AsType[*wasmtime.Error](err); ok {
		if status, exited := exit.ExitStatus(); exited && status == 0 {
			return nil
		}
	}
	return err
}

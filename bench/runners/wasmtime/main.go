//go:build cgo

// Command wasmtime measures Wasmtime with Cranelift. See package runner.
package main

import (
	"context"
	"errors"

	"github.com/bytecodealliance/wasmtime-go/v39"

	"github.com/honejit/hone/bench/internal/runner"
)

func main() { runner.Main(compile) }

func compile(_ context.Context, source runner.Source) (runner.Module, error) {
	engine := wasmtime.NewEngine()
	module, err := wasmtime.NewModule(engine, source.Binary)
	linker := wasmtime.NewLinker(engine)
	return func(command *runner.Command) (runner.Instance, error) {
		store := wasmtime.NewStore(engine)
		if command != nil {
			if err := setWASI(store, command); err != nil {
				return nil, err
			}
		}
		made, err := linker.Instantiate(store, module)
		return instance{made, store}, err
	}, errors.Join(err, linker.DefineWasi(), linker.FuncWrap("host", "next", func(x int32) int32 { return x + 1 }))
}

func setWASI(store *wasmtime.Store, command *runner.Command) (err error) {
	config := wasmtime.NewWasiConfig()
	config.SetArgv(command.Args)
	if command.Attached {
		config.InheritStdout()
		config.InheritStderr()
		err = config.PreopenDir(".", "/", wasmtime.DIR_READ|wasmtime.DIR_WRITE, wasmtime.FILE_READ|wasmtime.FILE_WRITE)
	}
	store.SetWasi(config)
	return err
}

type instance struct {
	*wasmtime.Instance
	store *wasmtime.Store
}

func (in instance) Start() error {
	_, err := in.GetFunc(in.store, "_start").Call(in.store)
	if exit, ok := errors.AsType[*wasmtime.Error](err); ok {
		if status, exited := exit.ExitStatus(); exited && status == 0 {
			return nil
		}
	}
	return err
}

func (in instance) Func(name string) (func(uint32) (uint32, error), error) {
	f := in.GetFunc(in.store, name)
	return func(x uint32) (uint32, error) {
		result, err := f.Call(in.store, int32(x))
		y, _ := result.(int32)
		return uint32(y), err
	}, nil
}

func (in instance) Close() error {
	in.store.Close()
	return nil
}

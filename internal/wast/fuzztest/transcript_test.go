package fuzztest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/wasm"
)

// transcribe runs the modules of a folder, and returns all that they logged,
// how each call ended, and a hash of the memory. testdata/v8.mjs is its twin.
func transcribe(t *testing.T, folder string, options wasm.Options) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var transcript strings.Builder
	note := func(line any) { fmt.Fprintln(&transcript, line) }
	noteEnd := func(err error) {
		if trap, ok := errors.AsType[*wasm.Trap](err); ok {
			note(trap.Code)
			return
		}
		must(t, err)
		note("returned")
	}
	imports := new(wasm.Imports).Define("host", "log", wasm.Host1(func(_ *wasm.Caller, x int64) (wasm.Void, error) {
		note(x)
		return wasm.Void{}, nil
	}))
	compile := func(name string) *wasm.Module {
		module, err := wasm.Compile(ctx, read(t, folder, name+".wasm"), &options)
		must(t, err)
		t.Cleanup(func() { must(t, module.Close()) })
		return module
	}
	instantiate := func(module *wasm.Module) (*wasm.Instance, error) {
		instance, err := module.Instantiate(ctx, &wasm.Config{Imports: []*wasm.Imports{imports}})
		if err == nil {
			t.Cleanup(func() { must(t, instance.Close()) })
		}
		return instance, err
	}

	support, err := instantiate(compile("support"))
	must(t, err)
	subjectModule, driverModule := compile("subject"), compile("driver")
	for _, wanted := range subjectModule.Imports() {
		imports.DefineInstance(wanted.Module, support)
	}
	subject, err := instantiate(subjectModule)
	if noteEnd(err); err != nil {
		return transcript.String()
	}
	imports.DefineInstance("subject", subject)
	driver, err := instantiate(driverModule)
	must(t, err)
	// The second round sees the state that the first left.
	for range 2 {
		for _, export := range driverModule.Exports() {
			note(export.Name)
			_, err := driver.Func(export.Name).Call(ctx)
			noteEnd(err)
		}
	}
	must(t, subject.Memory("memory").ViewAll(func(data []byte) error {
		note(fmt.Sprintf("memory %x", sha256.Sum256(data)))
		return nil
	}))
	return transcript.String()
}

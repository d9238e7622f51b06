package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/honejit/hone/internal/outfile"
	"github.com/honejit/hone/wasm"
)

// withCPUProfile writes a profile of run to path, however that ends.
func withCPUProfile(path string, run func() error) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return inFile(path, errors.Unwrap(err)) // now, rather than after a long run
	}
	var profile bytes.Buffer
	stop, err := wasm.StartCPUProfile(&profile)
	if err != nil {
		return err
	}
	err = run()
	if failure := cmp.Or(stop(), inFile(path, outfile.Write(path, profile.Bytes()))); failure != nil {
		if err == nil || err == exitStatus(0) {
			return failure
		}
		complain(failure)
	}
	return err
}

// untilSignal turns the first signal that would end the process into the end of
// a context, whose cause is the status that a shell would have reported.
func untilSignal(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		cancel(exitStatus(statusSignalled + int(number)))
		signal.Reset(os.Interrupt, syscall.SIGTERM)
	}()
	return ctx
}

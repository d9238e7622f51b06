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
	if err := checkFolderOf(path); err != nil {
		return err
	}
	var profile bytes.Buffer
	stop, err := wasm.StartCPUProfile(&profile)
	if err != nil {
		return err
	}
	err = run()
	return despite(err, cmp.Or(stop(), inFile(path, outfile.Write(path, profile.Bytes()))))
}

// checkFolderOf finds an output's folder missing now, rather than after a long run.
func checkFolderOf(path string) error {
	_, err := os.Stat(filepath.Dir(path))
	return inFile(path, errors.Unwrap(err))
}

// despite returns the outcome of a run, unless that is success and there was a failure afterwards.
func despite(outcome, failure error) error {
	if failure != nil {
		if outcome == nil || outcome == exitStatus(0) {
			return failure
		}
		complain(failure)
	}
	return outcome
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

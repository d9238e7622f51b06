package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/alecthomas/kong"

	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/wasm"
)

// The command's own exit statuses.
const (
	statusFailure = 1
	statusUsage   = 2
	statusTimeout = 124 // as timeout(1) has it
	statusTrap    = 134 // as a shell reports abort()

	statusSignalled = 128 // plus the signal's number
)

// exitStatus ends the command with a status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

var errTimeout = errors.New("timed out")

func statusOf(err error) int {
	var status exitStatus
	switch {
	case err == nil || errors.As(err, &status):
		return int(status)
	case errors.As(err, new(*kong.ParseError)):
		return statusUsage
	case errors.Is(err, errTimeout):
		return statusTimeout
	case errors.As(err, new(*wasm.Trap)):
		return statusTrap
	}
	return statusFailure
}

// inFile puts a file's name before an error, in the form file:line:column if it has a place in a text.
func inFile(path string, err error) error {
	switch e := err.(type) {
	case nil, exitStatus:
		return err
	case *text.Error, *irtext.Error:
		return fmt.Errorf("%s:%w", path, err)
	case *fs.PathError:
		if e.Path == path {
			err = e.Err
		}
	}
	return fmt.Errorf("%s: %w", path, err)
}

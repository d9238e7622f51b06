package wasi

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/honejit/hone/wasi/internal/vfs"
)

// system is what one instance sees of the world. An instance runs one
// call at a time, so only closing has to reckon with other goroutines.
type system struct {
	call
	args, env []string
	files     *table
	users     atomic.Int32 // the calls in progress, and closedBit
	cleanup   runtime.Cleanup
	started   time.Time

	// Storage that calls reuse.
	buffers       [][]byte
	subscriptions []subscription
	watches       []vfs.Watch
}

func newSystem(config *Config) (*system, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	files, err := config.openFiles()
	if err != nil {
		return nil, err
	}
	s := &system{args: slices.Clone(config.Args), env: slices.Clone(config.Env), files: files, started: time.Now()}
	s.cleanup = runtime.AddCleanup(s, func(files *table) { files.closeAll() }, files)
	return s, nil
}

// closedBit is set in system.users by close.
const closedBit = 1 << 30

// close closes every descriptor: now, or else when the last call that is using them leaves.
func (s *system) close() error {
	if s.users.Or(closedBit) == 0 && !s.closeFiles() {
		return errors.New("a file of the guest could not be closed, so its data may be lost")
	}
	return nil
}

// enter reports whether the descriptors are open, and if so keeps them open until leave.
func (s *system) enter() bool {
	for {
		users := s.users.Load()
		if users >= closedBit || s.users.CompareAndSwap(users, users+1) {
			return users < closedBit
		}
	}
}

// leave ends a call, and goes back to the one that it was nested in.
func (s *system) leave(outer call) {
	s.call = outer
	if s.users.Add(-1) == closedBit {
		s.closeFiles()
	}
}

func (s *system) closeFiles() bool {
	s.cleanup.Stop()
	return s.files.closeAll()
}

func (c *Config) check() error {
	for _, text := range slices.Concat(c.Args, c.Env) {
		if strings.Contains(text, "\x00") {
			return fmt.Errorf("argument or variable %q has a NUL byte", text)
		}
	}
	for _, variable := range c.Env {
		if !strings.Contains(variable, "=") {
			return fmt.Errorf("variable %q is not of the form NAME=VALUE", variable)
		}
	}
	return nil
}

func (c *Config) openFiles() (*table, error) {
	stdin, stdout, stderr := c.Stdin, c.Stdout, c.Stderr
	files := &table{limit: cmp.Or(c.MaxOpenFiles, DefaultMaxOpenFiles), open: []*descriptor{
		{access: rightRead, connect: func() vfs.File { return vfs.Input(stdin) }},
		{access: rightWrite, connect: func() vfs.File { return vfs.Output(stdout) }},
		{access: rightWrite, connect: func() vfs.File { return vfs.Output(stderr) }},
	}}
	if needed := len(files.open) + len(c.Mounts); needed > files.limit {
		return nil, fmt.Errorf("the streams and mounts need %d descriptors, but the limit is %d", needed, files.limit)
	}
	for _, mount := range c.Mounts {
		d, err := mount.descriptor()
		if err != nil {
			files.closeAll()
			return nil, err
		}
		files.open = append(files.open, d)
	}
	return files, nil
}

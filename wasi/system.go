package wasi

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/honejit/hone/wasi/internal/vfs"
)

// system is what one instance sees of the world. An instance runs one
// call at a time, so it needs no lock.
type system struct {
	call
	args, env []string
	files     *table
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
	if config.opensFiles() {
		s.cleanup = runtime.AddCleanup(s, func(files *table) { files.closeAll() }, files)
	}
	return s, nil
}

// close closes every descriptor, once the instance can no longer run.
func (s *system) close() error {
	s.cleanup.Stop()
	if !s.files.closeAll() {
		return errors.New("a file of the guest could not be closed, so its data may be lost")
	}
	return nil
}

// opensFiles reports whether the guest can come to hold a descriptor of the host.
func (c *Config) opensFiles() bool {
	isFile := func(stream any) bool { _, ok := stream.(*os.File); return ok }
	return len(c.Mounts) > 0 || isFile(c.Stdin) || isFile(c.Stdout) || isFile(c.Stderr)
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

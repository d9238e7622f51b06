package wasi

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"

	"github.com/honejit/hone/wasi/internal/vfs"
	"github.com/honejit/hone/wasm"
)

type errno = vfs.Errno

// le is the byte order of guest memory.
var le = binary.LittleEndian

// call is the state of the function that the guest is calling.
//
// A function first turns all its arguments, the places for results too, into
// Go values with the methods below, which note the first that is wrong. Then it
// asks whether any failed, so a call with a bad argument has no effect.
type call struct {
	ctx     context.Context
	memory  []byte
	failure errno
}

var errNoSystem = errors.New("a WASI function was called by an instance that package wasi did not make")

// serve runs a function for a caller, and ends the guest's call if its context ended meanwhile.
func serve(caller *wasm.Caller, function func(*system) errno) (uint32, error) {
	s, ok := wasm.State[*system](caller)
	if !ok {
		return 0, errNoSystem
	}
	outer := s.call
	defer func() { s.call = outer }() // a reader or writer may call back into the guest
	var result errno
	ctx := caller.Context()
	err := caller.Memory().ViewAll(func(memory []byte) error {
		s.call = call{ctx: ctx, memory: memory}
		result = function(s)
		return nil
	})
	if result == vfs.EINTR {
		err = ctx.Err()
	}
	return uint32(result), err
}

func (c *call) failed() bool { return c.failure != vfs.OK }

// require notes a failure unless ok.
func (c *call) require(ok bool, failure errno) bool {
	if !ok {
		c.failure = cmp.Or(c.failure, failure)
	}
	return ok
}

// array returns count elements of guest memory.
func (c *call) array(address, count, elementSize uint32) []byte {
	end := uint64(address) + uint64(count)*uint64(elementSize)
	if !c.require(end <= uint64(len(c.memory)), vfs.EFAULT) {
		return nil
	}
	return c.memory[address:end:end]
}

func (c *call) bytes(address, length uint32) []byte { return c.array(address, length, 1) }

// path copies a path out of guest memory.
func (c *call) path(address, length uint32) string {
	text := c.bytes(address, length)
	if !c.require(length < vfs.MaxPath, vfs.ENAMETOOLONG) {
		return ""
	}
	return string(text)
}

// flags returns value, which must have no bit outside known.
func (c *call) flags(value, known uint32) uint32 {
	c.require(value&^known == 0, vfs.EINVAL)
	return value
}

// size returns a size or offset in a file.
func (c *call) size(value uint64) int64 {
	c.require(int64(value) >= 0, vfs.EINVAL)
	return int64(value)
}

// descriptor returns an open descriptor that has not given up the needed rights.
func (s *system) descriptor(fd uint32, needed rights) *descriptor {
	d := s.files.get(fd)
	if s.require(d != nil, vfs.EBADF) {
		s.require(d.dropped.base&needed == 0, vfs.ENOTCAPABLE)
	}
	return d
}

func (s *system) file(fd uint32, needed rights) vfs.File {
	if d := s.descriptor(fd, needed); d != nil {
		return d.file
	}
	return nil
}

func (s *system) dir(fd uint32, needed rights) *vfs.Dir {
	dir, ok := s.file(fd, needed).(*vfs.Dir)
	s.require(ok, vfs.ENOTDIR)
	return dir
}

// put32 stores the result of an operation that went well.
func put32(result []byte, value int, errno errno) errno {
	if errno == vfs.OK {
		le.PutUint32(result, uint32(value))
	}
	return errno
}

// put64 is put32 for a wide result.
func put64[T int64 | uint64](result []byte, value T, errno errno) errno {
	if errno == vfs.OK {
		le.PutUint64(result, uint64(value))
	}
	return errno
}

package wasi

import (
	"crypto/rand"
	"runtime"
	"slices"

	"github.com/honejit/hone/wasi/internal/vfs"
	"github.com/honejit/hone/wasm"
)

func (s *system) argsGet(pointers, text uint32) errno    { return s.putStrings(s.args, pointers, text) }
func (s *system) environGet(pointers, text uint32) errno { return s.putStrings(s.env, pointers, text) }

func (s *system) argsSizesGet(count, size uint32) errno    { return s.putSizes(s.args, count, size) }
func (s *system) environSizesGet(count, size uint32) errno { return s.putSizes(s.env, count, size) }

// putStrings writes NUL-terminated strings, and an array of their addresses.
func (s *system) putStrings(list []string, pointersAt, textAt uint32) errno {
	pointers, text := s.array(pointersAt, uint32(len(list)), 4), s.bytes(textAt, terminatedSize(list))
	if s.failed() {
		return s.failure
	}
	offset := 0
	for i, item := range list {
		le.PutUint32(pointers[4*i:], textAt+uint32(offset))
		offset += copy(text[offset:], item)
		text[offset] = 0
		offset++
	}
	return vfs.OK
}

func (s *system) putSizes(list []string, countAt, sizeAt uint32) errno {
	count, size := s.bytes(countAt, 4), s.bytes(sizeAt, 4)
	if s.failed() {
		return s.failure
	}
	le.PutUint32(count, uint32(len(list)))
	le.PutUint32(size, terminatedSize(list))
	return vfs.OK
}

func terminatedSize(list []string) (size uint32) {
	for _, item := range list {
		size += uint32(len(item)) + 1
	}
	return size
}

func procExit(_ *wasm.Caller, status uint32) (wasm.Void, error) {
	return wasm.Void{}, &ExitError{status}
}

// procRaise was withdrawn from WASI, but old modules still import it.
func (*system) procRaise(uint32) errno { return vfs.ENOSYS }

func (*system) schedYield() errno {
	runtime.Gosched()
	return vfs.OK
}

func (s *system) randomGet(address, length uint32) errno {
	const betweenChecks = 1 << 20
	for chunk := range slices.Chunk(s.bytes(address, length), betweenChecks) {
		if s.ctx.Err() != nil {
			return vfs.EINTR
		}
		rand.Read(chunk)
	}
	return s.failure
}

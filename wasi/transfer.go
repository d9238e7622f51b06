package wasi

import (
	"io"

	"github.com/honejit/hone/wasi/internal/vfs"
)

const (
	iovecSize   = 8
	maxIovecs   = 1024    // IOV_MAX
	maxTransfer = 1 << 30 // bytes; a call that asks for more falls short
)

// The four ways to move bytes, each told by the rights that it needs.
const (
	reading   = rightRead
	writing   = rightWrite
	readingAt = rightRead | rightSeek
	writingAt = rightWrite | rightSeek
)

func (s *system) fdRead(fd, iovecs, count, resultAt uint32) errno {
	return s.transfer(reading, fd, iovecs, count, 0, resultAt)
}

func (s *system) fdWrite(fd, iovecs, count, resultAt uint32) errno {
	return s.transfer(writing, fd, iovecs, count, 0, resultAt)
}

func (s *system) fdPread(fd, iovecs, count uint32, offset uint64, resultAt uint32) errno {
	return s.transfer(readingAt, fd, iovecs, count, offset, resultAt)
}

func (s *system) fdPwrite(fd, iovecs, count uint32, offset uint64, resultAt uint32) errno {
	return s.transfer(writingAt, fd, iovecs, count, offset, resultAt)
}

// transfer reads or writes the guest's buffers in place.
func (s *system) transfer(needed rights, fd, iovecsAt, count uint32, offset uint64, resultAt uint32) errno {
	at, d := s.size(offset), s.descriptor(fd, needed)
	s.require(count <= maxIovecs, vfs.EINVAL)
	iovecs, result := s.array(iovecsAt, count, iovecSize), s.bytes(resultAt, 4)
	if s.failed() {
		return s.failure
	}
	if d.access&needed == 0 {
		if needed&rightRead != 0 && d.file.Type() == vfs.Directory {
			return vfs.EISDIR
		}
		return vfs.EBADF
	}
	buffers := s.takeBuffers(iovecs)
	n, errno := 0, s.failure
	if errno == vfs.OK && len(buffers) > 0 {
		switch needed {
		case reading:
			n, errno = d.file.Read(s.ctx, buffers)
		case writing:
			n, errno = d.file.Write(s.ctx, buffers)
		case readingAt:
			n, errno = d.file.ReadAt(buffers, at)
		case writingAt:
			n, errno = d.file.WriteAt(buffers, at)
		}
	}
	clear(buffers) // keep no pointer into a memory that may be unmapped
	s.buffers = buffers[:0]
	return put32(result, n, errno)
}

// takeBuffers returns the non-empty buffers of an array of iovecs, in storage that it takes from s.
func (s *system) takeBuffers(iovecs []byte) [][]byte {
	buffers, room := s.buffers, maxTransfer
	s.buffers = nil
	for ; len(iovecs) > 0; iovecs = iovecs[iovecSize:] {
		buffer := s.bytes(le.Uint32(iovecs), le.Uint32(iovecs[4:]))
		if size := min(len(buffer), room); size > 0 {
			buffers = append(buffers, buffer[:size])
			room -= size
		}
	}
	return buffers
}

func (s *system) fdSeek(fd uint32, offset int64, whence, resultAt uint32) errno {
	needed := rightSeek
	if offset == 0 && whence == io.SeekCurrent {
		needed = rightTell
	}
	file, result := s.file(fd, needed), s.bytes(resultAt, 8)
	s.require(whence <= io.SeekEnd, vfs.EINVAL)
	if s.failed() {
		return s.failure
	}
	offset, errno := file.SetOffset(offset, int(whence))
	return put64(result, offset, errno)
}

func (s *system) fdTell(fd, resultAt uint32) errno { return s.fdSeek(fd, 0, io.SeekCurrent, resultAt) }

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

func (s *system) fdRead(fd, iovecs, count, resultAt uint32) errno {
	return s.transfer(fd, rightRead, iovecs, count, resultAt, func(file vfs.File, buffers [][]byte) (int, errno) {
		return file.Read(s.ctx, buffers)
	})
}

func (s *system) fdWrite(fd, iovecs, count, resultAt uint32) errno {
	return s.transfer(fd, rightWrite, iovecs, count, resultAt, func(file vfs.File, buffers [][]byte) (int, errno) {
		return file.Write(s.ctx, buffers)
	})
}

func (s *system) fdPread(fd, iovecs, count uint32, offset uint64, resultAt uint32) errno {
	at := s.size(offset)
	return s.transfer(fd, rightRead|rightSeek, iovecs, count, resultAt, func(file vfs.File, buffers [][]byte) (int, errno) {
		return file.ReadAt(buffers, at)
	})
}

func (s *system) fdPwrite(fd, iovecs, count uint32, offset uint64, resultAt uint32) errno {
	at := s.size(offset)
	return s.transfer(fd, rightWrite|rightSeek, iovecs, count, resultAt, func(file vfs.File, buffers [][]byte) (int, errno) {
		return file.WriteAt(buffers, at)
	})
}

// transfer reads or writes the guest's buffers in place.
func (s *system) transfer(fd uint32, needed rights, iovecsAt, count, resultAt uint32, move func(vfs.File, [][]byte) (int, errno)) errno {
	d := s.descriptor(fd, needed)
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
		n, errno = move(d.file, buffers)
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

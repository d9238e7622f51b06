package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// The sizes of structures in guest memory.
const (
	fdstatSize   = 24
	filestatSize = 64
	prestatSize  = 8
)

func (s *system) fdClose(fd uint32) errno {
	d := s.descriptor(fd, 0)
	if s.failed() {
		return s.failure
	}
	s.files.remove(fd)
	return d.close()
}

func (s *system) fdRenumber(from, to uint32) errno {
	moved, replaced := s.descriptor(from, 0), s.descriptor(to, 0)
	if s.failed() || from == to {
		return s.failure
	}
	s.files.remove(from)
	s.files.open[to] = moved
	replaced.close() // dup2 does not report this either
	return vfs.OK
}

func (s *system) fdPrestatGet(fd, resultAt uint32) errno {
	name, result := s.mountPoint(fd), s.bytes(resultAt, prestatSize)
	if s.failed() {
		return s.failure
	}
	le.PutUint32(result, 0) // the tag of a directory
	le.PutUint32(result[4:], uint32(len(name)))
	return vfs.OK
}

func (s *system) fdPrestatDirName(fd, address, length uint32) errno {
	name, result := s.mountPoint(fd), s.bytes(address, length)
	if s.require(len(name) <= len(result), vfs.ENAMETOOLONG); s.failed() {
		return s.failure
	}
	copy(result, name)
	return vfs.OK
}

func (s *system) mountPoint(fd uint32) string {
	if d := s.descriptor(fd, 0); d != nil && s.require(d.mountedAt != "", vfs.EBADF) {
		return d.mountedAt
	}
	return ""
}

func (s *system) fdFdstatGet(fd, resultAt uint32) errno {
	d, result := s.descriptor(fd, 0), s.bytes(resultAt, fdstatSize)
	if s.failed() {
		return s.failure
	}
	held := d.rights()
	le.PutUint64(result, uint64(d.file.Type())|uint64(d.file.Flags())<<16)
	le.PutUint64(result[8:], uint64(held.base))
	le.PutUint64(result[16:], uint64(held.inheriting))
	return vfs.OK
}

func (s *system) fdFdstatSetFlags(fd, flags uint32) errno {
	file, status := s.file(fd, rightSetFlags), s.statusFlags(flags)
	if s.failed() {
		return s.failure
	}
	return file.SetFlags(status)
}

func (c *call) statusFlags(flags uint32) vfs.Flags {
	return vfs.Flags(c.flags(flags, uint32(vfs.AllFlags)))
}

func (s *system) fdFilestatGet(fd, resultAt uint32) errno {
	file, result := s.file(fd, rightStat), s.bytes(resultAt, filestatSize)
	if s.failed() {
		return s.failure
	}
	stat, errno := file.Stat()
	return putFilestat(result, stat, errno)
}

func putFilestat(result []byte, stat vfs.Stat, errno errno) errno {
	if errno != vfs.OK {
		return errno
	}
	timestamp := func(t int64) uint64 { return uint64(max(t, 0)) } // WASI has no time before 1970
	for i, field := range [filestatSize / 8]uint64{
		stat.Device, stat.Inode, uint64(stat.Type), stat.Links, uint64(stat.Size),
		timestamp(stat.Accessed), timestamp(stat.Modified), timestamp(stat.Changed),
	} {
		le.PutUint64(result[8*i:], field)
	}
	return vfs.OK
}

func (s *system) fdFilestatSetTimes(fd uint32, accessed, modified uint64, flags uint32) errno {
	file, times := s.file(fd, rightSetTimes), s.times(accessed, modified, flags)
	if s.failed() {
		return s.failure
	}
	return file.SetTimes(times)
}

func (s *system) fdFilestatSetSize(fd uint32, size uint64) errno {
	d, length := s.descriptor(fd, rightSetSize), s.size(size)
	if s.failed() || !s.require(d.access&rightWrite != 0, vfs.EINVAL) {
		return s.failure
	}
	return d.file.Truncate(length)
}

// fdAllocate lengthens a file, but reserves no storage.
func (s *system) fdAllocate(fd uint32, offset, length uint64) errno {
	d, end := s.descriptor(fd, rightAllocate), s.size(offset)+s.size(length)
	s.require(end >= 0, vfs.EFBIG)
	if s.failed() || !s.require(d.access&rightWrite != 0, vfs.EBADF) || !s.require(d.file.Seekable(), vfs.ESPIPE) {
		return s.failure
	}
	if stat, errno := d.file.Stat(); errno != vfs.OK || stat.Size >= end {
		return errno
	}
	return d.file.Truncate(end)
}

// fdAdvise checks advice, and ignores it.
func (s *system) fdAdvise(fd uint32, _, _ uint64, advice uint32) errno {
	const lastAdvice = 5
	if file := s.file(fd, rightAdvise); file != nil {
		s.require(file.Type() != vfs.Directory, vfs.EBADF)
		s.require(file.Seekable(), vfs.ESPIPE)
	}
	s.require(advice <= lastAdvice, vfs.EINVAL)
	return s.failure
}

func (s *system) fdSync(fd uint32) errno     { return s.sync(fd, rightSync) }
func (s *system) fdDatasync(fd uint32) errno { return s.sync(fd, rightDatasync) }

func (s *system) sync(fd uint32, needed rights) errno {
	file := s.file(fd, needed)
	if s.failed() {
		return s.failure
	}
	return file.Sync()
}

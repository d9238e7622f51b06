//go:build linux || darwin

package vfs

import (
	"context"
	"syscall"

	"golang.org/x/sys/unix"
)

// hostFile is a descriptor of the host whose reads and writes never wait for another program.
type hostFile struct {
	basicFile
	fd       int
	seekable bool
	shared   bool // with the embedder, so its status flags are not ours to change
}

func newHostFile(fd int, flags Flags) (*hostFile, Stat) {
	f := &hostFile{basicFile: basicFile{flags: flags}, fd: fd}
	stat, _ := f.Stat() // if this fails, so will every use
	f.kind = stat.Type
	// Guests take a character device that cannot seek for a terminal.
	f.seekable = f.kind == RegularFile || f.kind == BlockDevice || f.kind == CharacterDevice && !isTerminal(fd)
	return f, stat
}

func isTerminal(fd int) bool {
	_, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	return err == nil
}

func (f *hostFile) Seekable() bool { return f.seekable }

func (f *hostFile) SetFlags(flags Flags) Errno {
	if (flags^f.flags)&Append != 0 && f.kind == RegularFile {
		if f.shared {
			return ENOTSUP
		}
		status := unix.O_NONBLOCK | flagIf(flags&Append != 0, unix.O_APPEND)
		if _, err := unix.FcntlInt(uintptr(f.fd), unix.F_SETFL, status); err != nil {
			return errnoOf(err)
		}
	}
	return f.basicFile.SetFlags(flags)
}

func (f *hostFile) Read(_ context.Context, buffers [][]byte) (int, Errno) {
	return transfer(func() (int, error) {
		if len(buffers) == 1 {
			return syscall.Read(f.fd, buffers[0])
		}
		return unix.Readv(f.fd, buffers)
	})
}

func (f *hostFile) Write(_ context.Context, buffers [][]byte) (int, Errno) {
	return transfer(func() (int, error) {
		if len(buffers) == 1 {
			return syscall.Write(f.fd, buffers[0])
		}
		return unix.Writev(f.fd, buffers)
	})
}

func (f *hostFile) ReadAt(buffers [][]byte, offset int64) (int, Errno) {
	return f.transferAt(syscall.Pread, unix.Preadv, buffers, offset)
}

func (f *hostFile) WriteAt(buffers [][]byte, offset int64) (int, Errno) {
	return f.transferAt(syscall.Pwrite, unix.Pwritev, buffers, offset)
}

// transferAt carries nearly all reads and writes of files, so it spares the frames of retry.
func (f *hostFile) transferAt(one func(int, []byte, int64) (int, error), many func(int, [][]byte, int64) (int, error),
	buffers [][]byte, offset int64,
) (int, Errno) {
	for {
		var n int
		var err error
		if len(buffers) == 1 {
			n, err = one(f.fd, buffers[0], offset)
		} else {
			n, err = many(f.fd, buffers, offset)
		}
		if err == nil {
			return n, OK
		}
		if err != unix.EINTR {
			return 0, errnoOf(err)
		}
	}
}

func transfer(move func() (int, error)) (int, Errno) {
	n, err := retry(move)
	return transferred(n, errnoOf(err))
}

func (f *hostFile) SetOffset(offset int64, whence int) (int64, Errno) {
	offset, err := unix.Seek(f.fd, offset, whence)
	return offset, errnoOf(err)
}

func (f *hostFile) Stat() (Stat, Errno) {
	var stat unix.Stat_t
	errno := call(func() error { return unix.Fstat(f.fd, &stat) })
	return statOfHost(&stat), errno
}

func (f *hostFile) Truncate(size int64) Errno {
	return call(func() error { return unix.Ftruncate(f.fd, size) })
}

func (f *hostFile) SetTimes(times Times) Errno {
	if errno, done := setFileTimes(f.fd, times); done {
		return errno
	}
	// The older call has only microseconds, and cannot leave a time out.
	stat, errno := f.Stat()
	if errno != OK {
		return errno
	}
	if !times.Accessed.IsZero() {
		stat.Accessed = times.Accessed.UnixNano()
	}
	if !times.Modified.IsZero() {
		stat.Modified = times.Modified.UnixNano()
	}
	values := []unix.Timeval{unix.NsecToTimeval(stat.Accessed), unix.NsecToTimeval(stat.Modified)}
	return call(func() error { return unix.Futimes(f.fd, values) })
}

func (f *hostFile) Sync() Errno  { return call(func() error { return unix.Fsync(f.fd) }) }
func (f *hostFile) Close() Errno { return errnoOf(unix.Close(f.fd)) }

func statOfHost(stat *unix.Stat_t) Stat {
	return Stat{
		Device: uint64(stat.Dev), Inode: stat.Ino, Links: uint64(stat.Nlink), Size: stat.Size,
		Accessed: stat.Atim.Nano(), Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(),
		Type: typeOfHostMode(uint32(stat.Mode)), writable: stat.Mode&0o222 != 0,
	}
}

func typeOfHostMode(mode uint32) FileType {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return RegularFile
	case unix.S_IFDIR:
		return Directory
	case unix.S_IFLNK:
		return SymbolicLink
	case unix.S_IFBLK:
		return BlockDevice
	case unix.S_IFCHR:
		return CharacterDevice
	case unix.S_IFSOCK:
		return Socket
	}
	return Unknown
}

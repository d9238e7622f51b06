//go:build linux || darwin

package vfs

import (
	"context"
	"io"
)

// privateFile is a regular file that was opened for the guest, so that nobody else sees its
// offset. Keeping that here makes a seek free, and spares each transfer the host's lock on it.
type privateFile struct {
	hostFile
	offset    int64
	hostKeeps bool // the offset, from now on: appending moves it, and some special files have none
}

func (f *privateFile) Read(ctx context.Context, buffers [][]byte) (int, Errno) {
	if !f.hostKeeps {
		if n, errno := f.ReadAt(buffers, f.offset); f.advance(n, errno) {
			return n, errno
		}
	}
	return f.hostFile.Read(ctx, buffers)
}

func (f *privateFile) Write(ctx context.Context, buffers [][]byte) (int, Errno) {
	if !f.hostKeeps {
		if n, errno := f.WriteAt(buffers, f.offset); f.advance(n, errno) {
			return n, errno
		}
	}
	return f.hostFile.Write(ctx, buffers)
}

// advance takes the result of a transfer at the offset, and reports false if the file has no such thing.
func (f *privateFile) advance(n int, errno Errno) bool {
	f.offset += int64(n)
	f.hostKeeps = errno == ESPIPE
	return !f.hostKeeps
}

func (f *privateFile) SetOffset(offset int64, whence int) (int64, Errno) {
	switch {
	case f.hostKeeps || whence == io.SeekEnd:
		var errno Errno
		if offset, errno = f.hostFile.SetOffset(offset, whence); errno != OK {
			return 0, errno
		}
	case whence == io.SeekCurrent:
		offset += f.offset // an overflow is negative
	}
	if offset < 0 {
		return 0, EINVAL
	}
	f.offset = offset
	return offset, OK
}

func (f *privateFile) SetFlags(flags Flags) Errno {
	if flags&Append != 0 && !f.hostKeeps {
		if _, errno := f.hostFile.SetOffset(f.offset, io.SeekStart); errno != OK {
			return errno
		}
		f.hostKeeps = true
	}
	return f.hostFile.SetFlags(flags)
}

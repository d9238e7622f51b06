package vfs

import (
	"context"
	"io"
	"io/fs"
	"math"
	"os"
)

type seekableFile interface {
	fs.File
	io.Seeker
}

// fsFile is a regular file that is read through package fs.
type fsFile struct {
	basicFile
	file          seekableFile
	device, inode uint64
}

func (*fsFile) Seekable() bool { return true }
func (*fsFile) Sync() Errno    { return OK }
func (f *fsFile) Close() Errno { return errnoOf(f.file.Close()) }

func (f *fsFile) Read(_ context.Context, buffers [][]byte) (int, Errno) {
	return eachBuffer(buffers, f.readFull)
}

// readFull falls short only at the end, as programs expect of a regular file.
func (f *fsFile) readFull(buffer []byte) (total int, err error) {
	for n := 0; total < len(buffer) && err == nil; total += n {
		n, err = readSome(f.file, buffer[total:])
	}
	return total, err
}

func (f *fsFile) ReadAt(buffers [][]byte, offset int64) (int, Errno) {
	if at, ok := f.file.(io.ReaderAt); ok {
		if stat, errno := f.Stat(); errno != OK || offset >= stat.Size {
			return 0, errno // some files call an offset past the end an error
		}
		return eachBuffer(buffers, io.NewSectionReader(at, offset, math.MaxInt64).Read)
	}
	saved, errno := f.SetOffset(0, io.SeekCurrent)
	if errno != OK {
		return 0, errno
	}
	defer f.SetOffset(saved, io.SeekStart)
	if _, errno := f.SetOffset(offset, io.SeekStart); errno != OK {
		return 0, errno
	}
	return eachBuffer(buffers, f.readFull)
}

func (f *fsFile) SetOffset(offset int64, whence int) (int64, Errno) {
	offset, err := f.file.Seek(offset, whence)
	if err != nil {
		return 0, EINVAL
	}
	return offset, OK
}

func (f *fsFile) Stat() (Stat, Errno) {
	info, err := f.file.Stat()
	if err != nil {
		return Stat{}, errnoOf(err)
	}
	return statOf(info, f.device, f.inode), OK
}

// osFile is a regular file that is also written, through package os.
type osFile struct {
	*fsFile
	host     *os.File
	setTimes func(Times) Errno
}

func (f osFile) Write(_ context.Context, buffers [][]byte) (int, Errno) {
	// Package os can neither turn appending on and off, nor write at an offset while it is on.
	if f.flags&Append != 0 {
		if _, errno := f.SetOffset(0, io.SeekEnd); errno != OK {
			return 0, errno
		}
	}
	return eachBuffer(buffers, f.host.Write)
}

func (f osFile) WriteAt(buffers [][]byte, offset int64) (int, Errno) {
	return eachBuffer(buffers, io.NewOffsetWriter(f.host, offset).Write)
}

func (f osFile) Truncate(size int64) Errno  { return errnoOf(f.host.Truncate(size)) }
func (f osFile) SetTimes(times Times) Errno { return f.setTimes(times) }
func (f osFile) Sync() Errno                { return errnoOf(f.host.Sync()) }

// rereader lets a file that cannot seek, such as one in a zip archive, do so:
// forward by skipping, and back by opening it again.
type rereader struct {
	fs.File
	fsys           fs.FS
	path           string
	actual, wanted int64
}

func (r *rereader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.wanted
	case io.SeekEnd:
		info, err := r.Stat()
		if err != nil {
			return 0, err
		}
		offset += info.Size()
	}
	if offset < 0 {
		return 0, fs.ErrInvalid
	}
	r.wanted = offset
	return offset, nil
}

func (r *rereader) Read(buffer []byte) (int, error) {
	if r.wanted < r.actual {
		file, err := r.fsys.Open(r.path)
		if err != nil {
			return 0, err
		}
		_ = r.Close() // it was only read
		r.File, r.actual = file, 0
	}
	if r.wanted > r.actual {
		skipped, err := io.CopyN(io.Discard, r.File, r.wanted-r.actual)
		if r.actual += skipped; err != nil {
			return 0, err
		}
	}
	n, err := r.File.Read(buffer)
	r.actual += int64(n)
	r.wanted = r.actual
	return n, err
}

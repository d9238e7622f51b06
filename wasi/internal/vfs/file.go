// Package vfs gives host folders, fs.FS trees and Go streams one POSIX-like
// face, and keeps every path beneath the directory it starts from. Its numbers
// are those of WASI preview 1, but it knows nothing of guest memory.
//
// Nothing here is safe for concurrent use.
package vfs

import (
	"context"
	"time"
)

// File is an open file, stream or directory.
type File interface {
	Type() FileType
	Seekable() bool
	Flags() Flags
	// SetFlags changes Append and Nonblock, and ignores the other flags.
	SetFlags(Flags) Errno

	// Read and Write wait unless Nonblock is set, and give EINTR once ctx ends.
	// These and their positioned forms need at least one buffer and no empty
	// ones, may change the list of buffers, and report any other error only if
	// they moved no byte.
	Read(ctx context.Context, buffers [][]byte) (int, Errno)
	Write(ctx context.Context, buffers [][]byte) (int, Errno)
	ReadAt(buffers [][]byte, offset int64) (int, Errno)
	WriteAt(buffers [][]byte, offset int64) (int, Errno)
	SetOffset(offset int64, whence int) (int64, Errno)

	Stat() (Stat, Errno)
	Truncate(size int64) Errno
	SetTimes(Times) Errno
	Sync() Errno
	Close() Errno

	// readiness tells Poll what to wait for.
	readiness(write bool) readiness
}

// FileType is the kind of a file. Pipes are of the Unknown type.
type FileType uint8

// The file types.
const (
	Unknown         FileType = 0
	BlockDevice     FileType = 1
	CharacterDevice FileType = 2
	Directory       FileType = 3
	RegularFile     FileType = 4
	Socket          FileType = 6
	SymbolicLink    FileType = 7
)

// Flags are the status flags of an open file.
type Flags uint16

// The status flags.
const (
	Append Flags = 1 << iota
	DataSync
	Nonblock
	ReadSync
	Sync

	AllFlags  = Sync<<1 - 1
	syncFlags = DataSync | ReadSync | Sync
)

// Stat describes a file. Its times are in nanoseconds since 1970.
type Stat struct {
	Device, Inode, Links        uint64
	Size                        int64
	Accessed, Modified, Changed int64
	Type                        FileType

	writable bool // its mode lets someone write it; known only for the files of a Unix host
}

// Times are the times to give a file. A zero one is left as it is.
type Times struct{ Accessed, Modified time.Time }

// OpenOptions say how to open a file.
type OpenOptions struct {
	Read, Write                 bool
	Create, Exclusive, Truncate bool
	Directory                   bool // fail unless it is one
	Follow                      bool // follow a symbolic link at the end of the path
	Flags                       Flags
}

func (o OpenOptions) changesFile() bool { return o.Write || o.Create || o.Truncate }

// basicFile answers as a stream that can do nothing. Files embed it and override what they can do.
type basicFile struct {
	kind  FileType
	flags Flags
}

func (f *basicFile) Type() FileType { return f.kind }
func (f *basicFile) Flags() Flags   { return f.flags }

func (f *basicFile) SetFlags(flags Flags) Errno {
	f.flags = f.flags&syncFlags | flags&^syncFlags
	return OK
}

func (f *basicFile) Stat() (Stat, Errno) { return Stat{Type: f.kind, Links: 1}, OK }

func (*basicFile) Seekable() bool                               { return false }
func (*basicFile) Read(context.Context, [][]byte) (int, Errno)  { return 0, EBADF }
func (*basicFile) Write(context.Context, [][]byte) (int, Errno) { return 0, EBADF }
func (*basicFile) ReadAt([][]byte, int64) (int, Errno)          { return 0, ESPIPE }
func (*basicFile) WriteAt([][]byte, int64) (int, Errno)         { return 0, ESPIPE }
func (*basicFile) SetOffset(int64, int) (int64, Errno)          { return 0, ESPIPE }
func (*basicFile) Truncate(int64) Errno                         { return EINVAL }
func (*basicFile) SetTimes(Times) Errno                         { return ENOTSUP }
func (*basicFile) Sync() Errno                                  { return EINVAL }
func (*basicFile) Close() Errno                                 { return OK }
func (*basicFile) readiness(bool) readiness                     { return readiness{} }

// guardedFile refuses the changes that a host allows, or may allow, on a file
// whatever it was opened for.
type guardedFile struct {
	File
	refusal Errno
}

func (f guardedFile) Truncate(int64) Errno { return f.refusal }
func (f guardedFile) SetTimes(Times) Errno { return f.refusal }

// transferred is the result of a read or write that moved n bytes and then met errno.
func transferred(n int, errno Errno) (int, Errno) {
	if n > 0 {
		return n, OK
	}
	return 0, errno
}

// skip drops the first n bytes of buffers.
func skip(buffers [][]byte, n int) [][]byte {
	for len(buffers) > 0 && n >= len(buffers[0]) {
		n -= len(buffers[0])
		buffers = buffers[1:]
	}
	if len(buffers) > 0 {
		buffers[0] = buffers[0][n:]
	}
	return buffers
}

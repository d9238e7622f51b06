//go:build linux || darwin

package vfs

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/honejit/hone/internal/native"
)

// MountHost opens a folder of the host.
func MountHost(path string, readOnly bool) (*Dir, error) {
	fd, err := retry(func() (int, error) { return unix.Open(path, unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	dir := newDir(hostFolder(fd))
	dir.readOnly = readOnly
	return dir, nil
}

// hostFolder is the descriptor of a directory.
type hostFolder int

// enterFlags open a directory to look names up in it.
const enterFlags = searchOnly | unix.O_DIRECTORY | unix.O_CLOEXEC

func (f hostFolder) enter(name string) (folder, Errno) {
	fd, err := f.openat(name, enterFlags)
	return hostFolder(fd), errnoOf(err)
}

func (f hostFolder) open(name string, options OpenOptions) (File, Errno) {
	fd, err := f.openat(name, options.unixFlags())
	if err != nil {
		return nil, errnoOf(err)
	}
	return adopt(fd, options)
}

func (f hostFolder) openat(name string, flags int) (int, error) {
	return retry(func() (int, error) { return unix.Openat(int(f), name, flags|unix.O_NOFOLLOW, fileMode) })
}

// unixFlags always has O_NONBLOCK, so that no pipe or device can hold a thread: waiting is left to Poll.
// Truncating is left to admitWriting.
func (o OpenOptions) unixFlags() int {
	if o.Truncate {
		o.Read, o.Write, o.Truncate = o.Read || !o.Write, true, false
	}
	return o.osFlags() | unix.O_CLOEXEC | unix.O_NOCTTY | unix.O_NONBLOCK |
		flagIf(o.Directory, unix.O_DIRECTORY) | flagIf(o.Flags&Append != 0, unix.O_APPEND)
}

// adopt makes a File of a descriptor that was just opened.
func adopt(fd int, options OpenOptions) (File, Errno) {
	if options.Directory {
		return newDir(hostFolder(fd)), OK
	}
	file, stat := newHostFile(fd, options.Flags)
	if options.Write || options.Truncate {
		if errno := file.admitWriting(stat, options); errno != OK {
			file.Close()
			return nil, errno
		}
	}
	switch {
	case file.kind == Directory:
		return newDir(hostFolder(fd)), OK
	case file.kind == RegularFile && options.Flags&Append == 0:
		return &privateFile{hostFile: *file}, OK
	case file.seekable:
		return file, OK
	default:
		return &hostStream{hostFile: file}, OK
	}
}

// admitWriting finishes opening a file for writing. It refuses one that nobody may write, which the host
// lets root open. Entries of hone's cache are such files, and a guest that changed one could run any code.
// So it could by changing a precompiled file that this process has mapped.
func (f *hostFile) admitWriting(stat Stat, options OpenOptions) Errno {
	switch {
	case !stat.writable:
		return EACCES
	case native.IsMapped(native.FileID{Device: stat.Device, Inode: stat.Inode}):
		return ETXTBSY
	case !options.Truncate || f.kind != RegularFile:
		return OK
	case stat.Size == 0 && time.Since(time.Unix(0, stat.Modified)).Abs() < time.Second:
		return OK // it has probably just been made, and ext4 would flush it on closing
	}
	return f.Truncate(0)
}

func (f hostFolder) stat(name string) (Stat, Errno) {
	var stat unix.Stat_t
	errno := call(func() error { return unix.Fstatat(int(f), name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return statOfHost(&stat), errno
}

func (f hostFolder) readlink(name string) (string, Errno) {
	var buffer [MaxPath]byte
	n, err := retry(func() (int, error) { return unix.Readlinkat(int(f), name, buffer[:]) })
	return string(buffer[:max(n, 0)]), errnoOf(err)
}

var direntBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (f hostFolder) list(add func(Entry)) Errno {
	if _, err := unix.Seek(int(f), 0, io.SeekStart); err != nil {
		return errnoOf(err)
	}
	buffer := direntBuffers.Get().(*[32 << 10]byte)
	defer direntBuffers.Put(buffer)
	for {
		n, err := retry(func() (int, error) { return unix.ReadDirent(int(f), buffer[:]) })
		if n <= 0 {
			return errnoOf(err)
		}
		parseDirents(buffer[:n], add)
	}
}

// parseDirents reads the host's struct dirent, in which the name follows the type.
func parseDirents(records []byte, add func(Entry)) {
	const lengthOffset = 16
	for len(records) > 0 {
		length := binary.NativeEndian.Uint16(records[lengthOffset:])
		name, _, _ := bytes.Cut(records[direntTypeOffset+1:length], []byte{0})
		// A DT_ value is the S_IF value, shifted.
		add(Entry{name, binary.NativeEndian.Uint64(records), typeOfHostMode(uint32(records[direntTypeOffset]) << 12)})
		records = records[length:]
	}
}

func (f hostFolder) sync() Errno  { return call(func() error { return unix.Fsync(int(f)) }) }
func (f hostFolder) close() Errno { return errnoOf(unix.Close(int(f))) }

func (f hostFolder) mkdir(name string) Errno {
	return call(func() error { return unix.Mkdirat(int(f), name, dirMode) })
}

func (f hostFolder) rmdir(name string) Errno {
	return call(func() error { return unix.Unlinkat(int(f), name, unix.AT_REMOVEDIR) })
}

func (f hostFolder) unlink(name string) Errno {
	errno := call(func() error { return unix.Unlinkat(int(f), name, 0) })
	if errno == EPERM && (place{in: f, name: name}).checkIsDir() == OK {
		return EISDIR // as on Linux
	}
	return errno
}

func (f hostFolder) symlink(target, name string) Errno {
	return call(func() error { return unix.Symlinkat(target, int(f), name) })
}

func (f hostFolder) link(name string, to folder, toName string) Errno {
	other, ok := to.(hostFolder)
	if !ok {
		return EXDEV
	}
	return call(func() error { return unix.Linkat(int(f), name, int(other), toName, 0) })
}

func (f hostFolder) rename(name string, to folder, toName string) Errno {
	other, ok := to.(hostFolder)
	if !ok {
		return EXDEV
	}
	return call(func() error { return unix.Renameat(int(f), name, int(other), toName) })
}

func (f hostFolder) setTimes(name string, times Times) Errno {
	return setTimesAt(int(f), name, times, unix.AT_SYMLINK_NOFOLLOW)
}

func setTimesAt(fd int, name string, times Times, flags int) Errno {
	specs := []unix.Timespec{{Nsec: omitTime}, {Nsec: omitTime}}
	for i, t := range []time.Time{times.Accessed, times.Modified} {
		if !t.IsZero() {
			specs[i] = unix.NsecToTimespec(t.UnixNano())
		}
	}
	return call(func() error { return unix.UtimesNanoAt(fd, name, specs, flags) })
}

// retry repeats a system call that a signal interrupts.
func retry(syscall func() (int, error)) (int, error) {
	for {
		if n, err := syscall(); err != unix.EINTR {
			return n, err
		}
	}
}

// call is retry for a system call with no result.
func call(syscall func() error) Errno {
	_, err := retry(func() (int, error) { return 0, syscall() })
	return errnoOf(err)
}

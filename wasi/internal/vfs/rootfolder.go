package vfs

import (
	"os"
	"path/filepath"
)

// MountRoot opens a host folder through os.Root, which every system has.
// MountHost does the same, faster and closer to POSIX where it can.
func MountRoot(path string, readOnly bool) (*Dir, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	dir := newDir(rootFolder{fsFolder{root.FS(), ".", newDevice()}, &sharedRoot{Root: root, users: 1}})
	dir.readOnly = readOnly
	return dir, nil
}

// rootFolder is a directory known by its path in an os.Root, which keeps that
// path inside the mount even if it comes to mean something else.
type rootFolder struct {
	fsFolder
	root *sharedRoot
}

// sharedRoot stays open as long as one of its folders does.
type sharedRoot struct {
	*os.Root
	users int
}

func (f rootFolder) child(name string) rootFolder {
	f.root.users++
	return rootFolder{f.fsFolder.child(name), f.root}
}

func (f rootFolder) close() Errno {
	if f.root.users--; f.root.users > 0 {
		return OK
	}
	return errnoOf(f.root.Close())
}

func (f rootFolder) enter(name string) (folder, Errno) {
	if _, errno := f.fsFolder.enter(name); errno != OK {
		return nil, errno
	}
	return f.child(name), OK
}

func (f rootFolder) open(name string, options OpenOptions) (File, Errno) {
	isDir, errno := f.checkOpen(name, options)
	if errno != OK {
		return nil, errno
	}
	if isDir {
		return newDir(f.child(name)), OK
	}
	file, err := f.root.OpenFile(f.join(name), options.osFlags(), fileMode)
	if err != nil {
		return nil, errnoOf(err)
	}
	setTimes := func(times Times) Errno { return f.setTimes(name, times) }
	return osFile{f.newFile(name, file, options.Flags), file, setTimes}, OK
}

func (f rootFolder) mkdir(name string) Errno { return errnoOf(f.root.Mkdir(f.join(name), dirMode)) }

func (f rootFolder) rmdir(name string) Errno {
	if name == "." {
		return EINVAL
	}
	if errno := (place{in: f, name: name}).checkIsDir(); errno != OK {
		return errno
	}
	if errno := errnoOf(f.root.Remove(f.join(name))); errno != EEXIST {
		return errno
	}
	return ENOTEMPTY
}

func (f rootFolder) unlink(name string) Errno {
	if stat, _ := f.stat(name); stat.Type == Directory {
		return EISDIR
	}
	return errnoOf(f.root.Remove(f.join(name)))
}

func (f rootFolder) symlink(target, name string) Errno {
	if target = filepath.FromSlash(target); filepath.VolumeName(target) != "" || os.IsPathSeparator(target[0]) {
		return escapes
	}
	return errnoOf(f.root.Symlink(target, f.join(name)))
}

func (f rootFolder) link(name string, to folder, toName string) Errno {
	return f.withinRoot(f.root.Link, name, to, toName)
}

func (f rootFolder) rename(name string, to folder, toName string) Errno {
	return f.withinRoot(f.root.Rename, name, to, toName)
}

func (f rootFolder) withinRoot(do func(from, to string) error, name string, to folder, toName string) Errno {
	other, ok := to.(rootFolder)
	if !ok || other.root != f.root {
		return EXDEV
	}
	return errnoOf(do(f.join(name), other.join(toName)))
}

func (f rootFolder) setTimes(name string, times Times) Errno {
	if stat, _ := f.stat(name); stat.Type == SymbolicLink {
		return ENOTSUP // Chtimes would follow it
	}
	return errnoOf(f.root.Chtimes(f.join(name), times.Accessed, times.Modified))
}

// The permissions of what a guest makes, before the umask.
const (
	fileMode = 0o666
	dirMode  = 0o777
)

// osFlags returns the flags for opening that every system has, but for O_APPEND.
func (o OpenOptions) osFlags() int {
	access := os.O_RDONLY
	if o.Write && o.Read {
		access = os.O_RDWR
	} else if o.Write {
		access = os.O_WRONLY
	}
	return access | flagIf(o.Create, os.O_CREATE) | flagIf(o.Exclusive, os.O_EXCL) |
		flagIf(o.Truncate, os.O_TRUNC) | flagIf(o.Flags&syncFlags != 0, os.O_SYNC)
}

func flagIf(on bool, flag int) int {
	if on {
		return flag
	}
	return 0
}

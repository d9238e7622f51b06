package vfs

import (
	"cmp"
	"hash/fnv"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"sync/atomic"
)

// MountFS returns the top of fsys as a read-only directory.
func MountFS(fsys fs.FS) *Dir {
	dir := newDir(fsFolder{fsys: fsys, path: ".", device: newDevice()})
	dir.readOnly = true
	return dir
}

var devices atomic.Uint64

// newDevice returns a device number for a file system that has none, above those that hosts use.
func newDevice() uint64 { return 1<<62 + devices.Add(1) }

// fsFolder is a directory of an fs.FS. Since Open follows symbolic links, in
// os.DirFS even out of the tree, each name is looked at before it is used.
type fsFolder struct {
	fsys   fs.FS
	path   string
	device uint64
}

func (f fsFolder) child(name string) fsFolder {
	f.path = f.join(name)
	return f
}

func (f fsFolder) join(name string) string { return path.Join(f.path, name) }

func (f fsFolder) enter(name string) (folder, Errno) {
	return f.child(name), place{in: f, name: name}.checkIsDir()
}

func (f fsFolder) open(name string, options OpenOptions) (File, Errno) {
	isDir, errno := f.checkOpen(name, options)
	if errno != OK {
		return nil, errno
	}
	if isDir {
		return newDir(f.child(name)), OK
	}
	file, err := f.fsys.Open(f.join(name))
	if err != nil {
		return nil, errnoOf(err)
	}
	if _, ok := file.(io.Seeker); !ok {
		file = &rereader{File: file, fsys: f.fsys, path: f.join(name)}
	}
	return f.newFile(name, file.(seekableFile), options.Flags), OK
}

// checkOpen gives the errors of open that depend on what is there already.
func (f fsFolder) checkOpen(name string, options OpenOptions) (isDir bool, errno Errno) {
	stat, errno := f.stat(name)
	switch {
	case errno == ENOENT && options.Create:
		return false, OK
	case errno != OK:
		return false, errno
	case options.Exclusive:
		return false, EEXIST
	case stat.Type != Directory && options.Directory:
		return false, ENOTDIR
	case stat.Type == SymbolicLink:
		return false, ELOOP
	case stat.Type == Directory && options.changesFile():
		return false, EISDIR
	case stat.Type != Directory && stat.Type != RegularFile:
		return false, ENXIO // opening a pipe or a device could block beyond recall
	}
	return stat.Type == Directory, OK
}

func (f fsFolder) newFile(name string, file seekableFile, flags Flags) *fsFile {
	return &fsFile{basicFile: basicFile{RegularFile, flags}, file: file, device: f.device, inode: inodeOf(f.join(name))}
}

func (f fsFolder) stat(name string) (Stat, Errno) {
	info, err := fs.Lstat(f.fsys, f.join(name))
	if err != nil {
		return Stat{}, errnoOf(err)
	}
	return statOf(info, f.device, inodeOf(f.join(name))), OK
}

func (f fsFolder) readlink(name string) (string, Errno) {
	if stat, errno := f.stat(name); stat.Type != SymbolicLink {
		return "", cmp.Or(errno, EINVAL)
	}
	target, err := fs.ReadLink(f.fsys, f.join(name))
	return filepath.ToSlash(target), errnoOf(err)
}

func (f fsFolder) list(add func(Entry)) Errno {
	entries, err := fs.ReadDir(f.fsys, f.path)
	if err != nil {
		return errnoOf(err)
	}
	add(Entry{[]byte("."), inodeOf(f.path), Directory})
	add(Entry{[]byte(".."), inodeOf(path.Dir(f.path)), Directory})
	for _, entry := range entries {
		add(Entry{[]byte(entry.Name()), inodeOf(f.join(entry.Name())), typeOfMode(entry.Type())})
	}
	return OK
}

func (fsFolder) sync() Errno  { return OK }
func (fsFolder) close() Errno { return OK }

// inodeOf makes up an inode number, which programs compare to tell files apart.
func inodeOf(path string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path)) // cannot fail
	return hash.Sum64()
}

func statOf(info fs.FileInfo, device, inode uint64) Stat {
	var modified int64
	if t := info.ModTime(); t.Unix() >= 0 {
		modified = t.UnixNano()
	}
	return Stat{
		Device: device, Inode: inode, Links: 1, Size: info.Size(), Type: typeOfMode(info.Mode()),
		Accessed: modified, Modified: modified, Changed: modified,
	}
}

func typeOfMode(mode fs.FileMode) FileType {
	switch mode.Type() {
	case 0:
		return RegularFile
	case fs.ModeDir:
		return Directory
	case fs.ModeSymlink:
		return SymbolicLink
	case fs.ModeDevice:
		return BlockDevice
	case fs.ModeDevice | fs.ModeCharDevice:
		return CharacterDevice
	case fs.ModeSocket:
		return Socket
	}
	return Unknown
}

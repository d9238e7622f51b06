package vfs

import (
	"cmp"
	"strings"
)

// Dir is an open directory. Paths given to it cannot lead above it, and all
// that is opened through a read-only Dir is read-only.
type Dir struct {
	basicFile
	folder   folder
	readOnly bool
}

// Entry is a name in a directory. Name is valid only until the next entry.
type Entry struct {
	Name  []byte
	Inode uint64
	Type  FileType
}

func newDir(f folder) *Dir {
	return &Dir{basicFile: basicFile{kind: Directory}, folder: f}
}

// SetOffset fails: a directory has no offset.
func (*Dir) SetOffset(int64, int) (int64, Errno) { return 0, EBADF }

// Stat describes the directory.
func (d *Dir) Stat() (Stat, Errno) { return d.folder.stat(".") }

// SetTimes sets the directory's times.
func (d *Dir) SetTimes(times Times) Errno { return d.SetTimesAt(".", false, times) }

// Sync writes the directory to storage.
func (d *Dir) Sync() Errno { return d.folder.sync() }

// Close closes the directory. What was opened through it stays open.
func (d *Dir) Close() Errno { return d.folder.close() }

// List calls add for every entry, "." and ".." among them.
func (d *Dir) List(add func(Entry)) Errno { return d.folder.list(add) }

// Open opens a file or directory.
func (d *Dir) Open(path string, options OpenOptions) (File, Errno) {
	switch {
	case options.Create && options.Directory:
		return nil, EINVAL
	case d.readOnly && options.changesFile():
		return nil, EROFS
	}
	options.Exclusive = options.Exclusive && options.Create
	options.Follow = options.Follow && !options.Exclusive
	file, errno := d.open(path, options)
	if dir, ok := file.(*Dir); ok {
		dir.readOnly, dir.flags = d.readOnly, options.Flags
	} else if errno == OK && d.readOnly {
		file = guardedFile{file, EROFS}
	}
	return file, errno
}

func (d *Dir) open(path string, options OpenOptions) (File, Errno) {
	if fast, ok := d.folder.(shortcuts); ok {
		if file, errno, done := fast.openPath(path, options); done {
			return file, errno
		}
	}
	p, errno := locateTarget(d.folder, path, options.Follow)
	if errno != OK {
		return nil, errno
	}
	defer p.release()
	if p.mustBeDir && options.Create {
		return nil, EISDIR
	}
	options.Directory = options.Directory || p.mustBeDir
	return p.in.open(p.name, options)
}

// StatAt describes the file at a path.
func (d *Dir) StatAt(path string, follow bool) (Stat, Errno) {
	// A lone name needs no confining, unless it turns out to be a link.
	if fast, ok := d.folder.(shortcuts); ok && strings.Contains(path, "/") {
		if stat, errno, done := fast.statPath(path, follow); done {
			return stat, errno
		}
	}
	// Few files are links, and looking first saves asking whether this one is.
	stat, errno := d.statAt(path, false)
	if follow && stat.Type == SymbolicLink {
		return d.statAt(path, true)
	}
	return stat, errno
}

func (d *Dir) statAt(path string, follow bool) (Stat, Errno) {
	p, errno := d.existing(path, follow)
	if errno != OK {
		return Stat{}, errno
	}
	defer p.release()
	return p.in.stat(p.name)
}

// Readlink returns the text of a symbolic link.
func (d *Dir) Readlink(path string) (string, Errno) {
	p, errno := d.existing(path, false)
	if errno != OK {
		return "", errno
	}
	defer p.release()
	return p.in.readlink(p.name)
}

// SetTimesAt sets the times of the file at a path.
func (d *Dir) SetTimesAt(path string, follow bool, times Times) Errno {
	return d.changeExisting(path, follow, func(in writableFolder, p place) Errno { return in.setTimes(p.name, times) })
}

// Mkdir makes a directory.
func (d *Dir) Mkdir(path string) Errno {
	return d.change(path, func(in writableFolder, p place) Errno { return in.mkdir(p.name) })
}

// Rmdir removes an empty directory.
func (d *Dir) Rmdir(path string) Errno {
	return d.change(path, func(in writableFolder, p place) Errno { return in.rmdir(p.name) })
}

// Unlink removes a name that is not a directory's.
func (d *Dir) Unlink(path string) Errno {
	return d.change(path, func(in writableFolder, p place) Errno {
		if p.mustBeDir {
			return cmp.Or(p.checkIsDir(), EISDIR)
		}
		return in.unlink(p.name)
	})
}

// Symlink makes a symbolic link. An absolute target is refused: no guest could
// follow it, and it would be a snare for programs of the host.
func (d *Dir) Symlink(target, path string) Errno {
	if errno := checkPath(target); errno != OK {
		return errno
	}
	return d.create(path, func(in writableFolder, p place) Errno { return in.symlink(target, p.name) })
}

// Link gives a file another name. Its own directory must be writable too, or
// the file could be changed through the new name.
func (d *Dir) Link(path string, follow bool, to *Dir, toPath string) Errno {
	return d.changeExisting(path, follow, func(in writableFolder, from place) Errno {
		return to.create(toPath, func(_ writableFolder, p place) Errno { return in.link(from.name, p.in, p.name) })
	})
}

// Rename moves a file or directory.
func (d *Dir) Rename(path string, to *Dir, toPath string) Errno {
	return d.change(path, func(in writableFolder, from place) Errno {
		return to.change(toPath, func(_ writableFolder, p place) Errno {
			if from.name == "." || p.name == "." {
				return EBUSY
			}
			if from.mustBeDir || p.mustBeDir {
				if errno := from.checkIsDir(); errno != OK {
					return errno
				}
			}
			return in.rename(from.name, p.in, p.name)
		})
	})
}

// edit changes what is at a place; in is the place's folder.
type edit func(in writableFolder, p place) Errno

// change edits the last name of a path, even if it is a symbolic link.
func (d *Dir) change(path string, do edit) Errno {
	p, errno := locate(d.folder, path)
	if errno != OK {
		return errno
	}
	return d.apply(p, do)
}

// changeExisting edits the file that a path refers to.
func (d *Dir) changeExisting(path string, follow bool, do edit) Errno {
	p, errno := d.existing(path, follow)
	if errno != OK {
		return errno
	}
	return d.apply(p, do)
}

// create makes something that is not a directory, so its path cannot end in a slash.
func (d *Dir) create(path string, do edit) Errno {
	return d.change(path, func(in writableFolder, p place) Errno {
		if p.mustBeDir {
			_, errno := in.stat(p.name)
			return cmp.Or(errno, EEXIST)
		}
		return do(in, p)
	})
}

// apply is the only way to a writableFolder. It releases p.
func (d *Dir) apply(p place, do edit) Errno {
	defer p.release()
	if d.readOnly {
		return EROFS
	}
	return do(p.in.(writableFolder), p)
}

// existing finds the file that a path refers to, which must be a directory if the path ends in a slash.
func (d *Dir) existing(path string, follow bool) (place, Errno) {
	p, errno := locateTarget(d.folder, path, follow)
	if errno == OK && p.mustBeDir {
		if errno = p.checkIsDir(); errno != OK {
			p.release()
		}
	}
	return p, errno
}

func (p place) checkIsDir() Errno {
	stat, errno := p.in.stat(p.name)
	if errno == OK && stat.Type != Directory {
		return ENOTDIR
	}
	return errno
}

package vfs

import (
	"cmp"
	"strings"
)

// Limits on the work and the host descriptors that one path can cost.
const (
	MaxPath  = 4096 // bytes
	maxLinks = 40
	maxDepth = 256
)

// escapes is the answer to a path that leads out of its directory.
const escapes = EPERM

// folder is a directory of some file system. Its methods take one name, which
// may be "." but never "..", and never follow a symbolic link. That is all the
// sandbox asks of a file system: whatever is renamed meanwhile, a walk can only
// step from a folder to one of its children.
type folder interface {
	enter(name string) (folder, Errno)
	// open gives ELOOP or ENOTDIR for a symbolic link, and a *Dir for a directory.
	open(name string, options OpenOptions) (File, Errno)
	stat(name string) (Stat, Errno)
	readlink(name string) (string, Errno)
	list(add func(Entry)) Errno
	sync() Errno
	close() Errno
}

// writableFolder is a folder that can change.
type writableFolder interface {
	folder
	mkdir(name string) Errno
	rmdir(name string) Errno
	unlink(name string) Errno
	symlink(target, name string) Errno
	link(name string, to folder, toName string) Errno
	rename(name string, to folder, toName string) Errno
	setTimes(name string, times Times) Errno
}

// shortcuts is a folder whose host can confine a whole path in one step. If a
// method reports false, it has changed nothing and the path must be walked.
type shortcuts interface {
	enterPath(path string) (folder, Errno, bool)
	openPath(path string, options OpenOptions) (File, Errno, bool)
	statPath(path string, follow bool) (Stat, Errno, bool)
}

// place is where a path leads: a name, which need not exist, in a folder.
type place struct {
	in        folder
	name      string
	mustBeDir bool // the path ended in a slash
	owned     bool // the folder was opened on the way
}

func (p place) release() {
	if p.owned {
		p.in.close()
	}
}

func checkPath(path string) Errno {
	switch {
	case path == "":
		return ENOENT
	case strings.IndexByte(path, 0) >= 0:
		return EINVAL
	case path[0] == '/':
		return escapes
	}
	return OK
}

// locate finds the place of a path's last name, which may be a symbolic link.
func locate(start folder, path string) (place, Errno) {
	if errno := checkPath(path); errno != OK {
		return place{}, errno
	}
	slash := strings.LastIndexByte(path, '/')
	name := path[slash+1:]
	if name == "" || name == ".." {
		return walk(start, path, false)
	}
	if slash < 0 {
		return place{in: start, name: name}, OK
	}
	if fast, ok := start.(shortcuts); ok {
		if parent, errno, done := fast.enterPath(path[:slash]); done {
			return place{in: parent, name: name, owned: true}, errno
		}
	}
	return walk(start, path, false)
}

// locateTarget finds the place of the file that a path refers to. As in POSIX,
// a trailing slash follows a link whatever follow says.
func locateTarget(start folder, path string, follow bool) (place, Errno) {
	if !follow && !strings.HasSuffix(path, "/") {
		return locate(start, path)
	}
	if errno := checkPath(path); errno != OK {
		return place{}, errno
	}
	return walk(start, path, true)
}

// walk resolves a path one name at a time. It takes ".." back along the folders
// it came through, never asking the host for a parent, and splices in the text
// of symbolic links itself.
func walk(start folder, path string, follow bool) (place, Errno) {
	trail := trail{start}
	defer trail.close()
	for links := 0; ; {
		name, rest, slashed := strings.Cut(path, "/")
		rest = strings.TrimLeft(rest, "/")
		errno := OK
		if name == ".." || rest != "" {
			if errno = trail.step(name); errno == OK {
				path = cmp.Or(rest, ".")
				continue
			}
		}
		if name != ".." && (errno != OK || follow) {
			if target, notLink := trail.here().readlink(name); notLink == OK {
				if links++; links > maxLinks {
					return place{}, ELOOP
				}
				if errno := checkPath(target); errno != OK {
					return place{}, errno
				}
				path = target + path[len(name):]
				continue
			}
		}
		if errno != OK {
			return place{}, errno
		}
		return trail.arrive(name, slashed), OK
	}
}

// trail is the folders from the start of a walk, which it borrows, to where the walk stands.
type trail []folder

func (t trail) here() folder { return t[len(t)-1] }

func (t *trail) step(name string) Errno {
	switch {
	case name == ".":
	case name == ".." && len(*t) == 1:
		return escapes
	case name == "..":
		t.pop().close()
	case len(*t) > maxDepth:
		return ENAMETOOLONG
	default:
		child, errno := t.here().enter(name)
		if errno != OK {
			return errno
		}
		*t = append(*t, child)
	}
	return OK
}

func (t *trail) pop() folder {
	last := t.here()
	*t = (*t)[:len(*t)-1]
	return last
}

// arrive hands the last folder over to a place.
func (t *trail) arrive(name string, mustBeDir bool) place {
	owned := len(*t) > 1
	return place{in: t.pop(), name: name, mustBeDir: mustBeDir, owned: owned}
}

func (t *trail) close() {
	for len(*t) > 1 {
		t.pop().close()
	}
}

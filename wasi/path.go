package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// The flags of path_open.
const (
	openCreate = 1 << iota
	openDirectory
	openExclusive
	openTruncate

	openFlags = openTruncate<<1 - 1
)

// follows reads lookup flags, which say whether to follow a last symbolic link.
func (c *call) follows(lookup uint32) bool { return c.flags(lookup, 1) != 0 }

func (s *system) pathOpen(fd, lookup, pathAt, pathLength, flags uint32, asked, _ uint64, status, resultAt uint32) errno {
	s.flags(flags, openFlags)
	access := rights(asked) & (rightRead | rightWrite)
	options := vfs.OpenOptions{
		Read: access&rightRead != 0, Write: access&rightWrite != 0,
		Create: flags&openCreate != 0, Exclusive: flags&openExclusive != 0,
		Truncate: flags&openTruncate != 0, Directory: flags&openDirectory != 0,
		Follow: s.follows(lookup), Flags: s.statusFlags(status),
	}
	dir := s.dir(fd, rightPathOpen|rightIf(options.Create, rightPathCreateFile)|rightIf(options.Truncate, rightPathSetSize))
	path, result := s.path(pathAt, pathLength), s.bytes(resultAt, 4)
	opened, ok := s.files.free()
	if s.require(ok, vfs.EMFILE); s.failed() {
		return s.failure
	}
	dropped := s.files.get(fd).dropped.inheriting
	if access&dropped != 0 {
		return vfs.ENOTCAPABLE
	}
	file, errno := dir.Open(path, options)
	if errno != vfs.OK {
		return errno
	}
	if file.Type() == vfs.Directory {
		access = 0
	}
	s.files.open[opened] = &descriptor{file: file, access: access, dropped: rightsPair{dropped, dropped}}
	return put32(result, int(opened), vfs.OK)
}

func (s *system) pathFilestatGet(fd, lookup, pathAt, pathLength, resultAt uint32) errno {
	dir, follow, path := s.dir(fd, rightPathStat), s.follows(lookup), s.path(pathAt, pathLength)
	result := s.bytes(resultAt, filestatSize)
	if s.failed() {
		return s.failure
	}
	stat, errno := dir.StatAt(path, follow)
	return putFilestat(result, stat, errno)
}

func (s *system) pathFilestatSetTimes(fd, lookup, pathAt, pathLength uint32, accessed, modified uint64, flags uint32) errno {
	dir, follow, path := s.dir(fd, rightPathSetTimes), s.follows(lookup), s.path(pathAt, pathLength)
	times := s.times(accessed, modified, flags)
	if s.failed() {
		return s.failure
	}
	return dir.SetTimesAt(path, follow, times)
}

func (s *system) pathReadlink(fd, pathAt, pathLength, address, length, resultAt uint32) errno {
	dir, path := s.dir(fd, rightPathReadlink), s.path(pathAt, pathLength)
	buffer, result := s.bytes(address, length), s.bytes(resultAt, 4)
	if s.failed() {
		return s.failure
	}
	target, errno := dir.Readlink(path)
	return put32(result, copy(buffer, target), errno)
}

func (s *system) pathCreateDirectory(fd, pathAt, pathLength uint32) errno {
	return s.atPath(fd, rightPathCreateDirectory, pathAt, pathLength, (*vfs.Dir).Mkdir)
}

func (s *system) pathRemoveDirectory(fd, pathAt, pathLength uint32) errno {
	return s.atPath(fd, rightPathRemoveDirectory, pathAt, pathLength, (*vfs.Dir).Rmdir)
}

func (s *system) pathUnlinkFile(fd, pathAt, pathLength uint32) errno {
	return s.atPath(fd, rightPathUnlinkFile, pathAt, pathLength, (*vfs.Dir).Unlink)
}

func (s *system) pathSymlink(targetAt, targetLength, fd, pathAt, pathLength uint32) errno {
	target := s.path(targetAt, targetLength)
	return s.atPath(fd, rightPathSymlink, pathAt, pathLength, func(dir *vfs.Dir, path string) errno {
		return dir.Symlink(target, path)
	})
}

func (s *system) pathLink(fromFD, lookup, fromAt, fromLength, fd, pathAt, pathLength uint32) errno {
	from, follow, fromPath := s.dir(fromFD, rightPathLinkSource), s.follows(lookup), s.path(fromAt, fromLength)
	return s.atPath(fd, rightPathLinkTarget, pathAt, pathLength, func(dir *vfs.Dir, path string) errno {
		return from.Link(fromPath, follow, dir, path)
	})
}

func (s *system) pathRename(fromFD, fromAt, fromLength, fd, pathAt, pathLength uint32) errno {
	from, fromPath := s.dir(fromFD, rightPathRenameSource), s.path(fromAt, fromLength)
	return s.atPath(fd, rightPathRenameTarget, pathAt, pathLength, func(dir *vfs.Dir, path string) errno {
		return from.Rename(fromPath, dir, path)
	})
}

// atPath acts on a directory and a path, unless those or earlier arguments are wrong.
func (s *system) atPath(fd uint32, needed rights, pathAt, pathLength uint32, act func(*vfs.Dir, string) errno) errno {
	dir, path := s.dir(fd, needed), s.path(pathAt, pathLength)
	if s.failed() {
		return s.failure
	}
	return act(dir, path)
}

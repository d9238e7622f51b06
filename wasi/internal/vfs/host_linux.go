package vfs

import "golang.org/x/sys/unix"

const (
	searchOnly       = unix.O_PATH
	direntTypeOffset = 18
	omitTime         = unix.UTIME_OMIT
)

// atCurrentOffset makes preadv2 and pwritev2 act as readv and writev.
const atCurrentOffset = -1

func readNow(fd int, buffers [][]byte) (int, error) {
	return unix.Preadv2(fd, buffers, atCurrentOffset, unix.RWF_NOWAIT)
}

func writeNow(fd int, buffers [][]byte) (int, error) {
	return unix.Pwritev2(fd, buffers, atCurrentOffset, unix.RWF_NOWAIT)
}

// setFileTimes reports false before Linux 5.8.
func setFileTimes(fd int, times Times) (Errno, bool) {
	errno := setTimesAt(fd, "", times, unix.AT_EMPTY_PATH)
	return errno, errno != EINVAL
}

func (f hostFolder) enterPath(path string) (folder, Errno, bool) {
	fd, errno, done := f.openBeneath(path, enterFlags)
	return hostFolder(fd), errno, done
}

func (f hostFolder) openPath(path string, options OpenOptions) (File, Errno, bool) {
	fd, errno, done := f.openBeneath(path, options.unixFlags()|flagIf(!options.Follow, unix.O_NOFOLLOW))
	if errno != OK {
		return nil, errno, done
	}
	file, errno := adopt(fd, options)
	return file, errno, true
}

func (f hostFolder) statPath(path string, follow bool) (Stat, Errno, bool) {
	fd, errno, done := f.openBeneath(path, unix.O_PATH|unix.O_CLOEXEC|flagIf(!follow, unix.O_NOFOLLOW))
	if errno != OK {
		return Stat{}, errno, done
	}
	file := hostFile{fd: fd}
	defer file.Close()
	stat, errno := file.Stat()
	return stat, errno, true
}

// openBeneath has the kernel confine a path. It reports false if the kernel is
// too old (ENOSYS), a filter forbids the call (EPERM), or a rename elsewhere
// made it unsure of a ".." (EAGAIN).
func (f hostFolder) openBeneath(path string, flags int) (fd int, errno Errno, done bool) {
	how := unix.OpenHow{
		Flags:   uint64(flags | flagIf(flags&unix.O_PATH == 0, unix.O_LARGEFILE)),
		Mode:    uint64(flagIf(flags&unix.O_CREAT != 0, fileMode)),
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_MAGICLINKS,
	}
	fd, err := retry(func() (int, error) { return unix.Openat2(int(f), path, &how) })
	if err == unix.EXDEV {
		return fd, escapes, true
	}
	return fd, errnoOf(err), err != unix.ENOSYS && err != unix.EPERM && err != unix.EAGAIN
}

//go:build linux || darwin

package vfs

import (
	"cmp"
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// borrow returns a File that shares file's offset and leaves it open. It holds
// a duplicate, so that closing file cannot leave the guest with a stray number.
func borrow(file *os.File) File {
	fd, err := duplicate(file)
	if err != nil {
		return &basicFile{}
	}
	status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	host, _ := newHostFile(fd, Flags(flagIf(status&unix.O_APPEND != 0, int(Append))))
	host.shared = true
	if host.seekable {
		return host
	}
	return &hostStream{hostFile: host, original: file}
}

func duplicate(file *os.File) (fd int, err error) {
	raw, err := file.SyscallConn() // unlike Fd, this leaves the file's mode alone
	if err != nil {
		return 0, err
	}
	closed := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 3) })
	return fd, cmp.Or(closed, err)
}

// hostStream is a pipe, terminal or socket. It may be in blocking mode and
// shared with other processes, so it is only used when that cannot block.
type hostStream struct {
	*hostFile
	original *os.File // if borrowed
	mustPoll bool     // the host cannot try a transfer without waiting
}

// atomicWrite is how much a pipe that polls as writable is sure to take.
const atomicWrite = 512

func (s *hostStream) readiness(bool) readiness { return readiness{onHost: true, fd: s.fd} }

func (*hostStream) SetOffset(int64, int) (int64, Errno) { return 0, ESPIPE }

func (s *hostStream) Read(ctx context.Context, buffers [][]byte) (int, Errno) {
	// Trying a named pipe that has had no writer yet would show a false end.
	if s.shared {
		if n, errno := s.try(readNow, buffers); errno != EAGAIN {
			return n, errno
		}
	}
	for {
		if errno := await(ctx, s, false); errno != OK {
			return 0, errno
		}
		if n, errno := s.hostFile.Read(ctx, buffers); errno != EAGAIN {
			return n, errno
		}
	}
}

func (s *hostStream) Write(ctx context.Context, buffers [][]byte) (int, Errno) {
	total := 0
	for len(buffers) > 0 {
		n, errno := s.writeSome(ctx, buffers)
		if errno == EPIPE && s.original != nil {
			// Let package os see it too: it ends a program whose standard output is broken.
			_, _ = s.original.Write(buffers[0])
		}
		if errno == EINTR {
			return 0, errno // the guest must not take a cancelled write for a short one
		}
		if errno != OK {
			return transferred(total, errno)
		}
		total += n
		buffers = skip(buffers, n)
	}
	return total, OK
}

func (s *hostStream) writeSome(ctx context.Context, buffers [][]byte) (int, Errno) {
	mayBlock := ctx.Done() == nil && s.flags&Nonblock == 0
	if mayBlock || !s.shared {
		if n, errno := s.hostFile.Write(ctx, buffers); errno != EAGAIN {
			return n, errno
		}
	}
	for {
		if n, errno := s.try(writeNow, buffers); errno != EAGAIN {
			return n, errno
		}
		if errno := await(ctx, s, true); errno != OK {
			return 0, errno
		}
		if s.mustPoll {
			first := buffers[0]
			if n, errno := s.hostFile.Write(ctx, [][]byte{first[:min(len(first), atomicWrite)]}); errno != EAGAIN {
				return n, errno
			}
		}
	}
}

// try makes a transfer that does not wait, or gives EAGAIN if the host has no such thing.
func (s *hostStream) try(now func(fd int, buffers [][]byte) (int, error), buffers [][]byte) (int, Errno) {
	if !s.mustPoll {
		n, errno := transfer(func() (int, error) { return now(s.fd, buffers) })
		if errno != ENOTSUP && errno != ENOSYS && errno != EPERM {
			return n, errno
		}
		s.mustPoll = true
	}
	return 0, EAGAIN
}

// hostPoll gathers descriptors for one call of poll.
type hostPoll struct {
	fds     []unix.PollFd
	watches []int // the index of each one's watch
}

func (p *hostPoll) add(watch, fd int, write bool) {
	events := int16(unix.POLLIN)
	if write {
		events = unix.POLLOUT
	}
	p.fds = append(p.fds, unix.PollFd{Fd: int32(fd), Events: events})
	p.watches = append(p.watches, watch)
}

func (p *hostPoll) isEmpty() bool { return len(p.fds) == 0 }

// wait marks the watches that are ready. It may return early with none.
func (p *hostPoll) wait(watches []Watch, timeout time.Duration) (ready bool, errno Errno) {
	milliseconds := (min(timeout, time.Hour) + time.Millisecond - 1) / time.Millisecond
	if _, err := unix.Poll(p.fds, int(milliseconds)); err != nil && err != unix.EINTR {
		return false, errnoOf(err)
	}
	for i, fd := range p.fds {
		if fd.Revents != 0 {
			w := &watches[p.watches[i]]
			w.Ready, w.Hangup, ready = true, fd.Revents&(unix.POLLHUP|unix.POLLERR) != 0, true
		}
	}
	return ready, OK
}

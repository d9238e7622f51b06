package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// A guest cannot make a socket. If a standard stream is one, it is read and written as a file.

func (s *system) sockAccept(fd, _, _ uint32) errno        { return s.refuseSocket(fd) }
func (s *system) sockRecv(fd, _, _, _, _, _ uint32) errno { return s.refuseSocket(fd) }
func (s *system) sockSend(fd, _, _, _, _ uint32) errno    { return s.refuseSocket(fd) }
func (s *system) sockShutdown(fd, _ uint32) errno         { return s.refuseSocket(fd) }

func (s *system) refuseSocket(fd uint32) errno {
	file := s.file(fd, 0)
	switch {
	case s.failed():
		return s.failure
	case file.Type() == vfs.Socket:
		return vfs.ENOTSUP
	}
	return vfs.ENOTSOCK
}

package vfs

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// Errno is an error number of WASI preview 1.
type Errno uint16

// The error numbers that a guest can be given.
const (
	OK           Errno = 0
	EACCES       Errno = 2
	EAGAIN       Errno = 6
	EBADF        Errno = 8
	EBUSY        Errno = 10
	ECONNRESET   Errno = 15
	EDQUOT       Errno = 19
	EEXIST       Errno = 20
	EFAULT       Errno = 21
	EFBIG        Errno = 22
	EILSEQ       Errno = 25
	EINTR        Errno = 27
	EINVAL       Errno = 28
	EIO          Errno = 29
	EISDIR       Errno = 31
	ELOOP        Errno = 32
	EMFILE       Errno = 33
	EMLINK       Errno = 34
	ENAMETOOLONG Errno = 37
	ENFILE       Errno = 41
	ENODEV       Errno = 43
	ENOENT       Errno = 44
	ENOMEM       Errno = 48
	ENOSPC       Errno = 51
	ENOSYS       Errno = 52
	ENOTDIR      Errno = 54
	ENOTEMPTY    Errno = 55
	ENOTSOCK     Errno = 57
	ENOTSUP      Errno = 58
	ENXIO        Errno = 60
	EOVERFLOW    Errno = 61
	EPERM        Errno = 63
	EPIPE        Errno = 64
	EROFS        Errno = 69
	ESPIPE       Errno = 70
	ESTALE       Errno = 72
	ETXTBSY      Errno = 74
	EXDEV        Errno = 75
	ENOTCAPABLE  Errno = 76
)

type hostError struct {
	host  error
	guest Errno
}

// hostErrors is searched in order, so the broad errors of package fs come last.
var hostErrors = [...]hostError{
	{syscall.ENOENT, ENOENT}, {syscall.EAGAIN, EAGAIN}, {syscall.EEXIST, EEXIST},
	{syscall.ENOTDIR, ENOTDIR}, {syscall.EISDIR, EISDIR}, {syscall.EINVAL, EINVAL},
	{syscall.ELOOP, ELOOP}, {syscall.ENOTEMPTY, ENOTEMPTY}, {syscall.EACCES, EACCES},
	{syscall.EBADF, EBADF}, {syscall.EBUSY, EBUSY}, {syscall.ECONNRESET, ECONNRESET},
	{syscall.EDQUOT, EDQUOT}, {syscall.EFAULT, EFAULT}, {syscall.EFBIG, EFBIG},
	{syscall.EILSEQ, EILSEQ}, {syscall.EINTR, EINTR}, {syscall.EMFILE, EMFILE},
	{syscall.EMLINK, EMLINK}, {syscall.ENAMETOOLONG, ENAMETOOLONG}, {syscall.ENFILE, ENFILE},
	{syscall.ENODEV, ENODEV}, {syscall.ENOMEM, ENOMEM}, {syscall.ENOSPC, ENOSPC},
	{syscall.ENOSYS, ENOSYS}, {syscall.ENXIO, ENXIO}, {syscall.EOVERFLOW, EOVERFLOW},
	{syscall.EPERM, EPERM}, {syscall.EPIPE, EPIPE}, {syscall.EROFS, EROFS},
	{syscall.ESPIPE, ESPIPE}, {syscall.ESTALE, ESTALE}, {syscall.ETXTBSY, ETXTBSY},
	{syscall.EXDEV, EXDEV},
	{fs.ErrNotExist, ENOENT}, {fs.ErrExist, EEXIST}, {fs.ErrPermission, EACCES},
	{fs.ErrInvalid, EINVAL}, {fs.ErrClosed, EBADF}, {io.ErrClosedPipe, EPIPE},
	{errors.ErrUnsupported, ENOTSUP},
}

// errnoOf translates an error of the host. One it does not know becomes EIO.
func errnoOf(err error) Errno {
	if err == nil {
		return OK
	}
	for _, table := range [...][]hostError{ownErrors[:], hostErrors[:]} {
		for _, known := range table {
			if errors.Is(err, known.host) {
				return known.guest
			}
		}
	}
	return EIO
}

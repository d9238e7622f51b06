package vfs

import "golang.org/x/sys/unix"

const (
	searchOnly       = unix.O_RDONLY
	direntTypeOffset = 20
	omitTime         = -2 // UTIME_OMIT
)

func readNow(int, [][]byte) (int, error)    { return 0, unix.ENOTSUP }
func writeNow(int, [][]byte) (int, error)   { return 0, unix.ENOTSUP }
func setFileTimes(int, Times) (Errno, bool) { return OK, false }

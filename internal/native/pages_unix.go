//go:build linux || darwin

package native

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// reserve returns size bytes of inaccessible address space.
func reserve(size int) ([]byte, error) {
	return mmap(-1, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func mmap(file, size, protection, flags int) ([]byte, error) {
	start, err := unix.MmapPtr(file, 0, nil, uintptr(size), protection, flags)
	if err != nil {
		return nil, err
	}
	countMapped(size)
	return unsafe.Slice((*byte)(start), size), nil
}

// commit makes reserved pages readable and writable. They start as zeros.
func commit(pages []byte) error { return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_WRITE) }

// makeExecutable trades the right to write pages for the right to run them.
func makeExecutable(pages []byte) error {
	flushInstructions(pages)
	return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC)
}

// release gives back what reserve or trim returned.
func release(pages []byte) {
	if len(pages) > 0 {
		// It fails only if the kernel is out of mappings, and the pages then merely stay.
		_ = unix.MunmapPtr(unsafe.Pointer(&pages[0]), uintptr(len(pages)))
		countMapped(-len(pages))
	}
}

// trim gives back what it can of a reservation outside pages[start:end], and returns the rest.
func trim(pages []byte, start, end int) []byte {
	release(pages[:start])
	release(pages[end:])
	return pages[start:end]
}

// addressSpaceCapped reports whether a limit such as ulimit -v makes reserving address space costly.
func addressSpaceCapped() bool {
	var limit unix.Rlimit
	return unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < 1<<47
}

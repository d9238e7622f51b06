package native

import (
	"errors"
	"math"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// enlarge returns a reservation whose first size bytes are committed and start
// with data, which fills the front of pages. It consumes pages unless it fails.
func enlarge(pages, _ []byte, size int) ([]byte, error) {
	if len(pages) == 0 {
		return allocate(size, size)
	}
	// The kernel moves page tables rather than bytes, and needs no room for both copies.
	start, err := unix.MremapPtr(unsafe.Pointer(&pages[0]), uintptr(len(pages)), nil, uintptr(size), unix.MREMAP_MAYMOVE)
	if err != nil {
		return nil, err
	}
	countMapped(size - len(pages))
	return unsafe.Slice((*byte)(start), size), nil
}

// discard turns committed pages into zeros that take no memory.
func discard(pages []byte) error { return unix.Madvise(pages, unix.MADV_DONTNEED) }

// decommit turns committed pages back into reserved ones.
func decommit(pages []byte) error {
	if err := discard(pages); err != nil {
		return err
	}
	return unix.Mprotect(pages, unix.PROT_NONE)
}

// wipe zeroes at most warmSize bytes of committed pages, without bringing any
// into memory. Each is cleared or discarded, so it does not matter if one comes or goes meanwhile.
func wipe(pages []byte) error {
	var states [warmSize / 4096]byte
	pageSize := os.Getpagesize()
	rest := states[:len(pages)/pageSize]
	_, _, errno := unix.RawSyscall(unix.SYS_MINCORE, uintptr(addressOf(pages)), uintptr(len(pages)), uintptr(unsafe.Pointer(&states)))
	if errno != 0 {
		clear(rest)
	}
	for len(rest) > 0 {
		resident, n := rest[0]&1, 1
		for n < len(rest) && rest[n]&1 == resident {
			n++
		}
		if run := pages[:n*pageSize]; resident != 0 {
			clear(run)
		} else if err := discard(run); err != nil { // it may be in swap
			return err
		}
		pages, rest = pages[n*pageSize:], rest[n:]
	}
	return nil
}

// memoryFile returns a file of zeros that has no name, and whose pages take memory once they are touched.
func memoryFile(size int64) (*os.File, error) {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && limit.Cur < uint64(size) {
		return nil, unix.EFBIG // without the signal that would come with it
	}
	descriptor, err := unix.MemfdCreate("hone", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptor), "hone")
	if err := file.Truncate(size); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// mapTwice returns a writable and an executable view of the same zeros. Only touched pages take memory.
func mapTwice(size int) (writable, text []byte, err error) {
	file, err := memoryFile(int64(size))
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // the views outlive it
	writable, writeErr := mmap(int(file.Fd()), size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	text, runErr := mmap(int(file.Fd()), size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED)
	if err := errors.Join(writeErr, runErr); err != nil {
		release(writable)
		release(text)
		return nil, nil, err
	}
	return writable, text, nil
}

// overlay replaces committed pages by a private copy of a file, or by zeros if that is nil.
func overlay(pages []byte, file *os.File) error {
	descriptor, flags := -1, unix.MAP_FIXED|unix.MAP_PRIVATE|unix.MAP_NORESERVE
	if file != nil {
		descriptor = int(file.Fd())
	} else {
		flags |= unix.MAP_ANON
	}
	_, err := unix.MmapPtr(descriptor, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), unix.PROT_READ|unix.PROT_WRITE, flags)
	return err
}

// avoidHugePages keeps a system that uses them everywhere from using them here.
func avoidHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_NOHUGEPAGE) } // the kernel may have none

// mapFile maps a regular file for reading, and returns no pages if it cannot.
func mapFile(file *os.File) mapping {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > math.MaxInt {
		return mapping{}
	}
	stat := info.Sys().(*syscall.Stat_t)
	pages, _ := mmap(int(file.Fd()), int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_POPULATE)
	return mapping{pages, FileID{uint64(stat.Dev), stat.Ino}} //nolint:unconvert // it is narrower on some CPUs
}

// runInPlace makes part of a mapped file executable, and reports whether it could.
// The kernel keeps the instruction cache right for the pages of files.
func runInPlace(text []byte) bool { return unix.Mprotect(text, unix.PROT_READ|unix.PROT_EXEC) == nil }

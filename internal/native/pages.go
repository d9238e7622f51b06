package native

import (
	"errors"
	"math"
	"sync/atomic"
)

// headroom is the address space that is left to Go under a cap, and of a 32-bit process's
// first 2 GiB: a guest can be told that memory ran out, whereas Go's runtime would end the process.
const headroom = 256 << 20

var errAddressSpace = errors.New("not enough address space")

// mappedBytes counts what this package has mapped, but only in a 32-bit process.
var mappedBytes atomic.Int64

func countMapped(bytes int) {
	if PointerSize == 4 {
		mappedBytes.Add(int64(bytes))
	}
}

// checkRoom returns an error unless the process can spare size bytes of address space.
func checkRoom(size uint64) error {
	if size+uint64(mappedBytes.Load()) > math.MaxInt-headroom {
		return errAddressSpace
	}
	if !addressSpaceCapped() {
		return nil
	}
	probe, err := reserve(int(size) + headroom)
	if err != nil {
		return errAddressSpace
	}
	release(probe)
	return nil
}

// allocate returns size bytes of zeros, in a reservation of capacity bytes.
func allocate(size, capacity int) ([]byte, error) {
	pages, err := reserve(capacity)
	if err != nil {
		return nil, err
	}
	if err := commit(pages[:size]); err != nil {
		release(pages)
		return nil, err
	}
	return pages, nil
}

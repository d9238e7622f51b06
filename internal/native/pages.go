package native

import (
	"errors"
	"math"
)

// headroom is the address space that is left to Go under a cap, or of 32 bits: a guest can be
// told that memory ran out, whereas Go's runtime would end the process.
const headroom = 256 << 20

var errAddressSpace = errors.New("not enough address space")

// checkRoom returns an error unless the process can spare size bytes of address space.
func checkRoom(size uint64) error {
	if size > math.MaxInt-headroom {
		return errAddressSpace
	}
	if PointerSize == 8 && !addressSpaceCapped() {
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

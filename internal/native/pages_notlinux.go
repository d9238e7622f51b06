//go:build !linux

package native

import (
	"errors"
	"math"
	"os"
)

func allocateResident(size int) ([]byte, error) { return allocate(size, size) }

func enlarge(pages, data []byte, size int) ([]byte, error) {
	// Spare capacity keeps the cost of many small steps linear.
	larger, err := allocate(size, size+min(size, math.MaxInt-size))
	if err != nil {
		return nil, err
	}
	copy(larger, data)
	release(pages)
	return larger, nil
}

func discard([]byte) error { return errors.ErrUnsupported }

func decommit([]byte) error { return errors.ErrUnsupported }

func wipe([]byte) error { return errors.ErrUnsupported }

func memoryFile(int64) (*os.File, error) { return nil, errors.ErrUnsupported }

func mapTwice(int) (writable, text []byte, err error) { return nil, nil, errors.ErrUnsupported }

func overlay([]byte, *os.File) error { return errors.ErrUnsupported }

func avoidHugePages([]byte) {}

func mapFile(*os.File) mapping { return mapping{} }

func runInPlace([]byte) bool { return false }

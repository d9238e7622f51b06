package native

import (
	"os"
	"runtime"
	"sync/atomic"
)

const (
	// Copying fewer bytes than these is quicker than mapping them: to fresh pages, and to ones that a pool has kept.
	leastImageSize     = 16 << 10
	leastImageSizeWarm = 256 << 10

	// Go's runtime dies if the process runs out of mappings, and the host needs its descriptors.
	maxMappedImages = 10_240
	maxImages       = 64
)

var numImages, numMappedImages atomic.Int64

// Image is the first contents of part of a guarded [Memory]. Memories share its
// pages until they write to them. It is freed by Free or once it is unreachable.
type Image struct {
	file       *os.File
	start, end uint64
	cleanup    runtime.Cleanup
}

// NewImage returns an image of zeros that covers the bytes from start to end, or nil if none is to be had or worth having.
func NewImage(start, end uint64) *Image {
	if end < start+leastImageSize {
		return nil
	}
	page := uint64(os.Getpagesize())
	image := &Image{start: start &^ (page - 1), end: (end + page - 1) &^ (page - 1)}
	if numImages.Add(1) <= maxImages {
		image.file, _ = memoryFile(int64(image.end - image.start))
	}
	if image.file == nil {
		numImages.Add(-1)
		return nil
	}
	image.cleanup = runtime.AddCleanup(image, closeImage, image.file)
	return image
}

// Write sets the bytes at an offset in the memory. It must precede all use of the image.
func (i *Image) Write(data []byte, offset uint64) error {
	_, err := i.file.WriteAt(data, int64(offset-i.start))
	return err
}

// Free gives the image back. Memories that have it keep it.
func (i *Image) Free() {
	i.cleanup.Stop()
	closeImage(i.file)
	runtime.KeepAlive(i)
}

func closeImage(file *os.File) {
	_ = file.Close() // it is only in memory
	numImages.Add(-1)
}

// Map gives a new memory the contents of an image, and reports whether it did rather
// than leave the caller to copy them. After an error the memory can only be freed.
func (m *Memory) Map(i *Image) (bool, error) {
	defer runtime.KeepAlive(i)
	if !m.guarded || i.end > uint64(len(m.data)) || m.warm && i.end-i.start < leastImageSizeWarm {
		return false, nil
	}
	if numMappedImages.Add(1) > maxMappedImages {
		numMappedImages.Add(-1)
		return false, nil
	}
	m.image = m.data[i.start:i.end]
	return true, overlay(m.image, i.file)
}

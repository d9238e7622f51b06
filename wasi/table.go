package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// descriptor is an open file as a guest holds it.
type descriptor struct {
	file vfs.File
	// connect makes a stream's file at its first use, since that can take a
	// descriptor of the host, and many instances never print.
	connect func() vfs.File

	access    rights     // rightRead and rightWrite, as it was opened
	dropped   rightsPair // what the guest has given up
	mountedAt string
	listing   *listing
}

func (d *descriptor) close() errno {
	if d.file == nil {
		return vfs.OK
	}
	return d.file.Close()
}

// table holds descriptors by number.
type table struct {
	open      []*descriptor // nil where closed
	limit     int
	firstFree int // none below it is free
	listed    int // no fewer bytes than the listings hold
}

// get returns an open descriptor, or nil.
func (t *table) get(fd uint32) *descriptor {
	if uint64(fd) >= uint64(len(t.open)) {
		return nil
	}
	d := t.open[fd]
	if d != nil && d.file == nil {
		d.file = d.connect()
	}
	return d
}

// free returns the lowest number that is not in use, if the limit leaves one.
func (t *table) free() (fd uint32, ok bool) {
	for t.firstFree < len(t.open) && t.open[t.firstFree] != nil {
		t.firstFree++
	}
	if t.firstFree == len(t.open) && len(t.open) < t.limit {
		t.open = append(t.open, nil)
	}
	return uint32(t.firstFree), t.firstFree < len(t.open)
}

// remove frees a number, without closing its descriptor.
func (t *table) remove(fd uint32) {
	t.open[fd] = nil
	t.firstFree = min(t.firstFree, int(fd))
}

// closeAll closes every descriptor for good, and reports whether that went well.
func (t *table) closeAll() bool {
	ok := true
	for _, d := range t.open {
		if d != nil && d.close() != vfs.OK {
			ok = false
		}
	}
	*t = table{}
	return ok
}

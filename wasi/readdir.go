package wasi

import "github.com/honejit/hone/wasi/internal/vfs"

// listingBudget bounds the bytes of listings that an instance keeps, besides the newest.
const listingBudget = 32 << 20

// listing is a directory as it was when a guest began to read it, in the form
// that the guest reads. A cookie counts entries, so it stays good when files
// are removed meanwhile, and fits the 32 bits of C's telldir.
type listing struct {
	records []byte
	starts  []int
}

func (l *listing) add(entry vfs.Entry) {
	l.starts = append(l.starts, len(l.records))
	l.records = le.AppendUint64(l.records, uint64(len(l.starts))) // the next cookie
	l.records = le.AppendUint64(l.records, entry.Inode)
	l.records = le.AppendUint32(l.records, uint32(len(entry.Name)))
	l.records = le.AppendUint32(l.records, uint32(entry.Type))
	l.records = append(l.records, entry.Name...)
}

func (l *listing) from(cookie uint64) []byte {
	if cookie >= uint64(len(l.starts)) {
		return nil
	}
	return l.records[l.starts[cookie]:]
}

func (s *system) fdReaddir(fd, address, length uint32, cookie uint64, resultAt uint32) errno {
	dir, buffer, result := s.dir(fd, rightReaddir), s.bytes(address, length), s.bytes(resultAt, 4)
	if s.failed() {
		return s.failure
	}
	d := s.files.get(fd)
	if d.listing == nil || cookie == 0 {
		fresh := &listing{records: make([]byte, 0, 1024), starts: make([]int, 0, 32)}
		if errno := dir.List(fresh.add); errno != vfs.OK {
			return errno
		}
		s.files.keepListing(d, fresh)
	}
	// A full buffer, whose last entry may be cut, tells the guest that there is more.
	return put32(result, copy(buffer, d.listing.from(cookie)), vfs.OK)
}

// keepListing gives d a listing. Past the budget, others are dropped, to be read again if needed.
func (t *table) keepListing(d *descriptor, l *listing) {
	if t.listed > listingBudget {
		t.listed = 0
		for _, other := range t.open {
			if other == nil || other.listing == nil {
				continue
			}
			if size := len(other.listing.records); t.listed+size <= listingBudget/2 {
				t.listed += size
			} else {
				other.listing = nil
			}
		}
	}
	d.listing = l
	t.listed += len(l.records)
}

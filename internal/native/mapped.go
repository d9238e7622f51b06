package native

import "sync"

// FileID tells a file from every other, whatever its names.
type FileID struct{ Device, Inode uint64 }

// mappedFiles counts the mappings that [MapFile] has made of each file, and that have not been released.
var mappedFiles struct {
	sync.Mutex
	counts map[FileID]int
}

// IsMapped reports whether writing to a file would change a [File] of this process, and so the code that it runs.
func IsMapped(id FileID) bool {
	mappedFiles.Lock()
	defer mappedFiles.Unlock()
	return mappedFiles.counts[id] > 0
}

// mapping is the pages of a file.
type mapping struct {
	pages []byte
	id    FileID
}

func (m mapping) count(change int) {
	mappedFiles.Lock()
	defer mappedFiles.Unlock()
	if mappedFiles.counts == nil {
		mappedFiles.counts = map[FileID]int{}
	}
	if mappedFiles.counts[m.id] += change; mappedFiles.counts[m.id] == 0 {
		delete(mappedFiles.counts, m.id)
	}
}

func (m mapping) release() {
	release(m.pages)
	m.count(-1)
}

package native

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// stockSize is how much is mapped at once for small programs. Mapping
// each page by itself would take a tenth of the time of compiling a short function.
const stockSize = 64 << 10

// stock is what is left of it.
var stock struct {
	sync.Mutex
	pages []byte
}

// allocateResident is allocate for pages that are all about to be written, and spares them their faults.
func allocateResident(size int) (pages []byte, err error) {
	pageSize := os.Getpagesize()
	if size > pageSize {
		return mapResident(size)
	}
	stock.Lock()
	defer stock.Unlock()
	if len(stock.pages) == 0 {
		if stock.pages, err = mapResident(max(stockSize, pageSize)); err != nil {
			return nil, err
		}
	}
	pages, stock.pages = stock.pages[:pageSize:pageSize], stock.pages[pageSize:]
	return pages, nil
}

func mapResident(size int) ([]byte, error) {
	return mmap(-1, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_POPULATE)
}

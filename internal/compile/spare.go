package compile

import "sync"

// spareWorkers keeps the storage of small compilations, whose time would otherwise go to growing it.
var spareWorkers sync.Pool

// borrowWorker returns a worker for a small unit.
func borrowWorker(unit Unit, options *Options, library *library) *worker {
	w, _ := spareWorkers.Get().(*worker)
	if w == nil || w.platform != options.Platform {
		return newWorker(unit, options, library)
	}
	w.assign(unit, options, library)
	return w
}

// giveBack makes a borrowed worker a spare one.
func (w *worker) giveBack() {
	w.resign()
	spareWorkers.Put(w)
}

// resign has a worker and its helpers keep their storage, and nothing that they knew of their unit.
func (w *worker) resign() {
	for ; w != nil; w = w.shelf.helper {
		w.assignment, w.ir.Module = assignment{}, nil
	}
}

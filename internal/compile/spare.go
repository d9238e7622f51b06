package compile

import "sync"

// spareWorkers keeps the storage of small compilations, whose time would otherwise go to growing it.
var spareWorkers sync.Pool

// borrowWorker returns a worker for a small unit.
func borrowWorker(unit Unit, options *Options, library *library) *worker {
	w, _ := spareWorkers.Get().(*worker)
	if w == nil || w.options.Platform != options.Platform {
		w = new(worker)
		w.reset(unit, options, library)
	} else {
		w.assign(unit, options, library)
	}
	return w
}

// giveBack makes a borrowed worker a spare one. It keeps its storage, and nothing that it knew of its unit.
func (w *worker) giveBack() {
	*w = worker{
		options: &Options{Platform: w.options.Platform}, target: w.target, legalizer: w.legalizer,
		ir: w.ir, machine: w.machine, record: w.record, context: w.context, weights: w.weights,
		selector: w.selector, allocator: w.allocator, emitter: w.emitter,
	}
	w.ir.Module = nil
	spareWorkers.Put(w)
}

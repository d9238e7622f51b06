package compile

import "sync"

// spareWorkers keeps the storage of small compilations, whose time would otherwise go to growing it.
var spareWorkers sync.Pool

// borrowWorker returns a worker for a small unit that has no library.
func borrowWorker(unit Unit, options *Options) *worker {
	w, _ := spareWorkers.Get().(*worker)
	if w == nil || w.options.Platform != options.Platform {
		w = new(worker)
		w.reset(unit, options, nil)
		return w
	}
	w.unit, w.options, w.translate, w.context.Settings = unit, options, unit.NewTranslator(), options.Settings
	return w
}

// giveBack makes a borrowed worker a spare one, which does not keep its unit alive.
func (w *worker) giveBack() {
	w.unit, w.options, w.translate, w.ir.Module = nil, &Options{Platform: w.options.Platform}, nil, nil
	spareWorkers.Put(w)
}

package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/ssa"
)

// workPerWorker is the least work, in a unit's own measure, that is worth another goroutine and its storage.
const workPerWorker = 8 << 10

// eachFunc does a job for every function of a unit, on several workers. newJob
// is called once for each worker, and returns the job.
func eachFunc(ctx context.Context, unit Unit, options *Options, newJob func(*worker) func(ssa.Symbol) error) error {
	if !HasBackEnd(options.Platform.Arch) {
		return fmt.Errorf("compiling for %s: %w", options.Platform.Arch, errors.ErrUnsupported)
	}
	order, work := schedule(unit)
	library := newLibrary(unit, options)
	var (
		next    atomic.Int64
		mutex   sync.Mutex
		lowest  atomic.Int64 // the lowest symbol that has failed; higher ones no longer matter
		failure error
	)
	lowest.Store(int64(len(order)))
	run := func() {
		var w *worker
		if work < workPerWorker {
			w = borrowWorker(unit, options, library)
			defer w.giveBack()
		} else {
			w = newWorker(unit, options, library)
		}
		job := newJob(w)
		for i := next.Add(1) - 1; i < int64(len(order)) && ctx.Err() == nil; i = next.Add(1) - 1 {
			symbol := order[i]
			if int64(symbol) > lowest.Load() {
				continue
			}
			if err := job(symbol); err != nil {
				mutex.Lock()
				if int64(symbol) < lowest.Load() {
					lowest.Store(int64(symbol))
					failure = err
				}
				mutex.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for range cmp.Or(options.Workers, min(runtime.GOMAXPROCS(0), 1+work/workPerWorker)) - 1 {
		helpers.Go(run)
	}
	run()
	helpers.Wait()
	return cmp.Or(ctx.Err(), failure)
}

// schedule puts the functions that could keep one worker busy after the others
// are done first, the largest of them foremost. It also returns the total work.
func schedule(unit Unit) (order []ssa.Symbol, work int) {
	count := ssa.Symbol(unit.NumFuncs())
	for symbol := range count {
		work += unit.Size(symbol)
	}
	order = make([]ssa.Symbol, 0, count)
	var small []ssa.Symbol
	for symbol := range count {
		if unit.Size(symbol) > work/256 {
			order = append(order, symbol)
		} else {
			small = append(small, symbol)
		}
	}
	slices.SortStableFunc(order, func(a, b ssa.Symbol) int { return cmp.Compare(unit.Size(b), unit.Size(a)) })
	return append(order, small...), work
}

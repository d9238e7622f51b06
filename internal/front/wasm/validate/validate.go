// Package validate checks decoded modules against the rules of WebAssembly 2.0.
//
// Module does everything. A caller that wants to choose when and where bodies
// are checked calls Declarations, and then gives each goroutine a FuncValidator.
// Every error is a *module.Error; since the decoder does not read bodies, it
// may be of any kind.
package validate

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// Module validates all of m, using every processor.
func Module(m *module.Module) error {
	c, err := Declarations(m)
	if err != nil {
		return err
	}
	return c.Bodies(runtime.GOMAXPROCS(0))
}

// batchSize is how many bytes of code a worker takes at a time: enough to
// hide the cost of taking them, and to keep small modules on one goroutine.
const batchSize = 32 << 10

// Bodies validates every function body on at most the given number of
// goroutines. It reports the faulty function with the lowest index, however many they are.
func (c *Context) Bodies(workers int) error {
	bounds := batchBounds(c.m)
	errs := make([]error, len(bounds)-1)
	var next atomic.Int64
	// Batches are taken in order and always finished, so when one fails, all
	// before it still get their verdict.
	work := func() {
		var v FuncValidator
		for {
			batch := next.Add(1) - 1
			if batch >= int64(len(errs)) {
				return
			}
			for index := bounds[batch]; index < bounds[batch+1]; index++ {
				if err := v.Validate(c, index); err != nil {
					errs[batch] = err
					next.Store(int64(len(errs)))
					return
				}
			}
		}
	}
	var group sync.WaitGroup
	for range min(workers, len(errs)) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return cmp.Or(errs...)
}

// batchBounds returns the first function of each batch, and then the number of functions.
func batchBounds(m *module.Module) []uint32 {
	var bounds []uint32
	end, size := m.Count(module.KindFunc), batchSize
	for index := m.Imported[module.KindFunc]; index < end; index++ {
		if size >= batchSize {
			bounds, size = append(bounds, index), 0
		}
		size += len(m.Funcs[index].Body)
	}
	return append(bounds, end)
}

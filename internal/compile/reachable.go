package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Func is a compiled function that is not linked.
type Func struct {
	codegen.Code
	Listing *codegen.Listing // if one was asked for
	Debug   *debuginfo.Func  // if the IR had debug information
}

// Demand says which functions of a unit to compile.
type Demand struct {
	// Start names the first functions to compile, by calling want.
	Start func(want func(ssa.Symbol))
	// Follow names those that a compiled function makes necessary. Its calls do not overlap.
	Follow func(code *codegen.Code, want func(ssa.Symbol))
	// ListingName, if set, asks for listings, and gives the names of symbols in them.
	ListingName func(ssa.Symbol) string
}

// Reachable compiles the functions that are wanted, and returns them by symbol,
// with nil for the others. If several fail, the error is that of the lowest symbol.
func Reachable(ctx context.Context, unit Unit, options Options, demand Demand) ([]*Func, error) {
	if !HasBackEnd(options.Platform.Arch) {
		return nil, fmt.Errorf("compiling for %s: %w", options.Platform.Arch, errors.ErrUnsupported)
	}
	q := &demandQueue{unit: unit, library: newLibrary(unit, &options), demand: demand, funcs: make([]*Func, unit.NumFuncs())}
	q.changed.L = &q.mutex
	for symbol := range ssa.Symbol(len(q.funcs)) {
		q.work += unit.Size(symbol)
	}
	demand.Start(q.want)

	var helpers sync.WaitGroup
	for range cmp.Or(options.Workers, min(runtime.GOMAXPROCS(0), 1+q.work/workPerWorker)) - 1 {
		helpers.Go(func() { q.serve(ctx, &options) })
	}
	q.serve(ctx, &options)
	helpers.Wait()
	return q.funcs, cmp.Or(ctx.Err(), q.failure)
}

// demandQueue holds the functions that are wanted and not yet begun.
type demandQueue struct {
	unit    Unit
	library *library
	demand  Demand
	work    int // of the whole unit

	mutex        sync.Mutex
	changed      sync.Cond
	funcs        []*Func
	large, small []ssa.Symbol // the large ones go first, and ascend in size
	running      int
	failure      error
	failed       ssa.Symbol
}

func (q *demandQueue) want(symbol ssa.Symbol) {
	if q.funcs[symbol] != nil {
		return
	}
	q.funcs[symbol] = new(Func)
	if size := q.unit.Size(symbol); size > q.work/256 {
		at, _ := slices.BinarySearchFunc(q.large, size, func(s ssa.Symbol, size int) int { return cmp.Compare(q.unit.Size(s), size) })
		q.large = slices.Insert(q.large, at, symbol)
	} else {
		q.small = append(q.small, symbol)
	}
}

// serve is a worker's life.
func (q *demandQueue) serve(ctx context.Context, options *Options) {
	var store codeStore
	w := newWorker(q.unit, options, q.library)
	for symbol, f := q.take(); f != nil; symbol, f = q.take() {
		if q.demand.ListingName != nil {
			f.Listing = &codegen.Listing{FuncName: q.demand.ListingName}
			w.emitter.Listing = f.Listing
		}
		err := ctx.Err()
		if err == nil {
			err = w.compile(symbol, false, nil)
		}
		if err == nil {
			f.Code, f.Debug = store.keep(w.code), w.debug
		}
		q.done(symbol, &f.Code, err)
	}
}

// take waits for a function to compile. It returns nil once there can be no more.
func (q *demandQueue) take() (ssa.Symbol, *Func) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.large)+len(q.small) == 0 {
		if q.running == 0 {
			return 0, nil
		}
		q.changed.Wait()
	}
	q.running++
	from := &q.large
	if len(q.large) == 0 {
		from = &q.small
	}
	symbol := dense.Pop(from)
	return symbol, q.funcs[symbol]
}

func (q *demandQueue) done(symbol ssa.Symbol, code *codegen.Code, err error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if err == nil {
		q.demand.Follow(code, q.want)
	} else if q.failure == nil || symbol < q.failed {
		q.failure, q.failed = err, symbol
	}
	q.running--
	q.changed.Broadcast()
}

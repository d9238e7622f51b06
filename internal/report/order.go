package report

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

// lookahead is how many functions may be done before their turn. It bounds
// memory, yet keeps the other workers busy while one has a very large function.
const lookahead = 1024

// InOrder does a job for each function on several goroutines, and hands the
// results to consume in order, until that fails. Each goroutine calls newJob
// once. If workers is 0, there are GOMAXPROCS.
func InOrder[T any](ctx context.Context, symbols []ssa.Symbol, workers int, newJob func() func(ssa.Symbol) T, consume func(T) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// Function i has the slot i mod len(slots), and is queued once the one before it there is consumed.
	slots := make([]chan T, min(lookahead, len(symbols)))
	queue := make(chan int, len(slots))
	defer close(queue)
	for i := range slots {
		slots[i] = make(chan T, 1)
		queue <- i
	}
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	for range min(workers, len(symbols)) {
		running.Go(func() {
			job := newJob()
			for i := range queue {
				if ctx.Err() == nil {
					slots[i%len(slots)] <- job(symbols[i])
				}
			}
		})
	}
	for i := range symbols {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result := <-slots[i%len(slots)]:
			if next := i + len(slots); next < len(symbols) {
				queue <- next
			}
			if err := consume(result); err != nil {
				return err
			}
		}
	}
	return nil
}

// Failures turns the errors of a unit's functions into messages.
type Failures struct {
	Unit  compile.Unit
	count int
}

// Explain returns the error of a function, or nil. The first few get their
// exact place, which may take as long to find as the unit took to read.
func (s *Failures) Explain(f *Function) error {
	const mostLocated = 20
	switch {
	case f.Error == "":
		return nil
	case f.err == nil: // f was read from JSON
		return errors.New(f.Error)
	}
	s.count++
	if locator, ok := s.Unit.(compile.Locator); ok && s.count <= mostLocated {
		f.err = locator.Locate(f.err)
		f.Error = f.err.Error()
	}
	return f.err
}

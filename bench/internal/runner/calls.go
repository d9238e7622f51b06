package runner

import (
	"context"
	"fmt"
	"time"
)

// The figures that "calls" reports, each for one operation.
const (
	GuestCall = "call into a guest"
	HostCall  = "host call"
	Lifetime  = "instantiate, call, close"
)

// Calls are the operations on the module of calls.wat, each by the engine's fastest interface.
type Calls struct {
	Next      func(x uint32) (uint32, error) // calls "next"
	Count     func(n uint32) (uint32, error) // calls "count"
	FreshNext func(x uint32) (uint32, error) // calls "next" of a new instance, and closes that
}

func (e Engine) measureCalls(ctx context.Context, source []byte) (Figures, error) {
	calls, err := e.Calls(ctx, source)
	if err != nil {
		return nil, err
	}
	figures := Figures{}
	for name, count := range map[string]counter{GuestCall: countBy(calls.Next), HostCall: calls.Count, Lifetime: countBy(calls.FreshNext)} {
		if figures[name], err = count.secondsPerStep(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return figures, nil
}

// A counter counts from 0 to n, one operation a step, and returns where it got.
type counter func(n uint32) (uint32, error)

func countBy(next func(uint32) (uint32, error)) counter {
	return func(n uint32) (x uint32, err error) {
		for i := uint32(0); i < n && err == nil; i++ {
			x, err = next(x)
		}
		return x, err
	}
}

func (count counter) secondsPerStep() (float64, error) {
	const longEnough = 200 * time.Millisecond
	for n := uint32(1); ; n *= 2 {
		start := time.Now()
		got, err := count(n)
		switch elapsed := time.Since(start); {
		case err != nil:
			return 0, err
		case got != n:
			return 0, fmt.Errorf("counted to %d, want %d", got, n)
		case elapsed >= longEnough:
			return elapsed.Seconds() / float64(n), nil
		}
	}
}

// StackFunc is a guest's function as wazero and wazy offer it.
type StackFunc interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// OnStack returns f as a typed function that does not allocate.
func OnStack(ctx context.Context, f StackFunc) func(uint32) (uint32, error) {
	stack := make([]uint64, 1)
	return func(x uint32) (uint32, error) {
		stack[0] = uint64(x)
		err := f.CallWithStack(ctx, stack)
		return uint32(stack[0]), err
	}
}

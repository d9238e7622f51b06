package runner

import (
	"errors"
	"fmt"
	"runtime"
	"time"
)

// The figures of "calls", each for one call.
const (
	GuestCall            = "call into a guest"
	HostCall             = "host call"
	GuestCallAllocations = GuestCall + ", allocations"
	HostCallAllocations  = HostCall + ", allocations"
)

func calls(module Module, _ []string) (Figures, error) {
	instance, err := module(nil)
	if err != nil {
		return nil, err
	}
	next, nextErr := instance.Func("next")
	count, countErr := instance.Func("count")
	if err := errors.Join(nextErr, countErr); err != nil {
		return nil, err
	}
	guest, guestErr := countBy(next).costPerStep()
	host, hostErr := counter(count).costPerStep()
	return Figures{
		GuestCall: guest.seconds, GuestCallAllocations: guest.allocations,
		HostCall: host.seconds, HostCallAllocations: host.allocations,
	}, errors.Join(guestErr, hostErr, instance.Close())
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

type cost struct{ seconds, allocations float64 }

func (count counter) costPerStep() (cost, error) {
	const longEnough = 200 * time.Millisecond
	for n := uint32(1); ; n *= 2 {
		before, start := allocations(), time.Now()
		got, err := count(n)
		switch elapsed := time.Since(start); {
		case err != nil:
			return cost{}, err
		case got != n:
			return cost{}, fmt.Errorf("counted to %d, want %d", got, n)
		case elapsed >= longEnough:
			return cost{elapsed.Seconds() / float64(n), float64(allocations()-before) / float64(n)}, nil
		}
	}
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}

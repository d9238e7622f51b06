package engine

import (
	"context"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"sync"
	"testing"
	"time"
)

// spinEverywhere sets a guest spinning on every core, and returns a function that cancels them and waits.
func spinEverywhere(t testing.TB, g guest) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var started, finished sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		started.Add(1)
		finished.Go(func() {
			started.Done()
			_, err := g.call(ctx, nil, "spin")
			expectError(t, err, context.Canceled)
		})
	}
	started.Wait()
	time.Sleep(time.Millisecond)
	return func() { cancel(); finished.Wait() }
}

// A failure is a hang, which go test's own timeout reports.
func TestSpinningGuestsYield(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		stop := spinEverywhere(t, g)
		runtime.GC()
		runtime.Stack(make([]byte, 1<<16), true)
		runtime.GC()
		stop()
		g.expectHealthy(t)
	})
}

func TestContextEndsCall(t *testing.T) {
	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		nesting := hostFunc(func(call *Call, _, _, _ uint64) (uint64, error) { return g.call(call.Context(), nil, "spin") })
		for _, test := range []struct {
			function string
			host     Host
		}{{"spin", nil}, {"hostLoop", echo}, {"host", nesting}} {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
			defer cancel()
			_, err := g.call(ctx, test.host, test.function, highBit)
			expectError(t, err, context.DeadlineExceeded)
			_, err = g.call(ctx, nil, "sum")
			expectError(t, err, context.DeadlineExceeded)
		}
		g.expectHealthy(t)
	})
}

func TestProfilerAndTracer(t *testing.T) {
	if pprof.StartCPUProfile(io.Discard) != nil {
		t.Skip("the tests are being profiled already")
	}
	defer pprof.StopCPUProfile()
	if trace.Start(io.Discard) != nil {
		t.Skip("the tests are being traced already")
	}
	defer trace.Stop()

	eachVariant(t, func(t *testing.T, _ variant, g guest) {
		// Blocking makes the tracer follow frame pointers through the entry.
		reentering := hostFunc(func(call *Call, left, _, _ uint64) (uint64, error) {
			if left%1000 == 0 {
				runtime.Gosched()
			}
			return g.call(call.Context(), echo, "hostLoop", 3)
		})
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		var group sync.WaitGroup
		for _, function := range []string{"spin", "hostLoop"} {
			group.Go(func() {
				_, err := g.call(ctx, reentering, function, highBit)
				expectError(t, err, context.DeadlineExceeded)
			})
		}
		runtime.GC()
		check(t, pprof.Lookup("goroutine").WriteTo(io.Discard, 1))
		group.Wait()
		g.expectHealthy(t)
	})
}

// reportLatencies reports the median and the worst of what measure returns.
func reportLatencies(b *testing.B, measure func() time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, measure())
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func BenchmarkCollectWhileSpinning(b *testing.B) {
	eachVariant(b, func(b *testing.B, _ variant, g guest) {
		defer spinEverywhere(b, g)()
		reportLatencies(b, func() time.Duration { return timed(runtime.GC) })
	})
}

func BenchmarkCancelWhileSpinning(b *testing.B) {
	eachVariant(b, func(b *testing.B, _ variant, g guest) {
		reportLatencies(b, func() time.Duration { return timed(spinEverywhere(b, g)) })
	})
}

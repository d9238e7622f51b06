package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/jit"
)

// The revenue query has the shape of TPC-H's sixth.
const revenueFilter = "day >= 365 && day < 730 && discount >= 5 && discount <= 7 && quantity < 24"

var revenueAggregates = []string{"sum(price * discount)", "count()"}

func revenueByHand(t table, results []int64) {
	day := t[0]
	quantity, discount, price := t[1][:len(day)], t[2][:len(day)], t[3][:len(day)]
	var sum, count int64
	for i := range day {
		if day[i] >= 365 && day[i] < 730 && discount[i] >= 5 && discount[i] <= 7 && quantity[i] < 24 {
			sum += int64(price[i]) * int64(discount[i])
			count++
		}
	}
	results[0], results[1] = sum, count
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// revenueTuned is written as the compiler has it, with one branch a row.
func revenueTuned(t table, results []int64) {
	day := t[0]
	quantity, discount, price := t[1][:len(day)], t[2][:len(day)], t[3][:len(day)]
	var sum, count int64
	for i := range day {
		if bit(day[i] >= 365)&bit(day[i] < 730)&bit(discount[i] >= 5)&bit(discount[i] <= 7)&bit(quantity[i] < 24) != 0 {
			sum += int64(price[i]) * int64(discount[i])
			count++
		}
	}
	results[0], results[1] = sum, count
}

// prepare returns a query both compiled and interpreted.
func prepare(tb testing.TB, t table, options *jit.Options, where string, aggregates ...string) (compiled, interpreted func([]int64)) {
	q, err := sales.parse(where, aggregates...)
	if err != nil {
		tb.Fatal(err)
	}
	scan, err := compile(tb.Context(), q, options)
	if err != nil {
		tb.Fatal(err)
	}
	return func(results []int64) {
		if _, err := scan(tb.Context(), t, results); err != nil {
			tb.Fatal(err)
		}
	}, interpret(q, t)
}

func TestCompiledQueriesAgreeWithClosures(t *testing.T) {
	aggregates := []string{"count()", "sum(price * (100 - discount))", "min(day - quantity)", "max(price + -1)"}
	for _, where := range []string{revenueFilter, "day < 0", "1 == 1", "(discount == 3 || quantity > 40) && price != day * 2"} {
		for _, rows := range []int{0, 1, 1001} {
			compiled, interpreted := prepare(t, makeSales(rows), &jit.Options{Verify: true}, where, aggregates...)
			var got, want [4]int64
			compiled(got[:])
			if interpreted(want[:]); got != want {
				t.Errorf("%s over %d rows: got %v, want %v", where, rows, got, want)
			}
		}
	}
}

func TestRun(t *testing.T) {
	var out strings.Builder
	small := table{{1, 2, 3}, {10, 20, 30}, {0, 5, 5}, {7, 8, 9}}
	err := run(t.Context(), &out, small, "discount > 0", "sum(price * quantity)", "count()")
	if want := "sum(price * quantity) = 430\ncount() = 2\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", &out, err)
	}
	for _, bad := range [][2]string{{"day", "count()"}, {"week < 1", "count()"}, {"day < 1", "mean(day)"}, {"day <", "count()"}} {
		if run(t.Context(), &out, small, bad[0], bad[1]) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
	small[3] = small[3][:2]
	if err := run(t.Context(), &out, small, "day > 0", "sum(price)"); !errors.Is(err, jit.TrapOutOfRange) {
		t.Errorf("a short column: got %v", err)
	}
}

func BenchmarkRevenue(b *testing.B) {
	const rows = 1 << 17
	t := makeSales(rows)
	compiled, interpreted := prepare(b, t, nil, revenueFilter, revenueAggregates...)
	want := make([]int64, 2)
	revenueByHand(t, want)
	for _, way := range []struct {
		name string
		run  func([]int64)
	}{
		{"compiled", compiled},
		{"closures", interpreted},
		{"go", func(results []int64) { revenueByHand(t, results) }},
		{"go-tuned", func(results []int64) { revenueTuned(t, results) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			got, best := make([]int64, 2), time.Hour
			for b.Loop() {
				start := time.Now()
				way.run(got)
				best = min(best, time.Since(start))
			}
			if !slices.Equal(got, want) {
				b.Fatalf("got %v, want %v", got, want)
			}
			b.ReportMetric(float64(best)/rows, "best-ns/row")
		})
	}
}

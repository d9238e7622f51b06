package report

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/honejit/hone/internal/ssa"
)

func TestInOrder(t *testing.T) {
	symbols := make([]ssa.Symbol, 5*lookahead)
	for i := range symbols {
		symbols[i] = ssa.Symbol(i)
	}
	var started atomic.Int64
	newJob := func() func(ssa.Symbol) ssa.Symbol {
		return func(symbol ssa.Symbol) ssa.Symbol {
			started.Add(1)
			return symbol
		}
	}
	next, enough := ssa.Symbol(0), errors.New("enough")
	err := InOrder(t.Context(), symbols, 4, newJob, func(symbol ssa.Symbol) error {
		if symbol != next || started.Load() > int64(next)+lookahead+1 {
			t.Errorf("got function %d for %d, with %d started", symbol, next, started.Load())
		}
		if next++; next == 3*lookahead {
			return enough
		}
		return nil
	})
	if err != enough || next != 3*lookahead {
		t.Errorf("ended at %d with %v", next, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	err = InOrder(ctx, symbols, 4, newJob, func(ssa.Symbol) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancel", err)
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 100: "100", 12.5: "12.5", 8.126: "8.13", 0.001234: "0.00123", 3e20: "3e+20"} {
		if got := Number(x); got != want {
			t.Errorf("%v is written %s, want %s", x, got, want)
		}
	}
}

package main

import (
	"errors"
	"testing"

	"github.com/honejit/hone/bench/internal/runner"
)

func TestMeansLeaveOutAFailedRowOnBothSides(t *testing.T) {
	rows := []string{"short", "long"}
	times := map[trial][]float64{
		{"short", hone}: {3, 1}, {"long", hone}: {80, 90},
		{"short", "steady"}: {2, 2}, {"long", "steady"}: {10, 10},
		{"short", "flaky"}: {4, 4}, {"long", "flaky"}: {1}, // fails when repeated
	}
	all := interleave(2, rows, []string{hone, "steady", "flaky"}, func(t trial) (runner.Figures, error) {
		left := times[t]
		if len(left) == 0 {
			return nil, errors.New("crash")
		}
		times[t] = left[1:]
		return runner.Figures{runner.Run: left[0]}, nil
	})
	for peer, want := range map[string]string{"steady": "2.00", "flaky": "0.25 (1 of 2)"} {
		if got := all.meanCell(runner.Run, rows, hone, peer); got != want {
			t.Errorf("hone over %s: got %q, want %q", peer, got, want)
		}
	}
	if got := all[trial{"long", "flaky"}].cell(runner.Run, seconds); got != "fails" {
		t.Errorf("a failure is shown as %q", got)
	}
}

func TestWrongOutputFails(t *testing.T) {
	printsMore := func(workload) (runner.Figures, string, error) { return runner.Figures{}, "42\n43\n", nil }
	if _, err := (workload{want: "42\n"}).runOn(printsMore); err == nil {
		t.Error("wrong output was accepted")
	}
}

package jit_test

import (
	"slices"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/tuning"
)

func TestLoopsAreOptimized(t *testing.T) {
	if built.Address.Size() != abi.AMD64.PointerSize() {
		t.Skip("the counts are those of x86-64, whose int this host does not have")
	}
	type counts map[string]int
	const rejected = "loops_rejected_for_insufficient_benefit"
	m := loops()
	wantError(t, m.Finish(), nil)
	unit := built.Unit{Module: (*built.Module)(m)}
	for _, c := range []struct {
		name  string
		knobs []string
		want  counts
	}{
		{"max_array", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2, "register_moves": 0}},
		{"broadcast", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2}},
		{"add_first", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2}},
		{"scale", nil, counts{"loops_cloned": 1, "loop_checks_removed": 2, rejected: 0}},
		{"stir", nil, counts{"loops_cloned": 0, rejected: 1}},
		{"stir", []string{"clone-loops.min-per-call-ratio=0"}, counts{"loops_cloned": 1, rejected: 0}},
		{"fold", nil, counts{"loops_rotated": 1, "checks_removed": 1, "calls_devirtualized": 0}},
		{"local_struct", nil, counts{"slots_split": 2}},
		{"broadcast_float", nil, counts{"loops_cloned": 1, "invariants_hoisted": 2}},
	} {
		options := compile.Options{Platform: abi.Platform{Arch: abi.AMD64}, Settings: must(tuning.ParseSettings(c.knobs...))}
		inspector := compile.NewInspector(unit, options)
		must(inspector.Compile(unit.Lookup(c.name).Symbol))
		for name, want := range c.want {
			metric := slices.IndexFunc(tuning.Metrics(), func(m *tuning.Metric) bool { return m.Name == name })
			if got := inspector.Record().Value(tuning.Metrics()[metric]); got != want {
				t.Errorf("%s %v: %s is %d, want %d", c.name, c.knobs, name, got, want)
			}
		}
	}
}

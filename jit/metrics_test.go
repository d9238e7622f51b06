package jit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/profile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

func TestLoopsAreOptimized(t *testing.T) {
	if built.Address.Size() != abi.AMD64.PointerSize() {
		t.Skip("the counts are those of x86-64, whose int this host does not have")
	}
	const rejected = "loops_rejected_for_insufficient_benefit"
	m := loops()
	wantError(t, m.Finish(), nil)
	unit := built.Unit{Module: (*built.Module)(m)}
	for _, c := range []struct {
		name  string
		knobs []string
		want  counts
	}{
		{"max_array", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2, "loops_vectorized": 1}},
		{"max_array", []string{"vectorize-loops=false"}, counts{"register_moves": 0}},
		{"broadcast", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2, "loads_hoisted_behind_guards": 1, "loops_vectorized": 1}},
		{"add_first", nil, counts{"loops_rotated": 1, "loops_cloned": 1, "loop_checks_removed": 2, "loads_hoisted_behind_guards": 1, "loops_vectorized": 1}},
		{"scale", nil, counts{"loops_cloned": 1, "loop_checks_removed": 2, rejected: 0}},
		{"stir", nil, counts{"loops_cloned": 0, rejected: 1}},
		{"stir", []string{"clone-loops.min-per-call-ratio=0"}, counts{"loops_cloned": 1, rejected: 0}},
		{"fold", nil, counts{"loops_rotated": 1, "checks_removed": 1, "calls_devirtualized": 0}},
		{"local_struct", nil, counts{"slots_split": 2}},
		{"broadcast_float", nil, counts{"loops_cloned": 1, "invariants_hoisted": 2}},
	} {
		inspector := inspect(unit, c.name, compile.Options{Settings: must(tuning.ParseSettings(c.knobs...))})
		wantMetrics(t, inspector, c.name, c.want)
	}

	listing := must(inspect(unit, "max_array", compile.Options{}).List(true))
	if !slices.ContainsFunc(listing.Lines, func(line codegen.Line) bool {
		return strings.Contains(line.Text, "max") && strings.Contains(line.Text, "ptr")
	}) {
		t.Error("max_array has no maximum with an operand in memory")
	}

	// With a profile that shows one target, the fast copy tests neither for that nor for nil, and has the callee inlined.
	fold := unit.Lookup("fold")
	seen := &profile.Counts{
		Checksum: profile.ShapeOf(fold.IR).Checksum, Entries: 10, Edges: []uint64{10_000, 10},
		Calls: []profile.Call{{Total: 10_000, Target: unit.Lookup("plus").Symbol, Lead: 10_000}},
	}
	profiled := inspect(unit, "fold", compile.Options{Counts: func(symbol ssa.Symbol) *profile.Counts {
		return map[ssa.Symbol]*profile.Counts{fold.Symbol: seen}[symbol]
	}})
	wantMetrics(t, profiled, "fold with a profile", counts{"calls_devirtualized": 1, "calls_inlined": 1, "loops_cloned": 1, "loop_checks_removed": 2})
}

type counts map[string]int

func inspect(unit built.Unit, name string, options compile.Options) *compile.Inspector {
	options.Platform, options.Verify = abi.Platform{Arch: abi.AMD64}, true
	inspector := compile.NewInspector(unit, options)
	must(inspector.Compile(unit.Lookup(name).Symbol))
	return inspector
}

func wantMetrics(t *testing.T, inspector *compile.Inspector, subject string, want counts) {
	t.Helper()
	for name, n := range want {
		metric := slices.IndexFunc(tuning.Metrics(), func(m *tuning.Metric) bool { return m.Name == name })
		if got := inspector.Record().Value(tuning.Metrics()[metric]); got != n {
			t.Errorf("%s: %s is %d, want %d", subject, name, got, n)
		}
	}
}

package tuning_test

import (
	"slices"
	"testing"

	"github.com/honejit/hone/internal/tuning"
)

var (
	unroll   = tuning.NewNumber("unroll-limit", 8, "Most copies of a loop's body.")
	rotate   = tuning.NewSwitch("rotate-loops", true, "Test loops at the bottom.")
	unrolled = tuning.NewMetric("unrolled", "Loops unrolled.")
)

func TestDefaults(t *testing.T) {
	var s tuning.Settings
	if !rotate.On(s) || unroll.Value(s) != 8 || s.Assignments() != nil || rotate.Default() != "true" || unroll.Default() != "8" {
		t.Error("the zero Settings does not have the defaults")
	}
	if !slices.Equal(tuning.Knobs(), []*tuning.Knob{rotate.Knob, unroll.Knob}) {
		t.Error("the knobs are not in order of name")
	}
}

func TestLastAssignmentWins(t *testing.T) {
	s, err := tuning.ParseSettings("unroll-limit=2", "rotate-loops=false", "unroll-limit=3")
	want := []string{"rotate-loops=false", "unroll-limit=3"}
	if err != nil || rotate.On(s) || unroll.Value(s) != 3 || !slices.Equal(s.Assignments(), want) {
		t.Errorf("got %v, %v", s.Assignments(), err)
	}
}

func TestBadAssignments(t *testing.T) {
	for assignment, want := range map[string]string{
		"rotate-loops":    `setting "rotate-loops" is not of the form KNOB=VALUE`,
		"unrol-limits=1":  `unknown knob "unrol-limits"; the nearest is "unroll-limit"`,
		"rotate-loops=no": `knob rotate-loops is true or false, not "no"`,
		"unroll-limit=-1": `knob unroll-limit is a whole number from 0 to 2147483647, not "-1"`,
	} {
		if _, err := tuning.ParseSettings(assignment); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRecord(t *testing.T) {
	r := tuning.Record{Pass: "unroll"}
	r.Reset()
	r.Count(unrolled)
	r.Add(unrolled, 2)
	r.Decide("kept b%d", 3)
	if r.Value(unrolled) != 3 || !slices.Equal(r.Decisions, []tuning.Decision{{Pass: "unroll", Text: "kept b3"}}) {
		t.Errorf("got %+v", r)
	}
	if r.Reset(); r.Value(unrolled) != 0 || len(r.Decisions) != 0 {
		t.Errorf("after Reset: %+v", r)
	}
}

package compile_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/tuning"
)

func limitedTo(t *testing.T, knob string, limit int) compile.Options {
	settings, err := tuning.ParseSettings(fmt.Sprint(knob, "=", limit))
	if err != nil {
		t.Fatal(err)
	}
	return compile.Options{Platform: abi.Platform{Arch: abi.AMD64, Portable: true}, Settings: settings, Verify: true}
}

func TestBisectionMakesTheFirstRuns(t *testing.T) {
	unit := randomUnit{irgen.New(1, irgen.Options{})}
	for limit := range 20 {
		var made, want []int64
		inspector := compile.NewInspector(unit, limitedTo(t, "bisect.pass-runs", limit))
		inspector.AfterPass = func(run compile.PassRun) {
			if run.Number != 0 {
				made, want = append(made, run.Number), append(want, int64(len(want)+1))
			}
		}
		for symbol := range ssa.Symbol(unit.NumFuncs()) {
			if _, err := inspector.Compile(symbol); err != nil {
				t.Fatal(err)
			}
		}
		if len(made) != limit || !slices.Equal(made, want) {
			t.Errorf("with a limit of %d, made the runs %v", limit, made)
		}
	}
}

func TestBisectionIgnoresWorkers(t *testing.T) {
	unit := randomUnit{irgen.New(1, irgen.Options{})}
	for knob, limit := range map[string]int{"bisect.functions": 1, "bisect.pass-runs": 10} {
		var texts [2][]byte
		for i, workers := range [...]int{1, 4} {
			options := limitedTo(t, knob, limit)
			options.Workers = workers
			image, err := compile.Compile(t.Context(), unit, options)
			if err != nil {
				t.Fatal(err)
			}
			texts[i] = image.Text
		}
		if !bytes.Equal(texts[0], texts[1]) {
			t.Errorf("the code under %s depends on the workers", knob)
		}
	}
}

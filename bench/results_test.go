package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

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
		if got := ratioCell(all.ratios(runner.Run, rows, hone, peer), len(rows), geometricMean); got != want {
			t.Errorf("hone over %s: got %q, want %q", peer, got, want)
		}
	}
	if got := all.results[trial{"long", "flaky"}].cell(runner.Run, seconds); got != "fails" {
		t.Errorf("a failure is shown as %q", got)
	}
}

func TestWrongOutputFails(t *testing.T) {
	printsMore := func(workload) (runner.Figures, string, error) { return runner.Figures{}, "42\n43\n", nil }
	if _, err := (workload{want: "42\n"}).runOn(printsMore); err == nil {
		t.Error("wrong output was accepted")
	}
}

func TestHeldOutProgramsNeedTheFlag(t *testing.T) {
	for _, heldOut := range []bool{false, true} {
		if names, _ := (&Options{HeldOut: heldOut}).programNames(); slices.ContainsFunc(names, isHeldOut) != heldOut {
			t.Errorf("with the flag %v, the programs are %s", heldOut, names)
		}
		if _, err := (&Options{HeldOut: heldOut, Workloads: []string{"toml"}}).programNames(); (err == nil) != heldOut {
			t.Errorf("with the flag %v, naming one gives %v", heldOut, err)
		}
	}
}

func TestProgramsHaveTheRoundsOfTheirSources(t *testing.T) {
	usualRounds := regexp.MustCompile(`(?i)rounds(?:_from)?\((?:argc, argv, )?(\d+)\)`)
	for name, p := range programs {
		name = strings.TrimSuffix(name, "-simd")
		var source []byte
		for _, path := range []string{name + ".c", name + ".cpp", "go/" + name + "/main.go", "rust/src/bin/" + name + ".rs"} {
			text, _ := os.ReadFile("workloads/src/" + path)
			source = append(source, text...)
		}
		if found := usualRounds.FindSubmatch(source); found == nil || string(found[1]) != strconv.Itoa(p.rounds) {
			t.Errorf("%s: the table says %d rounds, and the source %q", name, p.rounds, found)
		}
	}
}

func TestASlowCompilerRunsAgainOnlyIfItMust(t *testing.T) {
	o := &Options{Cache: t.TempDir(), Timeout: time.Minute}
	run := o.asEngine(compiler{
		name: "copy", slow: true, loader: []string{"cat"}, input: func(workload) string { return o.path("input") },
		command: []string{"sh", "-c", `cp "$0" "$2" && printf x >>tally`},
	})
	for i, step := range []struct{ input, tally string }{{"old", "x"}, {"old", "x"}, {"new", "xx"}} {
		if err := os.WriteFile(o.path("input"), []byte(step.input), 0o666); err != nil {
			t.Fatal(err)
		}
		figures, err := workload{name: "w", want: step.input}.runOn(run)
		if tally, _ := os.ReadFile(o.path("tally")); err != nil || string(tally) != step.tally || figures[peakMemory] == 0 {
			t.Errorf("run %d: compiled %d times, with %v and %v", i, len(tally), figures, err)
		}
	}
}

func TestChartPutsSlowerEnginesFurtherRight(t *testing.T) {
	times := map[string]float64{hone: 2, native: 1, v8: 3}
	c := interleave(1, []string{"a<b"}, []string{hone, native, v8, wazy}, func(t trial) (runner.Figures, error) {
		if t.column == wazy {
			return nil, errors.New("crash")
		}
		return runner.Figures{runner.Run: times[t.column]}, nil
	})
	var svg struct {
		Paths []struct {
			Fill      string `xml:"fill,attr"`
			Transform string `xml:"transform,attr"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal(c.chart(), &svg); err != nil {
		t.Fatal(err)
	}
	x := map[string]float64{}
	for _, path := range svg.Paths {
		var at float64
		if _, err := fmt.Sscanf(path.Transform, "translate(%f", &at); err == nil {
			x[path.Fill] = at
		}
	}
	if fast, slow := x[markers[hone].color], x[markers[v8].color]; len(x) != 2 || fast <= plotLeft || slow <= fast || slow >= plotRight {
		t.Errorf("the markers are at %v", x)
	}
}

package opt_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
	"github.com/honejit/hone/internal/tuning"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

const stageMark = "\n; == "

// TestGolden checks the files in testdata. Each has functions, and then one or
// more sections of what they become. A section starts with "; == " and a list of
// passes and KNOB=VALUE settings, in which O0 and O2 stand for those levels, and
// offset-only for a target without indexed addressing.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.ir")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := strings.ReplaceAll(string(data), "\r\n", "\n")
			sections := strings.Split(want, stageMark)
			for i := 1; i < len(sections); i++ {
				heading, _, _ := strings.Cut(sections[i], "\n")
				sections[i] = heading + "\n" + transform(t, sections[0], strings.Fields(heading))
			}
			got := strings.Join(sections, stageMark)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got); accept with -update:\n%s", diff)
			}
		})
	}
}

// transform returns the functions of source after some passes, then their decisions and metrics.
func transform(t *testing.T, source string, words []string) string {
	funcs, err := irtext.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	var names, settings []string
	addressing := opt.IndexAndOffset
	for _, word := range words {
		if level, ok := map[string][]string{"O0": levelO0, "O2": levelO2}[word]; ok {
			names = append(names, level...)
		} else if word == "offset-only" {
			addressing = opt.OffsetOnly
		} else if strings.Contains(word, "=") {
			settings = append(settings, word)
		} else {
			names = append(names, word)
		}
	}
	c := newContext(t, settings...)
	c.Record.Explaining, c.Addressing = true, addressing
	var text strings.Builder
	library := libraryOfText(t, funcs)
	for symbol, f := range funcs {
		c.Library = library.seenBy(ssa.Symbol(symbol))
		c.Begin()
		if err := verify.Func(f); err != nil {
			t.Fatal(err)
		}
		run(t, c, f, names...)
		text.WriteString("\n")
		for _, decision := range slices.Compact(c.Record.Decisions) {
			fmt.Fprintf(&text, "; %s: %s\n", decision.Pass, decision.Text)
		}
		c.Record.Decisions = nil
		text.WriteString(irtext.Print(f))
	}
	var counts []string
	for _, metric := range tuning.Metrics() {
		if n := c.Record.Value(metric); n > 0 {
			counts = append(counts, fmt.Sprintf("; %s = %d\n", metric.Name, n))
		}
	}
	slices.Sort(counts)
	return text.String() + "\n" + strings.Join(counts, "")
}

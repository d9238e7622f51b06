package compile_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// A comment in testdata of the form
//
//	check TARGETS FUNCTION [-O2 [--portable]] [KNOB=VALUE...]: PATTERN = COUNT; ...
//
// says how many of the function's instructions match each pattern. It holds at
// both levels unless it names one. A pattern of the form #METRIC stands for that
// metric instead. TARGETS is a list with commas, of the names that [namesOf] gives.
var checkComment = regexp.MustCompile(`(?m)[;/] check ([\w,+]+) (\w+)(.*?): (.*?)\r?$`)

var targets = []string{"amd64", "amd64+v3", "arm64", "riscv64", "riscv64+zba+zbb", "loong64", "arm", "arm+idiv"}

// namesOf returns what a check may call a target: its full name, its architecture, or a group that it is in.
func namesOf(target string, platform abi.Platform) []string {
	names := []string{target, string(platform.Arch), "any"}
	if platform.Arch.PointerSize() == 8 {
		names = append(names, "wide")
	}
	if !platform.Portable {
		names = append(names, "guarded")
	}
	return names
}

func TestMachineCode(t *testing.T) {
	paths, err := front.Find("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, check := range checkComment.FindAllStringSubmatch(string(source), -1) {
			t.Run(filepath.Base(path)+"/"+check[2], func(t *testing.T) {
				for _, options := range optionsFor(t, check[1], strings.Fields(check[3])) {
					texts, metrics := instructionsOf(t, path, check[2], options)
					checkCounts(t, texts, metrics, check[4], options)
				}
			})
		}
	}
}

func optionsFor(t *testing.T, wanted string, words []string) (all []compile.Options) {
	levels := []compile.Level{compile.O2, compile.O0}
	if len(words) > 0 && words[0] == "-O2" {
		levels, words = levels[:1], words[1:]
	}
	portable := len(words) > 0 && words[0] == "--portable"
	if portable {
		words = words[1:]
	}
	settings, err := tuning.ParseSettings(words...)
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range targets {
		platform := must(abi.ParseTarget(target))
		isNamed := func(name string) bool { return slices.Contains(strings.Split(wanted, ","), name) }
		if !slices.ContainsFunc(namesOf(target, platform), isNamed) {
			continue
		}
		platform.Portable = platform.Portable || portable
		for _, level := range levels {
			all = append(all, compile.Options{Platform: platform, Level: level, Settings: settings, Verify: true})
		}
	}
	if all == nil {
		t.Fatalf("no target is called %q", wanted)
	}
	return all
}

func instructionsOf(t *testing.T, path, name string, options compile.Options) (texts []string, metrics map[string]int) {
	metrics = map[string]int{}
	unit, err := front.Open(path, options.Platform)
	if err != nil {
		t.Fatal(err)
	}
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		if unit.Name(symbol) != name {
			continue
		}
		inspector := compile.NewInspector(unit, options)
		if _, err := inspector.Compile(symbol); err != nil {
			t.Fatal(err)
		}
		listing, err := inspector.List(true)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range listing.Lines {
			if line.Kind == codegen.InstLine {
				texts = append(texts, line.Text)
			}
		}
		for _, metric := range tuning.Metrics() {
			metrics[metric.Name] = inspector.Record().Value(metric)
		}
		return texts, metrics
	}
	t.Fatalf("no function is called %q", name)
	return nil, nil
}

func checkCounts(t *testing.T, texts []string, metrics map[string]int, wants string, options compile.Options) {
	for want := range strings.SplitSeq(wants, "; ") {
		pattern, count, _ := strings.Cut(want, " = ")
		matches := regexp.MustCompile(pattern).MatchString
		found := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !matches(text) })
		got := len(found)
		if name, isMetric := strings.CutPrefix(pattern, "#"); isMetric {
			var exists bool
			if got, exists = metrics[name]; !exists {
				t.Fatalf("no metric is called %q", name)
			}
		}
		if strconv.Itoa(got) != count {
			t.Errorf("%+v, level %d: %d instructions match %s, want %s:\n%s",
				options.Platform, options.Level, got, pattern, count, strings.Join(texts, "\n"))
		}
	}
}

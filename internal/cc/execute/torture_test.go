package execute_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

var optionsDirective = regexp.MustCompile(`\{ dg-(?:additional-)?options (?:\{ )?"([^"]*)"(.*)`)

// directedOptions returns the flags that a test's DejaGnu directives give on a target.
func directedOptions(triple, source string) (flags []string) {
	cpu, _, _ := strings.Cut(triple, "-")
	for _, match := range optionsDirective.FindAllStringSubmatch(source, -1) {
		_, target, limited := strings.Cut(match[2], "target")
		if !limited || (strings.Contains(target, cpu) || strings.Contains(target, "fpic")) && !strings.Contains(target, "ia32") {
			flags = append(flags, strings.Fields(match[1])...)
		}
	}
	return flags
}

// outcome is what becomes of a test.
type outcome string

const (
	passed  outcome = "passed"
	refused outcome = "refused"
	failed  outcome = "failed"
	outside outcome = "not passed, but outside the baseline"
)

func (c compiler) try(t *testing.T, args ...string) (outcome, error) {
	program, err := c.link(t, args...)
	if err != nil && !strings.Contains(err.Error(), "internal compiler error") {
		return refused, err
	}
	if err == nil {
		_, err = run(t, program, runLimit)
	}
	if err != nil {
		return failed, err
	}
	return passed, nil
}

// TestTorture runs a sample of gcc.c-torture/execute; HONE_TORTURE_TESTS=2000 runs
// all. The baseline is the tests that both gcc and clang pass at -O2, and they are
// asked only about those that hone does not pass. None of it may compile and then
// fail, and at most one test in twenty may be refused.
func TestTorture(t *testing.T) { eachTarget(t, torture) }

func torture(t *testing.T, on target) {
	clang, sources := system(t, "clang-19").with("--target="+on.triple), testenv.TortureTests(t)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
	sources = sources[:min(len(sources), testenv.Count(t, "HONE_TORTURE_TESTS", 150))]

	var lock sync.Mutex
	counts := map[string]map[outcome]int{}
	for _, level := range levels {
		counts[level] = map[outcome]int{}
	}
	t.Cleanup(func() {
		for level, count := range counts {
			if t.Logf("%s: %v", level, count); 19*count[refused] > count[passed] {
				t.Errorf("%s refuses more than 5%% of the tests", level)
			}
		}
	})
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			args := slices.Clip(append([]string{source}, directedOptions(on.triple, readFile(t, source))...))
			inBaseline := sync.OnceValue(func() bool {
				first, _ := on.gcc.try(t, append(args, "-O2")...)
				second, _ := clang.try(t, slices.Concat(oldLanguage, args, []string{"-O2"})...)
				return first == passed && second == passed
			})
			for _, level := range levels {
				result, err := on.hone.try(t, append(args, level)...)
				if result != passed && !inBaseline() {
					t.Logf("%s: %s outside the baseline: %v", level, result, err)
					result = outside
				} else if result == failed {
					t.Errorf("%s: %v", level, err)
				} else if result == refused {
					t.Logf("%s: refused: %v", level, err)
				}
				lock.Lock()
				counts[level][result]++
				lock.Unlock()
			}
		})
	}
}

// oldLanguage makes clang accept what gcc 12 only warns about.
var oldLanguage = []string{"-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion", "-Wno-incompatible-function-pointer-types", "-Wno-return-mismatch"}

package execute_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/internal/testenv"
)

// gdb stops a program at its first instruction, gives gdb some commands, and returns what that printed.
func gdb(t *testing.T, program string, commands ...string) string {
	t.Helper()
	debugger, start := "gdb", "starti"
	if line := testenv.Emulator(t, program); line != nil {
		debugger, start = "gdb-multiarch", "target remote "+serve(t, line, program)
	}
	args := []string{"-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex", "set auto-solib-add off", program, "-ex", start}
	for _, command := range commands {
		args = append(args, "-ex", command)
	}
	return testenv.Pipe(t, "", debugger, args...)
}

// serve starts a program in an emulator, and returns the socket on which that waits for a debugger.
func serve(t *testing.T, emulator []string, program string) string {
	socket := filepath.Join(filepath.Dir(program), "s")
	command := exec.CommandContext(t.Context(), emulator[0], append(emulator[1:], "-g", socket, program)...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // it is killed if gdb left it running
	for start := time.Now(); time.Since(start) < runLimit; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(socket); err == nil {
			break
		}
	}
	return socket
}

// sighting is what gdb showed of one frame at one stop.
type sighting struct {
	line   int
	values map[string]string
}

// trace builds a program, and stops at all its statements.
func (c compiler) trace(t *testing.T, args ...string) (sightings []sighting) {
	t.Helper()
	program, err := c.link(t, append([]string{"-g", "-fwrapv"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	output := gdb(t, program, "source testdata/debug/trace.py")
	if !strings.Contains(output, "exited normally") {
		t.Fatalf("the program did not end:\n%s", output[max(len(output)-2000, 0):])
	}
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		if len(words) < 3 || words[0] != "frame" {
			continue
		}
		s := sighting{values: map[string]string{}}
		s.line, _ = strconv.Atoi(words[2])
		for _, word := range words[3:] {
			path, value, _ := strings.Cut(word, "=")
			s.values[path] = value
		}
		sightings = append(sightings, s)
	}
	return sightings
}

// differences lists the values that s shows, and that are not those of the truth.
func (s sighting) differences(truth sighting) (wrong []string) {
	for path, value := range s.values {
		if value != "?" && value != truth.values[path] {
			wrong = append(wrong, fmt.Sprintf("%s=%s, not %s", path, value, truth.values[path]))
		}
	}
	return wrong
}

func groupByLine(sightings []sighting) map[int][]sighting {
	groups := map[int][]sighting{}
	for _, s := range sightings {
		groups[s.line] = append(groups[s.line], s)
	}
	return groups
}

// leastShown is low, since most variables of a random program are dead most of the time.
const leastShown = 0.15

// TestDebuggerShowsNoWrongValue checks that all that gdb shows in a frame at -O2 was true,
// all at once, at some visit of that line at -O0. That in turn is checked against gcc's.
func TestDebuggerShowsNoWrongValue(t *testing.T) { eachTarget(t, showsNoWrongValue) }

func showsNoWrongValue(t *testing.T, on target) {
	first := testenv.Count(t, "HONE_DEBUG_SEED", 0)
	for seed := range testenv.Count(t, "HONE_DEBUG_PROGRAMS", 3) {
		t.Run(strconv.Itoa(first+seed), func(t *testing.T) {
			t.Parallel()
			text := randomDebuggee(uint64(first + seed))
			source, lines := writeSource(t, text), strings.Split("\n"+text, "\n")
			reference, plain := on.gcc.trace(t, "-O0", source), on.hone.trace(t, "-O0", source)
			byLine := groupByLine(reference)
			common := slices.DeleteFunc(slices.Clone(plain), func(s sighting) bool { return byLine[s.line] == nil }) // gcc drops "x = x"
			if shown := checkSightings(t, "-O0", common, byLine, lines); shown != 1 {
				t.Errorf("-O0 shows only %.1f%% of the values", 100*shown)
			}
			registers := fmt.Sprint("allocate.registers=", (first+seed)%2*4) // every other program spills
			if shown := checkSightings(t, "-O2", on.hone.trace(t, "-O2", "--set", registers, source), groupByLine(plain), lines); shown < leastShown {
				t.Errorf("-O2 shows only %.0f%% of the values", 100*shown)
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}

// checkSightings returns the share of the values that were shown.
func checkSightings(t *testing.T, level string, sightings []sighting, truths map[int][]sighting, lines []string) float64 {
	shown, all, reported := 0, 0, map[int]bool{}
	for _, s := range sightings {
		wrong := []string{"the line never runs"}
		for i, truth := range truths[s.line] {
			if differences := s.differences(truth); i == 0 || len(differences) < len(wrong) {
				wrong = differences
			}
		}
		if len(wrong) > 0 && !reported[s.line] {
			slices.Sort(wrong)
			t.Errorf("%s, line %d, %s: %s", level, s.line, lines[s.line], strings.Join(wrong, "; "))
			reported[s.line] = true
		}
		for _, value := range s.values {
			if all++; value != "?" {
				shown++
			}
		}
	}
	return float64(shown) / float64(all)
}

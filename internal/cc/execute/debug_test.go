package execute_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

// question is a command for gdb, and answers of which its output must hold one.
type question struct {
	command string
	answers []string
}

// questionsIn reads the comments "//> COMMAND => ANSWER | ANSWER", which are asked at the line
// above them. "//> promoted NAME" asks whether optimizing has left a variable without an address.
func questionsIn(text string, optimized bool) (questions []question) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "//> ")
		if !ok {
			continue
		}
		if !strings.Contains(lines[i-1], "//>") {
			questions = append(questions, question{fmt.Sprint("tbreak ", i), []string{"breakpoint"}}, question{"continue", []string{fmt.Sprintf(".c:%d\n", i)}})
		}
		if name, ok := strings.CutPrefix(comment, "promoted "); ok {
			comment = fmt.Sprintf("python print(int(gdb.parse_and_eval('%s').address is None)) => %d", name, map[bool]int{true: 1}[optimized])
		}
		command, answers, _ := strings.Cut(comment, " =>")
		questions = append(questions, question{command, strings.Split(strings.TrimSpace(answers), " | ")})
	}
	return questions
}

func interrogate(t *testing.T, program string, questions []question) {
	const separator = "<<next>>"
	var commands []string
	for _, q := range questions {
		commands = append(commands, "echo "+separator, q.command)
	}
	for i, output := range strings.Split(gdb(t, program, commands...), separator)[1:] {
		if q := questions[i]; !slices.ContainsFunc(q.answers, func(answer string) bool { return strings.Contains(output, answer) }) {
			t.Errorf("%s: got %q, want %q", q.command, output, q.answers)
		}
	}
}

func sourcesIn(t *testing.T, pattern string) []string {
	sources, err := filepath.Glob(pattern)
	if err != nil || len(sources) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return sources
}

// TestDebugger asks gdb the questions in our programs, built directly and by way of assembly text.
func TestDebugger(t *testing.T) { eachTarget(t, answersQuestions) }

func answersQuestions(t *testing.T, on target) {
	for _, source := range sourcesIn(t, "testdata/debug/*.c") {
		for _, way := range []string{"-O0", "-O2", "-O2 -S"} {
			t.Run(filepath.Base(source)+way, func(t *testing.T) {
				t.Parallel()
				args := append(strings.Fields(way), "-g", source)
				if slices.Contains(args, "-S") {
					args = []string{on.hone.assembly(t, args...)}
				}
				program, err := on.hone.link(t, args...)
				if err != nil {
					t.Fatal(err)
				}
				interrogate(t, program, slices.DeleteFunc(questionsIn(readFile(t, source), way != "-O0"), func(q question) bool {
					return q.command == "print mine" && strings.HasPrefix(on.triple, "aarch64") // thread-local variables have no location there
				}))
				verifyDWARF(t, program)
			})
		}
	}
}

func TestDebuggerControlsUnoptimizedCode(t *testing.T) {
	needToolchain(t)
	program, err := compiler(hone).link(t, "-O0", "-g", "testdata/debug/declarations.c")
	if err != nil {
		t.Fatal(err)
	}
	text := readFile(t, "testdata/debug/declarations.c")
	line := 1 + strings.Count(text[:strings.Index(text, "continue;")], "\n")
	interrogate(t, program, []question{
		{fmt.Sprint("tbreak ", line), []string{fmt.Sprintf("line %d.", line)}},
		{"continue", []string{"continue;"}},
		{"set var odd = 40", []string{""}},
		{"finish", []string{"= 42"}},
	})
}

func verifyDWARF(t *testing.T, path string) {
	output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "llvm-dwarfdump-19"), "--verify", path).CombinedOutput()
	if err != nil || bytes.Contains(output, []byte("warning")) {
		t.Errorf("llvm-dwarfdump: %v\n%.2000s", err, output)
	}
}

// loaded returns the sections of an object that end up in memory.
func loaded(t *testing.T, path string) (contents []byte) {
	file, err := elf.NewFile(strings.NewReader(readFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC != 0 && section.Type != elf.SHT_NOBITS {
			data, err := section.Data()
			if err != nil {
				t.Fatal(err)
			}
			contents = append(append(contents, section.Name...), data...)
		}
	}
	return contents
}

func checkSameCode(t *testing.T, on target, source string) {
	for _, level := range levels {
		build := func(debug string) string {
			object := filepath.Join(t.TempDir(), "object.o")
			if err := on.hone(t.Context(), append(directedOptions(on.triple, readFile(t, source)), "-w", "-c", level, debug, source, "-o", object)...); err != nil {
				t.Fatal(err)
			}
			return object
		}
		described := build("-g")
		if !bytes.Equal(loaded(t, build("-g0")), loaded(t, described)) {
			t.Errorf("-g changes the code or the data at %s", level)
		}
		verifyDWARF(t, described)
	}
}

// TestDebugInformationChangesNoCode also has LLVM check the information.
func TestDebugInformationChangesNoCode(t *testing.T) { eachTarget(t, changesNoCode) }

func changesNoCode(t *testing.T, on target) {
	sources := sourcesIn(t, "testdata/*/*.c")
	for seed := range uint64(10) {
		sources = append(sources, writeSource(t, randomDebuggee(seed)))
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			checkSameCode(t, on, source)
		})
	}
}

// TestUnwindingAtEveryInstruction checks the call frame information, prologues and epilogues included.
func TestUnwindingAtEveryInstruction(t *testing.T) {
	eachTarget(t, func(t *testing.T, on target) {
		for _, flags := range [][]string{{"-O0"}, {"-O2"}, {"-O2", "-fno-omit-frame-pointer", "-DASSEMBLY"}} {
			program, err := on.hone.link(t, append(flags, "testdata/unwind/frames.c")...)
			if err != nil {
				t.Fatal(err)
			}
			if output := gdb(t, program, "source testdata/unwind/step.py"); !strings.Contains(output, "all frames are right") {
				t.Errorf("%v:\n%s", flags, output[max(len(output)-1000, 0):])
			}
		}
	})
}

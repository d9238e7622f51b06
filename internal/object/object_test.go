package object_test

import (
	"bytes"
	"context"
	stdelf "debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/object/asmtext"
	"github.com/honejit/hone/internal/object/elf"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

// unit is functions in IR text, and the other symbols that they name.
type unit struct {
	object.File
	funcs   []*ssa.Func
	globals []*ssa.Global
}

func (u *unit) NumFuncs() int                 { return len(u.funcs) }
func (u *unit) Name(symbol ssa.Symbol) string { return u.globals[symbol].Name }
func (u *unit) Size(ssa.Symbol) int           { return 1 }
func (u *unit) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, f *ssa.Func) error {
		f.CopyFrom(u.funcs[symbol])
		f.Module = u.Module
		return nil
	}
}

// symbol finds a name. One that is new is that of a function defined elsewhere.
func (u *unit) symbol(name string) ssa.Symbol {
	i := slices.IndexFunc(u.globals, func(g *ssa.Global) bool { return g.Name == name })
	if i < 0 {
		i, u.globals = len(u.globals), append(u.globals, &ssa.Global{Name: name, Binding: ssa.BindGlobal})
	}
	return ssa.Symbol(i)
}

func (u *unit) define(name string, g ssa.Global) {
	symbol := u.symbol(name)
	g.Name, g.Defined = name, true
	if u.globals[symbol] = &g; g.Binding != ssa.BindLocal {
		u.Roots = append(u.Roots, symbol)
	}
}

// parse makes a unit of IR text. Functions whose names start with an underscore are local.
func parse(t *testing.T, source string) *unit {
	t.Helper()
	u := new(unit)
	u.File = object.File{Source: "test.c", Unit: u, Module: &ssa.Module{Global: func(s ssa.Symbol) *ssa.Global { return u.globals[s] }}}
	for _, header := range regexp.MustCompile(`(?m)^func (\w+)`).FindAllStringSubmatch(source, -1) {
		if name := header[1]; name[0] == '_' {
			u.define(name, ssa.Global{})
		} else {
			u.define(name, ssa.Global{Binding: ssa.BindGlobal})
		}
	}
	var err error
	u.funcs, err = irtext.Parse(regexp.MustCompile(`@\w+`).ReplaceAllStringFunc(source, func(name string) string {
		return "@" + strconv.Itoa(int(u.symbol(name[1:])))
	}))
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func load(t *testing.T, name string) *unit {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(source))
}

func library(t *testing.T) *unit {
	const data, thread, global = ssa.GlobalData, ssa.GlobalThreadLocal, ssa.BindGlobal
	u := load(t, "library.ir")
	u.define("format", ssa.Global{Kind: data, Size: 7, Bytes: []byte("%d %g\n"), ReadOnly: true, Literal: true})
	u.define("counter", ssa.Global{Kind: data, Binding: global, Size: 8, Align: 4, Bytes: []byte{4: 2}})
	u.define("zeros", ssa.Global{Kind: data, Size: 100000, Align: 16})
	u.define("common", ssa.Global{Kind: data, Binding: global, Size: 4, Align: 4, Common: true})
	u.define("placed", ssa.Global{Kind: data, Binding: global, Visibility: ssa.VisibleHidden, Size: 4, Align: 4, Bytes: []byte{9}, Section: "mine"})
	u.define("table", ssa.Global{Kind: data, Size: 8, Align: 8, ReadOnly: true, Pointers: []ssa.Pointer{{Symbol: u.symbol("_local")}}})
	u.define("my_thread_local", ssa.Global{Kind: thread, Binding: global, Size: 4, Align: 4, Bytes: []byte{3}})
	u.define("zero_thread_local", ssa.Global{Kind: thread, Size: 4, Align: 4})
	u.define("bump_again", ssa.Global{Binding: ssa.BindWeak, IsAlias: true, Target: u.symbol("bump")})
	u.globals[u.symbol("their_data")].Kind = data
	u.globals[u.symbol("their_thread_local")].Kind = thread
	u.globals[u.symbol("missing")].Binding = ssa.BindWeak
	u.Constructors = []object.Hook{{Func: u.symbol("_constructor"), Priority: 200}}
	for _, name := range []string{"format", "table"} {
		u.globals[u.symbol(name)].Name = ""
	}
	return u
}

var options = compile.Options{Platform: abi.Platform{Arch: abi.AMD64}, Verify: true}

type writer func(context.Context, *object.File, compile.Options) ([]byte, error)

func (u *unit) write(t *testing.T, with writer, options compile.Options) []byte {
	t.Helper()
	contents, err := with(t.Context(), &u.File, options)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// workshop is a folder in which to run gcc and what it links.
type workshop struct {
	*testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the objects are for x86-64 Linux")
	}
	testenv.Tool(t, "gcc")
	return workshop{t, t.TempDir()}
}

func (w workshop) put(name string, contents []byte) {
	if err := os.WriteFile(filepath.Join(w.dir, name), contents, 0o600); err != nil {
		w.Fatal(err)
	}
}

// run runs a command, which must succeed and print nothing but its results, and returns those.
func (w workshop) run(command ...string) string {
	w.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(w.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = w.dir, &complaints
	output, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		w.Fatalf("%v: %v\n%s%s", command, err, output, &complaints)
	}
	return string(output)
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLinksWithGCC(t *testing.T) {
	w := newWorkshop(t)
	w.run("gcc", "-O1", "-fPIC", "-Wno-psabi", "-c", testdata(t, "main.c"))
	for name, with := range map[string]writer{"library.o": elf.Compile, "library.s": asmtext.Compile} {
		for _, mode := range []string{"-pie", "-no-pie", "-static", "-shared"} {
			t.Run(name+mode, func(t *testing.T) {
				w, u := workshop{t, w.dir}, library(t)
				u.Module.Shared = mode == "-shared" || mode == "-no-pie"
				w.put(name, u.write(t, with, options))
				if mode == "-shared" {
					w.run("gcc", "-shared", "-Wl,-z,text", "-o", "library.so", name)
					w.run("gcc", "main.o", "./library.so")
				} else {
					w.run("gcc", mode, "main.o", name)
				}
				if output := w.run("./a.out"); output != "3 0.5\n" {
					t.Errorf("it prints %q", output)
				}
			})
		}
	}
}

func TestSurvivesStressedAllocation(t *testing.T) {
	w := newWorkshop(t)
	w.run("gcc", "-Wno-psabi", "-c", testdata(t, "main.c"))
	for _, knob := range []string{"allocate.spill-all=true", "allocate.registers=2", "allocate.coalesce=false"} {
		settings, err := tuning.ParseSettings(knob)
		if err != nil {
			t.Fatal(err)
		}
		stressed := options
		stressed.Settings = settings
		w.put("library.o", library(t).write(t, elf.Compile, stressed))
		w.run("gcc", "main.o", "library.o")
		w.run("./a.out")
	}
}

func TestReadersFindNothingWrong(t *testing.T) {
	w := newWorkshop(t)
	w.put("library.o", library(t).write(t, elf.Compile, options))
	w.run(testenv.Tool(t, "readelf"), "--all", "--debug-dump=frames-interp", "library.o")
	w.run(testenv.Tool(t, "llvm-readobj-19"), "--all", "library.o")
}

func TestOnlyWhatIsReachableStays(t *testing.T) {
	file, err := stdelf.NewFile(bytes.NewReader(library(t).write(t, elf.Compile, options)))
	if err != nil {
		t.Fatal(err)
	}
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"_unused": "", "nowhere": "", "_local": ".text", "counter": ".data", "zeros": ".bss", "placed": "mine",
		"my_thread_local": ".tdata", "zero_thread_local": ".tbss", "bump_again": ".text",
	} {
		i := slices.IndexFunc(symbols, func(s stdelf.Symbol) bool { return s.Name == name })
		if (i < 0) != (want == "") || i >= 0 && (file.Sections[symbols[i].Section].Name != want || symbols[i].Size == 0) {
			t.Errorf("%s is not as expected, in section %q", name, want)
		}
	}
}

func TestOutputDoesNotDependOnWorkers(t *testing.T) {
	for _, with := range []writer{elf.Compile, asmtext.Compile} {
		one, many := options, options
		one.Workers, many.Workers = 1, 8
		if !bytes.Equal(library(t).write(t, with, one), library(t).write(t, with, many)) {
			t.Error("the outputs differ")
		}
	}
}

func TestTextFormKeepsSignatures(t *testing.T) {
	for _, f := range slices.Concat(library(t).funcs, load(t, "assembly.ir").funcs) {
		text := irtext.Print(f)
		again, err := irtext.Parse(text)
		if err != nil || irtext.Print(again[0]) != text || !again[0].Signature.Equal(f.Signature) {
			t.Errorf("%v: this does not read back:\n%s", err, text)
		}
	}
}

func TestAssemblyGoesThroughTheAssembler(t *testing.T) {
	u := load(t, "assembly.ir")
	if _, err := elf.Compile(t.Context(), &u.File, options); !errors.Is(err, elf.ErrNeedsAssembler) {
		t.Errorf("writing it directly gives %v", err)
	}
	w := newWorkshop(t)
	u.Assembly = []string{"from_top_level: movl $1000, %eax; ret"}
	w.put("unit.s", u.write(t, asmtext.Compile, options))
	w.run("gcc", "-O1", testdata(t, "assembly.c"), "unit.s")
	w.run("./a.out")
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		`intrinsic asm(p) !template="%0" !immediate=[0, 0, ""]`:             "not an integer constant",
		`intrinsic asm(p) !template="%1" !in=[0, 0, ""]`:                    "unsupported % sequence",
		`intrinsic asm(p) !template="" !in=[0, 0, "rsp"]`:                   "cannot have an operand in rsp",
		`intrinsic asm(p, p) !template="" !in=[0, 0, "al"] !in=[0, 0, rax]`: "cannot be in its register",
		`q: i64 = intrinsic stack_allocate(p, p)`:                           "not a constant power of two",
		`a: i32, b: i32, c: i32 = call_indirect p()`:                        "too few registers",
		`poll`: "has no poll",
	} {
		u := parse(t, fmt.Sprintf("func f(p: i64) !c {\n%s\nreturn\n}", body))
		if _, err := asmtext.Compile(t.Context(), &u.File, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", body, err, want)
		}
	}
}

package opt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
)

// library lets a function look into any other whose body it has. A function's name gives its traits.
type library struct {
	funcs  []*ssa.Func
	bodies []*opt.Body
	self   ssa.Symbol
}

func (l library) seenBy(symbol ssa.Symbol) library { return library{l.funcs, l.bodies, symbol} }

func (l library) Name(s ssa.Symbol) string { return l.funcs[s].Name }
func (l library) Self() ssa.Symbol         { return l.self }

func (l library) Summary(s ssa.Symbol) opt.Summary {
	if int(s) >= len(l.funcs) {
		return opt.Summary{}
	}
	return opt.Summary{Available: true, Loopable: true, Traits: traitsOf(l.funcs[s]), CalledOnce: strings.HasPrefix(l.Name(s), "once")}
}

func (l library) Callee(s ssa.Symbol) (*opt.Body, string) {
	if int(s) >= len(l.bodies) || s == l.self {
		return nil, ""
	}
	return l.bodies[s], ""
}

var traitsByPrefix = map[string]ssa.FuncTraits{"always": ssa.AlwaysInline, "never": ssa.NeverInline, "inline": ssa.Interchangeable}

func traitsOf(f *ssa.Func) ssa.FuncTraits {
	prefix, _, _ := strings.Cut(f.Name, "_")
	return traitsByPrefix[prefix]
}

// The symbols that follow the functions of a text with a function named "module".
var moduleSymbols = []ssa.Global{
	10: {Name: "memcpy", Traits: ssa.CopiesBytes},
	11: {Name: "memset", Traits: ssa.FillsBytes},
	12: {Name: "table", Kind: ssa.GlobalData, Defined: true, ReadOnly: true, Size: 24, Bytes: []byte{1, 0xfe}, Pointers: []ssa.Pointer{{Offset: 8}}},
	13: {Name: "counter", Kind: ssa.GlobalData, Defined: true, Size: 8},
	14: {Name: "outside", Kind: ssa.GlobalData, Binding: ssa.BindGlobal},
	15: {Name: "weak", Kind: ssa.GlobalData, Binding: ssa.BindWeak},
	16: {Name: "alias", Kind: ssa.GlobalData, Defined: true, IsAlias: true, Target: 13},
	17: {Name: "const", Traits: ssa.Const},
	18: {Name: "pure", Traits: ssa.Pure},
}

// libraryOfText makes bodies of the functions as they are written.
func libraryOfText(t *testing.T, funcs []*ssa.Func) library {
	l, c := library{funcs: funcs}, newContext(t)
	hasModule := slices.ContainsFunc(funcs, func(f *ssa.Func) bool { return f.Name == "module" })
	globals := slices.Clone(moduleSymbols)
	add := func(g ssa.Global) ssa.Symbol {
		globals = append(globals, g)
		return ssa.Symbol(len(globals) - 1)
	}
	for _, f := range funcs {
		if hasModule {
			f.Module = &ssa.Module{Global: func(s ssa.Symbol) *ssa.Global { return &globals[s] }, AddData: add}
		}
		body := f.Clone()
		run(t, c, body, "build-ssa")
		l.bodies = append(l.bodies, opt.NewBody(body, traitsOf(f)))
	}
	return l
}

var modularPasses = []string{
	"build-ssa", "widen-small-integers", "inline", "split-aggregates", "fold", "inline-again", "split-aggregates", "fold-again",
	"eliminate-stores", "remove-dead-code", "simplify-graph", "loop-tail-recursion", "merge-range-tests", "thread-jumps", "tidy-up",
	"hoist-invariants",
}

// TestRandomProgramsInlined optimizes programs as a C unit is, callees first.
func TestRandomProgramsInlined(t *testing.T) {
	c := newContext(t, "inline.size-limit=2000", "inline.growth-limit=5000")
	programs := testenv.Count(t, "HONE_RANDOM_PROGRAMS", 200)
	for seed := range uint64(programs) {
		program := irgen.New(seed, irgen.Options{NoVectors: seed%2 == 0, NoSmallInts: seed%3 == 0})
		want, err := irgen.Run(program.Funcs(), program.Memory())
		if err != nil {
			t.Fatal(err)
		}
		l := library{funcs: program.Funcs(), bodies: make([]*opt.Body, program.NumFuncs())}
		for symbol, f := range slices.Backward(l.funcs) {
			c.Library, f.Module = l.seenBy(ssa.Symbol(symbol)), &ssa.Module{Global: func(ssa.Symbol) *ssa.Global { return new(ssa.Global) }}
			run(t, c, f, modularPasses...)
			l.bodies[symbol] = opt.NewBody(f, 0)
		}
		if got, err := irgen.Run(l.funcs, program.Memory()); err != nil || want.Diff(got) != "" {
			t.Fatalf("seed %d: error %v; %s", seed, err, want.Diff(got))
		}
	}
	for _, name := range []string{"calls_inlined", "calls_made_direct", "slots_split", "copies_split", "jumps_threaded", "range_tests_merged", "loads_combined"} {
		if n := metric(t, c.Record, name); n < 20 {
			t.Errorf("%s is only %d", name, n)
		}
	}
}

func TestPositionsKeepTheirCalls(t *testing.T) {
	funcs, err := irtext.Parse(`
		func inner(p: i64) {
			store.i32 [p], i32 1 !pos=10
			return
		}
		func middle(p: i64) {
			call @inner(p) !pos=20
			return
		}
		func outer(p: i64) {
			call @middle(p) !pos=30
			call @middle(p) !pos=31
			store.i32 [p], i32 2 !pos=32
			return
		}`)
	if err != nil {
		t.Fatal(err)
	}
	l, c := libraryOfText(t, funcs), newContext(t)
	for symbol, f := range funcs {
		c.Library = l.seenBy(ssa.Symbol(symbol))
		run(t, c, f, "inline")
		l.bodies[symbol] = opt.NewBody(f, 0)
	}
	var chains []string
	f := funcs[2]
	for _, v := range f.Block(ssa.Entry).Insts[:3] {
		at, chain := f.OriginOf(f.Pos[v]), ""
		for ; at.Site != ssa.NotInlined; at = f.InlinedAt(at.Site).At {
			chain += fmt.Sprintf("%d in %s, ", at.Source, l.Name(f.InlinedAt(at.Site).Callee))
		}
		chains = append(chains, fmt.Sprint(chain, at.Source))
	}
	if want := []string{"10 in inner, 20 in middle, 30", "10 in inner, 20 in middle, 31", "32"}; !slices.Equal(chains, want) {
		t.Errorf("got %q, want %q", chains, want)
	}
}

// A busy call of a large function is inlined only if little of that function runs each time.
func TestBusyCallsOfLongWorkStay(t *testing.T) {
	var work strings.Builder
	for i := range 300 {
		fmt.Fprintf(&work, "store.i32 [p + %d], c\n", 4*i)
	}
	for odds, want := range map[float32]int{0.1: 1, 0.9: 0} {
		funcs, err := irtext.Parse("func callee(p: i64, c: i32) {\nbranch c, long, done\nlong:\n" + work.String() + `jump done
			done:
				return
			}
			func caller(p: i64, c: i32) {
				call @callee(p, c)
				return
			}`)
		if err != nil {
			t.Fatal(err)
		}
		callee, caller, c := funcs[0], funcs[1], newContext(t)
		callee.Entries, caller.Entries = 1e6, 1e6
		ways := callee.Block(ssa.Entry).Succs
		callee.Edge(ways[0]).Odds, callee.Edge(ways[1]).Odds = odds, 1-odds
		c.Func = callee
		c.Weigh()
		c.Library = library{funcs, []*opt.Body{opt.NewBody(callee, 0)}, 1}
		run(t, c, caller, "inline")
		if got := metric(t, c.Record, "calls_inlined"); got != want {
			t.Errorf("%d calls inlined, want %d, if the long way has odds of %v", got, want, odds)
		}
	}
}

package legalize_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

// TestRandomPrograms interprets programs whose signatures are split too, as no stress knob makes them.
func TestRandomPrograms(t *testing.T) {
	record := newRecord()
	for seed := range testenv.Count(t, "HONE_RANDOM_PROGRAMS", 300) {
		lacks, options := cpus[seed%len(cpus)], irgen.Options{}
		if lacks&legalize.Int64 != 0 {
			options.Pointer = ssa.I32
		}
		program := irgen.New(uint64(seed), options)
		want, err := irgen.Run(program.Funcs(), program.Memory())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		funcs := program.Funcs()
		for _, f := range funcs {
			c := &opt.Context{Func: f, Record: record}
			opt.BuildSSA(c)
			opt.WidenSmallIntegers(c)
			legalizeFor(t, lacks, f, record, func() {
				if seed%2 == 0 {
					opt.Fold(c)
					opt.DropUnreadMasks(c)
					opt.RemoveDeadCode(c)
				}
			})
		}
		if got, err := irgen.Run(funcs, program.Memory()); err != nil || want.Diff(got) != "" {
			t.Fatalf("seed %d: %v %s", seed, err, want.Diff(got))
		}
	}
	reached := map[string]bool{}
	for _, metric := range tuning.Metrics() {
		reached[metric.Name] = record.Value(metric) > 0
	}
	for _, name := range []string{"vector_operations_split", "int64_operations_split", "operations_expanded", "addresses_shared"} {
		if !reached[name] {
			t.Errorf("no program counts for %s", name)
		}
	}
}

func parseAndLegalize(t *testing.T, lacks legalize.Lacks, source string) *ssa.Func {
	funcs, err := irtext.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	c := &opt.Context{Func: funcs[0], Record: newRecord()}
	legalizeFor(t, lacks, c.Func, c.Record, func() { opt.RemoveDeadCode(c) })
	return c.Func
}

func TestStoreThatTrapsWritesNothing(t *testing.T) {
	const size, base = 32, 0x1000
	f := parseAndLegalize(t, everything, "func f(p: i32, v: v128) !pointer=i32 {\n store.v128 [p], v\n return\n}")
	ones := interp.Value{Lo: math.MaxUint32}
	for at := size - 15; at < size; at++ {
		host := &interp.Flat{Funcs: []*ssa.Func{f}, Memory: make([]byte, size), MemoryBase: base}
		_, err := host.Call(0, interp.Value{Lo: uint64(base + at)}, ones, ones, ones, ones)
		if _, trapped := errors.AsType[*interp.Trap](err); !trapped || !bytes.Equal(host.Memory, make([]byte, size)) {
			t.Errorf("at %d: error %v, memory % x", at, err, host.Memory)
		}
	}
}

func TestText(t *testing.T) {
	for name, c := range map[string]struct {
		lacks        legalize.Lacks
		source, want string // want is empty if nothing changes
	}{
		"the low half comes first": {legalize.Int64, `
func f(x: i64, y: i32) -> (i64) !pointer=i32 {
    z: i64 = zext y
    s: i64 = add x, z
    return s
}`, `
func f(low: i32, high: i32, y: i32) -> (i32, i32) !pointer=i32 {
    s: i32 = add low, y
    carry: i32 = cmp ult, s, low
    t: i32 = add high, carry
    return s, t
}`},
		"lanes stay apart": {legalize.Vectors, `
func f(x: f32) -> (f32) {
    v: v128 = splat.f32 x
    w: v128 = vfmul.f32 v, v
    u: v128 = vfsqrt.f32 w
    r: f32 = extract_lane.f32 2, u
    return r
}`, `
func f(x: f32) -> (f32) {
    w: f32 = fmul x, x
    r: f32 = fsqrt w
    return r
}`},
		"the highest offset does not wrap": {legalize.Int64, `
func f(p: i32) -> (i64) !pointer=i32 {
    x: i64 = load.i64 [p + 2147483647]
    return x
}`, `
func f(p: i32) -> (i32, i32) !pointer=i32 {
    q: i32 = add p, 4
    low: i32 = load.i32 [p + 2147483647]
    high: i32 = load.i32 [q + 2147483647]
    return low, high
}`},
		"accesses share a sum only with the same base, in one block": {legalize.Indexes, `
func f(p: i64, q: i64, i: i32) -> (i64) {
    w: i64 = zext i
    store.i32 [p + i], i
    store.i32 [p + i + 4], i
    store.i32 [q + i], i
    jump next
next:
    store.i32 [q + i + 4], i
    return w
}`, `
func f(p: i64, q: i64, i: i32) -> (i64) {
    w: i64 = zext i
    a: i64 = add p, w
    store.i32 [a], i
    store.i32 [a + 4], i
    b: i64 = add q, w
    store.i32 [b], i
    jump next
next:
    again: i64 = zext i
    c: i64 = add q, again
    store.i32 [c + 4], i
    return w
}`},
		"what the CPU has stays": {legalize.Division | legalize.Popcount | legalize.CheckedConversions, `
func f(x: i64, y: f64) -> (i64, i64, i32) {
    q: i64 = udiv x, x
    n: i64 = clz x
    i: i32 = to_unsigned y !no_trap
    return q, n, i
}`, ""},
	} {
		if c.want == "" {
			c.want = c.source
		}
		got, want := irtext.Print(parseAndLegalize(t, c.lacks, c.source)), irtext.Print(parseAndLegalize(t, c.lacks&legalize.Int64, c.want))
		if got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

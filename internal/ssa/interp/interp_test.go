package interp_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// load returns a host with the functions of a text, and 16 bytes at address 1000.
func load(t testing.TB, source string) *interp.Flat {
	t.Helper()
	funcs, err := irtext.Parse(strings.ReplaceAll(source, "|", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range funcs {
		if err := verify.Func(f); err != nil {
			t.Fatal(err)
		}
	}
	return &interp.Flat{Funcs: funcs, Memory: make([]byte, 16), MemoryBase: 1000}
}

// Each body is that of a function from x = 5 to an i64. A bar separates lines.
const header = "func main(x: i64) -> (i64) {|"

const fibonacci = header + `
	small: i32 = cmp ult, x, 2 | branch small, base, step
base: | return x
step:
	a: i64 = sub x, 1 | b: i64 = sub x, 2
	c: i64 = call @main(a) | d: i64 = call_indirect @main(b)
	sum: i64 = add c, d | return sum
}`

func TestResults(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		want uint64
	}{
		"arguments move at once": {"jump l(1, 2, 1)|l(a: i64, b: i64, n: i32):|branch n, l(b, a, 0), out|out:|r: i64 = sub b, a|return r", 1<<64 - 1},
		"variables start as zero": {"r: i64 = call @count()|s: i64 = call @count()|return s|}|func count() -> (i64) {|" +
			"var v: i64|a: i64 = get_var v|b: i64 = add a, 1|set_var v, b|c: i64 = get_var v|return c", 1},
		"switch":         {"switch 1, r(7), r(8), r(9), [1, 2]|r(y: i64):|return y", 9},
		"switch default": {"switch -1, r(7), r(8), [1, 1]|r(y: i64):|return y", 7},
		"second result":  {"_: i32, b: i64 = call @two()|return b|}|func two() -> (i32, i64) {|return 1, 2", 2},
		"signed load":    {"store.i16 [1000 + x + 1], i64 0x1ff80|r: i64 = load_signed.i8 [1007 - 1]|return r", 1<<64 - 128},
		"unsigned index": {"store.i8 [-0xfffffc17 + i32 -1], 3|r: i64 = load [1000]|return r", 3},
		"slots are apart": {"slot s: 8 !align=8|store.i64 [&s], x|call @g()|r: i64 = load [&s]|return r|}|" +
			"func g() {|slot s: 8|store.i64 [&s], 0|return", 5},
		"slots are aligned": {"slot a: 3|slot b: 16 !align=16|r: i64 = and &b, 15|return r", 0},
		"pinned":            {"write_pinned 1, x|r: i64 = call @g()|return r|}|func g() -> (i64) {|return pinned(1)", 5},
		"low byte":          {"c: i32 = cmp eq, x, 5 !low_byte|d: i32 = cmp ugt, c, 255|e: i32 = and c, 255|f: i32 = add d, e|r: i64 = zext f|return r", 2},
		"vectors":           {"v: v128 = splat.i64 x|w: v128 = vadd.i64 v, 0x10000000000000000|r: i64 = extract_lane.i64 1, w|return r", 6},
	} {
		got, err := load(t, header+c.body+"|}").Call(0, interp.Value{Lo: 5})
		if err != nil || got[0].Lo != c.want {
			t.Errorf("%s: got %v, %v, want %d", name, got, err, c.want)
		}
	}
}

func TestTraps(t *testing.T) {
	for body, want := range map[string]ssa.TrapCode{
		"trap_if table_bounds, 0|trap_if null_element, x":       ssa.TrapNullElement,
		"y: i64 = udiv x, 0":                                    ssa.TrapDivideByZero,
		"y: i64 = load [1009]":                                  ssa.TrapMemoryBounds,
		"store.i8 [999], 0":                                     ssa.TrapMemoryBounds,
		"y: i64 = call @main(x)":                                ssa.TrapStackOverflow,
		"slot big: 500000|y: i64 = call @main(x)":               ssa.TrapStackOverflow,
		strings.Repeat("_: i64 = call @main(x)|", 500) + "poll": ssa.TrapStackOverflow,
	} {
		_, err := load(t, header+body+"|return x|}").Call(0, interp.Value{Lo: 5})
		if trap, ok := errors.AsType[*interp.Trap](err); !ok || trap.Code != want {
			t.Errorf("%.50s: got %v, want %v", body, err, want)
		}
	}
}

func TestBacktrace(t *testing.T) {
	_, err := load(t, "func a() {|call @c()|return|}|func b() {|trap unreachable|}|func c() {|call @b()|return|}").Call(0)
	want := []uint64{interp.FlatFuncBase + 1, interp.FlatFuncBase + 2, interp.FlatFuncBase}
	if trap, ok := errors.AsType[*interp.Trap](err); !ok || !slices.Equal(trap.Backtrace, want) {
		t.Errorf("got %#v", err)
	}
}

func TestBrokenPromises(t *testing.T) {
	for body, want := range map[string]string{
		"y: i64 = sub x, 6 !no_unsigned_wrap":               "sub cannot wrap",
		"y: i64 = shl x, 61 !no_signed_wrap":                "shl cannot wrap",
		"y: i64 = udiv x, 0 !no_trap":                       "udiv cannot trap",
		"y: i64 = load [x] !no_trap":                        "load cannot trap",
		"call_indirect x()":                                 "holds no function",
		"call @main()":                                      "expects () -> ()",
		"call @g()|return x|}|func g() {|write_pinned 0, 1": "leaves a pinned register changed",
	} {
		end := "|return x|}"
		if strings.Contains(body, "func") {
			end = "|return|}"
		}
		_, err := load(t, header+body+end).Call(0, interp.Value{Lo: 5})
		if _, ok := errors.AsType[*interp.BrokenPromise](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestHostEntersAgain(t *testing.T) {
	host := load(t, header+"write_pinned 0, x|y: i64 = call_host x, 0, 0|p: i64 = read_pinned 0|r: i64 = add y, p|return r|}")
	host.OnCallHost = func(m *interp.Machine, x, _, _ uint64) (uint64, error) {
		if x == 0 {
			return 0, nil
		}
		values := []interp.Value{{Lo: x - 1}}
		err := m.Call(interp.FlatFuncBase, values, values)
		return values[0].Lo, err
	}
	if got, err := host.Call(0, interp.Value{Lo: 100}); err != nil || got[0].Lo != 5050 {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := host.Call(0, interp.Value{Lo: 1 << 40})
	if trap, ok := errors.AsType[*interp.Trap](err); !ok || trap.Code != ssa.TrapStackOverflow {
		t.Errorf("endless entering: got %v", err)
	}
}

func TestStopsAnEndlessLoop(t *testing.T) {
	host := load(t, "func spin() {|jump l|l:|poll|jump l|}")
	m := interp.Machine{Host: host, MaxSteps: 1000}
	if err := m.Call(interp.FlatFuncBase, nil, nil); !errors.Is(err, interp.ErrOutOfSteps) {
		t.Errorf("got %v", err)
	}
	stop := errors.New("stop")
	m.MaxSteps, host.OnPoll = 0, func() error { return stop }
	if err := m.Call(interp.FlatFuncBase, nil, nil); !errors.Is(err, stop) || len(m.Backtrace()) != 0 {
		t.Errorf("got %v, with %d frames left", err, len(m.Backtrace()))
	}
}

func fibonacciCaller(t testing.TB) (*interp.Machine, func()) {
	m, values := &interp.Machine{Host: load(t, fibonacci)}, make([]interp.Value, 1)
	return m, func() {
		values[0].Lo = 15
		if err := m.Call(interp.FlatFuncBase, values, values); err != nil || values[0].Lo != 610 {
			t.Fatalf("got %v, %v", values, err)
		}
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	_, call := fibonacciCaller(t)
	if n := testing.AllocsPerRun(5, call); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFibonacci(b *testing.B) {
	m, call := fibonacciCaller(b)
	for b.Loop() {
		call()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(m.Steps), "ns/step")
}

package opt_test

import (
	"fmt"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
)

// cloned parses a function, and returns it before and after its one loop is cloned.
func cloned(t *testing.T, source string) (before, after *ssa.Func) {
	t.Helper()
	funcs, err := irtext.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	c, f := newContext(t, "clone-loops.min-per-call-ratio=0"), funcs[0].Clone()
	if run(t, c, f, "clone-loops"); metric(t, c.Record, "loops_cloned") != 1 {
		t.Fatalf("not cloned:\n%s", source)
	}
	return funcs[0], f
}

// guardRunner runs what comes before the loops of a function.
type guardRunner struct {
	f      *ssa.Func
	values []uint64
}

func newGuardRunner(f *ssa.Func) guardRunner {
	values := make([]uint64, len(f.Insts))
	for v, in := range f.Insts {
		values[v] = in.Imm // right for the constants
	}
	return guardRunner{f, values}
}

func (r guardRunner) choosesFastLoop(args ...uint64) bool {
	f, block := r.f, r.f.Block(ssa.Entry)
	for i, param := range block.Params {
		r.values[param] = args[i]
	}
	for {
		last := len(block.Insts) - 1
		for _, v := range block.Insts[:last] {
			in := f.Inst(v)
			r.values[v], _, _ = eval.Scalar(in, f.Type(in.Args[0]), r.values[in.Args[0]], r.values[in.Args[1]])
		}
		taken := block.Succs[0]
		if end := f.Inst(block.Insts[last]); end.Op == ssa.OpBranch && r.values[end.Args[0]] == 0 {
			taken = block.Succs[1]
		}
		if block = f.Block(f.Edge(taken).To); block.Cold || len(block.Params) > 0 {
			return !block.Cold
		}
	}
}

// narrowCheck is a check of an 8-bit counter i against an 8-bit length.
type narrowCheck struct {
	code  string
	fails func(i, length uint8) bool
}

var narrowChecks = []narrowCheck{
	{"bad: i32 = cmp uge, i, length", func(i, n uint8) bool { return i >= n }},
	{"bad: i32 = cmp sgt, i, length", func(i, n uint8) bool { return int8(i) > int8(n) }},
	{"bad: i32 = cmp ult, i, length", func(i, n uint8) bool { return i < n }},
	{"bad: i32 = cmp sge, length, i", func(i, n uint8) bool { return int8(n) >= int8(i) }},
	{"bad: i32 = cmp eq, i, length", func(i, n uint8) bool { return i == n }},
	{"x: i8 = mul i, -3\n bad: i32 = cmp uge, x, length", func(i, n uint8) bool { return -(i * 3) >= n }},
	{"x: i64 = sext i\n bad: i32 = cmp uge, x, wide", func(i, n uint8) bool { return uint64(int8(i)) >= uint64(n) }},
	{"x: i64 = zext i\n bad: i32 = cmp slt, x, wide", func(i, n uint8) bool { return i < n }},
	{
		"x: i8 = shl i, i8 1\n y: i8 = add x, -2\n z: i64 = zext y\n end: i64 = add z, 4\n bad: i32 = cmp ugt, end, wide",
		func(i, n uint8) bool { return int(2*i-2)+4 > int(n) },
	},
}

// TestGuardsAtEightBits tries every start and limit of a loop. If a check would
// fail, the guards must choose the slow copy. That is tried for the failing lengths
// that are next to a passing one or at an end of the range, and each kind of loop
// gets one kind of check. With HONE_ALL_GUARDS=1 it gets all checks and all lengths.
func TestGuardsAtEightBits(t *testing.T) {
	all, turn := testenv.Count(t, "HONE_ALL_GUARDS", 0) > 0, 0
	for goesOn := ssa.Ne; goesOn <= ssa.UGt; goesOn++ {
		for _, step := range []int8{1, -1, 3, -3, 4, -4} {
			if goesOn != ssa.Ne && goesOn.IsLess() != (step > 0) {
				continue
			}
			turn++
			for i, check := range narrowChecks {
				if all || i == turn%len(narrowChecks) {
					t.Run(fmt.Sprint(goesOn, step, "/", i), func(t *testing.T) { checkGuards(t, goesOn, step, check, all) })
				}
			}
		}
	}
}

// lengthSet is a set of 8-bit numbers.
type lengthSet [4]uint64

func (s *lengthSet) has(n uint8) bool { return s[n/64]>>(n%64)&1 != 0 }

func checkGuards(t *testing.T, goesOn ssa.Cond, step int8, check narrowCheck, allLengths bool) {
	_, f := cloned(t, fmt.Sprintf(`func f(start: i8, limit: i8, length: i8) {
		wide: i64 = zext length
		jump loop(start)
	loop(i: i8):
		%s
		trap_if memory_bounds, bad
		next: i8 = add i, %d
		more: i32 = cmp %v, next, limit
		branch more, loop(next), done
	done:
		return
	}`, check.code, step, goesOn))
	var failsAt [256]lengthSet
	for pair := range 1 << 16 {
		if i, n := uint8(pair>>8), uint8(pair); check.fails(i, n) {
			failsAt[i][n/64] |= 1 << (n % 64)
		}
	}
	guards, fast := newGuardRunner(f), false
	for pair := range uint64(1 << 16) {
		start, limit := pair>>8, pair&255
		var failing lengthSet
		for i, trips := uint8(start), 0; trips == 0 || trips < 256 && eval.Compare(goesOn, ssa.I8, uint64(i), limit); i, trips = i+uint8(step), trips+1 {
			for word := range failing {
				failing[word] |= failsAt[i][word]
			}
		}
		for length := range uint64(256) {
			n := uint8(length)
			switch fails := failing.has(n); {
			case !fails:
				fast = fast || guards.choosesFastLoop(start, limit, length)
			case (allLengths || n == 0 || n == 255 || !failing.has(n-1) || !failing.has(n+1)) && guards.choosesFastLoop(start, limit, length):
				t.Fatalf("start %d, limit %d and length %d pass the guards:\n%s", start, limit, length, irtext.Print(f))
			}
		}
	}
	if !fast {
		t.Errorf("nothing passes the guards:\n%s", irtext.Print(f))
	}
}

// TestOverlapGuards puts a load at every distance from a few stores.
func TestOverlapGuards(t *testing.T) {
	memory := make([]byte, irgen.MemorySize)
	for i := range memory {
		memory[i] = byte(i * 37)
	}
	for _, parts := range [][2]string{{"i8", "i64"}, {"i64", "i8"}, {"i32", "i32"}} {
		for _, step := range []int{1, -1, 8, -8} {
			before, after := cloned(t, fmt.Sprintf(`func f(p: i64) {
				from: i32 = load.i8 [p]
				trips: i32 = load.i8 [p + 1]
				jump loop(128, trips)
			loop(i: i32, left: i32):
				x: i64 = load.%s [p + from]
				y: i64 = mul x, 0x0303030303030303
				store.%s [p + i + 2], y
				next: i32 = add i, %d
				fewer: i32 = add left, -1
				branch fewer, loop(next, fewer), done
			done:
				store.i64 [p + 8], x
				return
			}`, parts[0], parts[1], step))
			for n := range 100 * 4 {
				memory[0], memory[1] = byte(80+n/4), byte(1+n%4)
				want, _ := irgen.Run([]*ssa.Func{before}, memory)
				if got, err := irgen.Run([]*ssa.Func{after}, memory); err != nil || want.Diff(got) != "" {
					t.Fatalf("%v, step %d, inputs %v: %v %s", parts, step, memory[:2], err, want.Diff(got))
				}
			}
		}
	}
}

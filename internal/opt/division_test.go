package opt_test

import (
	"slices"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irtext"
)

// TestDivisionByConstants tries every pair of bytes, and the boundaries of wider types.
func TestDivisionByConstants(t *testing.T) {
	c := newContext(t)
	var f ssa.Func
	for _, width := range []struct{ t, pointer ssa.Type }{
		{ssa.I8, ssa.I64}, {ssa.I16, ssa.I64}, {ssa.I32, ssa.I32}, {ssa.I32, ssa.I64}, {ssa.I64, ssa.I64},
	} {
		machine := interp.Machine{Host: &interp.Flat{Funcs: []*ssa.Func{&f}}}
		numbers := boundaries(width.t)
		for _, op := range []ssa.Op{ssa.OpUDiv, ssa.OpURem, ssa.OpSDiv, ssa.OpSRem} {
			for _, d := range numbers {
				// The mask shows known bits to the rule, which then picks a shorter factor.
				for _, mask := range []uint64{width.t.Mask(), width.t.Mask() >> 3} {
					buildDivision(&f, op, width.t, width.pointer, mask, d)
					run(t, c, &f, "fold", "remove-dead-code")
					checkDivision(t, &machine, &f, op, mask, d, numbers)
				}
			}
		}
	}
}

func boundaries(t ssa.Type) []uint64 {
	numbers := []uint64{641, 1000, 6700417, 1e9 + 7, 1e18, t.Mask() / 3, t.Mask() / 7}
	for n := range uint64(129) {
		if n < 30 || t == ssa.I8 {
			numbers = append(numbers, n, -n)
		}
	}
	for n := uint(7); n < t.Bits(); n += 8 {
		numbers = append(numbers, 1<<n-1, 1<<n, 1<<n+1, -(uint64(1) << n), 2<<n-1, 2<<n+1, 7<<(n-2))
	}
	for i := range numbers {
		numbers[i] &= t.Mask()
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func buildDivision(f *ssa.Func, op ssa.Op, t, pointer ssa.Type, mask, d uint64) {
	f.Reset("divide", &ssa.Signature{Params: []ssa.Type{t}, Results: []ssa.Type{t}}, pointer)
	var b ssa.Builder
	b.Start(f)
	b.Return(b.Binary(op, b.Binary(ssa.OpAnd, f.Block(ssa.Entry).Params[0], b.Const(t, mask)), b.Const(t, d)))
}

func checkDivision(t *testing.T, machine *interp.Machine, f *ssa.Func, op ssa.Op, mask, d uint64, dividends []uint64) {
	t.Helper()
	typ := f.Signature.Params[0]
	remains := slices.ContainsFunc(f.Block(ssa.Entry).Insts, func(v ssa.Value) bool { return f.Inst(v).Op.Is(ssa.MayTrap) })
	if mayTrap := d == 0 || op == ssa.OpSDiv && d == typ.Mask() && mask == typ.Mask(); remains != mayTrap {
		t.Fatalf("%s by %#x:\n%s", op, d, irtext.Print(f))
	}
	if remains {
		return
	}
	// A reciprocal errs first next to the multiples that are farthest from zero.
	magnitude := min(d, -d&typ.Mask())
	top, signedTop := mask-mask%d, mask>>1-mask>>1%magnitude
	for _, x := range slices.Concat(dividends, []uint64{top, top - 1, signedTop, signedTop - 1, -signedTop, 1 - signedTop}) {
		x &= mask
		want := x / d
		switch op {
		case ssa.OpURem:
			want = x % d
		case ssa.OpSDiv:
			want = uint64(typ.Signed(x) / typ.Signed(d))
		case ssa.OpSRem:
			want = uint64(typ.Signed(x) % typ.Signed(d))
		}
		values := []interp.Value{{Lo: x}}
		if err := machine.Call(interp.FlatFuncBase, values, values); err != nil || values[0].Lo != want&typ.Mask() {
			t.Fatalf("%s %#x, %#x = %#x, error %v; want %#x\n%s", op, x, d, values[0].Lo, err, want&typ.Mask(), irtext.Print(f))
		}
	}
}

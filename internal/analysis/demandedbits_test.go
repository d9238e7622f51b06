package analysis_test

import (
	"fmt"
	"testing"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
)

func TestDemandedBits(t *testing.T) {
	const all = 0xffff_ffff
	for _, c := range []struct {
		body string
		want uint64 // of x
	}{
		{"", 0},
		{"store.i16 [p], x", 0xffff},
		{"store.i8 [p + x], i32 0", all},
		{"v: i32 = add x, y \n store.i8 [p], v", 0xff},
		{"v: i32 = add x, y !no_signed_wrap \n store.i8 [p], v", all},
		{"v: i32 = and 0xf0f, x \n store.i8 [p], v", 0x0f},
		{"v: i32 = or x, 0xf0f \n store.i8 [p], v", 0xf0},
		{"v: i32 = shl x, 4 \n store.i8 [p], v", 0x0f},
		{"v: i32 = lshr x, 36 \n store.i8 [p], v", 0xff0},
		{"v: i32 = lshr x, y \n store.i8 [p], v", all},
		{"v: i32 = ashr x, 31 \n w: i32 = and v, 2 \n store.i8 [p], w", 1 << 31},
		{"v: i32 = sext_low.i8 x \n w: i32 = lshr v, 8 \n store.i8 [p], w", 0x80},
		{"v: i64 = zext x \n store.i8 [p], v", 0xff},
		{"v: i64 = zext x \n w: i64 = and v, 0x100000001 \n store.i64 [p], w", all},
		{"v: i32 = select y, x, 0 \n store.i8 [p], v", 0xff},
		{"v: i32 = select x, y, 0 \n store.i8 [p], v", all},
		{"v: i32 = udiv y, x !no_trap", all},
		{`jump loop(x)
		loop(v: i32):
			store.i8 [p], v
			next: i32 = lshr v, 16
			branch y, loop(next), done
		done:`, 0x00ff_00ff},
	} {
		funcs, err := irtext.Parse(fmt.Sprintf("func f(x: i32, y: i32, p: i64) {\n%s\nreturn\n}", c.body))
		if err != nil {
			t.Fatalf("%s: %v", c.body, err)
		}
		var demanded analysis.DemandedBits
		demanded.Compute(funcs[0])
		if got := demanded.Of(funcs[0].Block(ssa.Entry).Params[0]); got != c.want {
			t.Errorf("%s: demands %#x, want %#x", c.body, got, c.want)
		}
	}
}

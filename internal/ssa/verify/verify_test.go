package verify_test

import (
	"math"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// parse makes a function of lines that bars separate, and a return.
func parse(t *testing.T, body string) *ssa.Func {
	t.Helper()
	funcs, err := irtext.Parse("func f(p: i64, i: i32, x: f32, v: v128) {\n" + strings.ReplaceAll(body, "|", "\n") + "\nreturn\n}")
	if err != nil {
		t.Fatalf("%s: %v", body, err)
	}
	return funcs[0]
}

func expect(t *testing.T, f *ssa.Func, want string) {
	t.Helper()
	if err := verify.Func(f); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q of\n%s", err, want, irtext.Print(f))
	}
}

func TestRulesThatTextCanBreak(t *testing.T) {
	for body, want := range map[string]string{
		"y: i32 = add i, p":                "func f, b0, `v4: i32 = add v1, v0`: v0 has type i64, not i32",
		"y: f32 = add x, x":                "does not work on f32",
		"y: i32 = fadd i, i":               "does not work on i32",
		"y: i32 = shl i, x":                "does not work on f32",
		"y: i32 = sext_low.i32 i":          "i32 is not narrower than i32",
		"y: i32 = zext p":                  "cannot turn i64 into i32",
		"y: i64 = trunc p":                 "cannot turn i64 into i64",
		"y: f32 = fpromote x":              "cannot turn f32 into f32",
		"y: f64 = fdemote x":               "cannot turn f32 into f64",
		"y: f32 = from_signed i8 1":        "cannot turn i8 into f32",
		"y: i16 = to_signed x":             "cannot turn f32 into i16",
		"y: i64 = bitcast x":               "cannot turn f32 into i64",
		"y: i64 = cmp eq, p, p":            "the result has type i64, not i32",
		"y: i32 = cmp feq, p, p":           "feq does not compare i64",
		"y: i32 = select x, i, i":          "does not work on f32",
		"y: i32 = load [i]":                "v1 has type i32, not i64",
		"y: i32 = load [p + x]":            "v2 has type f32, not i64",
		"y: i32 = load.i64 [p]":            "i64 in memory does not suit",
		"y: i32 = load_signed.i32 [p]":     "i32 in memory does not suit",
		"store.i16 [p], x":                 "i16 in memory does not suit",
		"y: v256 = vnot v":                 "not v256",
		"y: v256 = from_scalar.i32 i":      "not v128",
		"y: v128 = vhalf 1, v":             "not v256",
		"y: v128 = vmul.i8 v, v":           "its part may not be i8",
		"y: i32 = add.i8 i, i":             "its part may not be i8",
		"y: v128 = vcmp.f32 eq, v, v":      "eq does not compare f32",
		"y: v128 = vshl.i8 v, p":           "v0 has type i64, not i32",
		"y: i32 = vany_true i":             "v1 has type i32, not v128",
		"y: v128 = splat.i8 i8 1":          "i8 1 has type i8, not i32",
		"y: i32 = extract_lane.i32 4, v":   "immediate 4 is out of range",
		"y: v128 = replace_lane.f32 0,v,i": "v1 has type i32, not f32",
		"y: v128 = shuffle v, v, [" + strings.Repeat("0,", 15) + "32]": "past 31",
		"y: i32 = and i, i !no_signed_wrap":                            "has a flag that and does not take",
		"store.i32 [p], i !read_only":                                  "has a flag that store does not take",
		"var a: i32|set_var a, p":                                      "v0 has type i64, not i32",
		"var a: i32|y: i64 = get_var a":                                "the result has type i64, not i32",
		"slot s: 8 !align=3":                                           "alignment 3",
		"y: i64 = read_pinned 2":                                       "immediate 2 is out of range",
		"y: i64 = add p, pinned(2)":                                    "floating operand pinned(2)",
		"write_pinned 1, p|y: i64 = add p, pinned(1)":                  "must use read_pinned",
		"call_host p, p, i":                                            "v1 has type i32, not i64",
		"y: i32 = call_host p, p, p":                                   "the result has type i32, not i64",
		"call_indirect i()":                                            "v1 has type i32, not i64",
		"trap_if unreachable, x":                                       "does not work on f32",
		"return i|b:":                                                  "has 1 results, but the signature has 0",
		"return":                                                       "a terminator stands before the end",
		"poll|b:":                                                      "does not end in a terminator",
		"jump a|a:|b:":                                                 "the block is empty, but in use",
		"a:|jump a|b:":                                                 "the entry block has a predecessor",
		"jump b(i)|b:":                                                 "passes 1 arguments to b1, which takes 0",
		"jump b(i)|b(y: i64):":                                         "v1 has type i32, not i64",
		"switch p, b, []|b:":                                           "v0 has type i64, not i32",
		"switch i, b, b, [0, 2]|b:":                                    "case 1 names successor 2",
		"y: i32 = add y, 1":                                            "v4 of b0 does not dominate",
		"branch i, a, b|a:|y: i32 = clz i|jump b|b:|z: i32 = clz y": "func f, b2, `v5: i32 = clz v4`: operand v4 of b1 does not dominate",
		"jump b(y)|b(y: i32):":                                 "does not dominate",
		"jump b|dead:|y: i32 = clz i|jump b|b:|z: i32 = clz y": "does not dominate",
	} {
		expect(t, parse(t, body), want)
	}
}

func TestRulesThatOnlyPassesCanBreak(t *testing.T) {
	const body = "y: i32 = add i, 1|a: i32, b: i64 = call @1(y)|branch a, next, next|next:"
	const add, call, first, second, branch = 0, 1, 2, 3, 4
	for want, damage := range map[string]func(f *ssa.Func, at []ssa.Value){
		"no signature":           func(f *ssa.Func, _ []ssa.Value) { f.Signature = nil },
		"the pointer type is i8": func(f *ssa.Func, _ []ssa.Value) { f.Pointer = ssa.I8 },
		"differ in length":       func(f *ssa.Func, _ []ssa.Value) { f.Pos = f.Pos[1:] },
		"has 5 parameters":       func(f *ssa.Func, _ []ssa.Value) { f.AddParam(ssa.Entry, ssa.I8) },
		"among the parameters":   func(f *ssa.Func, at []ssa.Value) { f.Blocks[0].Params[0] = at[add] },
		"is listed twice":        func(_ *ssa.Func, at []ssa.Value) { at[call] = at[add] },
		"its home is b1":         func(f *ssa.Func, at []ssa.Value) { f.Home[at[add]] = 1 },
		"may not stand among":    func(f *ssa.Func, at []ssa.Value) { at[add] = f.Const(ssa.I32, 1) },
		"is in no block":         func(f *ssa.Func, at []ssa.Value) { f.Blocks[0].Insts = at[call:] },
		"v?999 does not exist":   func(f *ssa.Func, at []ssa.Value) { f.Inst(at[add]).Args[1] = 999 },
		"v?0 does not exist":     func(f *ssa.Func, at []ssa.Value) { f.Inst(at[add]).Args[1] = ssa.NoValue },
		"more than 2 operands":   func(f *ssa.Func, at []ssa.Value) { f.Inst(at[add]).Args[2] = 1 },
		"immediate 1 is out":     func(f *ssa.Func, at []ssa.Value) { f.Inst(at[add]).Imm = 1 },
		"has no value":           func(f *ssa.Func, at []ssa.Value) { f.Args(at[branch])[0] = at[call] },
		"i32 0x100000000 has a":  func(f *ssa.Func, _ []ssa.Value) { f.Inst(f.Const(ssa.I32, 1)).Imm = 1 << 32 },
		"has 1 arguments":        func(f *ssa.Func, _ []ssa.Value) { f.Signatures[0].Params = nil },
		"malformed":              func(f *ssa.Func, at []ssa.Value) { f.Inst(at[call]).Args[1] = 999 },
		"the call has 2 results": func(f *ssa.Func, at []ssa.Value) { f.Inst(at[second]).Imm = 2 },
		"result 0 is read twice": func(f *ssa.Func, at []ssa.Value) { *f.Inst(at[second]) = *f.Inst(at[first]) },
		"has 3 successors":       func(f *ssa.Func, _ []ssa.Value) { f.AddEdge(0, 1, nil) },
		"does not start here":    func(f *ssa.Func, _ []ssa.Value) { f.Edges[0].From = 1 },
		"does not end here":      func(f *ssa.Func, _ []ssa.Value) { f.Edges[0].To = 0 },
		"is not among the pred":  func(f *ssa.Func, _ []ssa.Value) { f.Blocks[1].Preds = f.Blocks[1].Preds[:1] },
		"weight -1":              func(f *ssa.Func, _ []ssa.Value) { f.Edges[1].Weight = -1 },
		"weight NaN":             func(f *ssa.Func, _ []ssa.Value) { f.Blocks[1].Weight = float32(math.NaN()) },
		"unresolved alias": func(f *ssa.Func, at []ssa.Value) {
			f.Replace(at[add], f.Blocks[0].Params[1])
			f.Blocks[0].Insts = at[call:]
		},
		"does not directly follow": func(f *ssa.Func, at []ssa.Value) { *f.Inst(at[first]) = ssa.Inst{Op: ssa.OpPoll} },
		"is not a call":            func(f *ssa.Func, at []ssa.Value) { *f.Inst(at[call]) = ssa.Inst{Op: ssa.OpPoll} },
	} {
		f := parse(t, body)
		damage(f, f.Blocks[0].Insts)
		expect(t, f, want)
	}
}

func TestUnreachableBlocksNeedNoDominance(t *testing.T) {
	f := parse(t, "jump b|dead:|y: i32 = add y, z|jump b|empty:|b:|z: i32 = clz i")
	if err := verify.Func(f); err != nil {
		t.Error(err)
	}
}

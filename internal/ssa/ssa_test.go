package ssa_test

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

func newFunc(params ...ssa.Type) (*ssa.Func, *ssa.Builder) {
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("f", &ssa.Signature{Params: params}, ssa.I64)
	b.Start(f)
	return f, b
}

func expectText(t *testing.T, f *ssa.Func, want string) {
	t.Helper()
	if err := verify.Func(f); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(want, irtext.Print(f)); diff != "" {
		t.Error(diff)
	}
}

func TestInstTakes24Bytes(t *testing.T) {
	if size := reflect.TypeFor[ssa.Inst]().Size(); size != 24 {
		t.Errorf("an Inst takes %d bytes", size)
	}
}

func TestEveryOperationHasItsOwnName(t *testing.T) {
	seen := map[string]bool{"": true}
	for op := range ssa.NumOps {
		if seen[op.String()] {
			t.Errorf("operation %d is named %q", op, op)
		}
		seen[op.String()] = true
	}
}

func TestFloatingValuesAreInterned(t *testing.T) {
	f, b := newFunc()
	for range 2 { // the second time in reused storage
		f.Reset("f", f.Signature, ssa.I64)
		all := func() (values []ssa.Value) {
			for i := range 200 {
				values = append(values, f.Const(ssa.I8, uint64(i)), f.Const(ssa.I64, uint64(i)), f.Const(ssa.F64, uint64(i)),
					b.SymbolAddr(ssa.Symbol(i)), f.VectorConst(ssa.V128, ssa.Vector{15: byte(i)}))
			}
			return values
		}
		first := all()
		if !cmp.Equal(first, all()) || len(f.Insts) != 1+len(first) {
			t.Fatalf("%d floating values made %d instructions", len(first), len(f.Insts))
		}
		if f.Const(ssa.I8, 0x100) != first[0] || f.Const(ssa.V128, 0) != first[4] {
			t.Error("a constant was not reduced to its type")
		}
	}
}

func TestResolveFollowsReplacements(t *testing.T) {
	f, b := newFunc(ssa.I32)
	x := f.Blocks[ssa.Entry].Params[0]
	y, z := b.Unary(ssa.OpClz, x), b.Unary(ssa.OpCtz, x)
	f.Replace(z, y)
	f.Replace(y, x)
	if f.Resolve(z) != x || f.Resolve(x) != x || f.Inst(z).Args[0] != x {
		t.Errorf("%d resolves to %d, through %d", z, f.Resolve(z), f.Inst(z).Args[0])
	}
}

func TestBuilderKeepsFirstReadAndLastWrite(t *testing.T) {
	f, b := newFunc(ssa.I64)
	x, next := f.NewVar(ssa.I32), f.NewBlock()
	b.Set(x, b.Binary(ssa.OpAdd, b.Get(x), b.Get(x)))
	b.Set(x, b.Unary(ssa.OpClz, b.Get(x)))
	b.Jump(next)
	b.SetBlock(next)
	b.Pos = 4
	signature := &ssa.Signature{Params: []ssa.Type{ssa.I32}, Results: []ssa.Type{ssa.I32, ssa.F32}}
	results := b.Call(3, signature, []ssa.Value{b.Get(x)}, nil)
	b.Set(x, results[0])
	b.Store(ssa.Address{Base: f.Blocks[ssa.Entry].Params[0], Offset: -8, Region: 2, Flags: ssa.FlagNoTrap}, results[1])
	b.Return()
	expectText(t, f, `func f(v0: i64) {
    var x0: i32
b0:
    v1: i32 = get_var x0
    v2: i32 = add v1, v1
    v3: i32 = clz v2
    set_var x0, v3
    jump b1
b1:
    v4: i32 = get_var x0 !pos=4
    v5: i32, v6: f32 = call @3(v4) !pos=4
    store.f32 [v0 - 8], v6 !no_trap !region=2 !pos=4
    return !pos=4
}
`)
}

func TestSplitEdgeMovesArgumentsAndKeepsWeight(t *testing.T) {
	f, b := newFunc(ssa.I32)
	x, join := f.Blocks[ssa.Entry].Params[0], f.NewBlock()
	f.AddParam(join, ssa.I32)
	b.Branch(x, ssa.Destination{Block: join, Args: []ssa.Value{x}}, ssa.Destination{Block: join, Args: []ssa.Value{b.Const(ssa.I32, 7)}})
	b.SetBlock(join)
	b.Return()
	f.Edge(0).Weight = 0.25
	f.SplitEdge(0)
	expectText(t, f, `func f(v0: i32) {
b0:
    branch v0, b1 !weight=0.25, b2(7)
b1: !weight=0.25
    jump b2(v0) !weight=0.25
b2(v1: i32):
    return
}
`)
}

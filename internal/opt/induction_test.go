package opt_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irgen"
)

// indexedLoop builds a short counted loop that updates memory at a random affine
// function of its counter. The counter starts near an end of its range or near
// zero, and each operation may promise not to wrap, truly or not.
func indexedLoop(seed uint64) *ssa.Func {
	random := rand.New(rand.NewPCG(seed, 0))
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("loop", &ssa.Signature{Params: []ssa.Type{ssa.I64}}, ssa.I64)
	b.Start(f)
	pick := func(choices ...int32) int32 { return choices[random.IntN(len(choices))] }
	number := func(n int32) ssa.Value { return b.Const(ssa.I32, uint64(n)) }
	apply := func(op ssa.Op, x, y ssa.Value) ssa.Value {
		return b.Emit(ssa.Inst{Op: op, Type: ssa.I32, Args: [3]ssa.Value{x, y}, Flags: ssa.Flags(pick(0, 1, 1, 1)) * ssa.FlagNoSignedWrap})
	}
	memory := f.Block(ssa.Entry).Params[0]
	small := b.LoadPart(ssa.OpLoadSigned, ssa.I32, ssa.I8, ssa.Address{Base: memory})
	first := b.Binary(ssa.OpAdd, small, number(pick(0, 0, math.MaxInt32-130, math.MinInt32+130)))
	steps := make([]func(ssa.Value) ssa.Value, random.IntN(4))
	for i := range steps {
		op, y := []ssa.Op{ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl}[random.IntN(4)], number(pick(1, 2, 3))
		if op <= ssa.OpSub && random.IntN(2) == 0 {
			y = small
		}
		steps[i] = func(x ssa.Value) ssa.Value { return apply(op, x, y) }
	}
	index := func(x ssa.Value) ssa.Value {
		for _, step := range steps {
			x = step(x)
		}
		return b.Convert(ssa.OpSExt, ssa.I64, x)
	}
	// The first access is in the middle of memory. Later ones are near it, unless something wraps.
	base := b.Binary(ssa.OpSub, b.Binary(ssa.OpAdd, memory, b.Const(ssa.I64, irgen.MemorySize/2)), index(first))

	loop, done := f.NewBlock(), f.NewBlock()
	counter, left := f.AddParam(loop, ssa.I32), f.AddParam(loop, ssa.I32)
	b.Jump(loop, first, number(5))
	b.SetBlock(loop)
	at := ssa.Address{Base: b.Binary(ssa.OpAdd, base, index(counter))}
	b.Store(at, b.Binary(ssa.OpAdd, b.Load(ssa.I32, at), counter))
	next, fewer := apply(ssa.OpAdd, counter, number(pick(1, -1, 2))), b.Binary(ssa.OpSub, left, number(1))
	b.Branch(fewer, ssa.Destination{Block: loop, Args: []ssa.Value{next, fewer}}, ssa.Destination{Block: done})
	b.SetBlock(done)
	b.Store(ssa.Address{Base: memory}, next)
	b.Return()
	return f
}

func TestReducedAddressesAreTheSame(t *testing.T) {
	c, memory := newContext(t), make([]byte, irgen.MemorySize)
	for seed := range uint64(3000) {
		memory[0] = []byte{0, 127, 128, 126}[seed%4]
		f := indexedLoop(seed)
		c.Addressing = opt.Addressing(seed % 3)
		want, err := irgen.Run([]*ssa.Func{f}, memory)
		if _, broken := errors.AsType[*interp.BrokenPromise](err); broken {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		run(t, c, f, "hoist-invariants", "reduce-addresses", "merge-counters", "carry-loads")
		got, err := irgen.Run([]*ssa.Func{f}, memory)
		if diff := want.Diff(got); err != nil || diff != "" {
			t.Fatalf("seed %d: %v %s", seed, err, diff)
		}
	}
	if n := metric(t, c.Record, "counters_widened"); n < 500 {
		t.Errorf("only %d counters were widened", n)
	}
}

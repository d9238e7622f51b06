package opt_test

import (
	"math/rand/v2"
	"testing"

	"github.com/honejit/hone/internal/opt"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
)

// stateMachine builds a function whose states hash their numbers into memory,
// and then set the next state to a constant or to something computed, or fall
// through to the next. It stops when its fuel is spent.
func stateMachine(seed uint64) *ssa.Func {
	random := rand.New(rand.NewPCG(seed, 0))
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("machine", &ssa.Signature{Params: []ssa.Type{ssa.I64}}, ssa.I64)
	b.Start(f)
	at := ssa.Address{Base: f.Block(ssa.Entry).Params[0]}
	number := func(n int) ssa.Value { return b.Const(ssa.I32, uint64(n)) }
	state, fuel, dispatch := f.NewVar(ssa.I32), f.NewVar(ssa.I32), f.NewBlock()

	states, cases := []ssa.Destination{{Block: f.NewBlock()}}, []uint32{}
	for i := range 2 + random.IntN(8) {
		states, cases = append(states, ssa.Destination{Block: f.NewBlock()}), append(cases, uint32(i+1))
	}
	b.Set(state, b.Binary(ssa.OpAnd, b.Load(ssa.I32, at), number(3)))
	b.Set(fuel, number(50))
	b.Jump(dispatch)
	b.SetBlock(dispatch)
	if seed%2 == 0 {
		b.Emit(ssa.Inst{Op: ssa.OpPoll})
	}
	b.Switch(b.Get(state), states, cases)
	b.SetBlock(states[0].Block)
	b.Return()

	for i := 1; i < len(states); i++ {
		b.SetBlock(states[i].Block)
		hash := b.Binary(ssa.OpMul, b.Binary(ssa.OpAdd, b.Load(ssa.I32, at), b.Binary(ssa.OpXor, b.Get(state), number(i<<4))), number(0x01000193))
		b.Store(at, hash)
		b.Set(fuel, b.Binary(ssa.OpSub, b.Get(fuel), number(1)))
		next := ssa.Destination{Block: f.NewBlock()}
		b.Branch(b.Get(fuel), next, states[0])
		b.SetBlock(next.Block)
		if seed%8 != 0 { // a value that another block uses keeps a loop from being copied
			hash = b.Load(ssa.I32, at)
		}
		if random.IntN(6) == 0 {
			b.Set(state, b.Binary(ssa.OpURem, hash, number(len(cases))))
		} else {
			b.Set(state, number(random.IntN(len(cases)+1)))
		}
		b.Branch(b.Binary(ssa.OpAnd, hash, number(0x300)), ssa.Destination{Block: dispatch}, states[i%len(cases)+1])
	}
	return f
}

func TestThreadedStateMachinesRunAlike(t *testing.T) {
	c, changed := newContext(t), 0
	for seed := range uint64(300) {
		memory := irgen.New(seed, irgen.Options{}).Memory()
		f := stateMachine(seed)
		want, err := irgen.Run([]*ssa.Func{f}, memory)
		if err != nil {
			t.Fatal(err)
		}
		c.Func = f
		dispatch := f.Edge(f.Block(ssa.Entry).Succs[0]).To
		before := len(f.Block(dispatch).Preds)
		if opt.ThreadDispatch(c); len(f.Block(dispatch).Preds) < before {
			changed++
		}
		run(t, c, f, levelO2...)
		got, err := irgen.Run([]*ssa.Func{f}, memory)
		if diff := want.Diff(got); err != nil || diff != "" {
			t.Fatalf("seed %d: %v %s", seed, err, diff)
		}
	}
	if changed < 200 {
		t.Errorf("only %d machines were threaded", changed)
	}
	if n := metric(t, c.Record, "loops_untangled"); n < 30 {
		t.Errorf("only %d loops were untangled", n)
	}
}

package irgen_test

import (
	"bytes"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

const seeds = 400

func run(t *testing.T, seed uint64, funcs []*ssa.Func, memory []byte) irgen.Outcome {
	t.Helper()
	for _, f := range funcs {
		if err := verify.Func(f); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	outcome, err := irgen.Run(funcs, memory)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return outcome
}

func TestProgramsAreSoundAndMostlyReturn(t *testing.T) {
	traps, idle := 0, 0
	for seed := range uint64(seeds) {
		p := irgen.New(seed, irgen.Options{NoFloats: seed%3 == 0, NoVectors: seed%5 == 0, NoSmallInts: seed%7 == 0})
		if outcome := run(t, seed, p.Funcs(), p.Memory()); outcome.Trapped {
			traps++
		} else if bytes.Equal(outcome.Memory, p.Memory()) {
			idle++
		}
	}
	if traps == 0 || traps > seeds/5 || idle > seeds/50 {
		t.Errorf("of %d programs, %d trap and %d leave no result", seeds, traps, idle)
	}
}

func TestEveryOperationAndPartOccurs(t *testing.T) {
	var parts [ssa.NumOps]ssa.TypeSet
	for seed := range uint64(seeds) {
		for _, f := range irgen.New(seed, irgen.Options{Wide: seed%4 == 0}).Funcs() {
			for _, in := range f.Insts {
				parts[in.Op] |= 1 << in.Part
			}
		}
	}
	for op := ssa.OpParam; op < ssa.NumOps; op++ {
		if ssa.OpFromHalves <= op && op <= ssa.OpLShrOut {
			continue // only legalization makes them
		}
		if want := max(op.Info().Parts, 1<<ssa.Void); parts[op] != want && op != ssa.OpThreadAddr && op != ssa.OpIntrinsic { // which need a linker
			t.Errorf("%v has the parts %b, want %b", op, parts[op], want)
		}
	}
}

func TestOptionsLeaveOut(t *testing.T) {
	for options, isBanned := range map[irgen.Options]func(ssa.Inst) bool{
		{NoFloats: true}:    func(in ssa.Inst) bool { return in.Type.IsFloat() || in.Part.IsFloat() || in.Op == ssa.OpVDemote },
		{NoVectors: true}:   func(in ssa.Inst) bool { return in.Type.IsVector() },
		{NoSmallInts: true}: func(in ssa.Inst) bool { return in.Type == ssa.I8 || in.Type == ssa.I16 },
		{NoPinned: true}:    func(in ssa.Inst) bool { return in.Op == ssa.OpPinned || in.Op == ssa.OpWritePinned },
	} {
		for seed := range uint64(seeds / 4) {
			for _, f := range irgen.New(seed, options).Funcs() {
				for _, in := range f.Insts {
					if isBanned(in) {
						t.Fatalf("seed %d with %+v has %+v", seed, options, in)
					}
				}
			}
		}
	}
}

func TestRebuildsTheSameFunction(t *testing.T) {
	reused := new(ssa.Func)
	for seed := range uint64(seeds / 10) {
		for symbol, f := range irgen.New(seed, irgen.Options{}).Funcs() {
			err := irgen.New(seed, irgen.Options{}).Build(ssa.Symbol(symbol), reused)
			if err != nil || irtext.Print(reused) != irtext.Print(f) {
				t.Fatalf("seed %d: function %d differs when rebuilt (%v)", seed, symbol, err)
			}
		}
	}
}

func TestTextRoundTrips(t *testing.T) {
	for seed := range uint64(seeds / 4) {
		p := irgen.New(seed, irgen.Options{Wide: seed%2 == 0})
		funcs := p.Funcs()
		want := run(t, seed, funcs, p.Memory())
		for i, f := range funcs {
			text := irtext.Print(f)
			parsed, err := irtext.Parse(text)
			if err != nil || irtext.Print(parsed[0]) != text {
				t.Fatalf("seed %d: does not round-trip (%v):\n%s", seed, err, text)
			}
			funcs[i] = parsed[0]
		}
		if diff := want.Diff(run(t, seed, funcs, p.Memory())); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

// A back end may choose other addresses and other NaNs than the interpreter does.
func TestOutcomeHidesAddressesAndNaNs(t *testing.T) {
	for seed := range uint64(seeds) {
		p := irgen.New(seed, irgen.Options{})
		funcs := p.Funcs()
		want := run(t, seed, funcs, p.Memory())
		for _, f := range funcs {
			spoilNaNs(f)
			for i := range f.Slots {
				f.Slots[i].Size += 48
			}
		}
		host := &interp.Flat{
			Funcs: funcs, Memory: p.Memory(), MemoryBase: 12345,
			OnCallHost: func(_ *interp.Machine, x, y, z uint64) (uint64, error) { return irgen.HostCall(x, y, z), nil },
		}
		_, err := host.Call(0, interp.Value{Lo: host.MemoryBase})
		if (err != nil) != want.Trapped || !bytes.Equal(host.Memory, want.Memory) {
			t.Fatalf("seed %d: the outcome changed (%v)", seed, err)
		}
	}
}

// spoilNaNs makes all arithmetic give a negative NaN with a payload where it gave any NaN.
func spoilNaNs(f *ssa.Func) {
	for b := range ssa.Block(len(f.Blocks)) {
		var insts []ssa.Value
		emit := func(op ssa.Op, t, part ssa.Type, imm uint64, args ...ssa.Value) ssa.Value {
			in := ssa.Inst{Op: op, Type: t, Part: part, Imm: imm}
			copy(in.Args[:], args)
			insts = append(insts, f.NewValue(in, b, 0))
			return insts[len(insts)-1]
		}
		for _, v := range f.Blocks[b].Insts {
			in := f.Insts[v]
			if lane := computedFloat(in); lane != ssa.Void {
				x, nan := emit(in.Op, in.Type, in.Part, 0, in.Args[:]...), f.Const(lane, lane.Mask())
				if eval.IsVector(in.Op) {
					args := [3]ssa.Value{emit(ssa.OpSplat, in.Type, lane, 0, nan), x, emit(ssa.OpVCmp, in.Type, lane, uint64(ssa.FNe), x, x)}
					f.Insts[v] = ssa.Inst{Op: ssa.OpVBitSelect, Type: in.Type, Args: args}
				} else {
					args := [3]ssa.Value{emit(ssa.OpCmp, ssa.I32, ssa.Void, uint64(ssa.FNe), x, x), nan, x}
					f.Insts[v] = ssa.Inst{Op: ssa.OpSelect, Type: in.Type, Args: args}
				}
			}
			insts = append(insts, v)
		}
		f.Blocks[b].Insts = insts
	}
}

func computedFloat(in ssa.Inst) ssa.Type {
	switch op := in.Op; {
	case ssa.OpFAdd <= op && op <= ssa.OpFMax, ssa.OpFSqrt <= op && op <= ssa.OpFDemote:
		return in.Type
	case ssa.OpVFAdd <= op && op <= ssa.OpVFMax, ssa.OpVFSqrt <= op && op <= ssa.OpVFNearest:
		return in.Part
	case op == ssa.OpVPromote:
		return ssa.F64
	case op == ssa.OpVDemote:
		return ssa.F32
	}
	return ssa.Void
}

package legalize_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/honejit/hone/internal/legalize"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
	"github.com/honejit/hone/internal/testenv"
	"github.com/honejit/hone/internal/tuning"
)

const everything = legalize.Vectors | legalize.Int64 | legalize.Operations

// cpus are sets of lacks that together reach every expansion.
var cpus = []legalize.Lacks{
	everything,
	everything&^legalize.Int64 | legalize.Indexes,
	legalize.Vectors | legalize.Int64 | legalize.ShiftMasks,
	legalize.Division | legalize.CheckedConversions | legalize.BitCounts | legalize.FloatRounding | legalize.ByteSwap,
	legalize.UnsignedConversions,
}

// legalizeFor runs all the passes, and fails if they leave what the CPU lacks.
func legalizeFor(t *testing.T, lacks legalize.Lacks, f *ssa.Func, record *tuning.Record, afterSplitting func()) {
	t.Helper()
	l := legalize.New(lacks, record)
	l.SplitVectors(f)
	l.SplitInt64(f)
	afterSplitting()
	l.ExpandOperations(f)
	if lacks&legalize.Indexes != 0 {
		l.AddIndexes(f)
	}
	if lacks&legalize.ShiftMasks != 0 {
		l.MaskShiftCounts(f)
	}
	if err := verify.Func(f); err != nil {
		t.Fatalf("%v\n%s", err, irtext.Print(f))
	}
	lacking := func(v ssa.Value) bool { return isLacking(lacks, f.Inst(v)) }
	for _, block := range f.Blocks {
		for _, v := range slices.Concat(block.Params, block.Insts) {
			if lacking(v) || slices.ContainsFunc(f.Args(v), lacking) {
				t.Fatalf("lacks %b: %v is left:\n%s", lacks, f.Inst(v).Op, irtext.Print(f))
			}
		}
	}
}

func isLacking(lacks legalize.Lacks, in *ssa.Inst) bool {
	among := func(ops ...ssa.Op) bool { return slices.Contains(ops, in.Op) }
	for lack, uses := range map[legalize.Lacks]bool{
		legalize.Vectors:             in.Type.IsVector(),
		legalize.Int64:               in.Type == ssa.I64 || in.Part == ssa.I64,
		legalize.Rotates:             among(ssa.OpRotL, ssa.OpRotR),
		legalize.BitCounts:           among(ssa.OpClz, ssa.OpCtz),
		legalize.Popcount:            among(ssa.OpPopcnt),
		legalize.ByteSwap:            among(ssa.OpByteSwap),
		legalize.Division:            among(ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem) && in.Type == ssa.I32,
		legalize.FloatRounding:       among(ssa.OpFCeil, ssa.OpFFloor, ssa.OpFTrunc, ssa.OpFNearest),
		legalize.FloatMinMax:         among(ssa.OpFMin, ssa.OpFMax),
		legalize.CopySign:            among(ssa.OpFCopySign),
		legalize.UnsignedConversions: among(ssa.OpFromUnsigned, ssa.OpToUnsigned, ssa.OpToUnsignedSat),
		legalize.CheckedConversions:  among(ssa.OpToSignedSat, ssa.OpToUnsignedSat) || among(ssa.OpToSigned, ssa.OpToUnsigned) && in.MayTrap(),
	} {
		if uses && lacks&lack != 0 {
			return true
		}
	}
	return lacks&legalize.Int64 == 0 && among(ssa.OpFromHalves, ssa.OpLowHalf, ssa.OpHighHalf)
}

func newRecord() *tuning.Record {
	record := new(tuning.Record)
	record.Reset()
	return record
}

// operation is an instruction and the types of its operands.
type operation struct {
	in       ssa.Inst
	operands []ssa.Type
}

func (o operation) build() *ssa.Func {
	f, b := new(ssa.Func), new(ssa.Builder)
	f.Reset("f", &ssa.Signature{Params: o.operands, Results: []ssa.Type{o.in.Type}}, ssa.I32)
	b.Start(f)
	copy(o.in.Args[:], f.Block(ssa.Entry).Params)
	b.Return(b.Emit(o.in))
	return f
}

// scalarOperations returns every scalar operation, at all the types and immediates that the verifier accepts.
func scalarOperations() (all []operation) {
	types := []ssa.Type{ssa.I32, ssa.I64, ssa.F32, ssa.F64}
	for op := ssa.OpAdd; op <= ssa.OpBitcast; op++ {
		for i := range len(types) * len(types) * len(types) {
			result, x, y := types[i%4], types[i/4%4], types[i/16]
			operands := []ssa.Type{x, y, y}[:op.Info().Form.Arity()]
			if len(operands) == 1 && y != x {
				continue
			}
			variants := []ssa.Inst{{}, {Part: ssa.I8}, {Part: ssa.I16}, {Part: ssa.I32}}
			for cond := ssa.Ne; op == ssa.OpCmp && cond < ssa.FEq; cond++ {
				variants = append(variants, ssa.Inst{Imm: uint64(cond)})
			}
			for _, in := range variants {
				in.Op, in.Type = op, result
				if o := (operation{in, operands}); verify.Func(o.build()) == nil {
					all = append(all, o)
				}
			}
		}
	}
	return all
}

// hardBits returns a value near a power of two, near a tie of rounding, or at an end of its type.
func hardBits(random *rand.Rand, t ssa.Type) uint64 {
	power := func() uint64 { return 1 << random.UintN(65) }
	near := random.Uint64N(3) - 1
	integer := [...]uint64{near, power() + near, power() + power() + near, -power() + power(), random.Uint64() >> random.UintN(64)}[random.IntN(5)]
	if !t.IsFloat() {
		return [...]uint64{integer, -integer}[random.IntN(2)] & t.Mask()
	}
	x := [...]float64{
		float64(integer), float64(integer) + 0.5, math.Ldexp(1, 31+random.IntN(2)+32*random.IntN(2)), 1<<31 + 1,
		math.Ldexp(random.Float64(), random.IntN(140)-70), 0, math.Inf(1), math.NaN(),
	}[random.IntN(8)]
	bits := math.Float64bits(x)
	if t == ssa.F32 {
		bits = uint64(math.Float32bits(float32(x)))
	}
	return (bits + near ^ random.Uint64N(2)<<(t.Bits()-1)) & t.Mask()
}

// call runs f, and passes each i64 in halves if the CPU needs that. A trap is returned as text.
func call(f *ssa.Func, lacks legalize.Lacks, o operation, operands []uint64) (result uint64, trap string) {
	var args []interp.Value
	for i, bits := range operands {
		args = append(args, interp.Value{Lo: bits})
		if o.operands[i] == ssa.I64 && lacks&legalize.Int64 != 0 {
			args = append(args, interp.Value{Lo: bits >> 32})
		}
	}
	results, err := (&interp.Flat{Funcs: []*ssa.Func{f}}).Call(0, args...)
	if trapped, ok := errors.AsType[*interp.Trap](err); ok {
		return 0, trapped.Code.String()
	} else if err != nil {
		return 0, err.Error()
	}
	for i, half := range results {
		result |= half.Lo << (32 * i)
	}
	if o.in.Type.IsFloat() && o.in.Op != ssa.OpFCopySign && result<<(65-o.in.Type.Bits()) == eval.CanonicalNaN(o.in.Type)<<(65-o.in.Type.Bits()) {
		result = eval.CanonicalNaN(o.in.Type) // whose sign is open
	}
	return result, ""
}

// TestScalarOperations compares each expansion with the operation that it replaces.
func TestScalarOperations(t *testing.T) {
	trials := testenv.Count(t, "HONE_RANDOM_PROGRAMS", 1000)
	for _, o := range scalarOperations() {
		t.Run(fmt.Sprintf("%v%v%v", o.in.Op, o.operands, o.in.Type), func(t *testing.T) {
			random, original := rand.New(rand.NewPCG(1, 2)), o.build()
			for _, lacks := range cpus {
				f := o.build()
				if legalizeFor(t, lacks, f, newRecord(), func() {}); len(f.Insts) == len(original.Insts) {
					continue
				}
				for range trials {
					var operands []uint64
					for _, typ := range o.operands {
						operands = append(operands, hardBits(random, typ))
					}
					want, wantTrap := call(original, 0, o, operands)
					if got, trap := call(f, lacks, o, operands); got != want || trap != wantTrap {
						t.Fatalf("lacks %b, operands %#x: got %#x %s, want %#x %s", lacks, operands, got, trap, want, wantTrap)
					}
				}
			}
		})
	}
}

package opt_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/interp"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/testenv"
)

// TestRandomExpressions aims at the rules. Its functions are short, and made of
// few values and telling constants, so that patterns are met often. Their memory
// is so small that many accesses overlap, and some trap.
func TestRandomExpressions(t *testing.T) {
	c := newContext(t)
	var before, after ssa.Func
	for seed := range uint64(100 * testenv.Count(t, "HONE_RANDOM_PROGRAMS", 300)) {
		random := buildExpression(&before, seed)
		buildExpression(&after, seed)
		run(t, c, &after, [][]string{
			levelO2, levelO0,
			{"fold", "remove-dead-code", "drop-unread-masks", "eliminate-stores", "narrow-compares"},
			{"drop-unread-masks", "eliminate-stores", "fold", "fold"},
		}[seed%4]...)
		for range 6 {
			args := []interp.Value{{Lo: memoryBase}, {Lo: tellingNumber(random)}, {Lo: tellingNumber(random)}}
			if want, got := observe(t, &before, args), observe(t, &after, args); got != want {
				t.Fatalf("seed %d, arguments %#x: got %s, want %s\n%s\n%s", seed, args, got, want, irtext.Print(&before), irtext.Print(&after))
			}
		}
	}
}

const memoryBase, memorySize = 0x1000, 20

// observe returns the results or trap of a call, and the memory after it.
func observe(t *testing.T, f *ssa.Func, args []interp.Value) string {
	t.Helper()
	host := interp.Flat{Funcs: []*ssa.Func{f}, Memory: make([]byte, memorySize), MemoryBase: memoryBase}
	for i := range host.Memory {
		host.Memory[i] = byte(0x7b + 0x53*i)
	}
	results, err := host.Call(0, args...)
	if err != nil && !errors.As(err, new(*interp.Trap)) {
		t.Fatalf("%v\n%s", err, irtext.Print(f))
	}
	return fmt.Sprintf("%x %v %x", results, err, host.Memory)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func tellingNumber(random *rand.Rand) uint64 {
	power := uint64(1) << pick(random, 0, 1, 3, 4, 5, 6, 7, 8, 15, 16, 31, 32, 63)
	return pick(random, 0, 1, power, power, power-1, power-1, -power, power+1, 24, 56, random.Uint64N(64), random.Uint64())
}

type expression struct {
	ssa.Builder
	random *rand.Rand
	types  []ssa.Type
	ops    []ssa.Op
	values []ssa.Value
}

var integerOps = []ssa.Op{
	ssa.OpAdd, ssa.OpAdd, ssa.OpSub, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpAnd, ssa.OpOr, ssa.OpXor,
	ssa.OpShl, ssa.OpShl, ssa.OpLShr, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR, ssa.OpSExtLow,
	ssa.OpSDiv, ssa.OpUDiv, ssa.OpSRem, ssa.OpURem, ssa.OpSMulHigh, ssa.OpUMulHigh, ssa.OpClz, ssa.OpCtz,
	ssa.OpCmp, ssa.OpCmp, ssa.OpSelect, ssa.OpTrapIf, ssa.OpLoad, ssa.OpLoadSigned, ssa.OpStore, ssa.OpStore,
}

// buildExpression makes f a random function of a pointer and two i64s, and returns the dice.
func buildExpression(f *ssa.Func, seed uint64) *rand.Rand {
	random := rand.New(rand.NewPCG(seed, 1))
	e := expression{random: random}
	for range 1 + random.IntN(2) {
		e.types = append(e.types, pick(random, ssa.I8, ssa.I16, ssa.I32, ssa.I32, ssa.I64, ssa.I64))
	}
	for range 2 + random.IntN(4) {
		e.ops = append(e.ops, pick(random, integerOps...))
	}
	pointer := pick(random, ssa.I32, ssa.I64, ssa.I64)
	f.Reset("expression", &ssa.Signature{Params: []ssa.Type{pointer, ssa.I64, ssa.I64}, Results: []ssa.Type{ssa.I64}}, pointer)
	e.Start(f)
	for _, param := range f.Block(ssa.Entry).Params[1:] {
		e.values = append(e.values, e.resize(pick(random, e.types...), param))
	}
	for range 2 + random.IntN(8) {
		if v := e.step(pick(random, e.ops...), pick(random, e.types...)); v != ssa.NoValue {
			e.values = append(e.values, v)
		}
	}
	e.Return(e.resize(ssa.I64, e.values[len(e.values)-1]))
	return random
}

func (e *expression) resize(t ssa.Type, v ssa.Value) ssa.Value {
	op := pick(e.random, ssa.OpZExt, ssa.OpSExt)
	if from := e.Func.Type(v); from == t {
		return v
	} else if from > t {
		op = ssa.OpTrunc
	}
	return e.Convert(op, t, v)
}

// operand returns a constant with one chance in odds, or else a value, most likely a recent one.
func (e *expression) operand(t ssa.Type, odds int) ssa.Value {
	if e.random.IntN(odds) == 0 {
		return e.Const(t, tellingNumber(e.random))
	}
	return e.resize(t, e.values[max(e.random.IntN(len(e.values)), e.random.IntN(len(e.values)))])
}

func (e *expression) step(op ssa.Op, t ssa.Type) ssa.Value {
	x, part := e.operand(t, 8), ssa.I8+ssa.Type(e.random.IntN(int(t)))
	switch op {
	case ssa.OpClz, ssa.OpCtz:
		return e.Unary(op, x)
	case ssa.OpCmp:
		return e.Compare(pick(e.random, ssa.Eq, ssa.Ne, ssa.Cond(e.random.IntN(int(ssa.FEq)))), x, e.operand(t, 2))
	case ssa.OpSelect:
		return e.Select(e.operand(pick(e.random, t, ssa.I32), 16), x, e.operand(t, 3))
	case ssa.OpTrapIf:
		e.TrapIf(x, ssa.TrapTableBounds)
	case ssa.OpStore:
		e.StorePart(part, e.address(part), x)
	case ssa.OpLoad, ssa.OpLoadSigned:
		if part == t {
			op = ssa.OpLoad
		}
		return e.LoadPart(op, t, part, e.address(part))
	case ssa.OpSExtLow:
		if part < t {
			return e.Emit(ssa.Inst{Op: op, Type: t, Part: part, Args: [3]ssa.Value{x}})
		}
	default:
		return e.Binary(op, x, e.operand(t, 2))
	}
	return ssa.NoValue
}

func (e *expression) address(part ssa.Type) ssa.Address {
	at := ssa.Address{Base: e.Func.Block(ssa.Entry).Params[0], Offset: pick[int32](e.random, 0, 0, 0, 1, 4, 16, 16)}
	switch e.random.IntN(4) {
	case 0:
		index := e.Binary(ssa.OpAnd, e.resize(ssa.I32, e.values[0]), e.Const(ssa.I32, 5))
		at.Index = e.Binary(pick(e.random, ssa.OpAdd, ssa.OpOr, ssa.OpSub), index, e.Const(ssa.I32, e.random.Uint64N(3)))
	case 1:
		if int(at.Offset)+part.Size() <= memorySize {
			at.Flags = ssa.FlagNoTrap
		}
	}
	return at
}

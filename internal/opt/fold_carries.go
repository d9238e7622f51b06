package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Code that must not branch finds a carry from the top bits of the operands and the sum. A compare is shorter,
// and selection can turn that into the carry flag.
//
//	s = add x, y
//	c = (x & y | (x | y) &^ s) >> 63     =>     c = cmp ult, s, x

var carriesFound = tuning.NewMetric("carries_recognized", "carries and borrows that are now found by a compare, rather than bit by bit")

const maxLogicSteps = 12

// truthTable is a bitwise function of three values. Bit i is its result where the bits of i are its inputs.
type truthTable uint8

var inputTables = [...]truthTable{0b10101010, 0b11001100, 0b11110000}

// logicTracer finds the truth table of an expression.
type logicTracer struct {
	f      *ssa.Func
	inputs [len(inputTables)]ssa.Value
	fuel   int // negative once it has given up
}

func (t *logicTracer) trace(v ssa.Value) truthTable {
	switch in := t.f.Inst(v); {
	case t.fuel < 0:
	case in.Op == ssa.OpConst && in.Imm == in.Type.Mask():
		return ^truthTable(0)
	case in.Op == ssa.OpAnd || in.Op == ssa.OpOr || in.Op == ssa.OpXor:
		t.fuel--
		x, y := t.trace(in.Args[0]), t.trace(in.Args[1])
		return [...]truthTable{x & y, x | y, x ^ y}[in.Op-ssa.OpAnd]
	default:
		if i := slices.IndexFunc(t.inputs[:], func(input ssa.Value) bool { return input == v || input == ssa.NoValue }); i >= 0 {
			t.inputs[i] = v
			return inputTables[i]
		}
	}
	t.fuel = -1
	return 0
}

// foldCarry returns a compare for a logical shift right by n, or NoValue.
func (p *folder) foldCarry(shift *ssa.Inst, n uint64) ssa.Value {
	if n != uint64(shift.Type.Bits())-1 {
		return ssa.NoValue
	}
	test, ok := carryTest(p.f, shift.Args[0])
	if !ok {
		return ssa.NoValue
	}
	p.record.Count(carriesFound)
	return p.resize(ssa.OpZExt, p.f.Type(test.Args[0]), p.emit(test))
}

// carryTest returns the comparison that gives the top bit of v, if that is a carry or a borrow.
func carryTest(f *ssa.Func, v ssa.Value) (test ssa.Inst, ok bool) {
	tracer := logicTracer{f: f, fuel: maxLogicSteps}
	table := tracer.trace(v)
	for i, result := range tracer.inputs {
		in := f.Inst(result)
		left, right := slices.Index(tracer.inputs[:], in.Args[0]), slices.Index(tracer.inputs[:], in.Args[1])
		if tracer.fuel < 0 || in.Op != ssa.OpAdd && in.Op != ssa.OpSub || left < 0 || right < 0 {
			continue
		}
		x, y, r := inputTables[left], inputTables[right], inputTables[i]
		wanted, test := x&y|(x|y)&^r, comparison(ssa.ULt, result, in.Args[0])
		if in.Op == ssa.OpSub {
			wanted, test = ^x&y|^(x^y)&r, comparison(ssa.ULt, in.Args[0], in.Args[1])
		}
		if table == wanted {
			return test, true
		}
	}
	return test, false
}

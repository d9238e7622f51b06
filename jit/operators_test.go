package jit_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

type (
	integer interface {
		int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
	}
	number interface{ integer | float32 | float64 }
)

// operator is something built, and what Go makes of it. Operands for which that panics must trap.
type operator[T, R any] struct {
	name  string
	build func(f *ir.Func, x, y ir.Value) ir.Value
	want  func(x, y T) R
}

func checkOperators[T, R any](t *testing.T, samples []T, operators ...operator[T, R]) {
	var m ir.Module
	for _, op := range operators {
		f := m.Func(op.name, ir.TypeOf[R](), ir.TypeOf[T](), ir.TypeOf[T]())
		f.Return(op.build(f, f.Param(0), f.Param(1)))
	}
	inEachMode(t, &m, func(t *testing.T, p *jit.Program) {
		for _, op := range operators {
			fn := must(jit.Func2[T, T, R](p, op.name))
			for _, x := range samples {
				for _, y := range samples {
					got, err := fn(t.Context(), x, y)
					if want, traps := op.expect(x, y); traps != (err != nil) || fmt.Sprint(got) != fmt.Sprint(want) {
						t.Fatalf("%s of %T %v, %v = %v, %v; want %v", op.name, x, x, y, got, err, want)
					}
				}
			}
		}
	})
}

func (op operator[T, R]) expect(x, y T) (want R, traps bool) {
	defer func() { traps = recover() != nil }()
	return op.want(x, y), false
}

func unary(op func(*ir.Func, ir.Value) ir.Value) func(*ir.Func, ir.Value, ir.Value) ir.Value {
	return func(f *ir.Func, x, _ ir.Value) ir.Value { return op(f, x) }
}

func conversion[T, R number](want func(T) R) operator[T, R] {
	build := func(f *ir.Func, x ir.Value) ir.Value { return f.Convert(ir.TypeOf[R](), x) }
	return operator[T, R]{"Convert", unary(build), func(x, _ T) R { return want(x) }}
}

func checkConversion[T, R number](t *testing.T, samples []T) {
	checkOperators(t, samples, conversion(func(x T) R { return R(x) }))
}

func checkNumbers[T number](t *testing.T, samples []T) {
	checkOperators(t, samples, []operator[T, T]{
		{"Add", (*ir.Func).Add, func(x, y T) T { return x + y }},
		{"Sub", (*ir.Func).Sub, func(x, y T) T { return x - y }},
		{"Mul", (*ir.Func).Mul, func(x, y T) T { return x * y }},
		{"Min", (*ir.Func).Min, func(x, y T) T { return min(x, y) }},
		{"Max", (*ir.Func).Max, func(x, y T) T { return max(x, y) }},
		{"Neg", unary((*ir.Func).Neg), func(x, _ T) T { return -x }},
		{"Const", func(f *ir.Func, _, _ ir.Value) ir.Value { return f.Const(samples[3]) }, func(_, _ T) T { return samples[3] }},
	}...)
	checkOperators(t, samples, []operator[T, bool]{
		{"Eq", (*ir.Func).Eq, func(x, y T) bool { return x == y }},
		{"Ne", (*ir.Func).Ne, func(x, y T) bool { return x != y }},
		{"Lt", (*ir.Func).Lt, func(x, y T) bool { return x < y }},
		{"Le", (*ir.Func).Le, func(x, y T) bool { return x <= y }},
		{"Gt", (*ir.Func).Gt, func(x, y T) bool { return x > y }},
		{"Ge", (*ir.Func).Ge, func(x, y T) bool { return x >= y }},
	}...)
	checkConversion[T, float32](t, samples)
	checkConversion[T, float64](t, samples)
}

func checkIntegers[T integer](t *testing.T) {
	width := uint64(reflect.TypeFor[T]().Bits())
	top := T(1) << (width - 1)
	samples := []T{0, 1, 7, ^T(0), ^T(6), 100, top, top - 1, top + 1}
	checkNumbers(t, samples)
	checkOperators(t, samples, []operator[T, T]{
		{"Div", (*ir.Func).Div, func(x, y T) T {
			if x == top && y < 0 && y+1 == 0 {
				panic("overflow")
			}
			return x / y
		}},
		{"Rem", (*ir.Func).Rem, func(x, y T) T { return x % y }},
		{"And", (*ir.Func).And, func(x, y T) T { return x & y }},
		{"Or", (*ir.Func).Or, func(x, y T) T { return x | y }},
		{"Xor", (*ir.Func).Xor, func(x, y T) T { return x ^ y }},
		{"Not", unary((*ir.Func).Not), func(x, _ T) T { return ^x }},
		{"Shl", (*ir.Func).Shl, func(x, y T) T { return x << (uint64(y) % width) }},
		{"Shr", (*ir.Func).Shr, func(x, y T) T { return x >> (uint64(y) % width) }},
	}...)
	checkConversion[T, int8](t, samples)
	checkConversion[T, uint16](t, samples)
	checkConversion[T, int32](t, samples)
	checkConversion[T, uint64](t, samples)
}

func checkSaturation[T float32 | float64, R integer](t *testing.T, samples []T, low, high R) {
	checkOperators(t, samples, conversion(func(x T) R {
		switch {
		case math.IsNaN(float64(x)):
			return 0
		case x <= T(low):
			return low
		case x >= T(high):
			return high
		}
		return R(x)
	}))
}

func checkFloats[T float32 | float64](t *testing.T) {
	samples := []T{0, T(math.Copysign(0, -1)), 1, -2.75, 200.5, -1e6, 1e30, T(math.Inf(-1)), T(math.NaN())}
	checkNumbers(t, samples)
	checkOperators(t, samples, []operator[T, T]{
		{"Div", (*ir.Func).Div, func(x, y T) T { return x / y }},
		{"Sqrt", unary((*ir.Func).Sqrt), func(x, _ T) T { return T(math.Sqrt(float64(x))) }},
	}...)
	checkSaturation[T, int8](t, samples, math.MinInt8, math.MaxInt8)
	checkSaturation[T, uint16](t, samples, 0, math.MaxUint16)
	checkSaturation[T, int32](t, samples, math.MinInt32, math.MaxInt32)
	checkSaturation[T, uint64](t, samples, 0, math.MaxUint64)
}

func checkBools(t *testing.T) {
	checkOperators(t, []bool{false, true}, []operator[bool, bool]{
		{"And", (*ir.Func).And, func(x, y bool) bool { return x && y }},
		{"Or", (*ir.Func).Or, func(x, y bool) bool { return x || y }},
		{"Xor", (*ir.Func).Xor, func(x, y bool) bool { return x != y }},
		{"Eq", (*ir.Func).Eq, func(x, y bool) bool { return x == y }},
		{"Not", unary((*ir.Func).Not), func(x, _ bool) bool { return !x }},
		{"Convert", func(f *ir.Func, x, _ ir.Value) ir.Value {
			return f.Eq(f.Convert(ir.Float32, x), f.Const(float32(1)))
		}, func(x, _ bool) bool { return x }},
	}...)
}

func TestOperatorsAgreeWithGo(t *testing.T) {
	for name, check := range map[string]func(*testing.T){
		"int": checkIntegers[int], "int8": checkIntegers[int8], "int16": checkIntegers[int16],
		"int32": checkIntegers[int32], "int64": checkIntegers[int64],
		"uint": checkIntegers[uint], "uint8": checkIntegers[uint8], "uint16": checkIntegers[uint16],
		"uint32": checkIntegers[uint32], "uint64": checkIntegers[uint64],
		"float32": checkFloats[float32], "float64": checkFloats[float64], "bool": checkBools,
	} {
		t.Run(name, check)
	}
}

package wasm

import (
	"fmt"
	"math"

	"golang.org/x/sys/cpu"

	"github.com/honejit/hone/internal/native"
)

// Scalar is a Go type that typed calls and host functions pass as one value.
// WebAssembly integers have no sign, so either Go type may stand for one.
type Scalar interface {
	int32 | uint32 | int64 | uint64 | float32 | float64 | ExternRef
}

// Result is what a typed function returns: a [Scalar], [Void], [Pair] or
// [Triple]. Go cannot state that, so another type is an error when it is bound or imported.
type Result any

// Void is the [Result] of a function that returns nothing.
type Void struct{}

// Pair is the [Result] of a function that returns two values.
type Pair[A, B Scalar] struct {
	First  A
	Second B
}

// Triple is the [Result] of a function that returns three values.
type Triple[A, B, C Scalar] struct {
	First  A
	Second B
	Third  C
}

// toWord and fromWord tell integers by their division, narrow ones by their overflow,
// and float32 by its 24 bits of precision. The Go compiler makes a copy of each for every underlying type
// and folds those tests away, which it cannot do for a type switch.

func toWord[T Scalar](x T) uint64 {
	if T(1<<16)*T(1<<16) == 0 {
		return uint64(uint32(x))
	} else if T(1)/T(2) == 0 {
		return uint64(x)
	} else if T(1<<24)+T(1) == T(1<<24) {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func fromWord[T Scalar](word uint64) T {
	if T(1)/T(2) == 0 {
		return T(word)
	} else if T(1<<24)+T(1) == T(1<<24) {
		return T(math.Float32frombits(uint32(word)))
	}
	return T(math.Float64frombits(word))
}

func typeOf[T Scalar]() ValueType {
	switch any(T(0)).(type) {
	case int32, uint32:
		return TypeI32
	case int64, uint64:
		return TypeI64
	case float32:
		return TypeF32
	case float64:
		return TypeF64
	}
	return TypeExternRef
}

// codec moves a Result to and from the words that generated code uses.
type codec[R Result] struct {
	types []ValueType

	// These are nil for Void, and for a scalar whose bytes are the first of its word.
	gather  gatherer[R]
	scatter func(words *hostWords, result R)
}

// gatherer makes a result of its words. It takes no slice, which would escape.
type gatherer[R Result] func(x, y, z uint64) R

func readResult[R Result](gather gatherer[R], x, y, z uint64) R {
	if gather == nil {
		return scalar[R](x)
	}
	return gather(x, y, z)
}

func scalar[R Result](word uint64) R { return *native.Front[R](&word) }

// writeResult fills only as much of a word as generated code reads.
func writeResult[R Result](scatter func(*hostWords, R), words *hostWords, result R) {
	if scatter == nil {
		*native.Front[R](&words[0]) = result
	} else {
		scatter(words, result)
	}
}

// tuple is a Result that is not a scalar. Its method returns its own codec.
type tuple interface{ codec() any }

func codecOf[R Result]() (codec[R], error) {
	var zero R
	var found any
	switch zero := any(zero).(type) {
	case int32:
		found = scalarCodec[int32]()
	case uint32:
		found = scalarCodec[uint32]()
	case int64:
		found = scalarCodec[int64]()
	case uint64:
		found = scalarCodec[uint64]()
	case float32:
		found = scalarCodec[float32]()
	case float64:
		found = scalarCodec[float64]()
	case ExternRef:
		found = scalarCodec[ExternRef]()
	case tuple:
		found = zero.codec()
	}
	c, ok := found.(codec[R])
	if !ok {
		return c, fmt.Errorf("result type %T is not a wasm.Scalar, Void, Pair or Triple", zero)
	}
	return c, nil
}

func scalarCodec[T Scalar]() codec[T] {
	if cpu.IsBigEndian {
		return codec[T]{
			[]ValueType{typeOf[T]()},
			func(x, _, _ uint64) T { return fromWord[T](x) },
			func(w *hostWords, x T) { w[0] = toWord(x) },
		}
	}
	return codec[T]{types: []ValueType{typeOf[T]()}}
}

func (Void) codec() any {
	return codec[Void]{}
}

func (Pair[A, B]) codec() any {
	return codec[Pair[A, B]]{
		[]ValueType{typeOf[A](), typeOf[B]()},
		func(x, y, _ uint64) Pair[A, B] { return Pair[A, B]{fromWord[A](x), fromWord[B](y)} },
		func(w *hostWords, r Pair[A, B]) { w[0], w[1] = toWord(r.First), toWord(r.Second) },
	}
}

func (Triple[A, B, C]) codec() any {
	return codec[Triple[A, B, C]]{
		[]ValueType{typeOf[A](), typeOf[B](), typeOf[C]()},
		func(x, y, z uint64) Triple[A, B, C] {
			return Triple[A, B, C]{fromWord[A](x), fromWord[B](y), fromWord[C](z)}
		},
		func(w *hostWords, r Triple[A, B, C]) {
			w[0], w[1], w[2] = toWord(r.First), toWord(r.Second), toWord(r.Third)
		},
	}
}

package irgen

import (
	"math"
	"math/rand/v2"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// Each function draws on the stream of its symbol. These two are no symbols.
const (
	planStream = 1<<32 + iota
	memoryStream
)

// dice makes random choices that favour edge cases.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice {
	return dice{rand.New(rand.NewPCG(seed*0x9e3779b97f4a7c15+stream, stream*0xd1342543de82ef95+seed))}
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// statements is a function's first choice.
func (d dice) statements() int { return 3 + d.IntN(oneOf(d, 10, 40, 80)) }

// typeList returns up to limit types. Some lists have one type, to exhaust its registers.
func (d dice) typeList(types []ssa.Type, limit int) []ssa.Type {
	if d.oneIn(4) {
		types = []ssa.Type{oneOf(d, types...)}
	}
	list := make([]ssa.Type, d.IntN(limit+1))
	for i := range list {
		list[i] = oneOf(d, types...)
	}
	return list
}

func (d dice) laneType() ssa.Type {
	return oneOf(d, ssa.I8, ssa.I16, ssa.I32, ssa.I64, ssa.F32, ssa.F64)
}

// scalar returns the bits of a constant.
func (d dice) scalar(t ssa.Type) uint64 {
	if t.IsFloat() {
		return d.float(t)
	}
	power := uint64(1) << d.UintN(t.Bits())
	border := uint64(1) << oneOf(d, 7, 8, 12, 15, 16, 31, 32, 63) // of types and of immediates
	x := oneOf(d, 0, 1, d.Uint64N(11), d.Uint64N(130), power, power, power-1, power+1,
		border, border-1, border+1, d.Uint64()>>d.UintN(64), d.Uint64(), 0x0101010101010101*d.Uint64N(256))
	if d.oneIn(4) {
		x = -x
	}
	return x & t.Mask()
}

func (d dice) float(t ssa.Type) uint64 {
	border := math.Ldexp(1, oneOf(d, 0, 23, 24, 31, 32, 52, 53, 63, 64))
	x := oneOf(d, 0, 1, 2, 0.5, float64(d.IntN(20))/2, d.NormFloat64(), 1000*d.NormFloat64(), border, border+1, math.Inf(1))
	bits := math.Float64bits(x)
	if t == ssa.F32 {
		bits = uint64(math.Float32bits(float32(x)))
	}
	// The neighbours of zero and infinity are subnormals, the largest float, and NaNs of both kinds.
	bits += oneOf[uint64](d, 0, 0, 0, 0, 1, math.MaxUint64)
	if d.oneIn(12) {
		bits = oneOf(d, eval.CanonicalNaN(t), d.Uint64())
	}
	return (bits ^ d.Uint64N(2)<<(t.Bits()-1)) & t.Mask()
}

func (d dice) vector(part ssa.Type) (v ssa.Vector) {
	lane, isSplat := d.scalar(part), d.oneIn(3)
	for i := range eval.Lanes(part) {
		eval.SetLane(&v, part, i, lane)
		if !isSplat {
			lane = d.scalar(part)
		}
	}
	return v
}

// pattern returns that of a shuffle, usually one that some CPU has an instruction for.
func (d dice) pattern() (pattern ssa.Vector) {
	size := 1 << d.IntN(4)
	lanes := len(pattern) / size
	first, half := d.IntN(2*lanes), d.IntN(2)
	source := oneOf(d,
		func(int) int { return d.IntN(2 * lanes) },
		func(int) int { return d.IntN(lanes) },
		func(int) int { return first },                            // broadcast
		func(i int) int { return first + i },                      // slide
		func(i int) int { return (first + i) % lanes },            // rotate
		func(i int) int { return i + lanes*d.IntN(2) },            // blend
		func(i int) int { return half*lanes/2 + i/2 + i%2*lanes }, // interleave
		func(i int) int { return 2*i + half },                     // deinterleave
		func(i int) int { return i&^1 + half + i%2*lanes },        // transpose
		func(i int) int { return i ^ (1<<(first%4+1)-1)%lanes },   // reverse in groups
	)
	for i := range lanes {
		from := source(i) % (2 * lanes)
		for j := range size {
			pattern[i*size+j] = byte(from*size + j)
		}
	}
	return pattern
}

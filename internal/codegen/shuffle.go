package codegen

import (
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Shuffle is an OpShuffle in a standard form, so that a target has few patterns
// to match: its first byte comes from X, and if it reads one vector, both X and Y are that.
type Shuffle struct {
	X, Y  ssa.Value
	Bytes ssa.Vector // of X (0 to 15) and Y (16 to 31)
}

const vectorSize = byte(len(ssa.Vector{}))

// Shuffle returns the standard form of an OpShuffle.
func (s *Selector) Shuffle(in ssa.Inst) Shuffle {
	p := Shuffle{in.Args[0], in.Args[1], s.Func.Vectors[in.Imm]}
	flip := p.Bytes[0] & vectorSize
	if flip != 0 {
		p.X, p.Y = p.Y, p.X
	}
	for i := range p.Bytes {
		if p.Bytes[i] ^= flip; p.X == p.Y {
			p.Bytes[i] %= vectorSize
		}
	}
	if slices.Max(p.Bytes[:]) < vectorSize {
		p.Y = p.X
	}
	return p
}

// Follows reports whether the shuffle moves whole lanes of a size, lane i coming from source(i).
func (p *Shuffle) Follows(size int, source func(lane int) int) bool {
	for i, from := range p.Bytes {
		wanted := byte(source(i/size)*size + i%size)
		if p.X == p.Y {
			wanted %= vectorSize
		}
		if from != wanted {
			return false
		}
	}
	return true
}

// Interleaved returns the source of a lane when so many lanes are taken in turn from the low (0) or high (1) halves of two vectors.
func Interleaved(lane, lanes, half int) int { return half*lanes/2 + lane/2 + lane%2*lanes }

// LookUp selects any shuffle as a table lookup in each source that is not zero. Each
// call of pick adds the bytes of x that the constant control names to those picked
// so far, which at first is NoVReg. Where x has nothing to add, control has 0x80.
func (s *Selector) LookUp(p *Shuffle, pick func(x mach.VReg, control ssa.Value, sofar mach.VReg) mach.VReg) mach.VReg {
	result, zeros := mach.NoVReg, s.Func.Const(s.VectorType(), 0)
	for which, source := range [...]ssa.Value{p.X, p.Y} {
		if p.X == p.Y && which == 1 || p.X != p.Y && source == zeros {
			continue
		}
		var control ssa.Vector
		for i, from := range p.Bytes {
			if control[i] = 0x80; int(from/vectorSize) == which {
				control[i] = from % vectorSize
			}
		}
		result = pick(s.Reg(source), s.Func.VectorConst(s.VectorType(), control), result)
	}
	return result
}

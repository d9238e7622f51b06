package arm64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

func addLaneRules() {
	rules[ssa.OpSplat], rules[ssa.OpFromScalar] = (*selector).splat, (*selector).fromScalar
	rules.Add((*selector).extractLane, ssa.OpExtractLane, ssa.OpExtractLaneSigned)
	rules[ssa.OpReplaceLane], rules[ssa.OpVBitmask], rules[ssa.OpShuffle] = (*selector).replaceLane, (*selector).bitmask, (*selector).shuffle
}

// inLane returns a vector register and the lane of it that holds the scalar v, unless v is best had in a general register.
func (s *selector) inLane(v ssa.Value, lane ssa.Type) (vector mach.VReg, number int64, ok bool) {
	if loaded, ok := s.loadLane(v, lane); ok {
		return loaded, 0, true
	}
	if in := *s.Func.Inst(v); in.Op == ssa.OpExtractLane && in.Part == lane {
		return s.Reg(in.Args[0]), int64(in.Imm), true
	}
	if lane.IsFloat() {
		return s.Reg(v), 0, true
	}
	return mach.NoVReg, 0, false
}

func (s *selector) splat(in ssa.Inst) mach.VReg {
	if source, lane, ok := s.inLane(in.Args[0], in.Part); ok {
		return s.vector(dupLane.of(in.Part).with(lane), source)
	}
	return s.vector(dup.of(in.Part), s.regOrZero(in.Args[0]))
}

func (s *selector) fromScalar(in ssa.Inst) mach.VReg {
	if loaded, ok := s.loadLane(in.Args[0], in.Part); ok {
		return loaded
	}
	if in.Part.IsFloat() {
		return s.vector(fmov.of(in.Part), s.Reg(in.Args[0]))
	}
	return s.vector(fmovIn.of(in.Part), s.reg(in.Args[0]))
}

func (s *selector) extractLane(in ssa.Inst) mach.VReg {
	op := umov.of(in.Part)
	switch {
	case in.Op == ssa.OpExtractLaneSigned:
		op = op.as(smov)
	case in.Part.IsFloat() && in.Imm == 0:
		op = op.as(retype)
		op.Traits |= mach.LikesReuse
	case in.Part.IsFloat():
		op = op.as(dupScalar)
	}
	if x, ok := s.summed(in.Args[0], in.Part); ok {
		return s.define(in.Type, op.with(0), s.vector(addv.of(in.Part), s.Reg(x)))
	}
	return s.define(in.Type, op.with(int64(in.Imm)), s.Reg(in.Args[0]))
}

// summed returns x if each lane of v is the sum of all those of x, found by adding lanes ever less far apart.
func (s *selector) summed(v ssa.Value, lane ssa.Type) (x ssa.Value, ok bool) {
	f := s.Func
	for distance := lane.Size(); distance < ssa.V128.Size(); distance *= 2 {
		sum := f.Inst(v)
		if sum.Op != ssa.OpVAdd || sum.Part != lane {
			return ssa.NoValue, false
		}
		v = sum.Args[0]
		swap := f.Inst(sum.Args[1])
		if swap.Op != ssa.OpShuffle || swap.Args[0] != v {
			return ssa.NoValue, false
		}
		for i, source := range f.Vectors[swap.Imm] {
			if int(source) != i^distance {
				return ssa.NoValue, false
			}
		}
	}
	return v, lane < ssa.I64
}

func (s *selector) replaceLane(in ssa.Inst) mach.VReg {
	old, op := s.Copyable(in.Args[0]), ins.of(in.Part).with(int64(in.Imm))
	if source, lane, ok := s.inLane(in.Args[1], in.Part); ok {
		return s.update(ssa.V128, op.as(insLane).and(lane), old, source)
	}
	return s.update(ssa.V128, op, old, s.regOrZero(in.Args[1]))
}

// bitmask gives each negative lane the value of its bit, and sums them.
func (s *selector) bitmask(in ssa.Inst) mach.VReg {
	lane, size := in.Part, in.Part.Size()
	var weights ssa.Vector
	for i := range len(weights) / size {
		weights[i*size] = 1 << (i % 8)
	}
	x := s.vector(vand.plain(), s.vector(cmltZero.of(lane), s.Reg(in.Args[0])), s.constant(weights))
	if lane == ssa.I8 { // each byte of the upper half goes above its twin in the lower
		x = s.vector(zip[0].of(lane), x, s.vector(ext.plain().with(8), x, x))
	}
	return s.compute(ssa.I32, fmovOut, s.vector(addv.of(ssa.I16), x))
}

func (s *selector) constant(bytes ssa.Vector) mach.VReg {
	return s.Reg(s.Func.VectorConst(ssa.V128, bytes))
}

// shuffle falls back on one lookup for each source. A lookup in both at once would need them in neighbouring registers.
func (s *selector) shuffle(in ssa.Inst) mach.VReg {
	p := s.Shuffle(in)
	if result, ok := s.shuffleInOne(&p); ok {
		return result
	}
	return s.LookUp(&p, func(x mach.VReg, control ssa.Value, sofar mach.VReg) mach.VReg {
		if sofar == mach.NoVReg {
			return s.vector(tbl.plain(), x, s.Reg(control))
		}
		return s.update(ssa.V128, tbx.plain(), sofar, x, s.Reg(control))
	})
}

// permutes are the instructions that take the even or the odd (part 0 or 1) of some lanes of two vectors.
var permutes = [...]struct {
	forms  *[2]opcode
	source func(lane, lanes, part int) int
}{
	{&zip, codegen.Interleaved},
	{&uzp, func(i, _, part int) int { return 2*i + part }},
	{&trn, func(i, lanes, part int) int { return i&^1 + part + i%2*lanes }},
}

// reversals turn the lanes around within groups of so many bytes.
var reversals = [...]opcode{2: rev16, 4: rev32, 8: rev64}

// shuffleInOne selects a shuffle that is one instruction without a control vector.
func (s *selector) shuffleInOne(p *codegen.Shuffle) (mach.VReg, bool) {
	first := int(p.Bytes[0])
	if p.Follows(1, func(i int) int { return first + i }) {
		return s.vector(ext.plain().with(int64(first)), s.Reg(p.X), s.Reg(p.Y)), true
	}
	for lane := ssa.I8; lane <= ssa.I64; lane++ {
		size := lane.Size()
		if p.Follows(size, func(int) int { return first / size }) {
			return s.vector(dupLane.of(lane).with(int64(first/size)), s.Reg(p.X)), true
		}
		for group := 2 * size; group < len(reversals); group *= 2 {
			if p.Follows(size, func(i int) int { return i ^ (group/size - 1) }) {
				return s.vector(reversals[group].of(lane), s.Reg(p.X)), true
			}
		}
		if op, ok := permuteFor(p, size); ok {
			return s.vector(op.of(lane), s.Reg(p.X), s.Reg(p.Y)), true
		}
	}
	return mach.NoVReg, false
}

func permuteFor(p *codegen.Shuffle, size int) (opcode, bool) {
	for _, permute := range permutes {
		for part, op := range permute.forms {
			if p.Follows(size, func(i int) int { return permute.source(i, len(p.Bytes)/size, part) }) {
				return op, true
			}
		}
	}
	return 0, false
}

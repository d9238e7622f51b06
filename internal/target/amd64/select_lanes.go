package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// The rules here move lanes: into vectors, out of them, and among them.
func addLaneRules() {
	rules[ssa.OpSplat], rules[ssa.OpFromScalar] = (*selector).splatScalar, (*selector).fromScalar
	rules[ssa.OpExtractLane], rules[ssa.OpReplaceLane] = (*selector).extractLane, (*selector).replaceLane
	rules[ssa.OpExtractLaneSigned] = func(s *selector, in ssa.Inst) mach.VReg {
		return s.unary(signExtends.of(in.Part), in.Type, useAny(s.extractLane(in)))
	}
	rules[ssa.OpVBitmask], rules[ssa.OpShuffle] = (*selector).bitmask, (*selector).shuffle
	rules[ssa.OpSwizzle] = func(s *selector, in ssa.Inst) mach.VReg {
		// pshufb gives zero for an index with its top bit set, which this gives to those from 16 on.
		indexes := s.vector(paddus.of(ssa.I8), s.Reg(in.Args[1]), s.splat(ssa.I8, 0x70))
		return s.vector(pshufb, s.Reg(in.Args[0]), use(indexes))
	}
	for op := ssa.OpVExtendLowS; op <= ssa.OpVExtendHighU; op++ {
		rules[op] = (*selector).extendLanes
	}
}

var (
	broadcasts = [...]mach.Opcode{1: vpbroadcastb, 2: vpbroadcastw, 4: vpbroadcastd, 8: movddup} // by size
	inserts    = byLane{pinsrb, pinsrw, pinsrd, pinsrq}
	extracts   = byLane{pextrb, pextrw, pextrd, pextrq}

	// By the wider lane.
	signedExtensions   = byLane{1: pmovsxbw, pmovsxwd, pmovsxdq}
	unsignedExtensions = byLane{1: pmovzxbw, pmovzxwd, pmovzxdq}
	lowInterleaves     = byLane{punpcklbw, punpcklwd, punpckldq, punpcklqdq}
	highInterleaves    = byLane{punpckhbw, punpckhwd, punpckhdq, punpckhqdq}
)

const upperHalf = 0b11_10_11_10 // for pshufd

func (s *selector) splatScalar(in ssa.Inst) mach.VReg {
	x, size := in.Args[0], sizeOf(in.Part)
	canBroadcast := s.v3 || size == 8
	broadcast := broadcasts[size]
	if size == 8 && s.isWide() {
		broadcast = vpbroadcastq
	}
	if canBroadcast && s.isLoadOf(x, size) {
		return s.vectorUnary(broadcast, s.sink(x))
	}
	var first mach.VReg
	if in.Part.IsFloat() {
		first = s.Reg(x)
	} else {
		first = s.toVector(ssa.V128, max(size, 4), s.unsunk(x))
	}
	switch {
	case canBroadcast:
		return s.vectorUnary(broadcast, use(first))
	case size == 4:
		return s.define(pshufd, ssa.V128, 0, use(first), immediate(0))
	}
	const firstBytes = 0x0100
	return s.vector(pshufb, first, s.splat(in.Part, firstBytes))
}

func (s *selector) fromScalar(in ssa.Inst) mach.VReg {
	switch x, size := in.Args[0], sizeOf(in.Part); {
	case in.Part.IsInt() || s.isLoadOf(x, size):
		return s.toVector(ssa.V128, size, s.regOrMem(x, size))
	case size == 8:
		return s.vectorUnary(movqLow, useAny(s.Any(x)))
	default:
		const zeroUpperLanes = 0b1110
		first := s.Reg(x)
		return s.vector(insertps, first, use(first), immediate(zeroUpperLanes))
	}
}

func (s *selector) extractLane(in ssa.Inst) mach.VReg {
	x, lane := use(s.Reg(in.Args[0])), int64(in.Imm)
	switch {
	case in.Part.IsFloat() && lane == 0:
		return s.retyped(in.Type, x.vreg)
	case in.Part == ssa.F32:
		return s.define(pshufd, in.Type, 0, x, immediate(lane))
	case in.Part == ssa.F64:
		return s.define(pshufd, in.Type, 0, x, immediate(upperHalf))
	case in.Part == in.Type && lane == 0:
		return s.bitcast(in)
	}
	return s.define(extracts.of(in.Part), in.Type, sizeOf(in.Type), x, immediate(lane))
}

// retyped returns the first bytes of the vector x as a t.
func (s *selector) retyped(t ssa.Type, x mach.VReg) mach.VReg {
	result := s.Temp(t)
	s.emitWith(mach.Inst{Op: retype, Traits: mach.LikesReuse}, def(result), use(x))
	return result
}

func (s *selector) replaceLane(in ssa.Inst) mach.VReg {
	x, y, lane := s.Reg(in.Args[0]), in.Args[1], int64(in.Imm)
	switch size := sizeOf(in.Part); {
	case in.Part.IsInt():
		insert := mach.Inst{Op: inserts.of(in.Part), Size: max(size, 4)}
		return s.vectorWith(insert, ssa.V128, x, s.regOrMem(y, size), immediate(lane))
	case in.Part == ssa.F32:
		return s.vector(insertps, x, s.vectorOrMem(insertps, y), immediate(lane<<4))
	case lane == 0:
		return s.vector(shufpd, s.Reg(y), use(x), immediate(0b10))
	}
	return s.vector(shufpd, x, use(s.Reg(y)), immediate(0b00))
}

func (s *selector) bitmask(in ssa.Inst) mach.VReg {
	x := s.Reg(in.Args[0])
	if in.Part == ssa.I16 { // narrowing keeps the signs
		x = s.vector(packsswb, x, use(s.zeros()))
	}
	return s.unary((&byLane{pmovmskb, pmovmskb, movmskps, movmskpd}).of(in.Part), ssa.I32, use(x))
}

func (s *selector) extendLanes(in ssa.Inst) mach.VReg {
	if s.isWide() {
		return s.extendInHalves(in)
	}
	switch in.Op {
	case ssa.OpVExtendLowS:
		return vectorUnary(signedExtensions.of(in.Part))(s, in)
	case ssa.OpVExtendLowU:
		return vectorUnary(unsignedExtensions.of(in.Part))(s, in)
	case ssa.OpVExtendHighU:
		return s.vector(highInterleaves.of(in.Part-1), s.Reg(in.Args[0]), use(s.zeros()))
	}
	upper := s.define(pshufd, ssa.V128, 0, s.vectorOrMem(pshufd, in.Args[0]), immediate(upperHalf))
	return s.vectorUnary(signedExtensions.of(in.Part), use(upper))
}

// words returns the immediate for pshufd or shufps, if the pattern moves whole 32-bit lanes.
func words(p *codegen.Shuffle) (selectors int64, ok bool) {
	for lane := range 4 {
		selectors |= int64(p.Bytes[4*lane]/4%4) << (2 * lane)
	}
	return selectors, p.Follows(4, func(lane int) int { return int(p.Bytes[4*lane] / 4) })
}

func (s *selector) shuffle(in ssa.Inst) mach.VReg {
	p := s.Shuffle(in)
	if selectors, ok := words(&p); ok && p.X == p.Y {
		return s.define(pshufd, in.Type, 0, use(s.Reg(p.X)), immediate(selectors))
	}
	if result, ok := s.shuffleInOne(p.X, p.Y, &p); ok {
		return result
	}
	return s.LookUp(&p, func(x mach.VReg, control ssa.Value, sofar mach.VReg) mach.VReg {
		picked := s.vector(pshufb, x, useAny(s.Any(control)))
		if sofar == mach.NoVReg {
			return picked
		}
		return s.vector(por, sofar, use(picked))
	})
}

// shuffleInOne selects a shuffle that is one instruction without a control vector.
func (s *selector) shuffleInOne(x, y ssa.Value, p *codegen.Shuffle) (mach.VReg, bool) {
	for lane := ssa.I8; lane <= ssa.I64; lane++ {
		lanes := 16 / lane.Size()
		for half, op := range [...]mach.Opcode{lowInterleaves.of(lane), highInterleaves.of(lane)} {
			if p.Follows(lane.Size(), func(i int) int { return codegen.Interleaved(i, lanes, half) }) {
				return s.vector(op, s.Reg(x), use(s.Reg(y))), true
			}
		}
	}
	if selectors, ok := words(p); ok && p.Bytes[4] < 16 && p.Bytes[8] >= 16 && p.Bytes[12] >= 16 {
		return s.vector(shufps, s.Reg(x), use(s.Reg(y)), immediate(selectors)), true
	}
	if p.Follows(1, func(i int) int { return int(p.Bytes[0]) + i }) {
		return s.vector(palignr, s.Reg(y), use(s.Reg(x)), immediate(int64(p.Bytes[0]))), true
	}
	var fromY int64
	for lane := range 8 {
		fromY |= int64(p.Bytes[2*lane]/16) << lane
	}
	if p.Follows(2, func(i int) int { return i + int(fromY>>i&1)*8 }) {
		return s.vector(pblendw, s.Reg(x), use(s.Reg(y)), immediate(fromY)), true
	}
	return mach.NoVReg, false
}

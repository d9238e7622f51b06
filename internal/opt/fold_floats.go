package opt

import (
	"math"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// foldNeutral drops a multiplication by 1 and a subtraction of 0, in C. They would quiet a signaling NaN, which C does not require.
func (p *folder) foldNeutral(in *ssa.Inst) ssa.Value {
	y := p.f.Inst(in.Args[1])
	if p.f.Module != nil && y.Op == ssa.OpConst {
		if c := floatOf(in.Type, y.Imm); in.Op == ssa.OpFMul && c == 1 || in.Op == ssa.OpFSub && c == 0 && !math.Signbit(c) {
			return in.Args[0]
		}
	}
	return ssa.NoValue
}

// foldBitcast loads an f32 by itself, if it is half of a loaded word that has not
// changed. C passes two floats of a struct in one register, and inlining leaves such words behind.
func (p *folder) foldBitcast(in *ssa.Inst) ssa.Value {
	if x := p.operandOf(in.Args[0], ssa.OpBitcast); x != ssa.NoValue || in.Type != ssa.F32 {
		return x
	}
	word, offset := p.operandOf(in.Args[0], ssa.OpTrunc), int32(0)
	if whole, count, ok := p.withConst(word, ssa.OpLShr); ok && count == 32 {
		word, offset = whole, 4
	}
	if float := p.operandOf(word, ssa.OpBitcast); float != ssa.NoValue {
		word = float
	}
	load := *p.f.Inst(word)
	if load.Op != ssa.OpLoad || load.Part.Size() != 8 || load.MustRun() || load.Offset() > math.MaxInt32-offset || !p.eliminatesLoads {
		return ssa.NoValue
	}
	version := timeless
	if load.Flags&ssa.FlagReadOnly == 0 {
		version = p.memory.lastChange(p.f, p.aliases, &load)
	}
	if match, found := p.numbers.find(p.f, &load, version); !found || match.value != word {
		return ssa.NoValue
	}
	half := narrowed(load, offset, 4, ssa.F32)
	half.Type = ssa.F32
	return p.share(&half, ssa.NoValue, version, analysis.KnownBits{})
}

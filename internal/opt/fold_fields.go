package opt

import (
	"math"

	"github.com/honejit/hone/internal/ssa"
)

// This file holds the rules for the fields of a word, as bit-fields and structs
// in registers have them, and for the constant parts of an address.

// maxPeelingDepth is how many levels of an address are searched for constants.
const maxPeelingDepth = 4

// fieldIn returns the side of a union of fields in which the bits of a mask lie, or NoValue.
func (p *folder) fieldIn(v ssa.Value, mask uint64) ssa.Value {
	switch in := p.f.Inst(v); {
	case in.Op != ssa.OpOr:
	case p.known.Of(in.Args[0]).Max()&mask == 0:
		return in.Args[1]
	case p.known.Of(in.Args[1]).Max()&mask == 0:
		return in.Args[0]
	}
	return ssa.NoValue
}

// foldField simplifies in, which reads only some bits of its first operand.
func (p *folder) foldField(in *ssa.Inst, read uint64) ssa.Value {
	field := p.fieldIn(in.Args[0], read)
	if field == ssa.NoValue {
		return ssa.NoValue
	}
	return p.emit(operation(in.Op, in.Type, field, in.Args[1]))
}

// foldFieldUpdate turns ((x & a) | b) & c into (x & (a & c)) | (b & c), so that updates of several fields become one.
func (p *folder) foldFieldUpdate(in *ssa.Inst, c uint64) ssa.Value {
	cleared, b, ok := p.withConst(in.Args[0], ssa.OpOr)
	if _, _, masked := p.withConst(cleared, ssa.OpAnd); !ok || !masked {
		return p.foldField(in, c)
	}
	return p.binaryConst(ssa.OpOr, p.binaryConst(ssa.OpAnd, cleared, c), b&c)
}

// asMasked returns x and c such that v is x & c.
func (p *folder) asMasked(v ssa.Value) (x ssa.Value, c uint64) {
	narrow := p.operandOf(v, ssa.OpZExt)
	if x := p.operandOf(narrow, ssa.OpTrunc); p.f.Type(x) == p.f.Type(v) {
		return x, p.f.Type(narrow).Mask()
	}
	if x, c, ok := p.withConst(v, ssa.OpAnd); ok {
		return x, c
	}
	return v, p.f.Type(v).Mask()
}

// foldRejoin turns (x & a) | (x & b) into x & (a | b).
func (p *folder) foldRejoin(in *ssa.Inst) ssa.Value {
	x, a := p.asMasked(in.Args[0])
	if y, b := p.asMasked(in.Args[1]); x == y {
		return p.binaryConst(ssa.OpAnd, x, a|b)
	}
	return ssa.NoValue
}

// foldIndexOffset moves the constant in an address such as &a[i + 1] into the
// offset, so that neighbouring elements share the rest.
func (p *folder) foldIndexOffset(access *ssa.Inst) {
	if p.f.Inst(access.Args[0]).Op != ssa.OpAdd || access.Args[1] != ssa.NoValue || p.f.Pointer != ssa.I64 {
		return
	}
	const limit = math.MaxInt32 / 2
	c := p.constantIn(access.Args[0], maxPeelingDepth)
	if offset := int64(access.Offset()) + c; c != 0 && -limit <= offset && offset <= limit {
		access.Args[0], access.Imm = p.withoutConstant(access.Args[0], maxPeelingDepth), ssa.AccessImm(int32(offset), access.Region())
		p.record.Count(offsetsFolded)
	}
}

// constantIn returns the constant term of a 64-bit sum.
func (p *folder) constantIn(v ssa.Value, depth int) int64 {
	in := p.f.Inst(v)
	c, constant := p.f.IntConst(in.Args[1])
	switch {
	case in.Op == ssa.OpConst:
		return int64(in.Imm)
	case depth == 0:
	case in.Op == ssa.OpAdd:
		return p.constantIn(in.Args[0], depth-1) + p.constantIn(in.Args[1], depth-1)
	case in.Op == ssa.OpShl && constant:
		return p.constantIn(in.Args[0], depth-1) << (c % 64)
	case in.Op == ssa.OpMul && constant:
		return p.constantIn(in.Args[0], depth-1) * int64(c)
	case in.Op == ssa.OpSExt && p.f.Inst(in.Args[0]).Flags&ssa.FlagNoSignedWrap != 0:
		if x, c, ok := p.withConst(in.Args[0], ssa.OpAdd); ok {
			return p.f.Type(x).Signed(c)
		}
	}
	return 0
}

// withoutConstant returns v less what constantIn finds.
func (p *folder) withoutConstant(v ssa.Value, depth int) ssa.Value {
	switch in := *p.f.Inst(v); {
	case p.constantIn(v, depth) == 0:
		return v
	case in.Op == ssa.OpConst:
		return p.f.Const(in.Type, 0)
	case in.Op == ssa.OpSExt:
		return p.convert(ssa.OpSExt, in.Type, p.f.Inst(in.Args[0]).Args[0])
	case in.Op == ssa.OpAdd:
		return p.binary(in.Op, p.withoutConstant(in.Args[0], depth-1), p.withoutConstant(in.Args[1], depth-1))
	default:
		return p.binary(in.Op, p.withoutConstant(in.Args[0], depth-1), in.Args[1])
	}
}

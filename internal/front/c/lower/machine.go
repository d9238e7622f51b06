package lower

import (
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/ssa"
)

// instructions says what the SSE2 instructions behind [ast.Intrinsics] are in the IR.
var instructions = [...]struct {
	name string
	op   ssa.Op
	lane ssa.Type
}{
	{"packsswb128", ssa.OpVNarrowS, ssa.I8}, {"packssdw128", ssa.OpVNarrowS, ssa.I16}, {"packuswb128", ssa.OpVNarrowU, ssa.I8},
	{"paddsb128", ssa.OpVAddSatS, ssa.I8}, {"paddsw128", ssa.OpVAddSatS, ssa.I16},
	{"paddusb128", ssa.OpVAddSatU, ssa.I8}, {"paddusw128", ssa.OpVAddSatU, ssa.I16},
	{"psubsb128", ssa.OpVSubSatS, ssa.I8}, {"psubsw128", ssa.OpVSubSatS, ssa.I16},
	{"psubusb128", ssa.OpVSubSatU, ssa.I8}, {"psubusw128", ssa.OpVSubSatU, ssa.I16},
	{"pavgb128", ssa.OpVAvgU, ssa.I8}, {"pavgw128", ssa.OpVAvgU, ssa.I16},
	{"pmaddwd128", ssa.OpVDot, ssa.I32},
	{"pmaxsw128", ssa.OpVMaxS, ssa.I16}, {"pmaxub128", ssa.OpVMaxU, ssa.I8},
	{"pminsw128", ssa.OpVMinS, ssa.I16}, {"pminub128", ssa.OpVMinU, ssa.I8},
	{"pmovmskb128", ssa.OpVBitmask, ssa.I8}, {"movmskps", ssa.OpVBitmask, ssa.I32}, {"movmskpd", ssa.OpVBitmask, ssa.I64},
	{"sqrtps", ssa.OpVFSqrt, ssa.F32}, {"sqrtpd", ssa.OpVFSqrt, ssa.F64},
}

func (l *lowerer) machineOperation(e *ast.Expr) value {
	args := l.operandsOf(e)
	x, y := args[0].low, args[1].low
	name := strings.TrimPrefix(ast.Intrinsics[e.Int].Name, "__builtin_ia32_")
	switch name {
	case "pmulhw128":
		return scalar(l.multiplyHigh(ssa.OpVExtendLowS, ssa.OpVExtendHighS, x, y))
	case "pmulhuw128":
		return scalar(l.multiplyHigh(ssa.OpVExtendLowU, ssa.OpVExtendHighU, x, y))
	case "pmuludq128":
		lows := l.vectorConst(ssa.I32.Mask(), ssa.I32.Mask())
		x, y = l.lanewise(ssa.OpVAnd, ssa.Void, 0, x, lows), l.lanewise(ssa.OpVAnd, ssa.Void, 0, y, lows)
		return scalar(l.lanewise(ssa.OpVMul, ssa.I64, 0, x, y))
	}
	for _, in := range instructions {
		if in.name == name {
			return scalar(l.Emit(ssa.Inst{Op: in.op, Type: typeOf(e.Type), Part: in.lane, Args: [3]ssa.Value{x, y}}))
		}
	}
	l.fail("'%s' is not supported", ast.Intrinsics[e.Int].Name)
	return value{}
}

// multiplyHigh returns the upper halves of the products of i16 lanes, which the operations given extend.
func (l *lowerer) multiplyHigh(low, high ssa.Op, x, y ssa.Value) ssa.Value {
	half := func(extend ssa.Op) ssa.Value {
		product := l.lanewise(ssa.OpVMul, ssa.I32, 0, l.lanewise(extend, ssa.I32, 0, x), l.lanewise(extend, ssa.I32, 0, y))
		return l.lanewise(ssa.OpVAShr, ssa.I32, 0, product, l.int32(16))
	}
	return l.lanewise(ssa.OpVNarrowS, ssa.I16, 0, half(low), half(high))
}

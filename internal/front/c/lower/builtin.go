package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// expansion lowers a call of a builtin or of a library function.
type expansion func(*lowerer, *ast.Expr) value

func expansionOf(b ast.Builtin) expansion {
	switch b {
	case ast.VaStart:
		return (*lowerer).vaStart
	case ast.VaArg:
		return (*lowerer).vaArg
	case ast.VaCopy:
		return (*lowerer).vaCopy
	case ast.Clz, ast.Ctz, ast.Clrsb, ast.Ffs, ast.Popcount, ast.Parity:
		return (*lowerer).countBits
	case ast.Bswap:
		return (*lowerer).swapBytes
	case ast.AddOverflow, ast.SubOverflow, ast.MulOverflow:
		return (*lowerer).checkedArithmetic
	case ast.Fabs, ast.Copysign, ast.Signbit:
		return (*lowerer).signOperation
	case ast.Shuffle:
		return (*lowerer).shuffle
	case ast.Machine:
		return (*lowerer).machineOperation
	}
	if b >= ast.AtomicLoad && b <= ast.AtomicFetchNand {
		return (*lowerer).atomicBuiltin
	}
	return (*lowerer).controlBuiltin
}

// operandsOf evaluates the arguments of a builtin, which has at most four.
func (l *lowerer) operandsOf(e *ast.Expr) (args [4]typed) {
	for i, arg := range e.Args() {
		args[i] = typed{arg.Type, l.eval(arg)}
	}
	l.setPos(e.Pos)
	return args
}

// controlBuiltin lowers the builtins that concern control, the stack and the order of accesses.
func (l *lowerer) controlBuiltin(e *ast.Expr) value {
	x := l.operandsOf(e)[0]
	switch e.Builtin {
	case ast.Expect:
		return x.value
	case ast.IsConstant:
		answer := l.Intrinsic(ssa.IsConstant, ssa.Void, ssa.I32, x.low)
		l.Func.Inst(l.Func.Inst(answer).Args[0]).Flags |= ssa.FlagReadOnly
		return scalar(answer)
	case ast.Unreachable:
		l.stop()
	case ast.Trap:
		l.Trap(ssa.TrapUnreachable)
		l.reopen()
	case ast.Alloca:
		return scalar(l.allocateForGood(x.low, int64(e.Int)))
	case ast.Prefetch:
		l.perform(ssa.Prefetch, x.low)
	case ast.FrameAddress:
		return l.frameFact(ssa.FrameAddress, e.Int)
	case ast.ReturnAddress:
		return l.frameFact(ssa.ReturnAddress, e.Int)
	case ast.ThreadFence, ast.SignalFence:
		l.fence(e.Builtin == ast.ThreadFence, e.Int)
	default:
		l.fail("this builtin is not supported")
	}
	return value{}
}

func (l *lowerer) frameFact(which ssa.Intrinsic, level uint64) value {
	if level != 0 {
		l.fail("the frame and return addresses of callers are not supported")
	}
	return scalar(l.Intrinsic(which, ssa.Void, ssa.I64))
}

func (l *lowerer) countBits(e *ast.Expr) value {
	x := l.operandsOf(e)[0].low
	var count ssa.Value
	switch e.Builtin {
	case ast.Clz:
		count = l.Unary(ssa.OpClz, x)
	case ast.Ctz:
		count = l.Unary(ssa.OpCtz, x)
	case ast.Clrsb:
		signs := l.shifted(ssa.OpAShr, x, int(l.Func.Type(x).Bits())-1)
		count = l.withConst(ssa.OpSub, l.Unary(ssa.OpClz, l.Binary(ssa.OpXor, x, signs)), 1)
	case ast.Ffs:
		count = l.Select(x, l.withConst(ssa.OpAdd, l.Unary(ssa.OpCtz, x), 1), x)
	case ast.Popcount:
		count = l.Unary(ssa.OpPopcnt, x)
	default:
		count = l.withConst(ssa.OpAnd, l.Unary(ssa.OpPopcnt, x), 1)
	}
	return scalar(l.resize(ssa.OpZExt, ssa.I32, count))
}

func (l *lowerer) swapBytes(e *ast.Expr) value {
	x := l.operandsOf(e)[0]
	swapped := l.Unary(ssa.OpByteSwap, x.low)
	switch {
	case formOf(x.typ) == formPair:
		return value{low: l.Unary(ssa.OpByteSwap, x.high), high: swapped}
	case e.Type.Size() == 2:
		return scalar(l.shifted(ssa.OpLShr, swapped, 16))
	}
	return scalar(swapped)
}

func (l *lowerer) signOperation(e *ast.Expr) value {
	args := l.operandsOf(e)
	x, y := args[0], args[1]
	switch {
	case e.Builtin == ast.Signbit:
		return scalar(l.sign(x.typ, x.value))
	case e.Builtin == ast.Fabs:
		return l.absolute(x.typ, x.value)
	case isNativeFloat(x.typ):
		return scalar(l.Binary(ssa.OpFCopySign, x.low, y.low))
	}
	return l.withSign(x.typ, x.value, l.sign(y.typ, y.value))
}

func (l *lowerer) absolute(t *types.Type, x value) value {
	switch {
	case isNativeFloat(t):
		return scalar(l.Unary(ssa.OpFAbs, x.low))
	case t.IsFloat():
		return l.withSign(t, x, l.int32(0))
	}
	zero := l.like(x.low, 0)
	return scalar(l.Select(l.Compare(ssa.SLt, x.low, zero), l.Binary(ssa.OpSub, zero, x.low), x.low))
}

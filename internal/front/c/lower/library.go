package lower

import (
	"bytes"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// maxInlineCompare is the size beyond which memcmp is called even to test for equality.
const maxInlineCompare = 32

// libraryName returns the name of the function of the C library that e calls, or "".
func libraryName(e *ast.Expr) string {
	if e.Op != ast.Call {
		return ""
	}
	o := e.Callee()
	if o == nil || !o.Is(ast.Library) || o.Is(ast.InlineOnly) { // such as a wrapper that checks sizes
		return ""
	}
	// An old-style declaration does not make the arguments right.
	if t := e.X.Type.Elem; !t.Prototyped || len(t.Params) != len(e.Args()) {
		return ""
	}
	return o.Name
}

// libraryExpansion returns the way to do without a call of the C library, or nil.
func (l *lowerer) libraryExpansion(e *ast.Expr) expansion {
	name, args := libraryName(e), e.Args()
	switch name {
	case "memcpy", "memmove":
		if isConstUpTo(args[2], maxInlineCopy) {
			return (*lowerer).inlineCopy
		}
	case "memset":
		if isConstUpTo(args[2], maxInlineCopy) && args[1].Op == ast.Const {
			return (*lowerer).inlineFill
		}
	case "strlen":
		return (*lowerer).stringLength
	case "abs", "labs", "llabs", "fabs", "fabsf", "fabsl":
		return func(l *lowerer, e *ast.Expr) value { return l.absolute(e.Type, l.operandsOf(e)[0].value) }
	case "copysign", "copysignf", "copysignl":
		return (*lowerer).signOperation
	case "sqrt", "sqrtf":
		return (*lowerer).squareRoot
	}
	if op := roundingOf(name); op != ssa.OpInvalid {
		return func(l *lowerer, e *ast.Expr) value { return scalar(l.Unary(op, l.operandsOf(e)[0].low)) }
	}
	return nil
}

func roundingOf(name string) ssa.Op {
	switch name {
	case "floor", "floorf":
		return ssa.OpFFloor
	case "ceil", "ceilf":
		return ssa.OpFCeil
	case "trunc", "truncf":
		return ssa.OpFTrunc
	}
	return ssa.OpInvalid
}

func isConstUpTo(e *ast.Expr, limit uint64) bool { return e.Op == ast.Const && e.Int <= limit }

func (l *lowerer) inlineCopy(e *ast.Expr) value {
	args := e.Args()
	to, from := l.pointee(args[0]).at, l.pointee(args[1]).at
	l.setPos(e.Pos)
	size, widest := int64(args[2].Int), int64(vectorSize) // what is copied by a call is seldom a struct just written
	if l.isLocal(to) || l.isLocal(from) {
		widest = widestChunk(size)
	}
	l.moveBytes(to, from, size, widest)
	return scalar(l.pointer(to))
}

func (l *lowerer) inlineFill(e *ast.Expr) value {
	args := e.Args()
	to := l.pointee(args[0]).at
	l.setPos(e.Pos)
	l.fillBytes(to, byte(args[1].Int), int64(args[2].Int))
	return scalar(l.pointer(to))
}

// callLibrary makes the call e after all, with its one argument evaluated already.
func (l *lowerer) callLibrary(e *ast.Expr, x value) value {
	return l.invoke(callee{symbol: l.unit.SymbolOf(e.Callee())}, e.Type, []typed{{e.Args()[0].Type, x}}, ssa.Address{})
}

func (l *lowerer) stringLength(e *ast.Expr) value {
	at := l.pointee(e.Args()[0]).at
	l.setPos(e.Pos)
	if g := l.constantAt(at); g != nil && len(g.Pointers) == 0 {
		text := g.Bytes[min(int(at.Offset), len(g.Bytes)):]
		text, _, _ = bytes.Cut(text, []byte{0})
		return scalar(l.int64(int64(len(text))))
	}
	return l.callLibrary(e, scalar(l.pointer(at)))
}

// squareRoot leaves a negative operand to the library, which sets errno.
func (l *lowerer) squareRoot(e *ast.Expr) value {
	x := l.operandsOf(e)[0].low
	if l.unit.options.NoMathErrno {
		return scalar(l.Unary(ssa.OpFSqrt, x))
	}
	result := l.newPlace(e.Type)
	l.write(result, scalar(l.Unary(ssa.OpFSqrt, x)))
	l.rarely(l.Compare(ssa.FLt, x, l.like(x, 0)), func() { l.write(result, l.callLibrary(e, scalar(x))) })
	return l.read(result)
}

// bytesDiffer evaluates e if it is a short memcmp, to the i32 1 if that is not zero, and else to 0.
func (l *lowerer) bytesDiffer(e *ast.Expr) (differ ssa.Value, ok bool) {
	if e.Type.Kind != types.Int || libraryName(e) != "memcmp" || !isConstUpTo(e.Args()[2], maxInlineCompare) {
		return ssa.NoValue, false
	}
	args := e.Args()
	x, y := l.pointee(args[0]).at, l.pointee(args[1]).at
	l.setPos(e.Pos)
	differing := l.int64(0)
	for offset, part := range chunks(int64(args[2].Int), 8) {
		bits := l.Binary(ssa.OpXor, l.loadPart(part, l.offset(x, offset)), l.loadPart(part, l.offset(y, offset)))
		if offset > 0 {
			bits = l.Binary(ssa.OpOr, differing, l.resize(ssa.OpZExt, l.Func.Type(differing), bits))
		}
		differing = bits
	}
	return l.Compare(ssa.Ne, differing, l.like(differing, 0)), true
}

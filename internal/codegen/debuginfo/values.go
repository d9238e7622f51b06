package debuginfo

import (
	"math"
	"sort"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// locator describes values and variables at one offset after another.
type locator struct {
	*Input
	stays    [][]stay
	bindings [][]binding
	arrived  map[ssa.Value]content

	at, until uint32 // what has been looked up since at was set holds until then
	ops       []Op
	steps     int // left for the current value
	parts     []part
}

// maxSteps is how many instructions the debugger is asked to repeat for one value.
const maxSteps = 8

func (l *locator) op(code OpCode, operand int64) { l.ops = append(l.ops, Op{code, operand}) }

func (l *locator) withConstant(code OpCode, c int64) {
	l.op(OpConstant, c)
	l.op(code, 0)
}

func (l *locator) meaning(v ssa.Value, needed uint64) (ssa.Value, *ssa.Inst) {
	return l.Source.MeaningWith(v, needed, l.bound)
}

// placeOf returns a place that holds the value v, or NoLoc.
func (l *locator) placeOf(v ssa.Value) mach.Loc {
	if v < 0 {
		return mach.NoLoc
	}
	if vreg := l.VRegOf(v); vreg != mach.NoVReg {
		if loc := l.placeWith(content(vreg)); loc != mach.NoLoc {
			return loc
		}
	}
	if c, ok := l.arrived[v]; ok {
		return l.placeWith(c)
	}
	return mach.NoLoc
}

func (l *locator) placeWith(c content) mach.Loc {
	stays := l.stays[c]
	i := sort.Search(len(stays), func(i int) bool { return stays[i].End > l.at })
	switch {
	case i == len(stays):
	case stays[i].Start > l.at:
		l.until = min(l.until, stays[i].Start)
	default:
		l.until = min(l.until, stays[i].End)
		return stays[i].loc
	}
	return mach.NoLoc
}

// value appends the location of the bits of v that are needed, and reports whether there is one.
func (l *locator) value(v ssa.Value, needed uint64) bool {
	meant, in := l.meaning(v, needed)
	if meant == ssa.Unknown {
		return false
	}
	switch loc := l.placeOf(meant); {
	case loc.IsReg():
		l.op(OpRegister, int64(l.Register(loc.Reg())))
	case loc != mach.NoLoc:
		l.op(OpFrameOffset, int64(l.StackOffset(loc)))
	case in.Op == ssa.OpBitcast:
		return l.value(in.Args[0], needed)
	default:
		l.steps = maxSteps
		if !l.compute(meant, in) {
			return false
		}
		l.op(OpStackValue, 0)
	}
	return true
}

// address appends the location of the memory that v points to, plus an offset.
func (l *locator) address(v ssa.Value, offset int64) bool {
	l.steps = maxSteps
	if !l.push(v) {
		return false
	}
	if last := &l.ops[len(l.ops)-1]; last.Code == OpFrameOffset {
		last.Operand += offset
	} else if offset != 0 {
		l.withConstant(OpPlus, offset)
	}
	return true
}

// push appends operations that leave v on the debugger's stack. The bits above its type are anything.
func (l *locator) push(v ssa.Value) bool {
	v, in := l.meaning(v, ssa.AllBits)
	if v == ssa.Unknown || !in.Type.IsInt() {
		return false
	}
	switch loc := l.placeOf(v); {
	case loc.IsReg():
		l.op(OpContents, int64(l.Register(loc.Reg())))
	case loc != mach.NoLoc:
		l.op(OpFrameOffset, int64(l.StackOffset(loc)))
		l.op(OpLoad, 0)
	default:
		return l.compute(v, in)
	}
	return true
}

// pushExtended is push for an operation that reads all 64 bits.
func (l *locator) pushExtended(v ssa.Value, signed bool) bool {
	if !l.push(v) {
		return false
	}
	_, in := l.meaning(v, 0)
	l.extend(in.Type, signed)
	return true
}

func (l *locator) extend(from ssa.Type, signed bool) {
	switch spare := int64(64 - from.Bits()); {
	case spare == 0:
	case signed:
		l.withConstant(OpShl, spare)
		l.withConstant(OpShra, spare)
	default:
		l.withConstant(OpAnd, int64(from.Mask()))
	}
}

var arithmetic = [...]OpCode{
	ssa.OpAdd: OpPlus, ssa.OpSub: OpMinus, ssa.OpMul: OpMul, ssa.OpAnd: OpAnd, ssa.OpOr: OpOr, ssa.OpXor: OpXor,
	ssa.OpShl: OpShl, ssa.OpLShr: OpShr, ssa.OpAShr: OpShra,
}

var relations = [...]OpCode{
	ssa.Eq: OpEqual, ssa.Ne: OpNotEqual,
	ssa.SLt: OpLess, ssa.SLe: OpLessEqual, ssa.SGt: OpGreater, ssa.SGe: OpGreaterEqual,
	ssa.ULt: OpLess, ssa.ULe: OpLessEqual, ssa.UGt: OpGreater, ssa.UGe: OpGreaterEqual,
}

// compute is push for a value that is in no place. An operand cannot have
// changed since the instruction ran, or would have run, because it dominates it.
func (l *locator) compute(v ssa.Value, in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpConst:
		l.op(OpConstant, int64(in.Imm))
		return !in.Type.IsVector()
	case ssa.OpSymbolAddr:
		l.op(OpAddress, int64(in.Symbol()))
		return true
	case ssa.OpSlotAddr:
		return l.inFrame(l.SlotAddress(ssa.Slot(in.Imm)))
	case ssa.OpParam:
		return l.inFrame(l.ParamAddress(v))
	}
	l.steps--
	return l.steps >= 0 && in.Type.IsInt() && l.operate(in)
}

func (l *locator) operate(in *ssa.Inst) (ok bool) {
	x, y := in.Args[0], in.Args[1]
	switch in.Op {
	case ssa.OpTrunc:
		return l.push(x)
	case ssa.OpZExt, ssa.OpSExt:
		return l.pushExtended(x, in.Op == ssa.OpSExt)
	case ssa.OpSExtLow:
		ok = l.push(x)
		l.extend(in.Part, true)
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		ok = l.push(x) && l.push(y)
		l.op(arithmetic[in.Op], 0)
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		ok = l.pushExtended(x, in.Op == ssa.OpAShr) && l.push(y)
		l.withConstant(OpAnd, int64(in.Type.Bits()-1))
		l.op(arithmetic[in.Op], 0)
	case ssa.OpCmp:
		if ok = l.pushOrdered(x, in.Cond()) && l.pushOrdered(y, in.Cond()); ok {
			l.op(relations[in.Cond()], 0)
		}
	}
	return ok
}

// pushOrdered pushes an operand of a comparison, which the debugger does with signs.
func (l *locator) pushOrdered(v ssa.Value, cond ssa.Cond) bool {
	ok := l.pushExtended(v, cond.IsSigned())
	if !cond.IsSigned() && cond != ssa.Eq && cond != ssa.Ne {
		l.withConstant(OpXor, math.MinInt64)
	}
	return ok
}

func (l *locator) inFrame(address FrameAddress, ok bool) bool {
	if address.Align == 0 {
		l.op(OpFrameOffset, int64(address.Base+address.Offset))
		return ok
	}
	l.op(OpFrameOffset, int64(address.Base))
	l.withConstant(OpAnd, int64(-address.Align))
	l.withConstant(OpPlus, int64(address.Offset))
	return ok
}

package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var integersWidened = tuning.NewMetric("integers_widened", "i8 and i16 values rewritten as i32")

// WidenSmallIntegers rewrites every i8 and i16 value as an i32 that holds it
// zero-extended, so that no back end meets those types except in memory and in
// lanes. Signatures change too: callers pass such arguments zero-extended.
//
//	s = add.i8 x, y                 s = and (add x, y), 0xff
//	c = cmp slt s, x         =>     c = cmp slt (sext_low.i8 s), (sext_low.i8 x)
//
// It keeps the graph, takes linear time, and returns at once if there is no such
// value. Each operation extends the operands whose sign it reads, and masks its
// result; [Fold] and [DropUnreadMasks] then remove what was not needed.
func WidenSmallIntegers(c *Context) {
	f, w := c.Func, &c.widener
	if !hasSmallIntegers(f) {
		return
	}
	w.f = f
	c.Record.Add(integersWidened, w.retype())
	for b := range ssa.Block(len(f.Blocks)) {
		for _, v := range w.begin(b) {
			w.visit(v)
		}
		w.end()
		for _, e := range f.Block(b).Succs {
			w.widenConstants(f.Edge(e).Args)
		}
	}
	resolveFunc(f)
	f.Signature = widenSignature(f.Signature)
	for i, signature := range f.Signatures {
		f.Signatures[i] = widenSignature(signature)
	}
}

func isSmall(t ssa.Type) bool { return t == ssa.I8 || t == ssa.I16 }

func namesSmall(s *ssa.Signature) bool {
	return slices.ContainsFunc(s.Params, isSmall) || slices.ContainsFunc(s.Results, isSmall)
}

func hasSmallIntegers(f *ssa.Func) bool {
	for i := range f.Insts {
		if isSmall(f.Insts[i].Type) {
			return true
		}
	}
	return namesSmall(f.Signature) || slices.ContainsFunc(f.Signatures, namesSmall)
}

func widenSignature(s *ssa.Signature) *ssa.Signature {
	if !namesSmall(s) {
		return s
	}
	types := slices.Concat(s.Params, s.Results)
	for i, t := range types {
		if isSmall(t) {
			types[i] = ssa.I32
		}
	}
	return &ssa.Signature{Params: types[:len(s.Params)], Results: types[len(s.Params):]}
}

type widener struct {
	rewriter
	oldTypes []ssa.Type // by Value
}

// retype makes each small value an i32, and returns their number. Constants are
// shared by type, so their uses change instead.
func (w *widener) retype() (count int) {
	w.oldTypes = dense.Sized(w.oldTypes, len(w.f.Insts))
	for v := range w.f.Insts {
		in := &w.f.Insts[v]
		if w.oldTypes[v] = in.Type; isSmall(in.Type) && in.Op != ssa.OpConst {
			in.Type = ssa.I32
			count++
		}
	}
	return count
}

func (w *widener) widenConstants(values []ssa.Value) {
	for i, v := range values {
		if in := w.f.Inst(v); isSmall(in.Type) {
			values[i] = w.constant(in.Imm)
		}
	}
}

func (w *widener) visit(v ssa.Value) {
	f := w.f
	in := *f.Inst(v)
	if in.Op.Is(ssa.Variadic) {
		w.widenConstants(f.Args(v))
		w.keep(v)
		return
	}
	result, operand := w.oldTypes[v], w.oldTypes[in.Args[0]]
	w.widenConstants(in.Args[:]) // a copy, since a new constant may move the instructions
	*f.Inst(v) = in
	w.at(v)

	wide := ssa.NoValue
	switch {
	case in.Op.Info().Form == ssa.FormConvert && (isSmall(result) || isSmall(operand)):
		wide = w.widenConversion(in, result, operand)
	case in.Op == ssa.OpCmp && isSmall(operand) && in.Cond().IsSigned():
		in.Args[0], in.Args[1] = w.signed(in.Args[0], operand), w.signed(in.Args[1], operand)
		wide = w.insert(in)
	case isSmall(result):
		wide = w.widenOperation(in, result)
	}
	if wide == ssa.NoValue {
		w.keep(v)
	} else {
		f.Replace(v, wide)
	}
}

func (w *widener) widenConversion(in ssa.Inst, to, from ssa.Type) ssa.Value {
	if in.Op == ssa.OpSExt {
		in.Args[0] = w.signed(in.Args[0], from)
	}
	v := in.Args[0]
	if to == ssa.I64 || from == ssa.I64 {
		v = w.insert(in)
	}
	if isSmall(to) && in.Op != ssa.OpZExt {
		return w.masked(v, to)
	}
	return v
}

// widenOperation returns the result of an operation on t, or NoValue if the same operation on i32 gives it.
func (w *widener) widenOperation(in ssa.Inst, t ssa.Type) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	width := uint64(t.Bits())
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul:
		return w.masked(w.binary(in.Op, x, y), t)
	case ssa.OpSExtLow, ssa.OpLoadSigned:
		return w.masked(w.insert(in), t)
	case ssa.OpUMulHigh:
		return w.binary(ssa.OpLShr, w.binary(ssa.OpMul, x, y), w.constant(width))
	case ssa.OpSMulHigh:
		product := w.binary(ssa.OpMul, w.signed(x, t), w.signed(y, t))
		return w.masked(w.binary(ssa.OpLShr, product, w.constant(width)), t)
	case ssa.OpSDiv, ssa.OpSRem:
		return w.widenSignedDivision(in, t)
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpRotL, ssa.OpRotR:
		return w.masked(w.widenShift(in.Op, x, y, t), t)
	case ssa.OpClz:
		return w.binary(ssa.OpSub, w.insert(in), w.constant(32-width))
	case ssa.OpCtz:
		return w.binary(ssa.OpCtz, w.binary(ssa.OpOr, x, w.constant(1<<width)), ssa.NoValue)
	case ssa.OpByteSwap:
		return w.binary(ssa.OpLShr, w.insert(in), w.constant(32-width))
	}
	return ssa.NoValue
}

func (w *widener) widenSignedDivision(in ssa.Inst, t ssa.Type) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if in.Op == ssa.OpSDiv && in.MayTrap() { // the wider division does not overflow
		lowest := w.insert(comparison(ssa.Eq, x, w.constant(signBit(t))))
		minusOne := w.insert(comparison(ssa.Eq, y, w.constant(t.Mask())))
		w.insert(ssa.Inst{Op: ssa.OpTrapIf, Args: [3]ssa.Value{w.binary(ssa.OpAnd, lowest, minusOne)}, Imm: uint64(ssa.TrapIntegerOverflow)})
	}
	in.Args[0], in.Args[1] = w.signed(x, t), w.signed(y, t)
	return w.masked(w.insert(in), t)
}

// widenShift leaves anything in the bits above t.
func (w *widener) widenShift(op ssa.Op, x, count ssa.Value, t ssa.Type) ssa.Value {
	if w.f.Type(count) == ssa.I64 {
		count = w.binary(ssa.OpTrunc, count, ssa.NoValue)
	}
	switch op {
	case ssa.OpRotL, ssa.OpRotR: // copies of x that fill an i32 rotate as x does
		return w.binary(op, w.binary(ssa.OpMul, x, w.constant(ssa.I32.Mask()/t.Mask())), count)
	case ssa.OpAShr:
		x = w.signed(x, t)
	}
	return w.binary(op, x, w.binary(ssa.OpAnd, count, w.constant(uint64(t.Bits()-1))))
}

func (w *widener) constant(bits uint64) ssa.Value { return w.f.Const(ssa.I32, bits) }

func (w *widener) binary(op ssa.Op, x, y ssa.Value) ssa.Value {
	return w.insert(operation(op, ssa.I32, x, y))
}

func (w *widener) masked(v ssa.Value, t ssa.Type) ssa.Value {
	if w.f.Inst(w.f.Resolve(v)).Op == ssa.OpCmp { // a mask would bring back what NarrowCompares saves
		return v
	}
	return w.binary(ssa.OpAnd, v, w.constant(t.Mask()))
}

func (w *widener) signed(v ssa.Value, t ssa.Type) ssa.Value {
	return w.insert(signExtension(ssa.I32, t, v))
}

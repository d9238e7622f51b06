package verify

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/ssa"
)

const (
	numPinned = 2

	addressInts ssa.TypeSet = 1<<ssa.I32 | 1<<ssa.I64
	integers                = addressInts | 1<<ssa.I8 | 1<<ssa.I16
	floats      ssa.TypeSet = 1<<ssa.F32 | 1<<ssa.F64
)

// fields checks the part, flags and immediate. Unused fields are zero, so that equal instructions hash alike.
func (c *checker) fields(in *ssa.Inst) {
	info := in.Op.Info()
	if in.Type != ssa.Void {
		usable(in.Type)
	}
	if !info.Parts.Has(in.Part) && (info.Parts != 0 || in.Part != ssa.Void) {
		fail("its part may not be %v", in.Part)
	}
	if in.Flags&^legalFlags(in.Op) != 0 {
		fail("has a flag that %v does not take", in.Op)
	}
	if info.Form != ssa.FormList {
		for _, unused := range in.Args[info.Form.Arity():] {
			if unused != ssa.NoValue {
				fail("has more than %d operands", info.Form.Arity())
			}
		}
	}
	if in.Imm > c.largestImm(in) {
		fail("immediate %d is out of range", in.Imm)
	}
}

func legalFlags(op ssa.Op) (flags ssa.Flags) {
	switch op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl:
		flags = ssa.FlagNoSignedWrap | ssa.FlagNoUnsignedWrap
	case ssa.OpLoad, ssa.OpLoadSigned:
		flags = ssa.FlagReadOnly | ssa.FlagVolatile
	case ssa.OpStore, ssa.OpJump:
		flags = ssa.FlagVolatile
	case ssa.OpCall, ssa.OpCallIndirect, ssa.OpIntrinsic:
		flags = ssa.FlagReadOnly
	case ssa.OpCmp:
		flags = ssa.FlagLowByte
	}
	if op.Is(ssa.MayTrap) || op == ssa.OpTrap {
		flags |= ssa.FlagNoTrap
	}
	if form := op.Info().Form; form == ssa.FormLoad || form == ssa.FormStore {
		flags |= ssa.FlagDereferenceable
	}
	return flags
}

func (c *checker) largestImm(in *ssa.Inst) uint64 {
	last := func(count int, what string) uint64 {
		if count == 0 {
			fail("the function has no %s", what)
		}
		return uint64(count - 1)
	}
	switch in.Op.Info().Imm {
	case ssa.ImmNone:
		return 0
	case ssa.ImmVar:
		return last(len(c.f.Vars), "variables")
	case ssa.ImmVector:
		return last(len(c.f.Vectors), "vectors")
	case ssa.ImmCall:
		return last(len(c.f.Signatures), "signatures of calls")<<32 | math.MaxUint32
	case ssa.ImmCond:
		return uint64(ssa.NumConds - 1)
	case ssa.ImmTrap:
		return uint64(ssa.NumTrapCodes - 1)
	case ssa.ImmIndex:
		if in.Part != ssa.Void {
			return uint64(ssa.V128.Size()/in.Part.Size() - 1)
		} else if in.Op == ssa.OpVHalf {
			return 1
		} else if in.Op != ssa.OpResult {
			return numPinned - 1
		}
	}
	return math.MaxUint64
}

// types checks the types of the operands and of the result.
func (c *checker) types(in *ssa.Inst) {
	const narrow = ssa.V128
	t, pointer := in.Type, c.f.Pointer
	first, second := c.typeOfArg(0), c.typeOfArg(1)
	lane, vector := max(in.Part, ssa.I32), narrow
	if t == ssa.V256 && in.Op != ssa.OpFromScalar {
		vector = t
	}
	switch form := in.Op.Info().Form; form {
	case ssa.FormIntUnary, ssa.FormIntBinary:
		c.shape(among(integers, t), t, t)
		if in.Op == ssa.OpSExtLow && in.Part >= t {
			fail("%v is not narrower than %v", in.Part, t)
		}
	case ssa.FormShift:
		c.shape(among(integers, t), t, among(integers, second))
	case ssa.FormFloatUnary, ssa.FormFloatBinary:
		c.shape(among(floats, t), t, t)
	case ssa.FormConvert:
		if !converts(in.Op, first, t) {
			fail("cannot turn %v into %v", first, t)
		}
	case ssa.FormJoin:
		c.shape(ssa.F64, ssa.I32, ssa.I32)
	case ssa.FormWords:
		c.shape(ssa.I32, ssa.I32, ssa.I32)
	case ssa.FormCompare:
		c.shape(ssa.I32, among(integers|floats, first), first)
		relates(in.Cond(), first)
	case ssa.FormSelect:
		c.shape(t, among(integers, first), t, t)
	case ssa.FormLoad, ssa.FormStore:
		c.access(in)
	case ssa.FormVecUnary, ssa.FormVecBinary, ssa.FormVecTernary:
		c.shape(vector, vector, vector, vector)
		if in.Op == ssa.OpVCmp {
			relates(in.Cond(), in.Part)
		} else if in.Op == ssa.OpShuffle && slices.Max(c.f.Vectors[in.Imm][:]) >= 32 {
			fail("the pattern names a byte past 31")
		}
	case ssa.FormVecShift:
		c.shape(vector, vector, ssa.I32)
	case ssa.FormVecTest:
		c.shape(ssa.I32, narrow)
	case ssa.FormVecBuild:
		c.shape(vector, lane)
	case ssa.FormVecExtract:
		c.shape(lane, narrow)
	case ssa.FormVecReplace:
		c.shape(narrow, narrow, lane)
	case ssa.FormVecJoin:
		c.shape(ssa.V256, narrow, narrow)
	case ssa.FormHostCall:
		c.shape(ssa.Void, pointer, pointer, pointer)
	case ssa.FormList:
		c.list(in)
	default:
		c.irregular(in)
	}
}

// irregular checks the operations whose form leaves the types open.
func (c *checker) irregular(in *ssa.Inst) {
	switch in.Op {
	case ssa.OpGetVar:
		c.shape(c.f.Vars[in.Imm])
	case ssa.OpSetVar:
		c.shape(ssa.Void, c.f.Vars[in.Imm])
	case ssa.OpReadPinned, ssa.OpThreadAddr:
		c.shape(c.f.Pointer)
	case ssa.OpWritePinned:
		c.shape(ssa.Void, c.f.Pointer)
	case ssa.OpTrapIf, ssa.OpBranch:
		c.shape(ssa.Void, among(integers, c.typeOfArg(0)))
	case ssa.OpVHalf:
		c.shape(ssa.V128, ssa.V256)
	case ssa.OpSwitch:
		c.shape(ssa.Void, ssa.I32)
	default:
		c.shape(ssa.Void)
	}
}

func (c *checker) access(in *ssa.Inst) {
	c.operandType(in.Args[0], c.f.Pointer)
	if index := in.Args[1]; index != ssa.NoValue && c.f.Type(index) != ssa.I32 {
		c.operandType(index, c.f.Pointer)
	}
	whole := in.Type
	if in.Op == ssa.OpStore {
		c.resultType(ssa.Void)
		whole = c.typeOfArg(2)
	}
	if !widens(in.Part, whole) && (in.Part != whole || in.Op == ssa.OpLoadSigned) {
		fail("%v in memory does not suit a value of type %v", in.Part, whole)
	}
}

func (c *checker) list(in *ssa.Inst) {
	c.resultType(ssa.Void)
	args := c.f.Args(c.inst)
	if in.Op == ssa.OpReturn {
		c.matchTypes("results", args, c.f.Signature.Results)
		return
	}
	if in.Op == ssa.OpCallIndirect {
		if len(args) == 0 {
			fail("has no callee")
		}
		c.operandType(args[0], c.f.Pointer)
		args = args[1:]
	}
	signature := c.f.CallSignature(c.inst)
	usable(signature.Results...)
	c.matchTypes("arguments", args, signature.Params)
	c.passing(signature)
	if in.Op == ssa.OpIntrinsic && (in.Intrinsic() >= ssa.NumIntrinsics || !in.Intrinsic().Accepts(signature, in.Part, c.f.Pointer)) {
		fail("the intrinsic does not take these types")
	}
}

func (c *checker) passing(signature *ssa.Signature) {
	if slices.Contains(signature.Params, ssa.V256) || slices.Contains(signature.Results, ssa.V256) {
		fail("no convention passes a %v", ssa.V256)
	}
	if c.f.Signature.Convention != ssa.ConventionC && (signature.Variadic || signature.ReturnsTwice || len(signature.Passing) > 0) {
		fail("the signature needs the C convention")
	}
	if n := len(signature.Passing); n != 0 && n != len(signature.Params) {
		fail("the signature says how %d of its %d parameters are passed", n, len(signature.Params))
	}
	for i, passing := range signature.Passing {
		if passing.Kind != ssa.PassValue && signature.Params[i] != c.f.Pointer {
			fail("parameter %d is passed by its address, but is no pointer", i)
		}
		if passing.Size < 0 || passing.Align < 0 || passing.Align&(passing.Align-1) != 0 {
			fail("parameter %d has size %d and alignment %d", i, passing.Size, passing.Align)
		}
	}
}

func (c *checker) matchTypes(what string, values []ssa.Value, types []ssa.Type) {
	if len(values) != len(types) {
		fail("has %d %s, but the signature has %d", len(values), what, len(types))
	}
	for i, v := range values {
		c.operandType(v, types[i])
	}
}

// typeOfArg returns the type of an operand of the current instruction, or Void if there is none.
func (c *checker) typeOfArg(i int) ssa.Type {
	if args := c.f.Args(c.inst); i < len(args) {
		return c.f.Type(args[i])
	}
	return ssa.Void
}

// shape checks the types of the current instruction. Those past its last operand are ignored.
func (c *checker) shape(result ssa.Type, operands ...ssa.Type) {
	c.resultType(result)
	for i, arg := range c.f.Args(c.inst) {
		c.operandType(arg, operands[i])
	}
}

func (c *checker) resultType(want ssa.Type) {
	if t := c.f.Type(c.inst); t != want {
		fail("the result has type %v, not %v", t, want)
	}
}

func (c *checker) operandType(v ssa.Value, want ssa.Type) {
	if t := c.f.Type(v); t != want {
		fail("%v has type %v, not %v", v, t, want)
	}
}

// among returns t, which must be in a set.
func among(set ssa.TypeSet, t ssa.Type) ssa.Type {
	if !set.Has(t) {
		fail("does not work on %v", t)
	}
	return t
}

func relates(cond ssa.Cond, t ssa.Type) {
	if cond.IsFloat() != t.IsFloat() {
		fail("%v does not compare %v", cond, t)
	}
}

func widens(from, to ssa.Type) bool { return from.IsInt() && to.IsInt() && from < to }

func converts(op ssa.Op, from, to ssa.Type) bool {
	switch op {
	case ssa.OpZExt, ssa.OpSExt:
		return widens(from, to)
	case ssa.OpTrunc:
		return widens(to, from)
	case ssa.OpFPromote:
		return from == ssa.F32 && to == ssa.F64
	case ssa.OpFDemote:
		return from == ssa.F64 && to == ssa.F32
	case ssa.OpFromSigned, ssa.OpFromUnsigned:
		return addressInts.Has(from) && to.IsFloat()
	case ssa.OpLowHalf, ssa.OpHighHalf:
		return from == ssa.F64 && to == ssa.I32
	case ssa.OpBitcast:
		return from.Bits() == to.Bits() && from.IsFloat() != to.IsFloat()
	}
	return from.IsFloat() && addressInts.Has(to)
}

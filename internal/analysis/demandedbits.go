package analysis

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// DemandedBits says which bits of each integer can affect what a function does.
// The other bits of all values may be changed together, to anything.
//
// Demand flows from results to operands through block parameters, bitwise
// operations, sums, products, shifts, selects and changes of width. Every other
// use demands the whole of its operand, whether or not it is itself used, except
// that a store reads only the part that it stores. So does an instruction with a
// no-wrap flag, which a change in any bit could make false.
type DemandedBits struct {
	f           *ssa.Func
	values      []demand // by Value
	work, round []ssa.Value
}

type demand struct {
	bits   uint64
	place  int32 // of a parameter, among those of its block
	passed bool  // its operands have been told of bits
}

const allBits = ^uint64(0)

// Compute analyses a function that has no unreachable blocks. It sweeps backward
// once, and revisits a value only when a back edge adds to its 64 bits.
func (d *DemandedBits) Compute(f *ssa.Func) {
	d.f, d.values = f, dense.Zeroed(d.values, len(f.Insts))
	for _, b := range slices.Backward(f.Dominators().Order) {
		block := f.Block(b)
		for _, v := range slices.Backward(block.Insts) {
			d.pass(v)
		}
		for i, param := range block.Params {
			d.values[param].place = int32(i)
			d.pass(param)
		}
	}
	for len(d.work) > 0 { // in rounds, so that the processor can wait for several loads at once
		d.round, d.work = d.work, d.round[:0]
		for _, v := range d.round {
			d.pass(v)
		}
	}
}

// Of returns the demanded bits of the integer v.
func (d *DemandedBits) Of(v ssa.Value) uint64 { return d.values[v].bits & d.f.Type(v).Mask() }

// Inherit notes that v has taken over the uses of old. It does not tell v's operands.
func (d *DemandedBits) Inherit(v, old ssa.Value) { d.values[v].bits |= d.values[old].bits }

func (d *DemandedBits) add(v ssa.Value, bits uint64) {
	value := &d.values[v]
	if bits&^value.bits == 0 {
		return
	}
	value.bits |= bits
	if value.passed {
		value.passed = false
		d.work = append(d.work, v)
	}
}

// pass hands the demand for v on to its operands.
func (d *DemandedBits) pass(v ssa.Value) {
	f := d.f
	d.values[v].passed = true
	in, wanted := f.Inst(v), d.Of(v)
	switch in.Op {
	case ssa.OpParam:
		for _, e := range f.Block(f.Home[v]).Preds {
			d.add(f.Edge(e).Args[d.values[v].place], wanted)
		}
	case ssa.OpSelect:
		d.add(in.Args[0], allBits)
		d.add(in.Args[1], wanted)
		d.add(in.Args[2], wanted)
	case ssa.OpStore:
		d.add(in.Args[0], allBits)
		d.add(in.Args[1], allBits)
		d.add(in.Args[2], in.Part.Mask())
	default:
		first, others := d.ofOperands(in, wanted)
		for _, arg := range f.Args(v) {
			d.add(arg, first)
			first = others
		}
	}
}

// ofOperands returns the bits of in's operands on which the wanted bits of its result depend.
func (d *DemandedBits) ofOperands(in *ssa.Inst, wanted uint64) (first, others uint64) {
	if in.Flags&(ssa.FlagNoSignedWrap|ssa.FlagNoUnsignedWrap) != 0 {
		return allBits, allBits
	}
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul:
		return fillDown(wanted), fillDown(wanted)
	case ssa.OpXor, ssa.OpTrunc:
		return wanted, wanted
	case ssa.OpAnd, ssa.OpOr:
		return wanted &^ d.forcedBy(in, 1), wanted &^ d.forcedBy(in, 0)
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		return d.ofShifted(in, wanted), allBits
	case ssa.OpSExtLow:
		return ofSignExtended(in.Part.Mask(), wanted), 0
	case ssa.OpSExt:
		return ofSignExtended(d.f.Type(in.Args[0]).Mask(), wanted), 0
	case ssa.OpZExt:
		// A back end may get the new zeros from the rest of the operand's
		// register, so if they are wanted the operand must be exact.
		if wanted <= d.f.Type(in.Args[0]).Mask() {
			return wanted, 0
		}
	}
	return allBits, allBits
}

// forcedBy returns the bits of an and or an or that its nth operand settles alone.
func (d *DemandedBits) forcedBy(in *ssa.Inst, n int) uint64 {
	constant, ok := d.f.IntConst(in.Args[n])
	switch {
	case !ok:
		return 0
	case in.Op == ssa.OpAnd:
		return ^constant
	}
	return constant
}

func (d *DemandedBits) ofShifted(in *ssa.Inst, wanted uint64) uint64 {
	count, constant := d.f.IntConst(in.Args[1])
	count &= uint64(in.Type.Bits() - 1)
	switch {
	case !constant && in.Op == ssa.OpShl:
		return fillDown(wanted)
	case !constant:
		return allBits
	case in.Op == ssa.OpShl:
		return wanted >> count
	case in.Op == ssa.OpLShr:
		return wanted << count
	}
	return ofSignExtended(in.Type.Mask()>>count, wanted) << count
}

// ofSignExtended returns the demand on a field of low bits whose top bit is copied upward.
func ofSignExtended(field, wanted uint64) uint64 {
	if wanted > field {
		return wanted&field | (field>>1 + 1)
	}
	return wanted
}

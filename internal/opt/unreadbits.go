package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	unreadMasksDropped = tuning.NewMetric("unread_masks_dropped", "masks and extensions removed because nothing reads the bits that they change")
	loadsExtended      = tuning.NewMetric("loads_extended", "masks and sign extensions done by the load before them")
)

// DropUnreadMasks removes the masks and extensions that change only bits that
// nothing reads. Where the other users of a load do not mind, it also makes the
// load do the extension that follows it.
//
//	a = load.i8 p                     b = load_signed.i8 p
//	b = sext_low.i8 a                 d = add b, x
//	c = and x, 0xffff         =>      store.i16 q, d
//	d = add b, c
//	store.i16 q, d
//
// It keeps the graph, and takes linear time. It changes only bits that are not
// [analysis.DemandedBits]. A load gets narrower only if it cannot trap.
func DropUnreadMasks(c *Context) {
	f, demanded := c.Func, &c.demanded
	if !hasMask(f) {
		return
	}
	demanded.Compute(f)
	distrustUnreadBits(f, demanded, func(in *ssa.Inst) bool { return isMask(in) || in.Op.Info().Form == ssa.FormLoad })
	for _, b := range f.Dominators().Order {
		block := f.Block(b)
		kept := block.Insts[:0]
		for _, v := range block.Insts {
			resolveAll(f, f.Args(v))
			if demanded.Of(v) == 0 { // it has no value, or is dead
				kept = append(kept, v)
			} else if x := unmasked(f, demanded, v); x != ssa.NoValue {
				f.Replace(v, x)
				c.Record.Count(unreadMasksDropped)
			} else if load := extendLoad(f, demanded, v); load != ssa.NoValue {
				f.Replace(v, load)
				c.Record.Count(loadsExtended)
			} else {
				kept = append(kept, v)
			}
		}
		block.Insts = kept
		resolveEdges(f, b)
	}
}

func hasMask(f *ssa.Func) bool {
	for i := range f.Insts {
		if isMask(&f.Insts[i]) {
			return true
		}
	}
	return false
}

func isMask(in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpSExtLow, ssa.OpSExt, ssa.OpZExt:
		return true
	}
	return false
}

// unmasked returns an operand that has the demanded bits of v, or NoValue. A
// sign extension whose new bits are unread becomes the cheaper zero extension.
func unmasked(f *ssa.Func, demanded *analysis.DemandedBits, v ssa.Value) ssa.Value {
	in := f.Inst(v)
	x := in.Args[0]
	var changed uint64
	switch in.Op {
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		c, constant := f.IntConst(in.Args[1])
		if !constant {
			return ssa.NoValue
		}
		if changed = c; in.Op == ssa.OpAnd {
			changed = ^c
		}
	case ssa.OpSExtLow:
		changed = ^in.Part.Mask()
	case ssa.OpSExt, ssa.OpZExt:
		narrow := f.Inst(x)
		if demanded.Of(v) > narrow.Type.Mask() {
			return ssa.NoValue
		}
		in.Op = ssa.OpZExt
		if x = narrow.Args[0]; narrow.Op != ssa.OpTrunc || f.Type(x) != in.Type {
			return ssa.NoValue
		}
	default:
		return ssa.NoValue
	}
	if demanded.Of(v)&changed != 0 {
		return ssa.NoValue
	}
	return x
}

// extendLoad makes the load that v masks or sign-extends compute v, and returns it, or else NoValue.
func extendLoad(f *ssa.Func, demanded *analysis.DemandedBits, v ssa.Value) ssa.Value {
	in := f.Inst(v)
	op, part := ssa.OpLoadSigned, in.Part
	if in.Op != ssa.OpSExtLow {
		if in.Op != ssa.OpAnd || f.Inst(in.Args[1]).Op != ssa.OpConst {
			return ssa.NoValue
		}
		op, part = ssa.OpLoad, partWithMask(f.Inst(in.Args[1]).Imm)
	}
	x := in.Args[0]
	load := f.Inst(x)
	if load.Op != ssa.OpLoad && load.Op != ssa.OpLoadSigned || part == ssa.Void || demanded.Of(x) > part.Mask() {
		return ssa.NoValue
	}
	if part.Size() > load.Part.Size() || part != load.Part && load.MustRun() {
		return ssa.NoValue
	}
	load.Op, load.Part = op, part
	demanded.Inherit(x, v)
	return x
}

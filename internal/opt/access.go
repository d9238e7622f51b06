package opt

import "github.com/honejit/hone/internal/ssa"

// This file says how the bytes of two loads or stores are related.

// regionSet is a set of alias regions, which may share a bit.
type regionSet uint32

const allRegions = ^regionSet(0)

func regionsOf(access *ssa.Inst) regionSet {
	if access.Region() == ssa.AnyRegion {
		return allRegions
	}
	return 1 << (access.Region() % 32)
}

func isVolatile(access *ssa.Inst) bool { return access.Flags&ssa.FlagVolatile != 0 }

// contains reports whether outer touches all the bytes that inner does, and how many of its own come first.
func contains(outer, inner *ssa.Inst) (skipped int64, ok bool) {
	skipped = int64(inner.Offset()) - int64(outer.Offset())
	sameOperands := outer.Args[0] == inner.Args[0] && outer.Args[1] == inner.Args[1]
	return skipped, sameOperands && skipped >= 0 && skipped <= int64(outer.Part.Size()-inner.Part.Size())
}

// mayOverlap reports whether a byte may be touched by both accesses.
func mayOverlap(f *ssa.Func, a, b *ssa.Inst) bool {
	if a.Region() != b.Region() && a.Region() != ssa.AnyRegion && b.Region() != ssa.AnyRegion {
		return false
	}
	x, y := splitAddress(f, a), splitAddress(f, b)
	if x.base != y.base {
		return !staysInSlot(f, a) || !staysInSlot(f, b)
	}
	distance := y.offset - x.offset
	return x.index != y.index || distance < uint32(a.Part.Size()) || -distance < uint32(b.Part.Size())
}

// address is base + index + offset, modulo 2^32. That is true however the sums
// in it wrap, and addresses that differ modulo 2^32 do differ.
type address struct {
	base, index ssa.Value
	offset      uint32
}

func splitAddress(f *ssa.Func, access *ssa.Inst) address {
	base, fromBase := splitSum(f, access.Args[0])
	index, fromIndex := splitSum(f, access.Args[1])
	return address{base, index, uint32(access.Offset()) + fromBase + fromIndex}
}

func splitSum(f *ssa.Func, v ssa.Value) (variable ssa.Value, constant uint32) {
	if in := f.Inst(v); in.Op == ssa.OpAdd {
		if c, ok := f.IntConst(in.Args[1]); ok {
			return in.Args[0], uint32(c)
		}
	}
	return v, 0
}

// staysInSlot reports whether the access lies within the stack slot that is its base.
func staysInSlot(f *ssa.Func, access *ssa.Inst) bool {
	base := f.Inst(access.Args[0])
	return base.Op == ssa.OpSlotAddr && access.Args[1] == ssa.NoValue &&
		access.Offset() >= 0 && access.Offset() <= f.Slots[base.Imm].Size-int32(access.Part.Size())
}

package opt

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
)

// This file says how the bytes of two loads or stores are related.

// regionSet is a set of alias regions, which may share a bit. All private objects count as one more.
type regionSet uint32

const (
	allRegions    = ^regionSet(0)
	privateRegion = regionSet(1) << 31
	publicRegions = allRegions &^ privateRegion
)

func regionsOf(aliases *analysis.Aliases, access *ssa.Inst) regionSet {
	switch private, public := aliases.Reach(access); {
	case private && public:
		return allRegions
	case private:
		return privateRegion
	case access.Region() == ssa.AnyRegion:
		return publicRegions
	}
	return 1 << (access.Region() % 31)
}

func isVolatile(access *ssa.Inst) bool { return access.Flags&ssa.FlagVolatile != 0 }

// contains reports whether outer touches all the bytes that inner does, and how many of its own come first.
func contains(outer, inner *ssa.Inst) (skipped int64, ok bool) {
	skipped = int64(inner.Offset()) - int64(outer.Offset())
	sameOperands := outer.Args[0] == inner.Args[0] && outer.Args[1] == inner.Args[1]
	return skipped, sameOperands && skipped >= 0 && skipped <= int64(outer.Part.Size()-inner.Part.Size())
}

// regionsWrittenBy returns what a call, or the like, may write.
func regionsWrittenBy(f *ssa.Func, aliases *analysis.Aliases, call ssa.Value) regionSet {
	switch {
	case f.Inst(call).Flags&ssa.FlagReadOnly != 0:
		return 0
	case aliases.SparesPrivate(call):
		return publicRegions
	}
	return allRegions
}

// staysInSlot reports whether the access lies within the stack slot that is its base.
func staysInSlot(f *ssa.Func, access *ssa.Inst) bool {
	base := f.Inst(access.Args[0])
	return base.Op == ssa.OpSlotAddr && access.Args[1] == ssa.NoValue &&
		access.Offset() >= 0 && access.Offset() <= f.Slots[base.Imm].Size-int32(access.Part.Size())
}

// staysInData reports whether the access lies within the data whose address is its base.
func staysInData(f *ssa.Func, access *ssa.Inst) bool {
	base := f.Inst(access.Args[0])
	if base.Op != ssa.OpSymbolAddr || f.Module == nil || access.Args[1] != ssa.NoValue {
		return false
	}
	g := f.Module.Global(base.Symbol())
	return g.Kind == ssa.GlobalData && !g.MayBeNull() && access.Offset() >= 0 && int64(access.Offset())+int64(access.Part.Size()) <= g.Size
}

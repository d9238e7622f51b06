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

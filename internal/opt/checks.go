package opt

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	checksProved = tuning.NewMetric("checks_proved", "checks that ranges, branches, induction or an earlier check show to pass")
	checksMerged = tuning.NewMetric("checks_merged", "bounds checks whose work an earlier one has taken over")
)

// maxBoundsEnd keeps the sums of a bounds check's constants far from overflow.
const maxBoundsEnd = 1 << 33

// RemoveChecks removes the checks that are sure to pass, and merges bounds checks.
//
//	trap_if (zext p) + 4 > length          trap_if (zext p) + 12 > length
//	x = load [p]                           x = load [p]
//	trap_if (zext p) + 12 > length   =>    y = load [p + 8]
//	y = load [p + 8]                       store [p + 4], x
//	trap_if (zext p) + 8 > length
//	store [p + 4], x
//
// A check is a conditional trap, or a branch to a block that ends in a trap.
// [analysis.Prover] decides most. A bounds check also passes if one that dominates
// it went as far from the same index, against the same length or against a memory
// that never shrinks. It moves into an earlier check only past instructions that
// have no effect, or that stop with the same trap. A check also shows that small sums
// with its index do not wrap, so those go into the offsets of accesses. The time is linear.
func RemoveChecks(c *Context) {
	r := &c.checks
	r.f, r.record, r.prover, r.removed = c.Func, c.Record, &c.prover, false
	r.prover.Start(r.f)
	if slices.ContainsFunc(r.f.Insts, func(in ssa.Inst) bool { return in.Op == ssa.OpTrapIf }) {
		r.covered.reset(len(r.f.Insts))
		for _, b := range r.f.Dominators().TreeOrder {
			r.covered.enter(r.f.Dominators().Depth(b))
			r.removeTraps(b)
		}
	}
	for _, b := range r.f.Dominators().Order {
		r.removeBranch(b)
	}
	if r.removed {
		r.f.RemoveUnreachable()
		RemoveDeadCode(c)
	}
}

type checkRemover struct {
	rewriter
	record  *tuning.Record
	prover  *analysis.Prover
	covered scopedTable[coverage] // by index
	stretch int32                 // numbers the runs of instructions between effects
	removed bool
}

// boundsCheck passes if a zero-extended index plus a constant is at most a 64-bit length.
type boundsCheck struct {
	index, length ssa.Value // a constant index is part of end, and leaves NoValue
	end           uint64
}

// coverage is the check that has gone farthest from an index.
type coverage struct {
	end           uint64
	length, check ssa.Value
	stretch       int32
}

// asBoundsCheck recognizes the relation under which a bounds check passes.
func asBoundsCheck(f *ssa.Func, r analysis.Relation) (check boundsCheck, ok bool) {
	if !r.Cond.IsLess() {
		r = r.Swapped()
	}
	if r.Cond == ssa.ULt && f.Inst(r.X).Op == ssa.OpZExt && f.Type(r.X) == ssa.I64 && f.IsMemoryLength(r.Y) {
		return boundsCheck{index: f.Inst(r.X).Args[0], length: r.Y, end: 1}, true
	}
	if r.Cond != ssa.ULe || f.Type(r.X) != ssa.I64 {
		return check, false
	}
	variable, end := splitConstant(f, r.X)
	check = boundsCheck{length: r.Y, end: uint64(end)}
	if variable != ssa.NoValue {
		if f.Inst(variable).Op != ssa.OpZExt {
			return check, false
		}
		check.index = f.Inst(variable).Args[0]
	}
	return check, 0 < end && end <= maxBoundsEnd
}

// splitConstant returns v as a sum. The variable part of a constant is NoValue.
func splitConstant(f *ssa.Func, v ssa.Value) (variable ssa.Value, constant int64) {
	switch in := f.Inst(v); {
	case in.Op == ssa.OpConst:
		return ssa.NoValue, in.Type.Signed(in.Imm)
	case in.Op == ssa.OpAdd && f.Inst(in.Args[1]).Op == ssa.OpConst:
		return in.Args[0], in.Type.Signed(f.Inst(in.Args[1]).Imm)
	}
	return v, 0
}

func (r *checkRemover) removeTraps(b ssa.Block) {
	r.stretch++
	for _, v := range r.begin(b) {
		in := *r.f.Inst(v)
		if in.Op == ssa.OpTrapIf && r.isNeedless(v) {
			r.removed = true
			continue
		}
		if r.f.Memory.Holds(&in) && in.Op.Info().Imm == ssa.ImmAccess {
			r.foldIndex(r.f.Inst(v))
		}
		if in.MustRun() && (in.Op != ssa.OpTrapIf || in.TrapCode() != ssa.TrapMemoryBounds) {
			r.stretch++
		}
		r.keep(v)
	}
	r.end()
}

func (r *checkRemover) isNeedless(trap ssa.Value) bool {
	f := r.f
	passes := analysis.RelationOf(f, f.Inst(trap).Args[0], false)
	check, isBounds := asBoundsCheck(f, passes)
	if !isBounds && r.prover.HoldsIn(passes, r.block) || isBounds && r.isCovered(check) {
		r.record.Count(checksProved)
		return true
	}
	if !isBounds || f.Inst(trap).TrapCode() != ssa.TrapMemoryBounds {
		return false
	}
	if root, distance, ok := r.asExactSum(check.index); ok && f.IsMemoryLength(check.length) {
		check.index, check.end = root, check.end+distance
		r.at(trap)
		fails := r.insert(r.exceeds(root, int64(check.end), check.length))
		f.Inst(trap).Args[0], r.removed = fails, true
	}
	earlier := r.covered.entries[check.index]
	merges := earlier.stretch == r.stretch && earlier.length == check.length && r.extend(earlier.check, check)
	if merges {
		trap = earlier.check
		r.record.Count(checksMerged)
	}
	r.covered.set(int(check.index), coverage{check.end, check.length, trap, r.stretch})
	return merges
}

func (r *checkRemover) isCovered(check boundsCheck) bool {
	if r.reaches(check.index, check.end, check.length) {
		return true
	}
	// A sum that wraps is only smaller.
	if root, distance := splitConstant(r.f, check.index); distance > 0 && root != ssa.NoValue && r.reaches(root, check.end+uint64(distance), check.length) {
		return true
	}
	highest := check.end
	if check.index != ssa.NoValue {
		highest += analysis.RangeOf(r.f, check.index).Max
	}
	return highest <= analysis.RangeOf(r.f, check.length).Min
}

// asExactSum matches an index against root + distance, where an earlier check of the root shows that the sum does not wrap.
func (r *checkRemover) asExactSum(index ssa.Value) (root ssa.Value, distance uint64, ok bool) {
	root, constant := splitConstant(r.f, index)
	known := &r.covered.entries[root]
	isExact := root != ssa.NoValue && constant > 0 && known.end > uint64(constant) && r.f.IsMemoryLength(known.length)
	return root, uint64(constant), isExact
}

// foldIndex moves the constant of such a sum into an access's offset.
func (r *checkRemover) foldIndex(access *ssa.Inst) {
	if root, distance, ok := r.asExactSum(access.Args[1]); ok && int64(access.Offset())+int64(distance) <= math.MaxInt32 {
		access.Args[1], access.Imm = root, ssa.AccessImm(access.Offset()+int32(distance), access.Region())
		r.record.Count(offsetsFolded)
		r.removed = true
	}
}

// reaches reports whether an earlier check has shown that index + end is at most length.
func (r *checkRemover) reaches(index ssa.Value, end uint64, length ssa.Value) bool {
	known := &r.covered.entries[index]
	return known.end >= end && isOneLength(r.f, known.length, length)
}

// isOneLength reports whether two lengths are the same value, or both that of the memory.
func isOneLength(f *ssa.Func, a, b ssa.Value) bool {
	return a == b || f.IsMemoryLength(a) && f.IsMemoryLength(b)
}

// maxMergeDistance bounds the search for the earlier of two checks.
const maxMergeDistance = 128

// extend makes a trap of the current block do another check of the same index, if it is near.
func (r *checkRemover) extend(trap ssa.Value, check boundsCheck) bool {
	f, near := r.f, max(len(r.list)-maxMergeDistance, 0)
	place := slices.Index(r.list[near:], trap)
	if place < 0 {
		return false
	}
	r.pos = f.Pos[trap]
	kept := len(r.list)
	fails := r.insert(r.exceeds(check.index, int64(check.end), check.length))
	f.Inst(trap).Args[0] = fails
	var added [3]ssa.Value
	r.list = slices.Insert(r.list[:kept], near+place, added[:copy(added[:], r.list[kept:])]...)
	return true
}

func (r *checkRemover) removeBranch(b ssa.Block) {
	f := r.f
	succs := f.Block(b).Succs
	if len(succs) != 2 {
		return
	}
	for i, e := range succs {
		if f.Inst(f.Terminator(f.Edge(succs[1-i]).To)).Op != ssa.OpTrap {
			continue
		}
		if passes, ok := analysis.RelationOn(f, e); ok && r.prover.HoldsIn(passes, b) {
			jumpAlong(f, e, r.record)
			r.record.Count(checksProved)
			r.removed = true
			return
		}
	}
}

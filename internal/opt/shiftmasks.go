package opt

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	stripShiftMasks = tuning.NewSwitch("strip-shift-masks", true, "remove masks of shift counts that the shift itself applies")

	shiftMasksStripped = tuning.NewMetric("shift_masks_stripped", "redundant masks removed from shift and rotate counts")
	rotatesRecognized  = tuning.NewMetric("rotates_recognized", "pairs of shifts turned into one rotate")
)

// FoldShifts is the little of [Fold] that unoptimized code gets. It removes
// redundant masks from shift counts, and recognizes rotates.
//
//	a = shl x, (and n, 31)
//	b = lshr x, (and (sub 0, n), 31)    =>    r = rotl x, n
//	r = or a, b
//
// It keeps the graph, and takes linear time. It is sound because a shift reads
// its count modulo the width, which is a power of two: only the count's low bits
// matter, and those of a negation depend only on the low bits of its operand.
func FoldShifts(c *Context) {
	f, r := c.Func, &c.rewriter
	r.f = f
	strips := stripShiftMasks.On(c.Settings)
	insert := r.insert
	for b := range ssa.Block(len(f.Blocks)) {
		for _, v := range r.begin(b) {
			switch in := *f.Inst(v); in.Op.Info().Form {
			case ssa.FormShift, ssa.FormVecShift:
				if strips {
					r.at(v)
					count := strippedCount(f, &in, c.Record, insert)
					f.Inst(v).Args[1] = count
				}
			case ssa.FormIntBinary:
				if rotate, ok := matchRotate(f, &in, 0); ok {
					*f.Inst(v) = rotate
					c.Record.Count(rotatesRecognized)
				}
			}
			r.keep(v)
		}
		r.end()
	}
}

// shiftCount is a count, modulo the width: a value or its negation.
type shiftCount struct {
	root    ssa.Value
	negated bool
	masks   int // how many were passed on the way to root
}

// maxCountSteps bounds the search for the root of a count.
const maxCountSteps = 8

// countBits returns the bits of its count that a shift reads.
func countBits(shift *ssa.Inst) uint64 {
	if shift.Type.IsVector() {
		return uint64(shift.Part.Bits() - 1)
	}
	return uint64(shift.Type.Bits() - 1)
}

// parseCount looks through all that leaves the bits of the count alone, or negates them.
func parseCount(f *ssa.Func, shift *ssa.Inst) shiftCount {
	read := countBits(shift)
	reads := func(v ssa.Value, bits uint64) bool {
		c, ok := f.IntConst(v)
		return ok && c&read == bits
	}
	count := shiftCount{root: shift.Args[1]}
	for range maxCountSteps {
		in := f.Inst(count.root)
		x, y := in.Args[0], in.Args[1]
		switch in.Op {
		case ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpAdd, ssa.OpSub:
			neutral := read * boolBit(in.Op == ssa.OpAnd)
			if reads(x, neutral) {
				x, count.negated = y, count.negated != (in.Op == ssa.OpSub)
			} else if !reads(y, neutral) {
				return count
			}
			count.masks += int(boolBit(in.Op == ssa.OpAnd))
		case ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc:
			if shift.Type.IsVector() { // its count must stay an i32
				return count
			}
		case ssa.OpSExtLow:
		default:
			return count
		}
		count.root = x
	}
	return count
}

// strippedCount returns the plainest count for a shift. It calls emit if that is a new negation.
func strippedCount(f *ssa.Func, shift *ssa.Inst, record *tuning.Record, emit func(ssa.Inst) ssa.Value) ssa.Value {
	count := parseCount(f, shift)
	record.Add(shiftMasksStripped, count.masks)
	if count.masks > 0 && record.Explaining {
		record.Decide("removed the mask of a count: %s reads only the bits %#x", shift.Op, countBits(shift))
	}
	if !count.negated {
		return count.root
	}
	t := f.Type(count.root)
	negation := operation(ssa.OpSub, t, f.Const(t, 0), count.root)
	if *f.Inst(shift.Args[1]) == negation {
		return shift.Args[1]
	}
	return emit(negation)
}

// matchRotate recognizes x<<n | x>>-n. Xor and add join the halves alike, unless
// n is zero modulo the width; knownOnes are bits that the left count is known to have.
func matchRotate(f *ssa.Func, in *ssa.Inst, knownOnes uint64) (rotate ssa.Inst, ok bool) {
	left, right, ok := shiftPair(f, in)
	if !ok {
		return rotate, false
	}
	read := countBits(left)
	n, leftConst := f.IntConst(left.Args[1])
	m, rightConst := f.IntConst(right.Args[1])
	rotate = operation(ssa.OpRotL, in.Type, left.Args[0], left.Args[1])
	if leftConst && rightConst {
		return rotate, n&read+m&read == read+1
	}
	leftCount, rightCount := parseCount(f, left), parseCount(f, right)
	if leftCount.negated {
		rotate.Op, rotate.Args[1] = ssa.OpRotR, right.Args[1]
	}
	opposite := leftCount.root == rightCount.root && leftCount.negated != rightCount.negated
	return rotate, opposite && (in.Op == ssa.OpOr || knownOnes&read != 0)
}

// shiftPair matches an or, xor or add of one value shifted left and right.
func shiftPair(f *ssa.Func, in *ssa.Inst) (left, right *ssa.Inst, ok bool) {
	left, right = f.Inst(in.Args[0]), f.Inst(in.Args[1])
	if left.Op == ssa.OpLShr {
		left, right = right, left
	}
	joins := in.Op == ssa.OpOr || in.Op == ssa.OpXor || in.Op == ssa.OpAdd
	return left, right, joins && left.Op == ssa.OpShl && right.Op == ssa.OpLShr && left.Args[0] == right.Args[0]
}

package lanes

import "github.com/honejit/hone/internal/ssa"

// Two chunks run side by side in the halves of a v256. The low half has the one that is lower in memory.

// Advance returns how far a stream moves in a chunk.
func (l *Loop) Advance(stream int) int64 { return l.Stride(stream) * int64(l.Lanes) }

// IsWide reports whether one instruction does the work of n for two chunks.
func (l *Loop) IsWide(n Node) bool {
	switch e := &l.nodes[n]; e.Op.Info().Form {
	case ssa.FormLoad, ssa.FormStore:
		advance := l.Advance(e.Stream())
		return e.Part == ssa.V128 && abs(advance) == int64(vectorSize) && advance < 0 == l.Reversed
	case ssa.FormVecUnary, ssa.FormVecBinary, ssa.FormVecTernary:
		return true
	case ssa.FormVecShift:
		return !l.nodes[e.Args[1]].varies
	case ssa.FormSelect:
		return e.Type == ssa.V128 && !l.nodes[e.Args[0]].varies
	default:
		return e.Op == OpRamp
	}
}

// doubles reports whether e makes a vector of the low 8 bytes of its operand.
func doubles(e *Expr) bool {
	return e.Op == ssa.OpVExtendLowS || e.Op == ssa.OpVExtendLowU || e.Op == ssa.OpVPromote || e.Op == ssa.OpVFromSigned && e.Part == ssa.F64
}

// Spreads reports whether n is made of 8 bytes, and one load gives those of both chunks.
func (l *Loop) Spreads(n Node) bool {
	e := &l.nodes[n]
	if !doubles(&e.Expr) {
		return false
	}
	if x := &l.nodes[e.Args[0]]; doubles(&x.Expr) {
		return l.isPartialLoad(x.Args[0], 4)
	}
	return l.isPartialLoad(e.Args[0], 8)
}

// isPartialLoad reports whether n is some bytes from memory, and those of the next chunk follow them.
func (l *Loop) isPartialLoad(n Node, size int) bool {
	e := &l.nodes[n]
	load := &l.nodes[e.Args[0]]
	return e.Op == ssa.OpFromScalar && e.Part.Size() == size && load.IsLoad() && load.Part.Size() == size &&
		l.Advance(load.Stream()) == int64(size*(1-2*bit(l.Reversed)))
}

// Cost returns about how many instructions a chunk takes, and how many two take side by side.
func (l *Loop) Cost(unit ssa.VectorUnit) (one, two int) {
	l.visit(l.Results(), func(n Node) {
		e, cost := &l.nodes[n], 1
		switch {
		case e.Op == ssa.OpVMul && l.isHalfEmpty(e.Args[0]) && l.isHalfEmpty(e.Args[1]):
		case e.Op == ssa.OpFromScalar:
			cost = 0 // it is the load
		case unit.Cost != nil && e.Op < ssa.NumOps:
			cost = unit.Cost(e.Op, e.Part)
		}
		if one, two = one+cost, two+cost; l.Spreads(n) {
			two -= 2 // for the second load, and the join
		} else if !l.IsWide(n) {
			two += max(cost, 1)
		}
	})
	return one + len(l.Reductions), two + len(l.Reductions)
}

// isHalfEmpty guesses whether the lanes of n hold numbers of half their width, whose products are cheap.
func (l *Loop) isHalfEmpty(n Node) bool {
	op := l.nodes[n].Op
	return op == ssa.OpConst || op == ssa.OpVAnd || op == ssa.OpVLShr || ssa.OpVExtendLowS <= op && op <= ssa.OpVExtendHighU
}

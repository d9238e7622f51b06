package legalize

import (
	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var countsMasked = tuning.NewMetric("shift_counts_masked", "shift counts masked because the CPU does not take them modulo the width")

// MaskShiftCounts leaves no shift of an i32 whose count is a variable that can exceed 31.
//
//	a = shl x, n                 m = and n, 31
//	b = lshr y, n       =>       a = shl x, m
//	                             b = lshr y, m
//
// A mask directly follows its count, so all shifts by that count share it, and it is in no
// loop that the count is not in. The pass follows all folding, which would strip the masks.
// It is sound because a shift ignores the other bits. Rotations need no mask on any CPU.
func (l *Legalizer) MaskShiftCounts(f *ssa.Func) {
	m := &l.masker
	m.f, m.record = f, l.record
	if !m.findCounts() {
		return
	}
	for _, b := range f.Dominators().Order {
		m.pending = append(m.pending[:0], f.Block(b).Params...)
		for _, v := range m.begin(b) {
			in := m.take(v)
			if in.Op != ssa.OpResult { // nothing comes between a call and its results
				m.maskPending()
			}
			if count := in.Args[1]; isPlainShift(in.Op) && m.masks[count] != ssa.NoValue {
				masked := m.masks[count]
				if masked == count { // it is in no block
					masked = m.mask(count)
				}
				f.Inst(v).Args[1] = masked
			}
			m.keep(v)
			m.pending = append(m.pending, v)
		}
	}
}

type countMasker struct {
	builder
	record  *tuning.Record
	masks   []ssa.Value // by count: itself if it needs a mask, and then that mask
	pending []ssa.Value // what has been defined since masks were last added
}

func isPlainShift(op ssa.Op) bool { return ssa.OpShl <= op && op <= ssa.OpAShr }

// findCounts reports whether any count needs a mask.
func (m *countMasker) findCounts() (found bool) {
	f := m.f
	m.masks = dense.Zeroed(m.masks, len(f.Insts))
	for _, b := range f.Dominators().Order {
		for _, v := range f.Block(b).Insts {
			if in := f.Inst(v); isPlainShift(in.Op) && !m.isConst(in.Args[1]) && analysis.RangeOf(f, in.Args[1]).Max > 31 {
				m.masks[in.Args[1]], found = in.Args[1], true
			}
		}
	}
	return found
}

func (m *countMasker) maskPending() {
	for _, v := range m.pending {
		if m.masks[v] == v {
			m.masks[v] = m.mask(v)
		}
	}
	m.pending = m.pending[:0]
}

func (m *countMasker) mask(count ssa.Value) ssa.Value {
	m.record.Count(countsMasked)
	return m.with(ssa.OpAnd, count, 31)
}

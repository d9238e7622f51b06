package legalize

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var addressesShared = tuning.NewMetric("addresses_shared", "sums of a base and an index, and extensions of an index, that an access need not repeat")

// AddIndexes takes the index out of each access, for a CPU whose addresses are a register and an offset.
//
//	w = zext i                      w = zext i
//	a = load [p + i + 4]     =>     q = add p, w
//	b = load [p + i + 8]            a = load [q + 4]
//	                                b = load [q + 8]
//
// The accesses of a block then share their sums, and a bounds check shares its
// extension. Nothing is shared between blocks, where it would take a register for
// longer than it saves. An address is that same sum by definition.
func (l *Legalizer) AddIndexes(f *ssa.Func) {
	a := &l.indexes
	a.f, a.record, a.uses = f, l.record, dense.Zeroed(a.uses, len(f.Insts))
	for _, b := range f.Dominators().Order {
		for _, v := range a.begin(b) {
			switch in := a.take(v); {
			case in.Op == ssa.OpZExt:
				a.uses[in.Args[0]].extended = v
			case in.Op.Info().Imm == ssa.ImmAccess && in.Args[1] != ssa.NoValue && !a.isConst(in.Args[1]):
				sum := a.sum(in.Args[0], in.Args[1])
				f.Inst(v).Args[0], f.Inst(v).Args[1] = sum, ssa.NoValue
			}
			a.keep(v)
		}
	}
}

type indexAdder struct {
	builder
	record *tuning.Record
	uses   []indexUse // by Value
}

// indexUse is what was last made of an index.
type indexUse struct{ extended, base, sum ssa.Value }

// reuses reports whether v is in the block so far, and counts it if so.
func (a *indexAdder) reuses(v ssa.Value) bool {
	if v == ssa.NoValue || a.f.Home[v] != a.block {
		return false
	}
	a.record.Count(addressesShared)
	return true
}

func (a *indexAdder) sum(base, index ssa.Value) ssa.Value {
	use := &a.uses[index]
	if use.base == base && a.reuses(use.sum) {
		return use.sum
	}
	if !a.reuses(use.extended) {
		use.extended = a.convert(ssa.OpZExt, a.f.Pointer, index)
	}
	use.base, use.sum = base, a.add(base, use.extended)
	return use.sum
}

package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Both ways of a branch may store to one place, or one may store where a store has just gone. Either way
// the place is written whatever the condition, so one store of a select traps, and races, no more than before.
//
//	  store p, x                       store p, x
//	  branch c, then, join     =>      z = select c, y, x
//	then:                              store p, z
//	  store p, y

var storesSelected = tuning.NewMetric("stores_selected", "conditional stores replaced by a store of a select")

// maxStoreDistance is how far before a branch a store is looked for.
const maxStoreDistance = 8

// storesOf returns the last store on each way through a branch, and whether they can become one. If the arms have none, both are NoValue.
func (p *ifConverter) storesOf(b ssa.Block, yes, no arm) (stores [2]ssa.Value, ok bool) {
	f := p.f
	if stores = [...]ssa.Value{yes.store, no.store}; stores == [2]ssa.Value{} {
		return stores, true
	}
	if i := slices.Index(stores[:], ssa.NoValue); i >= 0 {
		insts := f.Block(b).Insts
		for _, v := range insts[max(len(insts)-maxStoreDistance, 0):] {
			if f.Inst(v).Op.Is(ssa.Writes | ssa.Effect) {
				stores[i] = v
			}
		}
	}
	x, y := f.Inst(stores[0]), f.Inst(stores[1])
	if x.Op != ssa.OpStore || y.Op != ssa.OpStore || isVolatile(x) || isVolatile(y) {
		return stores, false
	}
	resolveAll(f, x.Args[:])
	resolveAll(f, y.Args[:])
	t := f.Type(x.Args[2])
	sameSite := f.OriginOf(f.Pos[stores[0]]).Site == f.OriginOf(f.Pos[stores[1]]).Site
	return stores, [2]ssa.Value(x.Args[:]) == [2]ssa.Value(y.Args[:]) && x.Imm == y.Imm && x.Part == y.Part && t.IsInt() && t == f.Type(y.Args[2]) && sameSite
}

// mergeStores appends one store for two to b, which has no terminator for the moment.
func (p *ifConverter) mergeStores(b ssa.Block, cond ssa.Value, stores [2]ssa.Value) {
	f := p.f
	if stores[0] == ssa.NoValue {
		return
	}
	x, y := f.Inst(stores[0]).Args[2], f.Inst(stores[1]).Args[2]
	flags := f.Inst(stores[0]).Flags & f.Inst(stores[1]).Flags
	kept := stores[boolBit(f.Home[stores[0]] == b)]
	chosen := appendInst(f, b, ssa.Inst{Op: ssa.OpSelect, Type: f.Type(x), Args: [3]ssa.Value{cond, x, y}}, f.Pos[kept])
	f.Inst(kept).Args[2], f.Inst(kept).Flags, f.Home[kept] = chosen, flags, b
	f.Block(b).Insts = append(f.Block(b).Insts, kept)
	f.Disown(kept)
	p.record.Count(storesSelected)
}

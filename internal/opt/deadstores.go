package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var storesOverwritten = tuning.NewMetric("overwritten_stores_removed", "stores removed because another overwrites them unseen")

// maxPendingStores is how many later stores each store is compared with.
const maxPendingStores = 8

// EliminateStores removes the stores that a later one in the same block
// overwrites before anything can see them. ([Fold] removes those that change nothing.)
//
//	store p, x
//	y = add x, 1      =>     y = add x, 1
//	store p, y               store p, y
//
// It keeps the graph, and takes linear time. Memory can be seen by a load, in a
// call and after a trap, so none of these may come between the two. If the first
// store may trap, the second must trap in its stead, with no effect between them.
func EliminateStores(c *Context) {
	f := c.Func
	if f.SettleDebug(); !storesTwiceInABlock(f) {
		return
	}
	c.aliases.Find(f)
	var room [maxPendingStores]ssa.Value
	for b := range f.Blocks {
		block := &f.Blocks[b]
		pending, removed := pendingStores(room[:0]), 0
		for i, v := range slices.Backward(block.Insts) {
			in := f.Inst(v)
			if later := pending.overwriter(f, in); later != ssa.NoValue {
				noteOverwritten(f, v, later, block.Insts[i+1:])
				block.Insts[i] = ssa.NoValue
				removed++
			} else if in.Op.Is(ssa.Reads | ssa.Writes | ssa.MayTrap | ssa.Effect) {
				pending = pending.before(f, &c.aliases, v)
			}
		}
		if removed > 0 {
			block.Insts = slices.DeleteFunc(block.Insts, func(v ssa.Value) bool { return v == ssa.NoValue })
			c.Record.Add(storesOverwritten, removed)
		}
	}
}

func storesTwiceInABlock(f *ssa.Func) bool {
	isStore := func(v ssa.Value) bool { return f.Inst(v).Op == ssa.OpStore }
	return slices.ContainsFunc(f.Blocks, func(block ssa.BlockData) bool {
		first := slices.IndexFunc(block.Insts, isStore)
		return first >= 0 && slices.ContainsFunc(block.Insts[first+1:], isStore)
	})
}

// pendingStores lists stores, nearest last, that will run before anything sees the bytes that they write.
type pendingStores []ssa.Value

// before returns the stores that are pending just before v.
func (pending pendingStores) before(f *ssa.Func, aliases *analysis.Aliases, v ssa.Value) pendingStores {
	in := f.Inst(v)
	if in.MayTrap() || in.Op.Is(ssa.Effect) || isVolatile(in) {
		pending = pending[:0]
	}
	switch {
	case in.Op == ssa.OpStore && !isVolatile(in):
		if len(pending) == maxPendingStores {
			pending = slices.Delete(pending, 0, 1)
		}
		return append(pending, v)
	case in.Op.Is(ssa.Reads):
		return slices.DeleteFunc(pending, func(store ssa.Value) bool { return aliases.MayOverlap(f.Inst(store), in) })
	}
	return pending
}

// overwriter returns the pending store that makes an earlier instruction needless, or NoValue.
func (pending pendingStores) overwriter(f *ssa.Func, earlier *ssa.Inst) ssa.Value {
	if earlier.Op != ssa.OpStore {
		return ssa.NoValue
	}
	for i, v := range pending {
		later := f.Inst(v)
		if _, ok := contains(later, earlier); !ok || isVolatile(earlier) {
			continue
		}
		sameBytes := later.Part.Size() == earlier.Part.Size()
		needless := sameBytes || !later.MayTrap()
		if earlier.MayTrap() {
			needless = sameBytes && later.MayTrap() && i == len(pending)-1
		}
		if needless {
			return v
		}
		break
	}
	return ssa.NoValue
}

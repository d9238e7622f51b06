package analysis

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Aliases says which accesses and calls may touch the same bytes.
//
// Beside regions and constant distances, it knows three kinds of object: slots,
// the data of a module, and what a restricted parameter points to. Each address
// is traced through sums, selects and block parameters to the object that it
// was computed from, its root. Addresses with different roots never meet. An
// object whose address goes nowhere else is private: no call, and no address
// with another root or none, can reach it.
//
// One walk in reverse postorder takes each loop's parameter to keep its first
// root, and checks that at the back edge, so the cost is linear. The answers stay
// true while a pass moves, copies or simplifies instructions.
type Aliases struct {
	f       *ssa.Func
	roots   []ssa.Value // by Value; empty if the function has no objects
	objects []fate      // by root
}

// fate is what has become of an object's address.
type fate uint8

const (
	escaped fate = 1 << iota // it is used for more than to access the object, or to compare
	offset                   // something was added that may be the distance to another object
	mixed                    // addresses that seem to come from it may come from elsewhere
)

const (
	noRoot  = ssa.NoValue   // the address comes from outside, and points into no private object
	anyRoot = ssa.Value(-1) // nothing is known

	// maxTraceDepth bounds the search for the root of a value that is newer than the analysis.
	maxTraceDepth = 6
)

// Find analyzes f, which must have no variables.
func (a *Aliases) Find(f *ssa.Func) {
	a.f, a.roots = f, a.roots[:0]
	if len(f.Slots) == 0 && f.Module == nil && f.Restricted == 0 {
		return
	}
	a.roots, a.objects = dense.Zeroed(a.roots, len(f.Insts)), dense.Zeroed(a.objects, len(f.Insts))
	a.findObjects()
	dominators := f.Dominators()
	for _, b := range dominators.Order {
		if b != ssa.Entry {
			a.traceParams(b, dominators)
		}
		for _, v := range f.Block(b).Insts {
			a.roots[v] = a.trace(v)
		}
		for _, e := range f.Block(b).Succs {
			a.checkEdge(f.Edge(e))
		}
	}
}

func (a *Aliases) findObjects() {
	f := a.f
	for _, v := range f.FloatingValues() {
		switch in := f.Inst(v); {
		case in.Op == ssa.OpSlotAddr:
			a.roots[v] = v
		case in.Op == ssa.OpSymbolAddr && f.Module != nil:
			if g := f.Module.Global(in.Symbol()); g.Kind == ssa.GlobalData && !g.IsAlias && g.Binding != ssa.BindWeak {
				a.roots[v], a.objects[v] = v, escaped
			}
		}
	}
	for i, param := range f.Block(ssa.Entry).Params {
		if f.IsRestricted(i) {
			a.roots[param] = param
		}
	}
}

// traceParams gives each parameter of b the root on which the edges seen so far agree.
func (a *Aliases) traceParams(b ssa.Block, dominators *ssa.Dominators) {
	f, first := a.f, true
	block := f.Block(b)
	for _, e := range block.Preds {
		edge := f.Edge(e)
		if dominators.Rank(edge.From) >= dominators.Rank(b) {
			continue
		}
		for i, arg := range edge.Args {
			if root := &a.roots[block.Params[i]]; first {
				*root = a.roots[arg]
			} else {
				*root = a.either(*root, a.roots[arg])
			}
		}
		first = false
	}
}

// checkEdge makes up for a back edge that brings another root than was assumed.
func (a *Aliases) checkEdge(edge *ssa.EdgeData) {
	if dominators := a.f.Dominators(); dominators.Rank(edge.From) < dominators.Rank(edge.To) {
		return
	}
	for i, param := range a.f.Block(edge.To).Params {
		if assumed, actual := a.roots[param], a.roots[edge.Args[i]]; assumed != actual {
			a.objects[assumed] |= escaped | mixed
			a.objects[actual] |= escaped
		}
	}
}

// either returns the root of an address that has one of two.
func (a *Aliases) either(x, y ssa.Value) ssa.Value {
	if x == y {
		return x
	}
	a.objects[x] |= escaped
	a.objects[y] |= escaped
	return noRoot
}

// trace returns the root of v, and notes what v does with the addresses among its operands.
func (a *Aliases) trace(v ssa.Value) ssa.Value {
	in := a.f.Inst(v)
	switch x, y, z := in.Args[0], in.Args[1], in.Args[2]; {
	case in.Op == ssa.OpCmp, in.Op == ssa.OpSub && a.roots[x] == a.roots[y]:
	case in.Op == ssa.OpSelect:
		return a.either(a.roots[y], a.roots[z])
	case in.Op == ssa.OpAdd && a.roots[x] == noRoot:
		return a.moved(y, x)
	case in.Op == ssa.OpAdd, in.Op == ssa.OpSub:
		return a.moved(x, y)
	case in.Op == ssa.OpLoad, in.Op == ssa.OpLoadSigned, in.Op == ssa.OpStore:
		if root := a.moved(x, y); in.Flags&ssa.FlagVolatile != 0 {
			a.objects[root] |= escaped
		}
		a.objects[a.roots[z]] |= escaped
	default:
		for _, arg := range a.f.Args(v) {
			a.objects[a.roots[arg]] |= escaped
		}
	}
	return noRoot
}

// moved returns the root of an address at some distance from base.
func (a *Aliases) moved(base, distance ssa.Value) ssa.Value {
	root := a.roots[base]
	if other := a.roots[distance]; other != noRoot {
		a.objects[other] |= escaped
		a.objects[root] |= escaped | mixed
	}
	switch in := a.f.Inst(distance); in.Op {
	case ssa.OpConst, ssa.OpShl, ssa.OpMul, ssa.OpSExt, ssa.OpZExt:
	default:
		if in.Type == a.f.Pointer {
			a.objects[root] |= offset
		}
	}
	return root
}

// rootOf returns the root of any value, be it newer than the analysis.
func (a *Aliases) rootOf(v ssa.Value, depth int) ssa.Value {
	if int(v) < len(a.roots) {
		return a.roots[v]
	}
	switch in := a.f.Inst(v); {
	case in.Op == ssa.OpParam || in.Op == ssa.OpSelect || in.Op == ssa.OpSlotAddr || in.Op == ssa.OpAlias:
		return anyRoot
	case in.Op != ssa.OpAdd && in.Op != ssa.OpSub:
		return noRoot
	case depth == maxTraceDepth:
		return anyRoot
	case a.rootOf(in.Args[1], depth+1) == noRoot:
		return a.rootOf(in.Args[0], depth+1)
	}
	return anyRoot
}

// objectOf returns the object that an access is sure to lie in, or noRoot, or anyRoot.
func (a *Aliases) objectOf(access *ssa.Inst) ssa.Value {
	if len(a.roots) == 0 {
		return noRoot
	}
	root := a.rootOf(access.Args[0], 0)
	if root == noRoot || root == anyRoot || root == access.Args[0] && access.Args[1] == ssa.NoValue {
		return root
	}
	if fate := a.objects[root]; fate&escaped != 0 && fate != escaped {
		return noRoot
	}
	return root
}

func (a *Aliases) isPrivate(object ssa.Value) bool {
	return object > noRoot && a.objects[object]&escaped == 0
}

// Reach says whether an access may lie in a private object, and whether it may lie anywhere else.
func (a *Aliases) Reach(access *ssa.Inst) (private, public bool) {
	object := a.objectOf(access)
	return object == anyRoot || a.isPrivate(object), !a.isPrivate(object)
}

// SparesPrivate reports whether v, which writes memory and is no store, leaves
// private objects alone. An intrinsic may be meant to order all accesses.
func (a *Aliases) SparesPrivate(v ssa.Value) bool {
	op := a.f.Inst(v).Op
	return (op == ssa.OpCall || op == ssa.OpCallIndirect) && !a.f.IsFrameBound(v)
}

// MayOverlap reports whether a byte may be touched by both accesses.
func (a *Aliases) MayOverlap(first, second *ssa.Inst) bool {
	if areInOtherRegions(first, second) {
		return false
	}
	if distance, known := Distance(a.f, first, second); known {
		return distance < uint32(first.Part.Size()) || -distance < uint32(second.Part.Size())
	}
	return a.MayShareObject(first, second)
}

func areInOtherRegions(first, second *ssa.Inst) bool {
	return first.Region() != second.Region() && first.Region() != ssa.AnyRegion && second.Region() != ssa.AnyRegion
}

// MayShareObject is MayOverlap for accesses that may run in different iterations of a loop.
func (a *Aliases) MayShareObject(first, second *ssa.Inst) bool {
	if areInOtherRegions(first, second) {
		return false
	}
	x, y := a.objectOf(first), a.objectOf(second)
	if x == noRoot || y == noRoot {
		return !a.isPrivate(x) && !a.isPrivate(y)
	}
	return x == y || x == anyRoot || y == anyRoot
}

// Distance returns how far the second access lies beyond the first, modulo 2^32, if that is a constant.
func Distance(f *ssa.Func, first, second *ssa.Inst) (distance uint32, known bool) {
	x, y := splitAddress(f, first), splitAddress(f, second)
	return y.offset - x.offset, x.base == y.base && x.index == y.index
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

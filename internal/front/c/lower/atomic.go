package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// Memory orders. Only a store and a fence are cheaper with one below sequential.
const (
	relaxed     = 0
	sequential  = 5
	fullBarrier = 6 // of the __sync builtins: no access of any kind passes the operation
)

// atomicWord returns the unsigned type through which the machine reaches an
// atomic object of type t, or nil if that is left to libatomic.
func (l *lowerer) atomicWord(t *types.Type) *types.Type {
	if size := t.Size(); size == 0 || size > 8 || size&(size-1) != 0 {
		return nil
	}
	return l.types.Integer(t.Size(), false)
}

// recast returns the bits of x as another type of the same size.
func (l *lowerer) recast(from, to *types.Type, x value) value {
	if isWord(from) && isWord(to) {
		return l.convertInteger(from, to, x)
	}
	return l.reinterpret(from, to, x)
}

// atomically appends an atomic intrinsic on an object of type t, and returns the old value.
func (l *lowerer) atomically(which ssa.Intrinsic, t *types.Type, at ssa.Address, operands ...value) value {
	word := l.atomicWord(t)
	args := []ssa.Value{l.pointer(at)}
	for _, x := range operands {
		args = append(args, l.recast(t, word, x).low)
	}
	if which == ssa.AtomicStore || which == ssa.AtomicStoreRelease {
		return scalar(l.Intrinsic(which, partOf(word), ssa.Void, args...))
	}
	return l.recast(word, t, scalar(l.Intrinsic(which, partOf(word), typeOf(word), args...)))
}

// callAtomic calls a routine of libatomic, which takes a size, addresses and memory orders.
func (l *lowerer) callAtomic(r routine, t *types.Type, addresses ...ssa.Address) ssa.Value {
	args, result := []typed{l.word(l.int64(t.Size()))}, l.types.Void
	for _, at := range addresses {
		args = append(args, l.word(l.pointer(at)))
	}
	order := l.word(l.int32(sequential))
	if r == compareAndExchange {
		args, result = append(args, order), l.types.Bool
	}
	return l.callRoutine(r, result, append(args, order)...).low
}

func (l *lowerer) atomicLoad(t *types.Type, at ssa.Address) value {
	if l.atomicWord(t) != nil {
		return l.atomically(ssa.AtomicLoad, t, at)
	}
	result := l.temporary(t)
	l.callAtomic(loadAtomically, t, at, result)
	return l.load(t, result)
}

func (l *lowerer) atomicStore(t *types.Type, at ssa.Address, x value, order uint64) {
	switch {
	case l.atomicWord(t) == nil:
		l.callAtomic(storeAtomically, t, at, l.inMemory(t, x))
	case order >= sequential:
		l.atomically(ssa.AtomicStore, t, at, x)
	default:
		l.atomically(ssa.AtomicStoreRelease, t, at, x)
	}
}

func (l *lowerer) atomicExchange(t *types.Type, at ssa.Address, x value) value {
	if l.atomicWord(t) != nil {
		return l.atomically(ssa.AtomicExchange, t, at, x)
	}
	result := l.temporary(t)
	l.callAtomic(exchangeAtomically, t, at, l.inMemory(t, x), result)
	return l.load(t, result)
}

// compareExchange stores desired if the object has the bits of expected, and returns what it had.
func (l *lowerer) compareExchange(t *types.Type, at ssa.Address, expected, desired value) (found value, stored ssa.Value) {
	word := l.atomicWord(t)
	if word == nil {
		copied := l.copyOf(t, expected)
		stored = l.callAtomic(compareAndExchange, t, at, copied, l.inMemory(t, desired))
		return l.load(t, copied), stored
	}
	expected = l.recast(t, word, expected)
	found = l.atomically(ssa.AtomicCompareExchange, word, at, expected, l.recast(t, word, desired))
	return l.recast(word, t, found), l.Compare(ssa.Eq, found.low, expected.low)
}

// modify replaces an atomic object with what change makes of it, trying until no other thread interferes.
func (l *lowerer) modify(t *types.Type, at ssa.Address, change func(old value) value) (old, updated value) {
	current, again, end := l.newPlace(t), l.Func.NewBlock(), l.Func.NewBlock()
	l.write(current, l.atomicLoad(t, at))
	l.enterLabel(again)
	old = l.snapshot(t, l.read(current))
	updated = change(old)
	found, stored := l.compareExchange(t, at, old, updated)
	l.write(current, found)
	l.fork(stored, end, again)
	l.resume(end)
	return old, updated
}

// updateAtomic lowers a compound assignment whose new value is given by e.
func (l *lowerer) updateAtomic(p place, e *ast.Expr) (old, updated value) {
	t, at := p.typ.Unqualified(), l.access(p)
	change := func(old value) value {
		l.old = old
		return l.eval(e)
	}
	if (e.Op == ast.Add || e.Op == ast.Sub) && isWord(t) && e.X.Op == ast.Old && (e.Y.Op == ast.Const || e.Y.Op == ast.Operand) {
		unsigned, x := l.atomicWord(t), l.eval(e.Y) // an atomic integer wraps
		old = l.fetchAndApply(e.Op, t, at, x)
		return old, l.arithmetic(e.Op, unsigned, old, x)
	}
	return l.modify(t, at, change)
}

// fetchAndApply applies an operator to an atomic integer or pointer, and returns its old value.
func (l *lowerer) fetchAndApply(op ast.Op, t *types.Type, at ssa.Address, x value) value {
	unsigned := l.types.Integer(t.Size(), false)
	switch {
	case isWord(t) && op == ast.Add:
		return l.atomically(ssa.AtomicAdd, t, at, x)
	case isWord(t) && op == ast.Sub:
		return l.atomically(ssa.AtomicAdd, t, at, l.recast(unsigned, t, l.negate(unsigned, x)))
	}
	old, _ := l.modify(t, at, func(old value) value {
		if op == ast.BitNot {
			return l.complement(unsigned, l.arithmetic(ast.And, unsigned, old, x))
		}
		return l.arithmetic(op, unsigned, old, x)
	})
	return old
}

// fetchOperators has BitNot for the complement of And.
var fetchOperators = [...]ast.Op{
	ast.AtomicFetchAdd: ast.Add, ast.AtomicFetchSub: ast.Sub, ast.AtomicFetchAnd: ast.And,
	ast.AtomicFetchOr: ast.Or, ast.AtomicFetchXor: ast.Xor, ast.AtomicFetchNand: ast.BitNot,
}

func (l *lowerer) atomicBuiltin(e *ast.Expr) value {
	result := l.atomicOperation(e)
	if e.Int == fullBarrier && l.types.Model.WeaklyOrdered {
		l.perform(ssa.Fence)
	}
	return result
}

func (l *lowerer) atomicOperation(e *ast.Expr) value {
	args := l.operandsOf(e)
	t, at, x, y := args[0].typ.Elem.Unqualified(), pointerTo(args[0].low), args[1].value, args[2].value
	switch e.Builtin {
	case ast.AtomicLoad:
		return l.atomicLoad(t, at)
	case ast.AtomicStore:
		l.atomicStore(t, at, x, e.Int)
		return value{}
	case ast.AtomicExchange:
		return l.atomicExchange(t, at, x)
	case ast.AtomicCompareSwap:
		found, _ := l.compareExchange(t, at, x, y)
		return found
	case ast.AtomicCompareExchange:
		return scalar(l.compareExchangeThrough(t, at, pointerTo(x.low), y))
	}
	return l.fetchAndApply(fetchOperators[e.Builtin], t, at, x)
}

// compareExchangeThrough writes to expected only on failure: after a success it may belong to another thread.
func (l *lowerer) compareExchangeThrough(t *types.Type, at, expected ssa.Address, desired value) ssa.Value {
	found, stored := l.compareExchange(t, at, l.load(t, expected), desired)
	l.rarely(l.not(stored), func() { l.store(t, expected, found) })
	return stored
}

// fence orders accesses, and tells the processor unless it keeps that order anyway.
func (l *lowerer) fence(betweenThreads bool, order uint64) {
	if betweenThreads && (order >= sequential || order != relaxed && l.types.Model.WeaklyOrdered) {
		l.perform(ssa.Fence)
	} else {
		l.perform(ssa.Barrier)
	}
}

package parse

import (
	"math/bits"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
)

// Memory orders, as __ATOMIC_ACQUIRE and its like number them.
const (
	acquire                = 2
	release                = 3
	sequentiallyConsistent = 5
	fullBarrier            = 6 // of the __sync builtins
)

// atomic is a call of an atomic builtin, whose first argument points to the object.
type atomic struct {
	*invocation
	// word is the integer or pointer type in which the operation works.
	word *types.Type
	// order is the strongest of the memory orders given.
	order uint64
	first sequence
}

// readModifyWrite is an atomic operation, and the operator that recomputes what it stored.
type readModifyWrite struct {
	fetch ast.Builtin
	op    ast.Op
}

func (t builtins) addAtomics() {
	for name, rmw := range map[string]readModifyWrite{
		"add": {ast.AtomicFetchAdd, ast.Add}, "sub": {ast.AtomicFetchSub, ast.Sub}, "and": {ast.AtomicFetchAnd, ast.And},
		"or": {ast.AtomicFetchOr, ast.Or}, "xor": {ast.AtomicFetchXor, ast.Xor}, "nand": {ast.AtomicFetchNand, ast.And},
	} {
		t.generic("__atomic_fetch_"+name, 3, onWord(1, rmw.old))
		t.generic("__atomic_"+name+"_fetch", 3, onWord(1, rmw.new))
		t.generic("__sync_fetch_and_"+name, -2, onWord(0, rmw.old))
		t.generic("__sync_"+name+"_and_fetch", -2, onWord(0, rmw.new))
	}
	t.generic("__atomic_load_n", 2, onWord(1, (*atomic).load))
	t.generic("__atomic_store_n", 3, onWord(1, func(a *atomic) *ast.Expr { return a.store(a.operand(1)) }))
	t.generic("__atomic_exchange_n", 3, onWord(1, func(a *atomic) *ast.Expr { return a.exchange(a.operand(1)) }))
	t.generic("__atomic_compare_exchange_n", 6, onWord(2, func(a *atomic) *ast.Expr { return a.compareExchange(a.operand(2)) }))

	t.generic("__atomic_load", 3, onObject(1, func(a *atomic) *ast.Expr { return a.deliver(1, a.load()) }))
	t.generic("__atomic_store", 3, onObject(1, func(a *atomic) *ast.Expr { return a.store(a.value(a.pointee(1))) }))
	t.generic("__atomic_exchange", 4, onObject(1, func(a *atomic) *ast.Expr { return a.deliver(2, a.exchange(a.value(a.pointee(1)))) }))
	t.generic("__atomic_compare_exchange", 6, onObject(2, func(a *atomic) *ast.Expr { return a.compareExchange(a.value(a.pointee(2))) }))

	t.generic("__atomic_test_and_set", 2, onByte(func(a *atomic) *ast.Expr { return a.convert(a.exchange(a.integer(a.pos, a.word, 1)), a.u.Bool) }))
	t.generic("__atomic_clear", 2, onByte(func(a *atomic) *ast.Expr { return a.store(a.zero(a.pos, a.word)) }))
	t.typed("__atomic_thread_fence", "vi", fence(ast.ThreadFence))
	t.typed("__atomic_signal_fence", "vi", fence(ast.SignalFence))
	t.typed("__atomic_always_lock_free", "bzV", lockFree(false))
	t.typed("__atomic_is_lock_free", "bzV", lockFree(true))

	t.typed("__sync_synchronize", "v", fence(ast.ThreadFence))
	t.generic("__sync_val_compare_and_swap", -3, onWord(0, func(a *atomic) *ast.Expr { return a.compareSwap(a.operand(1)) }))
	t.generic("__sync_bool_compare_and_swap", -3, onWord(0, func(a *atomic) *ast.Expr {
		expected := a.first.keep(a.operand(1))
		return a.convert(a.node(ast.Eq, a.pos, a.u.Int, a.promote(a.compareSwap(expected)), a.promote(expected)), a.u.Bool)
	}))
	t.generic("__sync_lock_test_and_set", -2, onWord(0, func(a *atomic) *ast.Expr {
		a.order = acquire
		return a.exchange(a.operand(1))
	}))
	t.generic("__sync_lock_release", -1, onWord(0, func(a *atomic) *ast.Expr {
		a.order = release
		return a.store(a.zero(a.pos, a.word))
	}))
}

// atomically expands an operation on a word, whose last arguments are a number of memory orders.
func (c *invocation) atomically(word *types.Type, orders int, expand func(*atomic) *ast.Expr) *ast.Expr {
	a := &atomic{invocation: c, word: word, order: sequentiallyConsistent, first: sequence{p: c.parser}}
	if orders == 0 {
		a.order = fullBarrier
	}
	for i := len(c.args) - orders; i < len(c.args); i++ {
		order := c.args[i]
		if !order.Type.IsInteger() {
			return c.misfit(i, "a memory order")
		}
		if a.first.add(order); orders == 1 && order.Op == ast.Const {
			a.order = min(order.Int, sequentiallyConsistent)
		}
	}
	e := expand(a)
	return a.first.then(e)
}

// onWord expands a builtin for integers and pointers.
func onWord(orders int, expand func(*atomic) *ast.Expr) expansion {
	return func(c *invocation) *ast.Expr {
		t := c.args[0].Type
		if t.Kind != types.Pointer || !t.Elem.IsComplete() || !t.Elem.IsInteger() && t.Elem.Kind != types.Pointer {
			return c.misfit(0, "a pointer to an integer or to a pointer")
		}
		return c.atomically(t.Elem.Unqualified(), orders, expand)
	}
}

func onByte(expand func(*atomic) *ast.Expr) expansion {
	return func(c *invocation) *ast.Expr {
		if c.args[0].Type.Kind != types.Pointer {
			return c.misfit(0, "a pointer")
		}
		return c.atomically(c.u.UChar, 1, expand)
	}
}

// onObject expands a builtin that takes pointers to objects of any type. Those that are not
// the size of an integer are left to libatomic.
func onObject(orders int, expand func(*atomic) *ast.Expr) expansion {
	return func(c *invocation) *ast.Expr {
		pointers := c.args[:len(c.args)-2*orders+1]
		for i, arg := range pointers {
			if t := arg.Type; t.Kind != types.Pointer || t.Elem.Size() == 0 || !t.Elem.IsComplete() || t.Elem.Size() != c.args[0].Type.Elem.Size() {
				return c.misfit(i, "a pointer to a complete object of the atomic object's size")
			}
		}
		size := c.args[0].Type.Elem.Size()
		if word := c.u.Integer(size, false); word != nil {
			return c.atomically(word.Aliasing(), orders, expand)
		}
		args := []*ast.Expr{c.integer(c.pos, c.u.Size, uint64(size))}
		for _, arg := range pointers {
			args = append(args, c.convert(arg, c.u.VoidPointer))
		}
		return c.callLibrary(c.callee, append(args, c.args[len(c.args)-orders:]...)...)
	}
}

// pointer returns argument i as a pointer to the word.
func (a *atomic) pointer(i int) *ast.Expr {
	if a.args[i].Type.Kind != types.Pointer {
		return a.misfit(i, "a pointer")
	}
	return a.convert(a.args[i], types.PointerTo(a.word))
}

func (a *atomic) pointee(i int) *ast.Expr { return a.dereference(a.pos, a.pointer(i)) }

// operand returns argument i as a word.
func (a *atomic) operand(i int) *ast.Expr { return a.cast(a.args[i].Pos, a.args[i], a.word) }

// deliver stores value where argument i points.
func (a *atomic) deliver(i int, value *ast.Expr) *ast.Expr {
	return a.convert(a.parser.store(a.pointee(i), value), a.u.Void)
}

func (a *atomic) operation(op ast.Builtin, result *types.Type, operands ...*ast.Expr) *ast.Expr {
	e := a.emit(op, result, append([]*ast.Expr{a.pointer(0)}, operands...)...)
	e.Int = a.order
	return e
}

func (a *atomic) load() *ast.Expr { return a.operation(ast.AtomicLoad, a.word) }

func (a *atomic) store(value *ast.Expr) *ast.Expr {
	return a.operation(ast.AtomicStore, a.u.Void, value)
}

func (a *atomic) exchange(value *ast.Expr) *ast.Expr {
	return a.operation(ast.AtomicExchange, a.word, value)
}

func (a *atomic) compareExchange(desired *ast.Expr) *ast.Expr {
	a.first.add(a.args[3]) // whether it may fail spuriously, which it never does
	return a.operation(ast.AtomicCompareExchange, a.u.Bool, a.pointer(1), desired)
}

func (a *atomic) compareSwap(expected *ast.Expr) *ast.Expr {
	return a.operation(ast.AtomicCompareSwap, a.word, expected, a.operand(2))
}

func (r readModifyWrite) old(a *atomic) *ast.Expr {
	if a.word.Kind == types.Bool {
		return a.misfit(0, "a pointer to an integer other than '_Bool'")
	}
	return a.operation(r.fetch, a.word, a.operand(1))
}

func (r readModifyWrite) new(a *atomic) *ast.Expr {
	a.args[1] = a.first.keep(a.operand(1))
	number := a.u.Integer(a.word.Size(), false)
	e := a.do(r.op, a.convert(r.old(a), number), a.convert(a.args[1], number))
	if r.fetch == ast.AtomicFetchNand {
		e = a.negation(ast.BitNot, a.pos, e)
	}
	return a.convert(e, a.word)
}

func fence(op ast.Builtin) expansion {
	return func(c *invocation) *ast.Expr {
		return c.atomically(nil, len(c.args), func(a *atomic) *ast.Expr {
			e := a.emit(op, a.u.Void)
			e.Int = a.order
			return e
		})
	}
}

// lockFree answers for the sizes that need no lock, and may ask libatomic about the others.
func lockFree(ask bool) expansion {
	return func(c *invocation) *ast.Expr {
		size := c.args[0]
		free := size.Op == ast.Const && size.Int <= 8 && bits.OnesCount64(size.Int) == 1
		if ask && !free {
			return c.callLibrary(c.callee, c.args...)
		}
		return c.truth(c.pos, c.result, free)
	}
}

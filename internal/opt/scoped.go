package opt

import "github.com/honejit/hone/internal/dense"

// scopedTable is a table for a walk along the dominator tree: a block sees the
// entries that it and its dominators have set, and no others.
type scopedTable[T any] struct {
	entries []T
	undo    []scopedChange[T]
	marks   []int32 // by depth: the length of undo when that block was entered
}

type scopedChange[T any] struct {
	key int32
	old T
}

// reset makes room for the keys below n, whose entries are zero.
func (t *scopedTable[T]) reset(n int) {
	t.entries = dense.Zeroed(t.entries, n)
	t.undo, t.marks = t.undo[:0], t.marks[:0]
}

// enter begins the next block in preorder, which has that depth in the tree.
func (t *scopedTable[T]) enter(depth int) {
	if depth >= len(t.marks) {
		t.marks = append(t.marks, int32(len(t.undo)))
		return
	}
	for len(t.undo) > int(t.marks[depth]) {
		change := dense.Pop(&t.undo)
		t.entries[change.key] = change.old
	}
	t.marks = t.marks[:depth+1]
}

func (t *scopedTable[T]) set(key int, entry T) {
	t.undo = append(t.undo, scopedChange[T]{int32(key), t.entries[key]})
	t.entries[key] = entry
}

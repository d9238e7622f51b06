package ssa

// State binds pieces of variables to values. It is a tree that never changes,
// with a binding at each leaf. States share the subtrees in which they agree, so
// making one from another, and comparing the two, takes logarithmic time.
// The zero State binds nothing.
type State int32

type stateNode struct {
	kind        nodeKind
	left, right State // of a leaf, its piece and its value
}

type nodeKind uint8

const (
	emptyNode  nodeKind = iota
	leafNode            // one binding
	halvesNode          // the lower and the upper half of a run of pieces
	unionNode           // a state, and bindings that were added to it later
)

func (d *Debug) node(kind nodeKind, left, right State) State {
	return State(appended(&d.nodes, stateNode{kind, left, right}))
}

// Rebind returns s with a piece bound to v, or unbound if that is NoValue. The
// state must have been made by Rebind alone, from the pieces that are not yet Bound.
func (d *Debug) Rebind(s State, piece int32, v Value) State {
	return d.rebind(s, int32(d.Bound), int32(len(d.Pieces)), piece, v)
}

func (d *Debug) rebind(s State, start, end, piece int32, v Value) State {
	old := d.nodes[s]
	changed := old
	switch middle := (start + end) / 2; {
	case end-start == 1 && v == NoValue:
		return 0
	case end-start == 1:
		return d.node(leafNode, State(piece), State(v))
	case piece < middle:
		changed.left = d.rebind(old.left, start, middle, piece, v)
	default:
		changed.right = d.rebind(old.right, middle, end, piece, v)
	}
	switch {
	case changed == old:
		return s
	case changed.left == 0 && changed.right == 0:
		return 0
	}
	return d.node(halvesNode, changed.left, changed.right)
}

// Union returns the bindings of two states that have no piece in common.
func (d *Debug) Union(s, added State) State {
	if s == 0 || added == 0 {
		return s | added
	}
	if last := State(len(d.nodes) - 1); d.nodes[last] == (stateNode{unionNode, s, added}) {
		return last // neighbouring instructions mostly agree
	}
	return d.node(unionNode, s, added)
}

// PieceValue says that a piece holds a value.
type PieceValue struct {
	Piece int32
	Value Value
}

// Change turns one state into another: first the bindings that are Gone end, and then the New ones begin.
type Change struct{ Gone, New []PieceValue }

// Compare adds to c what changes from a to b.
func (d *Debug) Compare(a, b State, c *Change) {
	switch x, y := d.nodes[a], d.nodes[b]; {
	case a == b:
	case x.kind == y.kind && x.kind != leafNode:
		d.Compare(x.left, y.left, c)
		d.Compare(x.right, y.right, c)
	case x.kind == unionNode:
		d.Compare(x.left, b, c)
		c.Gone = d.appendBindings(c.Gone, x.right)
	case y.kind == unionNode:
		d.Compare(a, y.left, c)
		c.New = d.appendBindings(c.New, y.right)
	default:
		c.Gone, c.New = d.appendBindings(c.Gone, a), d.appendBindings(c.New, b)
	}
}

func (d *Debug) appendBindings(list []PieceValue, s State) []PieceValue {
	switch n := d.nodes[s]; n.kind {
	case emptyNode:
		return list
	case leafNode:
		return append(list, PieceValue{int32(n.left), Value(n.right)})
	default:
		return d.appendBindings(d.appendBindings(list, n.left), n.right)
	}
}

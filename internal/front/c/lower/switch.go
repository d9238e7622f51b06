package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// A switch becomes a balanced tree of comparisons. Each leaf is a cluster of
// neighbouring cases: a single one, a set of bits to test, or a jump table.
const (
	minTableCases  = 5
	entriesPerCase = 8 // that a table may have on average
	minBitCases    = 3
	maxChain       = 3 // clusters that are tested one after the other
)

// cluster is a run of cases that one test covers.
type cluster []ast.Case

// span returns the distance from the first value to the last.
func (c cluster) span() uint64 { return c[len(c)-1].High - c[0].Low }

// oneLabel reports whether all the cases go to the same place.
func (c cluster) oneLabel() bool {
	for _, k := range c {
		if k.Label != c[0].Label {
			return false
		}
	}
	return true
}

// firstCluster returns the longest cluster that starts with the first case. It looks
// no further than the first gap that a table could not afford, so the cost is linear.
func firstCluster(cases cluster) cluster {
	dense, bits := 1, 1
	for dense < len(cases) && cases[:dense+1].span() < uint64(max(dense+1, minTableCases)*entriesPerCase) {
		dense++
	}
	for bits < len(cases) && cases[:bits+1].span() < 64 && cases[bits].Label == cases[0].Label {
		bits++
	}
	switch {
	case bits >= minBitCases && (bits >= dense || dense < minTableCases):
		return cases[:bits]
	case dense >= minTableCases:
		return cases[:dense]
	}
	return cases[:1]
}

// selection emits the tests of one switch.
type selection struct {
	*lowerer
	tag       ssa.Value
	typ       *types.Type
	otherwise ssa.Block
}

func (l *lowerer) switchStatement(s *ast.Switch) {
	end := l.Func.NewBlock()
	if l.reachable() {
		d := selection{l, l.scalar(s.Tag), s.Tag.Type, end}
		if s.Default != nil {
			d.otherwise = l.label(s.Default)
		}
		l.setPos(s.Pos)
		l.clusters = l.clusters[:0]
		for cases := cluster(s.Cases); len(cases) > 0; {
			first := firstCluster(cases)
			l.clusters, cases = append(l.clusters, first), cases[len(first):]
		}
		if s.Tag.Op == ast.Const {
			d.decide(s.Tag.Int, s.Cases)
		} else if l.reachable() {
			d.search(l.clusters)
		}
	}
	outer := l.breakTo
	l.breakTo = end
	l.statement(s.Body)
	l.breakTo = outer
	l.enter(end)
}

// decide jumps to the case of a constant.
func (d selection) decide(tag uint64, cases []ast.Case) {
	for _, k := range cases {
		if tag-k.Low <= k.High-k.Low {
			d.goTo(d.label(k.Label))
		}
	}
	d.goTo(d.otherwise)
}

func (d selection) search(clusters []cluster) {
	if len(clusters) > maxChain {
		below, above := d.Func.NewBlock(), d.Func.NewBlock()
		middle := len(clusters) / 2
		d.fork(d.Compare(relation(ast.Lt, d.typ), d.tag, d.like(d.tag, clusters[middle][0].Low)), below, above)
		d.enter(below)
		d.search(clusters[:middle])
		d.enter(above)
		d.search(clusters[middle:])
		return
	}
	for i, c := range clusters {
		if i == len(clusters)-1 {
			d.test(c, d.otherwise)
			return
		}
		next := d.Func.NewBlock()
		d.test(c, next)
		d.enter(next)
	}
	d.goTo(d.otherwise)
}

// test goes to the label of the tag's case if that is in c, and may otherwise go to miss.
func (d selection) test(c cluster, miss ssa.Block) {
	first := d.label(c[0].Label)
	if c.span() == 0 {
		d.fork(d.Compare(ssa.Eq, d.tag, d.like(d.tag, c[0].Low)), first, miss)
		return
	}
	index := d.tag
	if c[0].Low != 0 {
		index = d.withConst(ssa.OpSub, index, c[0].Low)
	}
	if len(c) == 1 {
		d.fork(d.Compare(ssa.ULe, index, d.like(index, c.span())), first, miss)
		return
	}
	testsBits := c.span() < 64 && c.oneLabel()
	if testsBits || d.Func.Type(index) == ssa.I64 {
		inside := d.Func.NewBlock()
		d.fork(d.Compare(ssa.ULe, index, d.like(index, c.span())), inside, miss)
		d.enter(inside)
	}
	if index = d.resize(ssa.OpZExt, ssa.I32, index); testsBits {
		d.testBits(c, index, first)
	} else {
		d.jumpByTable(c, index, miss)
	}
}

func (d selection) testBits(c cluster, index ssa.Value, hit ssa.Block) {
	var set uint64
	for _, k := range c {
		set |= lowBits(int(k.High-k.Low)+1) << (k.Low - c[0].Low)
	}
	bit := d.withConst(ssa.OpAnd, d.Binary(ssa.OpLShr, d.Const(ssa.I64, set), index), 1)
	d.fork(bit, hit, d.otherwise)
}

func (d selection) jumpByTable(c cluster, index ssa.Value, miss ssa.Block) {
	d.table.start(miss)
	for _, k := range c {
		for i := k.Low - c[0].Low; i <= k.High-c[0].Low; i++ {
			d.table.set(i, d.label(k.Label))
		}
	}
	d.Switch(index, d.table.successors, d.table.entries)
}

// jumpTable collects the operands of an IR switch, with one edge to each block.
type jumpTable struct {
	successors []ssa.Destination
	entries    []uint32
	numbers    map[ssa.Block]uint32
}

// start empties the table. Entries that are never set lead to otherwise.
func (t *jumpTable) start(otherwise ssa.Block) {
	t.successors, t.entries = append(t.successors[:0], ssa.Destination{Block: otherwise}), t.entries[:0]
	t.numbers = map[ssa.Block]uint32{otherwise: 0}
}

func (t *jumpTable) set(index uint64, to ssa.Block) {
	number, ok := t.numbers[to]
	if !ok {
		number = uint32(len(t.successors))
		t.successors, t.numbers[to] = append(t.successors, ssa.Destination{Block: to}), number
	}
	for uint64(len(t.entries)) <= index {
		t.entries = append(t.entries, 0)
	}
	t.entries[index] = number
}

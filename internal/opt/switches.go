package opt

import (
	"cmp"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	switchTestLimit = tuning.NewNumber("lower-switches.tests", 3, "tests that may replace the table of a switch")

	switchesLowered = tuning.NewMetric("switches_lowered", "switches replaced by a few tests")
	casesPeeled     = tuning.NewMetric("cases_peeled", "usual cases that are tested for in front of their switch")
)

const (
	usualCaseOdds = 0.55
	maskBits      = 32
)

// LowerSwitches replaces a switch with few destinations by tests, which take less time than a jump through a
// table, above all when it is mispredicted. If a profile shows one usual case, that is tested for first.
//
//	switch x, other, [a, b, b, b]      =>      branch (cmp eq, x, 0), a, next
//	                                         next:
//	                                           branch (cmp ult, x - 1, 3), b, other
//
// A destination whose cases are scattered takes two tests: of the range, and of a bit in a mask.
// The tests read nothing but the switch's operand. The time is linear in the number of cases.
func LowerSwitches(c *Context) {
	f, l := c.Func, &c.switches
	l.f, l.record, l.limit = f, c.Record, switchTestLimit.Value(c.Settings)
	version := f.GraphVersion()
	for b := range ssa.Block(len(f.Blocks)) {
		if len(f.Block(b).Succs) > 1 && f.Inst(f.Terminator(b)).Op == ssa.OpSwitch {
			l.lower(b)
		}
	}
	if f.GraphVersion() != version {
		f.RemoveUnreachable()
	}
}

type switchLowerer struct {
	f      *ssa.Func
	record *tuning.Record
	limit  int
	ways   []switchWay // by successor

	operand ssa.Value
	pos     ssa.Pos
}

// switchWay is the cases that share a successor.
type switchWay struct {
	edge               ssa.Edge
	first, last, count uint64
	mask               uint64 // a bit for each case, if they are all low
	odds               float32
}

func (w switchWay) isRange() bool { return w.last-w.first+1 == w.count }

func (l *switchLowerer) lower(b ssa.Block) {
	f, end := l.f, l.f.Terminator(b)
	l.operand, l.pos = f.Inst(end).Args[0], f.Pos[end]
	l.survey(b)
	others := slices.DeleteFunc(l.ways[1:], func(w switchWay) bool { return w.count == 0 })
	tests, masks := len(others), 0
	for _, way := range others {
		if !way.isRange() {
			masks = 1
		}
	}
	switch {
	case tests == 0:
	case tests+masks <= l.limit && (masks == 0 || len(f.Cases(end)) <= maskBits):
		l.replace(b, others, masks > 0)
		l.record.Count(switchesLowered)
	case f.HasOdds(b):
		if usual := slices.MaxFunc(others, func(x, y switchWay) int { return cmp.Compare(x.odds, y.odds) }); usual.odds >= usualCaseOdds && usual.isRange() {
			l.peel(b, usual)
			l.record.Count(casesPeeled)
		}
	}
}

func (l *switchLowerer) survey(b ssa.Block) {
	f := l.f
	l.ways = l.ways[:0]
	for _, e := range f.Block(b).Succs {
		l.ways = append(l.ways, switchWay{edge: e, odds: f.Edge(e).Odds})
	}
	for i, successor := range f.Cases(f.Terminator(b)) {
		way := &l.ways[successor]
		if way.count == 0 {
			way.first = uint64(i)
		}
		way.last, way.count, way.mask = uint64(i), way.count+1, way.mask|1<<i
	}
}

// replace makes b the first of a chain of tests, with the likeliest first.
func (l *switchLowerer) replace(b ssa.Block, ways []switchWay, usesMasks bool) {
	f, otherwise := l.f, l.ways[0]
	cases, left := uint64(len(f.Cases(f.Terminator(b)))), float32(boolBit(f.HasOdds(b)))
	slices.SortStableFunc(ways, func(x, y switchWay) int { return cmp.Compare(y.odds, x.odds) })
	old := l.setAside(b)
	if usesMasks {
		otherwise.odds /= 2
		b = l.branch(b, l.compare(b, ssa.UGe, l.operand, cases), otherwise, &left)
	}
	for _, way := range ways {
		b = l.branch(b, l.test(b, way), way, &left)
	}
	appendInst(f, b, ssa.Inst{Op: ssa.OpJump}, l.pos)
	f.AddEdge(b, f.Edge(otherwise.edge).To, f.Edge(otherwise.edge).Args)
	f.RemoveBlock(old)
}

// peel tests for one way in b, and moves the switch to a block of its own.
func (l *switchLowerer) peel(b ssa.Block, way switchWay) {
	f, left := l.f, float32(1)
	rest := l.setAside(b)
	next := l.branch(b, l.test(b, way), way, &left)
	f.Detour(f.Block(b).Succs[1], rest)
	f.RemoveBlock(next)
	f.Edge(way.edge).Odds *= left / 1024
}

// setAside moves the switch that ends b to a new block, which nothing leads to.
func (l *switchLowerer) setAside(b ssa.Block) ssa.Block {
	f, aside := l.f, l.f.NewBlock()
	end := f.Terminator(b)
	f.Block(b).Insts = f.Block(b).Insts[:len(f.Block(b).Insts)-1]
	f.Block(aside).Insts, f.Home[end] = append(f.Block(aside).Insts, end), aside
	f.MoveSuccs(b, aside)
	return aside
}

// branch ends b with a branch along a way, and returns the new block for the rest. The way's odds are taken out of those left.
func (l *switchLowerer) branch(b ssa.Block, cond ssa.Value, way switchWay, left *float32) ssa.Block {
	f, next := l.f, l.f.NewBlock()
	appendInst(f, b, ssa.Inst{Op: ssa.OpBranch, Args: [3]ssa.Value{cond}}, l.pos)
	taken, passed := f.AddEdge(b, f.Edge(way.edge).To, f.Edge(way.edge).Args), f.AddEdge(b, next, nil)
	if *left > 0 {
		odds := min(way.odds / *left, 1-1.0/4096)
		f.Edge(taken).Odds, f.Edge(passed).Odds = odds, 1-odds
		*left *= 1 - odds
	}
	return next
}

// test adds to b what finds whether the switch would go one way.
func (l *switchLowerer) test(b ssa.Block, way switchWay) ssa.Value {
	f, x := l.f, l.operand
	binary := func(op ssa.Op, x, y ssa.Value) ssa.Value {
		return appendInst(f, b, operation(op, ssa.I32, x, y), l.pos)
	}
	switch {
	case way.count == 1:
		return l.compare(b, ssa.Eq, x, way.first)
	case !way.isRange():
		return binary(ssa.OpAnd, binary(ssa.OpLShr, f.Const(ssa.I32, way.mask), x), f.Const(ssa.I32, 1))
	case way.first != 0:
		x = binary(ssa.OpAdd, x, f.Const(ssa.I32, -way.first))
	}
	return l.compare(b, ssa.ULt, x, way.count)
}

func (l *switchLowerer) compare(b ssa.Block, cond ssa.Cond, x ssa.Value, c uint64) ssa.Value {
	return appendInst(l.f, b, comparison(cond, x, l.f.Const(ssa.I32, c)), l.pos)
}

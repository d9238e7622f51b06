package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	countersMerged = tuning.NewMetric("counters_merged", "loop counters replaced by an equal one")
	exitTestsMoved = tuning.NewMetric("exit_tests_rewritten", "loops that now test another counter, so that the one they tested can go")
)

const (
	pageSize     = 4096 // the least that is left unmapped at address 0
	maxStepDelay = 64   // instructions
)

// MergeCounters lets an inner loop do with fewer counters. Two that start and step
// alike become one, and one that only counts the iterations leaves that to another.
//
//	  jump loop(p, n)                    end = add p, (shl n, 2)
//	loop(q, left):                       jump loop(p)
//	  store [q], 0                     loop(q):
//	  next = add q, 4             =>     store [q], 0
//	  fewer = add left, -1               next = add q, 4
//	  branch fewer, loop(next, fewer)    branch (cmp ne, next, end), loop(next)
//
// The old counter must go by ones, so that the number of iterations is a plain
// difference. The other must not come to its last value earlier, as it could by
// going round all integers: so its step is odd, or it is wide and the count is not,
// or it addresses valid memory in small steps until the count runs out. The time is linear.
func MergeCounters(c *Context) {
	m := counterMerger{loopEditor: &c.loops, induction: &c.induction, prover: &c.prover, record: c.Record}
	if !m.start(c.Func) {
		return
	}
	m.prover.Start(c.Func)
	changed := false
	for m.loop = 1; int(m.loop) < len(m.Data); m.loop++ {
		if m.isInnermost(m.loop) && !m.f.Block(m.Data[m.loop].Header).Cold && len(m.entriesOf(m.loop)) == 1 {
			m.entry = m.entries[0]
			m.induction.Find(m.f, &m.Loops, m.loop)
			for _, counter := range m.induction.Counters {
				m.delayStep(counter)
			}
			changed = len(m.induction.Counters) > 1 && (m.mergeEqual() || m.moveExitTest()) || changed
		}
	}
	if changed {
		resolveFunc(c.Func)
		RemoveDeadCode(c)
	}
}

type counterMerger struct {
	*loopEditor
	induction *analysis.Induction
	prover    *analysis.Prover
	record    *tuning.Record
	loop      analysis.Loop
	entry     ssa.Edge
}

func (m *counterMerger) firstOf(c analysis.Counter) ssa.Value {
	return m.f.Resolve(m.f.Edge(m.entry).Args[c.Place])
}

func (m *counterMerger) stepOf(c analysis.Counter) int64 {
	step := m.f.Inst(m.f.Inst(c.Next).Args[1])
	return step.Type.Signed(step.Imm)
}

// delayStep moves a counter's step down past the uses of its old value, so that both can have one register.
func (m *counterMerger) delayStep(c analysis.Counter) {
	f, insts := m.f, m.f.Block(m.f.Home[c.Next]).Insts
	reads := func(v, counter ssa.Value) bool {
		return slices.ContainsFunc(f.Args(v), func(x ssa.Value) bool {
			return x == counter || f.Inst(x).Op == ssa.OpTrunc && f.Inst(x).Args[0] == counter
		})
	}
	start := slices.Index(insts, c.Next)
	end := start + 1
	if f.Inst(insts[end]).Op == ssa.OpTrunc && f.Inst(insts[end]).Args[0] == c.Next {
		end++
	}
	last := 0
	for i := end; i < min(len(insts)-1, end+maxStepDelay) && !reads(insts[i], c.Next); i++ {
		if reads(insts[i], c.Param) && f.Inst(insts[i+1]).Op != ssa.OpResult {
			last = i
		}
	}
	if last > 0 {
		f.Disown(insts[start:end]...)
		slices.Reverse(insts[start:end])
		slices.Reverse(insts[end : last+1])
		slices.Reverse(insts[start : last+1])
	}
}

// mergeEqual replaces one counter by an earlier one, if two are equal.
func (m *counterMerger) mergeEqual() bool {
	f, counters := m.f, m.induction.Counters
	for i, c := range counters {
		for _, other := range counters[:i] {
			if m.firstOf(c) != m.firstOf(other) || m.stepOf(c) != m.stepOf(other) || f.Home[c.Next] != f.Home[other.Next] {
				continue
			}
			kept, dropped := c.Next, other.Next
			if insts := f.Block(f.Home[kept]).Insts; slices.Index(insts, dropped) < slices.Index(insts, kept) {
				kept, dropped = dropped, kept
			}
			f.Inst(kept).Flags &= f.Inst(dropped).Flags
			unlist(f, dropped)
			f.Replace(dropped, kept)
			f.Replace(c.Param, other.Param)
			removeParams(f, m.Data[m.loop].Header, isAlias(f))
			m.record.Count(countersMerged)
			return true
		}
	}
	return false
}

func (m *counterMerger) moveExitTest() bool {
	counters := m.induction.Counters
	for _, c := range counters {
		test, ok := m.exitTestOf(m.loop, c)
		if !ok || !m.endsAtLimit(c, test) || m.usesOf(c) > 3 { // by its step, its edge and the test
			continue
		}
		for _, other := range counters {
			if other != c && m.canCount(other, c) && m.usesOf(other) > 2 {
				m.countWith(other, c, test)
				return true
			}
		}
	}
	return false
}

// endsAtLimit reports whether a counter goes by ones, and is sure to meet the test's limit exactly.
func (m *counterMerger) endsAtLimit(c analysis.Counter, test analysis.Relation) bool {
	step := m.stepOf(c)
	if byOnes := step == 1 || step == -1; !byOnes || test.Cond == ssa.Ne {
		return byOnes
	}
	// An inclusive limit must leave room for the value after it.
	hasRoom := test.Cond != test.Cond.OrEqual() || m.f.Inst(c.Next).Flags&noWrapFlag(test.Cond) != 0
	return test.Cond.IsOrder() && test.Cond.IsLess() == (step > 0) && hasRoom &&
		m.prover.HoldsOn(analysis.Relation{Cond: test.Cond, X: m.firstOf(c), Y: test.Y}, m.entry)
}

func noWrapFlag(cond ssa.Cond) ssa.Flags {
	if cond.IsSigned() {
		return ssa.FlagNoSignedWrap
	}
	return ssa.FlagNoUnsignedWrap
}

// usesOf counts the operands and arguments in the loop that are a counter or its next value.
func (m *counterMerger) usesOf(c analysis.Counter) (uses int) {
	count := func(values []ssa.Value) {
		for _, v := range values {
			uses += int(boolBit(v == c.Param || v == c.Next))
		}
	}
	for _, b := range m.blocksOf(m.loop) {
		for _, v := range m.f.Block(b).Insts {
			count(m.f.Args(v))
		}
		for _, e := range m.f.Block(b).Succs {
			count(m.f.Edge(e).Args)
		}
	}
	return uses
}

// canCount reports whether other takes no value twice while c runs to its limit.
func (m *counterMerger) canCount(other, c analysis.Counter) bool {
	step, wide, narrow := m.stepOf(other), m.f.Type(other.Param), m.f.Type(c.Param)
	switch size := max(step, -step); {
	case step == 0 || wide < narrow:
		return false
	case step&1 != 0, wide == ssa.I64 && narrow == ssa.I32 && 0 < size && size <= analysis.MaxStep:
		return true
	default:
		return wide == m.f.Pointer && 0 < size && size <= pageSize && m.walksMemory(other)
	}
}

// walksMemory reports whether every iteration accesses valid memory at c, and the loop has just one way to end.
func (m *counterMerger) walksMemory(c analysis.Counter) bool {
	f := m.f
	accesses := func(v ssa.Value) bool {
		in := f.Inst(v)
		return in.Op.Is(ssa.Reads|ssa.Writes) && in.Args[0] == c.Param && in.Args[1] == ssa.NoValue
	}
	mayEnd := func(v ssa.Value) bool { return f.Inst(v).MayTrap() || f.Inst(v).Op.Is(ssa.Effect|ssa.Variadic) }
	return len(m.blocksOf(m.loop)) == 1 && !m.hasInst(m.loop, mayEnd) && m.hasInst(m.loop, accesses)
}

// countWith makes the loop go on until other has the value that it has when c fails its test.
func (m *counterMerger) countWith(other, c analysis.Counter, test analysis.Relation) {
	f, t := m.f, m.f.Type(other.Param)
	from, to, first := m.firstOf(c), test.Y, m.firstOf(other)
	if m.stepOf(c) < 0 {
		from, to = to, from
	}
	// A count of 0 stands for all the values of its type, so it is extended as one less.
	isInclusive := boolBit(test.Cond.IsOrder() && test.Cond == test.Cond.OrEqual())
	count := m.inFront(m.loop, ssa.OpSub, to, from)
	if narrow := f.Type(count); narrow != t && test.Cond == ssa.Ne {
		count, isInclusive = m.inFront(m.loop, ssa.OpAdd, count, f.Const(narrow, narrow.Mask())), 1
	}
	if f.Type(count) != t {
		count = m.placeInFront(m.loop, operation(ssa.OpZExt, t, count, ssa.NoValue))
	}
	count = m.inFront(m.loop, ssa.OpAdd, count, f.Const(t, isInclusive))
	end := m.inFront(m.loop, ssa.OpAdd, first, m.inFront(m.loop, ssa.OpMul, count, f.Inst(other.Next).Args[1]))
	m.setExitTest(m.loop, analysis.Relation{Cond: ssa.Ne, X: other.Next, Y: end})
	m.record.Count(exitTestsMoved)
}

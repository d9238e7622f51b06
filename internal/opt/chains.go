package opt

import (
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var chainsShortened = tuning.NewMetric("chains_shortened", "sums regrouped so that their latest term comes last")

const (
	// carriedDelay is when a value that a loop carries is taken to be ready: after all that does not depend on it.
	carriedDelay = 64
	// longBlock is the size from which a block is regrouped although it is in no inner loop.
	longBlock = 64
	// maxRegroupingDistance is how far an instruction may move down, since it keeps one more value alive.
	maxRegroupingDistance = 12
)

// ShortenChains regroups sums and bitwise operations, so that the operand which is ready last is needed last.
//
//	loop(carry):                        loop(carry):
//	  a = add carry, x                    a = sub x, y
//	  b = sub a, y            =>          b = add carry, a
//	  next = lshr b, 32                   next = lshr b, 32
//
// A wide CPU runs such code at the speed of its longest chain of dependences, which here falls from three
// cycles to two. The operations wrap, so any grouping gives the same bits once the flags are dropped. Sums
// that are addresses, or that take a carry, stay as selection wants them. The time is linear.
func ShortenChains(c *Context) {
	f, s, loops := c.Func, &c.chains, c.Loops()
	s.f, s.record, s.counted, s.ready = f, c.Record, false, s.ready[:0]
	for _, b := range loops.Order {
		loop := loops.Of(b)
		inInnerLoop := loop != analysis.Body && !loops.Data[loop].HasInner
		if !inInnerLoop && len(f.Block(b).Insts) < longBlock {
			continue
		}
		if len(s.ready) == 0 {
			s.ready = dense.Zeroed(s.ready, len(f.Insts))
		}
		if !inInnerLoop || loops.Data[loop].Header == b {
			s.startAt(b, inInnerLoop)
		}
		s.regroupBlock(b)
	}
}

type chainShortener struct {
	f      *ssa.Func
	record *tuning.Record
	ready  []int32 // by Value: the cycle in which it is computed
	now    int32   // when the current loop or block starts. It is past all cycles of the earlier ones
	latest int32

	counted bool
	uses    []uint8 // by Value: 1, or more if it has several uses or is an address
}

func (s *chainShortener) readyAt(v ssa.Value) int32 { return max(s.ready[v], s.now) }

// startAt begins a block or a loop. Counters run ahead of the rest, so they are not late.
func (s *chainShortener) startAt(b ssa.Block, isHeader bool) {
	f := s.f
	s.now = s.latest
	for i, param := range f.Block(b).Params {
		counts := func(e ssa.Edge) bool {
			next := f.Inst(f.Edge(e).Args[i])
			return next.Op == ssa.OpAdd && next.Args[0] == param && f.Inst(next.Args[1]).Op == ssa.OpConst
		}
		if isHeader && !slices.ContainsFunc(f.Block(b).Preds, counts) {
			s.ready[param] = s.now + carriedDelay
		}
	}
}

func (s *chainShortener) regroupBlock(b ssa.Block) {
	insts := s.f.Block(b).Insts
	for i, v := range insts {
		if in := s.f.Inst(v); groupOf(in.Op) != ssa.OpInvalid {
			for side := range 2 {
				if s.regroup(insts[max(i-maxRegroupingDistance, 0):i+1], side) {
					break
				}
			}
		}
		s.schedule(v)
	}
}

func (s *chainShortener) schedule(v ssa.Value) {
	in, start := s.f.Inst(v), s.now
	for _, arg := range s.f.Args(v) {
		start = max(start, s.ready[arg])
	}
	switch {
	case in.Op == ssa.OpZExt || in.Op == ssa.OpTrunc:
	case in.Op.Is(ssa.Reads) || in.Op == ssa.OpMul || !in.Type.IsInt():
		start += 4
	default:
		start++
	}
	s.ready[v], s.latest = start, max(s.latest, start)
}

// groupOf returns the same operation for those that can be regrouped together, and OpInvalid for the others.
func groupOf(op ssa.Op) ssa.Op {
	switch op {
	case ssa.OpAdd, ssa.OpSub:
		return ssa.OpAdd
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return op
	}
	return ssa.OpInvalid
}

// signedTerm is an operand of a sum.
type signedTerm struct {
	value   ssa.Value
	negated bool
}

// regroup looks at the last of some instructions, and at one of its operands, which must be among them.
func (s *chainShortener) regroup(window []ssa.Value, side int) bool {
	f, root := s.f, window[len(window)-1]
	outer := f.Inst(root)
	nested := outer.Args[side]
	inner, group := f.Inst(nested), groupOf(outer.Op)
	if groupOf(inner.Op) != group {
		return false
	}
	subtracted := outer.Op == ssa.OpSub && side == 1
	late, early := signedTerm{inner.Args[0], subtracted}, signedTerm{inner.Args[1], subtracted != (inner.Op == ssa.OpSub)}
	other := signedTerm{outer.Args[1-side], outer.Op == ssa.OpSub && side == 0}
	if s.readyAt(early.value) > s.readyAt(late.value) {
		late, early = early, late
	}
	if s.readyAt(late.value) <= max(s.readyAt(early.value), s.readyAt(other.value)) || slices.ContainsFunc([]signedTerm{late, early, other}, s.isCarry) {
		return false
	}
	at := slices.Index(window, nested)
	if at < 0 || s.usesOf(nested) != 1 || s.usesOf(root) == addressUse {
		return false
	}
	combine := func(x, y signedTerm) (in ssa.Inst, negated bool) {
		if x.negated && !y.negated || !y.negated && f.Inst(x.value).Op == ssa.OpConst {
			x, y = y, x
		}
		if x.negated != y.negated {
			return operation(ssa.OpSub, outer.Type, x.value, y.value), false
		}
		return operation(group, outer.Type, x.value, y.value), x.negated
	}
	var negated bool
	*inner, negated = combine(early, other)
	*outer, _ = combine(late, signedTerm{nested, negated}) // of the three terms, one at least is not negated
	copy(window[at:], window[at+1:len(window)-1])
	window[len(window)-2] = nested
	f.Distrust(nested, ssa.AllBits)
	f.Disown(nested)
	s.schedule(nested)
	s.record.Count(chainsShortened)
	return true
}

func (s *chainShortener) isCarry(term signedTerm) bool {
	in := s.f.Inst(term.value)
	return in.Op == ssa.OpCmp || in.Op == ssa.OpZExt && s.f.Inst(in.Args[0]).Op == ssa.OpCmp
}

const addressUse = 3

// usesOf returns how often v is used, up to 2, or addressUse.
func (s *chainShortener) usesOf(v ssa.Value) uint8 {
	if !s.counted {
		s.countUses()
	}
	return s.uses[v]
}

func (s *chainShortener) countUses() {
	f := s.f
	s.counted, s.uses = true, dense.Zeroed(s.uses, len(f.Insts))
	count := func(values []ssa.Value) {
		for _, v := range values {
			s.uses[v] = max(s.uses[v], min(s.uses[v]+1, 2))
		}
	}
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			count(f.Args(v))
			if in := f.Inst(v); in.Op.Info().Imm == ssa.ImmAccess {
				s.uses[in.Args[0]], s.uses[in.Args[1]] = addressUse, addressUse
			}
		}
		for _, e := range f.Blocks[b].Succs {
			count(f.Edge(e).Args)
		}
	}
}

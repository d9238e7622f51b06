package legalize

import (
	"math"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// pair is the halves of a wide value.
type pair struct{ low, high ssa.Value }

// wideType is what differs between splitting vectors and splitting integers.
type wideType interface {
	// rewrite replaces an instruction that has a wide operand or result, or reports that it cannot.
	rewrite(v ssa.Value, in *ssa.Inst) bool
	// split computes the halves of a value that has none yet.
	split(v ssa.Value) pair
	// join makes a wide value, which only a CPU that has the type can do.
	join(halves pair) ssa.Value
}

// splitter replaces each value of a wide type by two halves. It sees to all that
// only moves values: parameters, edges, calls, selects and accesses.
type splitter struct {
	builder
	wideType
	wide, half ssa.Type
	// keepsBorders says that the CPU does have the type. Signatures then stay as they are.
	keepsBorders bool

	gone       []bool // by Value
	halves     []pair // by Value
	count      int    // of instructions rewritten
	list       []ssa.Value
	signatures map[*ssa.Signature]*ssa.Signature
}

func (s *splitter) hasWork() bool {
	isWide := func(in ssa.Inst) bool { return in.Type == s.wide }
	return slices.ContainsFunc(s.f.Insts, isWide) || s.namesWide(s.f.Signature) || slices.ContainsFunc(s.f.Signatures, s.namesWide)
}

// run visits the blocks in reverse postorder, so every value is split before its uses.
func (s *splitter) run() {
	f := s.f
	s.gone, s.halves, s.count = dense.Zeroed(s.gone, len(f.Insts)), dense.Zeroed(s.halves, len(f.Insts)), 0
	for _, b := range f.Dominators().Order {
		if b != ssa.Entry || !s.keepsBorders {
			s.splitParams(b)
		}
		insts := s.begin(b)
		for i, v := range insts {
			in := s.take(v)
			if i == len(insts)-1 {
				s.splitEdges(b)
			}
			s.visit(v, &in)
		}
	}
	if !s.keepsBorders {
		s.splitSignatures()
	}
}

func (s *splitter) isWide(v ssa.Value) bool { return s.f.Type(v) == s.wide }

// define gives an old value its halves.
func (s *splitter) define(v ssa.Value, halves pair) { s.gone[v], s.halves[v] = true, halves }

func (s *splitter) halvesOf(v ssa.Value) pair {
	if int(v) < len(s.halves) && s.halves[v].low != ssa.NoValue {
		return s.halves[v]
	}
	return s.split(v)
}

// whole returns an operand as one value.
func (s *splitter) whole(v ssa.Value) ssa.Value {
	if int(v) < len(s.gone) && s.gone[v] {
		return s.join(s.halvesOf(v))
	}
	return v
}

func (s *splitter) visit(v ssa.Value, in *ssa.Inst) {
	switch {
	case in.Op == ssa.OpResult && !s.keepsBorders:
		s.splitResult(v, in)
	case in.Type != s.wide && !slices.ContainsFunc(s.f.Args(v), s.isWide):
		s.keep(v)
	case in.Op.Is(ssa.Variadic) && !s.keepsBorders:
		operands := s.f.NewList(s.flatten(s.f.Args(v)))
		s.f.Inst(v).Args = operands
		s.keep(v)
	case s.rewrite(v, in):
		s.count++
	default:
		s.keepWhole(v)
	}
}

// keepWhole keeps an instruction, and joins those of its operands that were split.
func (s *splitter) keepWhole(v ssa.Value) {
	for i := range s.f.Args(v) {
		operand := s.whole(s.f.Args(v)[i]) // which may move the instructions
		s.f.Args(v)[i] = operand
	}
	s.keep(v)
}

// flatten returns a list with both halves in the place of each wide value. It lasts until the next call.
func (s *splitter) flatten(values []ssa.Value) []ssa.Value {
	s.list = s.list[:0]
	for _, v := range values {
		if s.isWide(v) {
			halves := s.halvesOf(v)
			s.list = append(s.list, halves.low, halves.high)
		} else {
			s.list = append(s.list, v)
		}
	}
	return s.list
}

func (s *splitter) splitParams(b ssa.Block) {
	block, half := s.f.Block(b), ssa.Inst{Op: ssa.OpParam, Type: s.half}
	for _, v := range block.Params {
		if s.isWide(v) {
			s.define(v, pair{s.f.NewValue(half, b, 0), s.f.NewValue(half, b, 0)})
		}
	}
	block.Params = append(block.Params[:0], s.flatten(block.Params)...)
}

func (s *splitter) splitEdges(b ssa.Block) {
	for _, e := range s.f.Block(b).Succs {
		edge := s.f.Edge(e)
		s.resolve(edge.Args)
		edge.Args = append(edge.Args[:0], s.flatten(edge.Args)...)
	}
}

// splitResult moves a call's result past the halves of those before it.
func (s *splitter) splitResult(v ssa.Value, in *ssa.Inst) {
	if in.Imm > 0 {
		for _, t := range s.f.CallSignature(in.Args[0]).Results[:in.Imm] {
			if t == s.wide {
				in.Imm++
			}
		}
	}
	if in.Type != s.wide {
		s.f.Inst(v).Imm = in.Imm
		s.keep(v)
		return
	}
	in.Type = s.half
	low := s.insert(*in)
	in.Imm++
	s.define(v, pair{low, s.insert(*in)})
}

func (s *splitter) namesWide(signature *ssa.Signature) bool {
	return slices.Contains(signature.Params, s.wide) || slices.Contains(signature.Results, s.wide)
}

func (s *splitter) splitSignatures() {
	if s.signatures == nil {
		s.signatures = map[*ssa.Signature]*ssa.Signature{}
	}
	clear(s.signatures)
	if s.namesWide(s.f.Signature) {
		s.f.Signature, s.f.Restricted = s.splitSignature(s.f.Signature), 0
	}
	for i, signature := range s.f.Signatures {
		if s.namesWide(signature) {
			s.f.Signatures[i] = s.splitSignature(signature)
		}
	}
}

func (s *splitter) splitSignature(old *ssa.Signature) *ssa.Signature {
	if s.signatures[old] == nil {
		s.signatures[old] = &ssa.Signature{Params: s.splitTypes(old.Params), Results: s.splitTypes(old.Results)}
	}
	return s.signatures[old]
}

func (s *splitter) splitTypes(old []ssa.Type) []ssa.Type {
	types := make([]ssa.Type, 0, 2*len(old))
	for _, t := range old {
		if t == s.wide {
			types = append(types, s.half, s.half)
		} else {
			types = append(types, t)
		}
	}
	return types
}

// each applies an operation to the low halves, and to the high ones.
func (b *builder) each(op ssa.Op, x, y pair) pair {
	return pair{b.binary(op, x.low, y.low), b.binary(op, x.high, y.high)}
}

func (b *builder) choosePair(cond ssa.Value, ifTrue, ifFalse pair) pair {
	return pair{b.choose(cond, ifTrue.low, ifFalse.low), b.choose(cond, ifTrue.high, ifFalse.high)}
}

// accessOf returns an access like in, but of one part and with a whole address.
func (s *splitter) accessOf(in *ssa.Inst, part ssa.Type) ssa.Inst {
	access := *in
	access.Part, access.Args[0], access.Args[1] = part, s.whole(in.Args[0]), s.whole(in.Args[1])
	if in.Op != ssa.OpStore {
		access.Type = s.half
	}
	return access
}

// accessesOf returns the accesses of the halves of a wide one.
func (s *splitter) accessesOf(in *ssa.Inst) (low, high ssa.Inst) {
	low = s.accessOf(in, s.half)
	high = low
	if size := int32(s.half.Size()); in.Offset() <= math.MaxInt32-size {
		high.Imm = ssa.AccessImm(in.Offset()+size, in.Region())
	} else {
		high.Args[0] = s.with(ssa.OpAdd, low.Args[0], uint64(size))
	}
	return low, high
}

func (s *splitter) load(in *ssa.Inst) pair {
	low, high := s.accessesOf(in)
	return pair{s.insert(low), s.insert(high)}
}

// store writes the high half first. Guard pages lie above a memory, so if either half faults, that one does.
func (s *splitter) store(in *ssa.Inst) {
	halves := s.halvesOf(in.Args[2])
	low, high := s.accessesOf(in)
	low.Args[2], high.Args[2] = halves.low, halves.high
	s.insert(high)
	s.insert(low)
}

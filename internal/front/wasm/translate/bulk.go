package translate

import (
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/ssa"
)

// memory.copy and memory.fill come in three sizes. A short constant length is
// expanded in place. Any other calls a helper of the unit, which covers short
// lengths with accesses that overlap, loops over longer ones, and leaves the
// longest to Go. So its loops are short, and need no polls.
const (
	maxInline = 64   // the longest constant length that is expanded
	stride    = 64   // bytes in a turn of a helper's loop
	maxLooped = 2048 // beyond this, Go's wider moves repay the call
)

var bulkSignature = ssa.Signature{Params: []ssa.Type{ssa.I32, ssa.I32, ssa.I32}}

// piece is one access, some bytes into a range.
type piece struct {
	part   ssa.Type
	index  ssa.Value // a word, or NoValue
	offset int32
}

// in returns the piece's address in the range that starts at start. Only one of them has an index.
func (p piece) in(start ssa.Address) ssa.Address {
	start.Index = max(start.Index, p.index)
	return shifted(start, p.offset)
}

const maxPieces = 2 * stride / 16

// pieces is a list of accesses that needs no allocation.
type pieces struct {
	list [maxPieces]piece
	n    int
}

// add appends count neighbouring parts.
func (p *pieces) add(part ssa.Type, count int32, index ssa.Value, offset int32) *pieces {
	for i := range count {
		p.list[p.n] = piece{part, index, offset + i*int32(part.Size())}
		p.n++
	}
	return p
}

// covering returns accesses for a constant length. The first is the highest,
// so that if any of them faults, it does before a byte is written.
func covering(length int32) (p pieces) {
	for _, part := range [...]ssa.Type{ssa.V128, ssa.I64, ssa.I32, ssa.I16, ssa.I8} {
		if size := int32(part.Size()); size <= length {
			p.add(part, 1, ssa.NoValue, length-size).add(part, (length-1)/size, ssa.NoValue, 0)
			break
		}
	}
	return p
}

// strideAt returns the accesses of one turn of a loop.
func strideAt(index ssa.Value, offset int32) *pieces {
	return new(pieces).add(ssa.V128, stride/16, index, offset)
}

// loaded holds the values of some pieces.
type loaded [maxPieces]ssa.Value

func (t *translator) loadPieces(from ssa.Address, p *pieces) (values loaded) {
	for i, piece := range p.list[:p.n] {
		values[i] = t.LoadPart(ssa.OpLoad, carrier(piece.part), piece.part, piece.in(from))
	}
	return values
}

func (t *translator) storePieces(to ssa.Address, p *pieces, values loaded) {
	for i, piece := range p.list[:p.n] {
		t.StorePart(piece.part, piece.in(to), values[i])
	}
}

// copyPieces loads everything first, so the ranges may overlap.
func (t *translator) copyPieces(to, from ssa.Address, p *pieces) {
	t.storePieces(to, p, t.loadPieces(from, p))
}

// repeated returns, for pieces that all have one type, the low byte of v in every byte.
func (t *translator) repeated(v ssa.Value, p *pieces) (values loaded) {
	if typ := carrier(p.list[0].part); typ == ssa.V128 {
		v = t.vector(ssa.OpSplat, ssa.I8, v, ssa.NoValue)
	} else {
		if v = t.Binary(ssa.OpAnd, v, t.i32(0xff)); typ == ssa.I64 {
			v = t.widen(v)
		}
		v = t.Binary(ssa.OpMul, v, t.Const(typ, 0x0101010101010101))
	}
	for i := range values {
		values[i] = v
	}
	return values
}

// shortLength returns a length that is to be expanded in place, or 0.
func (t *translator) shortLength(length ssa.Value) uint64 {
	if n, ok := t.Func.IntConst(length); ok && n <= maxInline {
		return n
	}
	return 0
}

// wholeRange returns the address of a short range that is to be written whole or not at all.
func (t *translator) wholeRange(index ssa.Value, length uint64) ssa.Address {
	if t.unit.tearsStores {
		t.checkEnd(index, t.i64(length))
	}
	return t.heap(index, 0, length)
}

func (t *translator) memoryCopy(*rule) {
	args := t.popN(3)
	if n := t.shortLength(args[2]); n > 0 {
		p := covering(int32(n))
		t.copyPieces(t.wholeRange(args[0], n), t.heap(args[1], 0, n), &p)
		return
	}
	t.Call(t.unit.copier, &bulkSignature, args, nil)
}

func (t *translator) memoryFill(*rule) {
	args := t.popN(3)
	if n := t.shortLength(args[2]); n > 0 {
		p := covering(int32(n))
		t.storePieces(t.wholeRange(args[0], n), &p, t.repeated(args[1], &p))
		return
	}
	t.Call(t.unit.filler, &bulkSignature, args, nil)
}

// checkedRange returns the address of a range of the memory, with no index.
func (t *translator) checkedRange(index, length ssa.Value) ssa.Address {
	t.checkEnd(index, t.widen(length))
	return field(t.Binary(ssa.OpAdd, t.memoryBase(), t.asWord(index)), 0, regionHeap)
}

// sizeClasses builds the paths that return for the shortest and the longest
// lengths. It goes on with one that is above two strides.
func (t *translator) sizeClasses(length ssa.Value, service layout.Service, args []ssa.Value, move func(*pieces)) {
	is := func(cond ssa.Cond, n uint64) ssa.Value { return t.Compare(cond, length, t.word(n)) }
	// fromBothEnds covers from count to twice count parts.
	fromBothEnds := func(part ssa.Type, count int32) func() {
		return func() {
			move(new(pieces).add(part, count, ssa.NoValue, 0).add(part, count, length, -count*int32(part.Size())))
			t.Return()
		}
	}
	t.when(is(ssa.ULe, 16), func() {
		t.when(is(ssa.UGe, 8), fromBothEnds(ssa.I64, 1))
		t.when(is(ssa.UGe, 4), fromBothEnds(ssa.I32, 1))
		t.when(is(ssa.UGe, 2), fromBothEnds(ssa.I16, 1))
		t.when(is(ssa.Ne, 0), fromBothEnds(ssa.I8, 1))
		t.Return()
	})
	for count := int32(1); count <= stride/16; count *= 2 {
		t.when(is(ssa.ULe, uint64(count)*32), fromBothEnds(ssa.V128, count))
	}
	t.when(is(ssa.UGt, maxLooped), func() {
		t.markCold()
		t.callGo(service, args, layout.ServiceWords)
		t.Return()
	})
}

// strides builds a loop whose index moves from first by a step, for as long as it stands in a relation to limit.
func (t *translator) strides(first ssa.Value, step int64, while ssa.Cond, limit ssa.Value, move func(*pieces)) {
	header, exit := t.Func.NewBlock(), t.Func.NewBlock()
	index := t.Func.AddParam(header, t.pointer)
	t.Jump(header, first)
	t.SetBlock(header)
	move(strideAt(index, 0))
	next := t.Binary(ssa.OpAdd, index, t.word(uint64(step)))
	t.Branch(t.Compare(while, next, limit), ssa.Destination{Block: header, Args: []ssa.Value{next}}, ssa.Destination{Block: exit})
	t.SetBlock(exit)
}

// copier builds the helper for memory.copy. A loop loads the stride that it
// would reach last before it starts, and stores it when it is done.
func (t *translator) copier(f *ssa.Func) {
	args := t.start(f, &bulkSignature)
	length := t.asWord(args[2])
	to, from := t.checkedRange(args[0], args[2]), t.checkedRange(args[1], args[2])
	move := func(p *pieces) { t.copyPieces(to, from, p) }
	t.sizeClasses(length, layout.MemoryCopy, args, move)

	last := t.Binary(ssa.OpSub, length, t.word(stride))
	loop := func(first ssa.Value, step int64, while ssa.Cond, limit ssa.Value) {
		rest := strideAt(limit, 0)
		values := t.loadPieces(from, rest)
		t.strides(first, step, while, limit, move)
		t.storePieces(to, rest, values)
		t.Return()
	}
	startsInSource := t.Compare(ssa.ULt, t.Binary(ssa.OpSub, to.Base, from.Base), length)
	t.when(startsInSource, func() { loop(last, -stride, ssa.SGt, t.word(0)) })
	loop(t.word(0), stride, ssa.SLt, last)
}

// filler builds the helper for memory.fill.
func (t *translator) filler(f *ssa.Func) {
	args := t.start(f, &bulkSignature)
	length := t.asWord(args[2])
	to := t.checkedRange(args[0], args[2])
	t.sizeClasses(length, layout.MemoryFill, args, func(p *pieces) { t.storePieces(to, p, t.repeated(args[1], p)) })

	last := t.Binary(ssa.OpSub, length, t.word(stride))
	rest := strideAt(last, 0)
	values := t.repeated(args[1], rest)
	t.strides(t.word(0), stride, ssa.SLt, last, func(p *pieces) { t.storePieces(to, p, values) })
	t.storePieces(to, rest, values)
	t.Return()
}

package opt

import (
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Portable C reads a word byte by byte. Where the bytes are neighbours that
// cannot trap, and nothing has changed them since, one load does.
//
//	p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24     =>     load.i32 [p]

var loadsCombined = tuning.NewMetric("loads_combined", "words that are now loaded whole, rather than byte by byte")

// maxWordSteps bounds the search of an expression; a word of eight bytes takes 30 steps.
const maxWordSteps = 32

// wordReader finds where each byte of a value was loaded from.
type wordReader struct {
	*folder
	first   ssa.Inst // of the loads
	offsets [8]int64 // by byte of the value
	filled  uint8    // those bytes, a bit each
	fuel    int
}

// foldWord returns one load for the or given, or NoValue.
func (p *folder) foldWord(in *ssa.Inst) ssa.Value {
	if p.f.Module == nil || !p.eliminatesLoads { // WebAssembly's loads may trap
		return ssa.NoValue
	}
	r, room := wordReader{folder: p, fuel: maxWordSteps}, in.Type.Size()
	if !r.read(in.Args[0], 0, room) || !r.read(in.Args[1], 0, room) || r.filled != 0x3 && r.filled != 0xf && r.filled != 0xff {
		return ssa.NoValue
	}
	size := int32(log2(uint64(r.filled)) + 1)
	ascends, descends := true, size >= 4
	for i, offset := range r.offsets[:size] {
		ascends, descends = ascends && offset == r.offsets[0]+int64(i), descends && offset == r.offsets[0]-int64(i)
	}
	if !ascends && !descends {
		return ssa.NoValue
	}
	load := r.first
	load.Type, load.Part, load.Flags = carrierOf(size), partOfSize(size), ssa.FlagNoTrap
	load.Imm = ssa.AccessImm(int32(min(r.offsets[0], r.offsets[size-1])), ssa.AnyRegion)
	word := p.foldLoad(p.f.NewValue(load, p.block, p.pos))
	if descends {
		word = p.convert(ssa.OpByteSwap, load.Type, word)
	}
	p.record.Count(loadsCombined)
	return p.resize(ssa.OpZExt, in.Type, word)
}

// read notes the bytes of v, which go to the value from byte at on, and must end by byte end.
func (r *wordReader) read(v ssa.Value, at, end int) bool {
	in := r.f.Inst(v)
	end = min(end, at+in.Type.Size())
	r.fuel--
	switch count, constant := r.f.IntConst(in.Args[1]); {
	case r.fuel < 0:
	case in.Op == ssa.OpOr:
		return r.read(in.Args[0], at, end) && r.read(in.Args[1], at, end)
	case in.Op == ssa.OpZExt:
		return r.read(in.Args[0], at, end)
	case in.Op == ssa.OpShl && constant && count%8 == 0 && count < uint64(in.Type.Bits()):
		return r.read(in.Args[0], at+int(count/8), end)
	case in.Op == ssa.OpLoad && at+in.Part.Size() <= end:
		return r.readLoad(v, at)
	}
	return false
}

func (r *wordReader) readLoad(v ssa.Value, at int) bool {
	in := r.f.Inst(v)
	bytes := uint8((1<<in.Part.Size() - 1) << at)
	if r.filled == 0 {
		r.first = *in
	}
	if r.filled&bytes != 0 || in.Args != r.first.Args || in.MayTrap() || isVolatile(in) {
		return false
	}
	r.filled |= bytes
	for i := range in.Part.Size() {
		r.offsets[at+i] = int64(in.Offset()) + int64(i)
	}
	match, found := r.numbers.find(r.f, in, r.memory.lastChange(r.f, r.aliases, in))
	return found && match.value == v
}

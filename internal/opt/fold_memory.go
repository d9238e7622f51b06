package opt

import (
	"math"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Fold's walk keeps a history of the writes to memory. A load looks back for the
// latest one that may change its bytes. If that stored them all, the load takes
// its value. Otherwise the load is numbered together with that write, and so is
// shared with an equal load that found the same one.
//
//	store p+8, x                store p+8, x
//	store p+12, y               store p+12, y
//	a = load p+8         =>     b = load q
//	b = load q                  return x, b, b
//	c = load q
//	return a, b, c
//
// A store of what memory already holds is dropped. In each case an access of the
// same bytes has run before, so no trap is lost.

var (
	eliminateLoads = tuning.NewSwitch("eliminate-loads", true, "reuse what earlier loads and stores show of memory")

	loadsForwarded  = tuning.NewMetric("loads_forwarded", "loads replaced by the value that was stored")
	loadsSplit      = tuning.NewMetric("loads_split", "loads made in halves, because one half has just been stored")
	loadsShared     = tuning.NewMetric("loads_shared", "loads replaced by an earlier load")
	storesUnchanged = tuning.NewMetric("unchanged_stores_removed", "stores removed because memory already holds the value")
	offsetsFolded   = tuning.NewMetric("offsets_folded", "constants moved from an address computation into the offset")
)

// maxLookBack is how many writes a search of the history passes before it gives up.
const maxLookBack = 24

// memoryVersion names the state of memory just after a write.
type memoryVersion int32

// timeless is the version read by what no write can change.
const timeless memoryVersion = 0

type memoryWrite struct {
	previous memoryVersion
	regions  regionSet // that it may change
	store    ssa.Value // NoValue if it stands for any number of unknown writes
}

// memoryHistory is a tree of writes. The path from a version to the root lists,
// latest first, every write on any way to that place in the function.
type memoryHistory struct {
	writes  []memoryWrite // by memoryVersion
	atEnd   []memoryVersion
	current memoryVersion
}

func (h *memoryHistory) reset(blocks int) {
	h.writes = append(h.writes[:0], memoryWrite{})
	h.atEnd = dense.Sized(h.atEnd, blocks)
	h.current = timeless
	h.forget()
}

func (h *memoryHistory) add(regions regionSet, store ssa.Value) {
	h.writes = append(h.writes, memoryWrite{h.current, regions, store})
	h.current = memoryVersion(len(h.writes) - 1)
}

// forget notes that anything may have been written.
func (h *memoryHistory) forget() { h.add(allRegions, ssa.NoValue) }

func (h *memoryHistory) leave(b ssa.Block) { h.atEnd[b] = h.current }

// merge begins a block whose predecessors have all been left. Where several
// ways meet, one entry sums up what they wrote since the immediate dominator.
func (h *memoryHistory) merge(f *ssa.Func, b, idom ssa.Block) {
	preds := f.Block(b).Preds
	if len(preds) == 1 {
		h.current = h.atEnd[f.Edge(preds[0]).From]
		return
	}
	h.current = h.atEnd[idom]
	var written regionSet
	for _, e := range preds {
		version := h.atEnd[f.Edge(e).From]
		for steps := 0; version != h.current && written != allRegions; steps++ {
			written |= h.writes[version].regions
			version = h.writes[version].previous
			if steps == maxLookBack {
				written = allRegions
			}
		}
	}
	if written != 0 {
		h.add(written, ssa.NoValue)
	}
}

// lastChange returns a version since which the bytes of an access have not changed.
func (h *memoryHistory) lastChange(f *ssa.Func, aliases *analysis.Aliases, access *ssa.Inst) memoryVersion {
	regions, version := regionsOf(aliases, access), h.current
	for range maxLookBack {
		write := &h.writes[version]
		if write.regions&regions != 0 && (write.store == ssa.NoValue || aliases.MayOverlap(f.Inst(write.store), access)) {
			break
		}
		version = write.previous
	}
	return version
}

// foldLoad returns the value that stands for the load v, which may be v.
func (p *folder) foldLoad(v ssa.Value) ssa.Value {
	in := *p.f.Inst(v)
	p.foldAddress(&in)
	if contents := p.foldConstantLoad(&in); contents != ssa.NoValue {
		return contents
	}
	known := p.known.Infer(&in)
	if isVolatile(&in) || !p.eliminatesLoads {
		p.known.Set(v, known)
		return p.place(&in, v)
	}
	version := timeless
	if in.Flags&ssa.FlagReadOnly == 0 {
		version = p.memory.lastChange(p.f, p.aliases, &in)
		if stored := p.forward(p.memory.writes[version].store, &in); stored != ssa.NoValue {
			p.record.Count(loadsForwarded)
			if mayTrapAlone(p.f, p.f.Inst(p.memory.writes[version].store), &in) {
				p.insert(in)
			}
			return stored
		}
		if joined := p.splitLoad(p.memory.writes[version].store, &in); joined != ssa.NoValue {
			return joined
		}
	}
	shared := p.share(&in, v, version, known)
	if shared != v {
		p.record.Count(loadsShared)
	}
	return shared
}

// forward returns what load reads from a store, or NoValue.
func (p *folder) forward(store ssa.Value, load *ssa.Inst) ssa.Value {
	if store == ssa.NoValue {
		return ssa.NoValue
	}
	in := *p.f.Inst(store)
	skipped, ok := p.covering(&in, load)
	v := in.Args[2]
	t := p.f.Type(v)
	whole := t == in.Part && load.Type == load.Part && t.Size() == load.Type.Size()
	switch {
	case !ok:
	case whole && t == load.Type:
		return v
	case whole:
		return p.convert(ssa.OpBitcast, load.Type, v)
	case t.IsInt() && load.Type.IsInt():
		return p.extendPart(load, p.binaryConst(ssa.OpLShr, v, 8*uint64(skipped)))
	}
	return ssa.NoValue
}

// covering is [contains] for a store that has run, which may show that two spellings of an address agree.
func (p *folder) covering(store, load *ssa.Inst) (skipped int64, ok bool) {
	f := p.f
	inMemory := func(in *ssa.Inst) bool {
		return f.Memory.Holds(in) && f.Type(in.Args[1]) == ssa.I32 && in.Offset() >= 0
	}
	if skipped, ok = contains(store, load); ok || store.Args[0] != load.Args[0] || !inMemory(store) || !inMemory(load) {
		return skipped, ok
	}
	distance, known := analysis.Distance(f, store, load)
	return int64(distance), known && int64(distance) <= int64(store.Part.Size()-load.Part.Size())
}

// mayTrapAlone reports whether a load must stay although a store covers it. Their addresses
// agree modulo 2^32, so the load's can be the higher only if its offset alone is past the store's address.
func mayTrapAlone(f *ssa.Func, store, load *ssa.Inst) bool {
	distance, _ := analysis.Distance(f, store, load)
	return load.MayTrap() && int64(load.Offset()) > int64(store.Offset())+int64(distance)
}

// splitLoad returns an i64 that is loaded in halves, or NoValue unless one of them has just been stored.
// A CPU cannot hand a store on to a wider load, which would wait a dozen cycles for it to reach the cache.
func (p *folder) splitLoad(store ssa.Value, load *ssa.Inst) ssa.Value {
	const half = 4
	stored := p.f.Inst(store)
	if p.f.Home[store] != p.block || load.Part != ssa.I64 || stored.Part != ssa.I32 || load.Offset() > math.MaxInt32-2*half {
		return ssa.NoValue
	}
	if distance, known := analysis.Distance(p.f, load, stored); !known || distance != 0 && distance != half {
		return ssa.NoValue
	}
	var halves [2]ssa.Value
	for i := range halves {
		part := *load
		part.Op, part.Type, part.Part, part.Imm = ssa.OpLoad, ssa.I32, ssa.I32, ssa.AccessImm(load.Offset()+int32(i)*half, load.Region())
		halves[i] = p.convert(ssa.OpZExt, ssa.I64, p.foldLoad(p.f.NewValue(part, p.block, p.pos)))
	}
	p.record.Count(loadsSplit)
	return p.binary(ssa.OpOr, halves[0], p.binaryConst(ssa.OpShl, halves[1], 8*half))
}

// extendPart does to the low bytes of v what a load does to those in memory.
func (p *folder) extendPart(load *ssa.Inst, v ssa.Value) ssa.Value {
	v = p.resize(ssa.OpZExt, load.Type, v)
	if load.Op == ssa.OpLoadSigned && load.Part != load.Type {
		return p.emit(signExtension(load.Type, load.Part, v))
	}
	return p.binaryConst(ssa.OpAnd, v, load.Part.Mask())
}

func (p *folder) foldStore(v ssa.Value) {
	folded := *p.f.Inst(v)
	p.foldAddress(&folded)
	in := p.f.Inst(v)
	*in = folded
	if stored := p.f.Inst(in.Args[2]); p.isExtension(in.Args[2]) || stored.Op == ssa.OpTrunc {
		if p.f.Type(stored.Args[0]).Size() >= in.Part.Size() { // the stored bytes are those of its operand
			in.Args[2] = stored.Args[0]
		}
	}
	switch {
	case isVolatile(in):
		p.memory.add(regionsOf(p.aliases, in), ssa.NoValue)
	case p.eliminatesLoads && p.isAlreadyThere(in):
		p.record.Count(storesUnchanged)
		p.f.Disown(v)
		return
	default:
		p.memory.add(regionsOf(p.aliases, in), v)
	}
	p.keep(v)
}

// isAlreadyThere reports whether the value of a store was loaded from or stored
// to the same bytes, which have not changed since.
func (p *folder) isAlreadyThere(store *ssa.Inst) bool {
	f := p.f
	// A store in another region counts too: in C, it may have given the same bytes another type.
	anywhere := *store
	if f.Module != nil {
		anywhere.Imm = ssa.AccessImm(store.Offset(), ssa.AnyRegion)
	}
	version := p.memory.lastChange(f, p.aliases, &anywhere)
	if earlier := f.Inst(p.memory.writes[version].store); earlier.Args[2] == store.Args[2] {
		skipped, ok := contains(earlier, store)
		return ok && skipped == 0
	}
	load := f.Inst(store.Args[2])
	if load.Op != ssa.OpLoad && load.Op != ssa.OpLoadSigned || load.Part != store.Part || load.Imm != store.Imm {
		return false
	}
	_, same := contains(load, store)
	match, found := p.numbers.find(f, load, version)
	return same && found && match.value == store.Args[2]
}

// foldAddress moves constants from the base and the index of an access into its offset.
func (p *folder) foldAddress(in *ssa.Inst) {
	if narrow := p.operandOf(in.Args[1], ssa.OpZExt); p.f.Type(narrow) == ssa.I32 {
		in.Args[1] = narrow // the access extends it anyway
	}
	if c, constant := p.f.IntConst(in.Args[1]); constant {
		p.moveToOffset(in, 1, ssa.NoValue, c)
	}
	if !p.f.Memory.NeedsCheck(in) { // whose base must stay the start of the memory
		p.foldIndexOffset(in)
		p.foldSumInto(in, 0)
	}
	p.foldSumInto(in, 1)
}

// foldSumInto moves the constant of an operand that is an exact sum into the offset.
func (p *folder) foldSumInto(in *ssa.Inst, operand int) {
	if x, c, ok := p.splitExactSum(in.Args[operand]); ok {
		p.moveToOffset(in, operand, x, c)
	}
}

// splitExactSum matches v against x + c, where the sum is known not to wrap.
func (p *folder) splitExactSum(v ssa.Value) (x ssa.Value, c uint64, ok bool) {
	in := p.f.Inst(v)
	if in.Op != ssa.OpAdd && in.Op != ssa.OpOr {
		return ssa.NoValue, 0, false
	}
	x, c, ok = p.withConst(v, in.Op)
	limit := p.known.Of(x).Max()
	if in.Op == ssa.OpOr {
		return x, c, ok && limit&c == 0
	}
	return x, c, ok && (limit <= in.Type.Mask()-c || in.Flags&ssa.FlagNoUnsignedWrap != 0)
}

// moveToOffset makes rest an operand of the access, and adds c to the offset, if it has room.
func (p *folder) moveToOffset(in *ssa.Inst, operand int, rest ssa.Value, c uint64) {
	if offset := int64(in.Offset()) + int64(c); c <= math.MaxInt32 && offset <= math.MaxInt32 {
		in.Args[operand], in.Imm = rest, ssa.AccessImm(int32(offset), in.Region())
		p.record.Count(offsetsFolded)
	}
}

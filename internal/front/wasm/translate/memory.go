package translate

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

func (t *translator) memoryExtent() ssa.Address {
	limits := t.m.Memories[0].Limits
	if t.m.IsImported(module.KindMemory, 0) {
		return t.extent(layout.MemoryExtent, true, limits, regionMemoryExtent)
	}
	return t.extent(layout.Memory, false, limits, regionMemoryExtent)
}

func (t *translator) memoryBase() ssa.Value {
	if t.unit.pinsBase && !t.unit.baseMoves {
		return t.Pinned(pinnedMemory)
	}
	return t.Load(t.pointer, shifted(t.memoryExtent(), layout.ExtentBase))
}

// memoryLength returns the memory's size in bytes, as an i64.
func (t *translator) memoryLength() ssa.Value {
	if limits := t.m.Memories[0].Limits; layout.IsFixed(limits) {
		return t.i64(limits.Min * module.PageSize)
	}
	return t.Load(ssa.I64, shifted(t.memoryExtent(), layout.ExtentLength))
}

// memoryPromise tells the optimizer of the module's memory, if it has one.
func (t *translator) memoryPromise() ssa.Memory {
	if len(t.m.Memories) == 0 {
		return ssa.Memory{}
	}
	limits := t.m.Memories[0].Limits
	m := ssa.Memory{Region: regionHeap, LeastLength: limits.Min * module.PageSize, Unguarded: t.unit.portable, Context: pinnedContext}
	switch {
	case layout.IsFixed(limits):
	case t.m.IsImported(module.KindMemory, 0):
		m.LengthRegion, m.LengthOffset = regionMemoryExtent, layout.ExtentLength
		m.HolderRegion, m.HolderOffset = regionFixed, layout.MemoryExtent
	default:
		m.LengthRegion, m.LengthOffset = regionMemoryExtent, layout.Memory+layout.ExtentLength
	}
	if t.unit.pinsBase && t.unit.baseMoves {
		m.BaseRegister, m.BaseOffset = pinnedMemory, m.LengthOffset-layout.ExtentLength+layout.ExtentBase
	}
	if place := t.unit.Layout.LastIndexes; place != 0 {
		m.LastIndexes, m.NumLastIndexes = place, layout.NumLastIndexes
	}
	return m
}

// checkEnd traps unless index+length, an i32 and an i64, is within the memory.
func (t *translator) checkEnd(index, length ssa.Value) {
	end := t.Emit(ssa.Inst{
		Op: ssa.OpAdd, Type: ssa.I64, Args: [3]ssa.Value{t.widen(index), length},
		Flags: ssa.FlagNoSignedWrap | ssa.FlagNoUnsignedWrap,
	})
	t.TrapIf(t.Compare(ssa.UGt, end, t.memoryLength()), ssa.TrapMemoryBounds)
}

// heap returns the address of size bytes of the memory. Guard pages catch a bad one whatever
// its index and offset. Without them the compiler adds a check, where the offset fits the access.
func (t *translator) heap(index ssa.Value, offset, size uint64) ssa.Address {
	at := ssa.Address{Index: index, Offset: int32(offset), Region: regionHeap}
	if offset > math.MaxInt32-size {
		if t.unit.portable {
			t.checkEnd(index, t.i64(offset+size))
			at.Flags = ssa.FlagNoTrap
		}
		at.Index, at.Offset = t.Binary(ssa.OpAdd, t.asWord(index), t.word(offset)), 0
	}
	at.Base = t.memoryBase()
	return at
}

// operandAddress pops an index, and returns where the current instruction finds a part.
func (t *translator) operandAddress(part ssa.Type) ssa.Address {
	return t.heap(t.pop(), t.in.MemOffset, uint64(part.Size()))
}

func (t *translator) load(r *rule) {
	t.push(t.LoadPart(r.op, t.resultType(), r.part, t.operandAddress(r.part)))
}

func (t *translator) store(r *rule) {
	v := t.pop()
	t.StorePart(r.part, t.operandAddress(r.part), v)
}

func (t *translator) memorySize(*rule) {
	pages := t.Binary(ssa.OpLShr, t.memoryLength(), t.i32(uint32(bits.TrailingZeros(module.PageSize))))
	t.push(t.Convert(ssa.OpTrunc, ssa.I32, pages))
}

// memoryGrow calls a helper if that has a pinned register to write.
func (t *translator) memoryGrow(r *rule) {
	if t.unit.grower == 0 {
		t.service(r)
		return
	}
	t.stack = t.Call(t.unit.grower, &growSignature, t.popN(1), t.stack)
}

var growSignature = ssa.Signature{Params: []ssa.Type{ssa.I32}, Results: []ssa.Type{ssa.I32}}

// grower builds the helper for memory.grow.
func (t *translator) grower(f *ssa.Func) {
	words := t.callGo(layout.MemoryGrow, t.start(f, &growSignature), layout.ServiceWords)
	t.followMemory()
	t.Return(t.Load(ssa.I32, field(words, 0, regionWords)))
}

// followMemory brings the pinned base up to date, after Go may have moved the memory.
func (t *translator) followMemory() {
	if t.unit.pinsBase && t.unit.baseMoves {
		t.pinBase(t.context)
	}
}

// pinBase puts the start of an instance's memory in its register.
func (t *translator) pinBase(context ssa.Value) {
	at := field(context, layout.Memory+layout.ExtentBase, regionFixed)
	if t.unit.portable {
		extent := t.Load(t.pointer, field(context, layout.MemoryExtent, regionFixed))
		at = field(extent, layout.ExtentBase, ssa.AnyRegion) // not in its own region, where the load would stand for the register
	}
	t.Emit(ssa.Inst{Op: ssa.OpWritePinned, Args: [3]ssa.Value{t.Load(t.pointer, at)}, Imm: pinnedMemory})
}

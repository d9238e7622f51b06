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
		return t.extent(layout.ImportedMemory, true, limits, regionMemoryExtent)
	}
	return t.extent(layout.Memory, false, limits, regionMemoryExtent)
}

func (t *translator) memoryBase() ssa.Value {
	if !t.unit.portable {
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
	m := ssa.Memory{Region: regionHeap, LeastLength: limits.Min * module.PageSize, Context: pinnedContext}
	switch {
	case layout.IsFixed(limits):
	case t.m.IsImported(module.KindMemory, 0):
		m.LengthRegion, m.LengthOffset = regionMemoryExtent, layout.ExtentLength
		m.HolderRegion, m.HolderOffset = regionFixed, layout.ImportedMemory
	default:
		m.LengthRegion, m.LengthOffset = regionMemoryExtent, layout.Memory+layout.ExtentLength
	}
	return m
}

// checkEnd traps unless index+length, an i32 and an i64, is within the memory.
func (t *translator) checkEnd(index, length ssa.Value) {
	if n, ok := t.Func.IntConst(length); ok && n == 1 { // which needs no sum
		t.TrapIf(t.Compare(ssa.UGe, t.widen(index), t.memoryLength()), ssa.TrapMemoryBounds)
		return
	}
	end := t.Emit(ssa.Inst{
		Op: ssa.OpAdd, Type: ssa.I64, Args: [3]ssa.Value{t.widen(index), length},
		Flags: ssa.FlagNoSignedWrap | ssa.FlagNoUnsignedWrap,
	})
	t.TrapIf(t.Compare(ssa.UGt, end, t.memoryLength()), ssa.TrapMemoryBounds)
}

// heap returns the address of size bytes of the memory. Guard pages
// catch a bad one whatever its index and offset; portable code checks.
func (t *translator) heap(index ssa.Value, offset, size uint64) ssa.Address {
	at := ssa.Address{Index: index, Offset: int32(offset), Region: regionHeap}
	if t.unit.portable {
		t.checkEnd(index, t.i64(offset+size))
		at.Flags = ssa.FlagNoTrap
	}
	if offset > math.MaxInt32-size {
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

package text

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// instruction encodes in, whose Offset is its place in the text.
func (b *buffer) instruction(in *module.Instruction) {
	b.opcode(in.Op, in.Offset)
	switch kind := in.Op.Info().Imm; kind {
	case module.ImmBlock:
		b.blockType(in.Block)
	case module.ImmLabels:
		b.length(len(in.Labels))
		for _, depth := range in.Labels {
			b.u32(depth)
		}
		b.u32(in.Index)
	case module.ImmLabel, module.ImmFunc, module.ImmLocal, module.ImmGlobal,
		module.ImmTable, module.ImmMemory, module.ImmData, module.ImmElem:
		b.u32(in.Index)
	case module.ImmTypeTable, module.ImmDataMemory, module.ImmElemTable, module.ImmMemories, module.ImmTables:
		b.u32(in.Index)
		b.u32(in.Index2)
	case module.ImmTypes:
		b.u32(in.Index)
		for range in.Index { // any count but 1 is invalid, whatever the types
			b.valType(in.Type)
		}
	case module.ImmHeapType:
		b.valType(in.Type)
	case module.ImmMemArg, module.ImmMemArgLane:
		b.put(in.Align)
		b.u32(uint32(in.MemOffset))
		if kind == module.ImmMemArgLane {
			b.put(in.Lane)
		}
	case module.ImmLane:
		b.put(in.Lane)
	case module.ImmI32:
		b.signed(int64(int32(in.Bits)))
	case module.ImmI64:
		b.signed(int64(in.Bits))
	case module.ImmF32:
		b.bytes = binary.LittleEndian.AppendUint32(b.bytes, uint32(in.Bits))
	case module.ImmF64:
		b.bytes = binary.LittleEndian.AppendUint64(b.bytes, in.Bits)
	case module.ImmV128, module.ImmShuffle:
		b.put(in.Bytes[:]...)
	}
}

func (b *buffer) opcode(op module.Opcode, source int) {
	b.mark(source)
	if prefix, code := op.Encoding(); prefix == 0 {
		b.put(byte(code))
	} else {
		b.put(prefix)
		b.u32(code)
	}
}

func (b *buffer) blockType(t module.BlockType) {
	switch {
	case t.Indexed:
		b.signed(int64(t.Index))
	case t.Result == module.Void:
		b.put(module.EmptyBlockCode)
	default:
		b.valType(t.Result)
	}
}

package text

import (
	"math/bits"
	"sync"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// opcodesByName leaves out what does not start an instruction of its own.
var opcodesByName = sync.OnceValue(func() map[string]module.Opcode {
	byName := make(map[string]module.Opcode, module.NumOpcodes)
	for op := range module.Opcode(module.NumOpcodes) {
		if op.Defined() && op != module.SelectTyped && op != module.Else && op != module.End {
			byName[op.Info().Name] = op
		}
	}
	return byName
})

// instruction reads an operator and its immediates, and for a block its label's identifier.
func (a *assembler) instruction() (in module.Instruction, labelID string) {
	op, found := opcodesByName()[a.Token.Text]
	if !found {
		a.failOperator()
		return module.Instruction{Op: module.Nop}, ""
	}
	in = module.Instruction{Op: op, Offset: a.Next().Offset}
	switch {
	case op.Info().Imm == module.ImmBlock:
		labelID = a.OptionalID().Text
		in.Block = a.blockType()
	case op == module.Select && a.At("result"):
		types := a.typeLists("result", nil)
		in.Op, in.Index = module.SelectTyped, uint32(len(types))
		if len(types) > 0 {
			in.Type = types[0]
		}
	default:
		a.immediates(&in)
	}
	return in, labelID
}

func (a *assembler) failOperator() {
	switch t := a.Token; t.Text {
	case "", "type", "param", "result", "local", "then", "else", "end", "import", "export":
		a.Unexpected("an instruction")
	default:
		a.Fail(t.Offset, "unknown operator %.40s", t.Text)
	}
}

func (a *assembler) immediates(in *module.Instruction) {
	switch info := in.Op.Info(); info.Imm {
	case module.ImmLabel:
		in.Index = a.labelDepth()
	case module.ImmLabels:
		for in.Index = a.labelDepth(); a.atIndex(); in.Index = a.labelDepth() {
			in.Labels = append(in.Labels, in.Index)
		}
	case module.ImmFunc:
		in.Index = a.index(&a.externs[module.KindFunc])
	case module.ImmLocal:
		in.Index = a.index(&a.locals)
	case module.ImmGlobal:
		in.Index = a.index(&a.externs[module.KindGlobal])
	case module.ImmData, module.ImmDataMemory:
		in.Index, a.needsCount = a.index(&a.datas), true
	case module.ImmElem:
		in.Index = a.index(&a.elems)
	case module.ImmTable:
		in.Index = a.optionalTable()
	case module.ImmTables:
		if tables := &a.externs[module.KindTable]; a.atIndex() {
			in.Index, in.Index2 = a.index(tables), a.index(tables)
		}
	case module.ImmElemTable:
		if a.atTwoIndices() {
			in.Index2 = a.optionalTable()
		}
		in.Index = a.index(&a.elems)
	case module.ImmTypeTable:
		in.Index2 = a.optionalTable()
		in.Index = a.indexOf(a.typeUse(nil))
	case module.ImmHeapType:
		in.Type = a.HeapType()
	case module.ImmMemArg:
		a.memArg(in)
	case module.ImmMemArgLane:
		a.memArg(in)
		in.Lane = a.LaneIndex()
	case module.ImmLane:
		in.Lane = a.LaneIndex()
	case module.ImmI32, module.ImmI64, module.ImmF32, module.ImmF64:
		in.Bits = a.Number(scan.FormatOf(info.Result))
	case module.ImmV128:
		in.Bytes = a.vectorConstant()
	case module.ImmShuffle:
		a.Lanes(scan.Format{Bits: 8}, func(bit int) { in.Bytes[bit/8] = a.LaneIndex() })
	}
}

func (a *assembler) optionalTable() uint32 {
	if !a.atIndex() {
		return 0
	}
	return a.index(&a.externs[module.KindTable])
}

func (a *assembler) atTwoIndices() bool {
	ahead := a.Scanner
	ahead.Next()
	return ahead.Token.Kind == scan.ID || ahead.AtNumber()
}

func (a *assembler) blockType() module.BlockType {
	switch use := a.typeUse(nil); {
	case use.named || len(use.Params) > 0 || len(use.Results) > 1:
		return module.BlockType{Index: a.indexOf(use), Indexed: true}
	case len(use.Results) == 1:
		return module.BlockType{Result: use.Results[0]}
	}
	return module.BlockType{}
}

func (a *assembler) memArg(in *module.Instruction) {
	in.MemOffset, _ = a.Attribute("offset=")
	in.Align = in.Op.Info().NaturalAlign()
	source := a.Token.Offset
	if align, found := a.Attribute("align="); found {
		if bits.OnesCount64(align) != 1 {
			a.Fail(source, "alignment must be a power of two")
		}
		in.Align = uint8(bits.TrailingZeros64(align))
	}
}

func (a *assembler) vectorConstant() (bytes [16]byte) {
	lane := a.Shape()
	a.Lanes(lane, func(bit int) {
		value := a.Number(lane)
		for i := range lane.Bits / 8 {
			bytes[bit/8+i] = byte(value >> (8 * i))
		}
	})
	return bytes
}

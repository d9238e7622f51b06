package module

import (
	"fmt"
	"math"
	"strings"
)

// String returns the instruction much as the text format has it, with indexes for names.
func (in *Instruction) String() string {
	return strings.Join(strings.Fields(in.Op.String()+" "+in.immediates()), " ")
}

func (in *Instruction) immediates() string {
	switch in.Op.Info().Imm {
	case ImmBlock:
		return in.Block.String()
	case ImmLabel, ImmFunc, ImmLocal, ImmGlobal, ImmTable, ImmData, ImmElem, ImmDataMemory:
		return fmt.Sprint(in.Index)
	case ImmLabels:
		return fmt.Sprint(bare(in.Labels), " ", in.Index)
	case ImmTypeTable:
		return fmt.Sprintf("%d (type %d)", in.Index2, in.Index)
	case ImmElemTable:
		return fmt.Sprint(in.Index2, in.Index)
	case ImmTables:
		return fmt.Sprint(in.Index, in.Index2)
	case ImmTypes:
		return fmt.Sprintf("(result %v)", in.Type)
	case ImmHeapType:
		return strings.TrimSuffix(in.Type.String(), "ref")
	case ImmMemArg:
		return in.memArg()
	case ImmMemArgLane:
		return fmt.Sprint(in.memArg(), " ", in.Lane)
	case ImmLane:
		return fmt.Sprint(in.Lane)
	case ImmI32:
		return fmt.Sprint(int32(in.Bits))
	case ImmI64:
		return fmt.Sprint(int64(in.Bits))
	case ImmF32:
		return floatText(math.Float32frombits(uint32(in.Bits)))
	case ImmF64:
		return floatText(math.Float64frombits(in.Bits))
	case ImmV128:
		return "i8x16 " + bare(in.Bytes)
	case ImmShuffle:
		return bare(in.Bytes)
	}
	return ""
}

func (in *Instruction) memArg() (text string) {
	if in.MemOffset != 0 {
		text = fmt.Sprint("offset=", in.MemOffset)
	}
	if in.Align != in.Op.Info().NaturalAlign() {
		text += fmt.Sprint(" align=", uint64(1)<<in.Align)
	}
	return text
}

// bare writes a list of numbers without its brackets.
func bare(list any) string { return strings.Trim(fmt.Sprint(list), "[]") }

func floatText[F float32 | float64](x F) string { return strings.ToLower(fmt.Sprint(x)) }

// String returns t as the text format has it, which is nothing if it has no result.
func (t BlockType) String() string {
	switch {
	case t.Indexed:
		return fmt.Sprintf("(type %d)", t.Index)
	case t.Result != Void:
		return fmt.Sprintf("(result %v)", t.Result)
	}
	return ""
}

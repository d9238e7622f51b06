package elf

import (
	"debug/elf"
	"encoding/binary"
	"math"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
)

// DWARF's call frame instructions.
const (
	cfaNop          = 0x00
	cfaAdvance1     = 0x02
	cfaAdvance2     = 0x03
	cfaAdvance4     = 0x04
	cfaOffsetLong   = 0x05
	cfaRestoreLong  = 0x06
	cfaRemember     = 0x0A
	cfaRecall       = 0x0B
	cfaDefine       = 0x0C
	cfaDefineOffset = 0x0E
	cfaAdvance      = 0x40 // these have an operand in their low 6 bits
	cfaOffset       = 0x80
	cfaRestore      = 0xC0
)

const (
	savedSize        = 8    // the unit of the places of saved registers
	minusSavedSize   = 0x78 // as a signed LEB128
	pcRelativeSigned = 0x1B // how an entry gives its function: DW_EH_PE_pcrel | DW_EH_PE_sdata4
)

// ehFrame returns the unwind tables: one common entry, and an entry for each function.
func (w *writer) ehFrame() *object.Section {
	le := binary.LittleEndian
	s := &object.Section{Name: ".eh_frame", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC, Align: 8}
	// The length, the mark of a common entry, the version, the augmentation, and the units of code and data.
	s.Bytes = append(make([]byte, 8), 1, 'z', 'R', 0, 1, minusSavedSize, w.machine.returnAddress, 1, pcRelativeSigned)
	s.Bytes = endEntry(append(s.Bytes, w.machine.atEntry...), 0)
	for _, symbol := range w.Symbols {
		if symbol.Func == nil {
			continue
		}
		// The length, the distance back to the common entry, the function, its size, and no augmentation.
		start := len(s.Bytes)
		s.Bytes = le.AppendUint32(le.AppendUint32(s.Bytes, 0), uint32(start+4))
		s.Relocs = append(s.Relocs, object.Reloc{Offset: int64(len(s.Bytes)), Kind: object.Distance32, Section: symbol.Section, Addend: symbol.Offset})
		s.Bytes = append(le.AppendUint32(le.AppendUint32(s.Bytes, 0), uint32(symbol.Size)), 0)
		s.Bytes = endEntry(w.appendSteps(s.Bytes, &symbol.Func.Code), start)
	}
	return s
}

// endEntry pads the entry that begins at start, and fills in its length.
func endEntry(out []byte, start int) []byte {
	for len(out)%8 != 0 {
		out = append(out, cfaNop)
	}
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-4))
	return out
}

func (w *writer) appendSteps(out []byte, code *codegen.Code) []byte {
	at, base := uint32(0), w.machine.stackPointer
	remembered := base
	for _, step := range code.Unwind {
		if step.Offset == 0 || step.Offset >= code.DataOffset { // it is as at entry, or it no longer matters
			continue
		}
		out, at = appendAdvance(out, step.Offset-at), step.Offset
		switch step.Kind {
		case codegen.UnwindSaved:
			out = binary.AppendUvarint(appendAbout(out, cfaOffset, cfaOffsetLong, step.Reg), uint64(step.Depth/savedSize))
		case codegen.UnwindRestored:
			out = appendAbout(out, cfaRestore, cfaRestoreLong, step.Reg)
		case codegen.UnwindRemember:
			out, remembered = append(out, cfaRemember), base
		case codegen.UnwindRecall:
			out, base = append(out, cfaRecall), remembered
		case codegen.UnwindFromSP:
			step.Reg = w.machine.stackPointer
			fallthrough
		default:
			out, base = appendFrameBase(out, base, step), step.Reg
		}
	}
	return out
}

// appendAbout appends an instruction that names a register, in its short form if that has room.
func appendAbout(out []byte, short, long, reg byte) []byte {
	if reg < cfaAdvance {
		return append(out, short|reg)
	}
	return append(out, long, reg)
}

func appendFrameBase(out []byte, oldBase uint8, step codegen.UnwindStep) []byte {
	if step.Reg == oldBase {
		out = append(out, cfaDefineOffset)
	} else {
		out = append(out, cfaDefine, step.Reg)
	}
	return binary.AppendUvarint(out, uint64(step.Depth))
}

func appendAdvance(out []byte, distance uint32) []byte {
	switch {
	case distance == 0:
		return out
	case distance < cfaAdvance:
		return append(out, cfaAdvance|byte(distance))
	case distance <= math.MaxUint8:
		return append(out, cfaAdvance1, byte(distance))
	case distance <= math.MaxUint16:
		return binary.LittleEndian.AppendUint16(append(out, cfaAdvance2), uint16(distance))
	}
	return binary.LittleEndian.AppendUint32(append(out, cfaAdvance4), distance)
}

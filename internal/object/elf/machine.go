package elf

import (
	"debug/elf"
	"encoding/binary"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
)

// machine is what an object needs to know of an instruction set.
type machine struct {
	number elf.Machine
	fields []uint32 // types of relocation, by object.RelocKind
	// reference returns the relocation for a reference in code.
	reference func(codegen.Reloc) (t uint32, addend int64)
	// patch completes a direct reference at the start of code, given the distance from there to its symbol.
	patch func(code []byte, reloc codegen.Reloc, distance int64)

	stackPointer, returnAddress uint8  // as DWARF numbers them
	atEntry                     []byte // the call frame instructions that hold when a function begins
}

var machines = map[abi.Arch]*machine{abi.AMD64: &amd64}

var amd64 = machine{
	number: elf.EM_X86_64,
	fields: []uint32{
		object.Address64: uint32(elf.R_X86_64_64), object.Address32: uint32(elf.R_X86_64_32),
		object.Distance32: uint32(elf.R_X86_64_PC32), object.ThreadOffset64: uint32(elf.R_X86_64_DTPOFF64),
	},
	reference: func(reloc codegen.Reloc) (uint32, int64) {
		return uint32(amd64References[reloc.Via]), amd64Addend(reloc)
	},
	patch: func(code []byte, reloc codegen.Reloc, distance int64) {
		binary.LittleEndian.PutUint32(code, uint32(distance+amd64Addend(reloc)))
	},
	stackPointer: 7, returnAddress: 16,
	atEntry: []byte{cfaDefine, 7, 8, cfaOffset | 16, 1},
}

// Code reads the GOT only with a 64-bit mov, which the linker may turn into a lea.
var amd64References = [...]elf.R_X86_64{
	codegen.Direct: elf.R_X86_64_PC32, codegen.ViaPLT: elf.R_X86_64_PLT32, codegen.ViaGOT: elf.R_X86_64_REX_GOTPCRELX,
	codegen.ViaThreadOffset: elf.R_X86_64_GOTTPOFF, codegen.ViaThreadIndex: elf.R_X86_64_TLSGD, codegen.ViaThreadFinder: elf.R_X86_64_PLT32,
}

// amd64Addend relies on a reference's kind being the distance from its field to the end of its instruction.
func amd64Addend(reloc codegen.Reloc) int64 { return int64(reloc.Addend) - int64(reloc.Kind) }

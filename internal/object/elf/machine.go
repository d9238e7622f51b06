package elf

import (
	"debug/elf"
	"encoding/binary"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/target/arm64"
)

// machine is what an object needs to know of an instruction set.
type machine struct {
	number elf.Machine
	fields []uint32 // types of relocation, by object.RelocKind
	// reference returns the relocation for a reference in code.
	reference func(codegen.Reloc) (t uint32, addend int64)
	// patch completes a direct reference at the start of code, given the distance
	// from there to its symbol, and reports whether it could.
	patch func(code []byte, reloc codegen.Reloc, distance int64) bool
	// marksData says that symbols tell the data in a section of code from the instructions.
	marksData bool

	stackPointer, returnAddress uint8  // as DWARF numbers them
	atEntry                     []byte // the call frame instructions that hold when a function begins
}

var machines = map[abi.Arch]*machine{abi.AMD64: &amd64, abi.ARM64: &aarch64}

var amd64 = machine{
	number: elf.EM_X86_64,
	fields: []uint32{
		object.Address64: uint32(elf.R_X86_64_64), object.Address32: uint32(elf.R_X86_64_32),
		object.Distance32: uint32(elf.R_X86_64_PC32), object.ThreadOffset64: uint32(elf.R_X86_64_DTPOFF64),
	},
	reference: func(reloc codegen.Reloc) (uint32, int64) {
		return uint32(amd64References[reloc.Via]), amd64Addend(reloc)
	},
	patch: func(code []byte, reloc codegen.Reloc, distance int64) bool {
		binary.LittleEndian.PutUint32(code, uint32(distance+amd64Addend(reloc)))
		return true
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

var aarch64 = machine{
	number: elf.EM_AARCH64,
	fields: []uint32{
		object.Address64: uint32(elf.R_AARCH64_ABS64), object.Address32: uint32(elf.R_AARCH64_ABS32), object.Distance32: uint32(elf.R_AARCH64_PREL32),
	},
	reference: func(reloc codegen.Reloc) (uint32, int64) {
		return uint32(aarch64References[reloc.Via][reloc.Kind]), int64(reloc.Addend)
	},
	patch: func(code []byte, reloc codegen.Reloc, distance int64) bool {
		return reloc.Kind == arm64.RefCall && arm64.PatchCall(code, int(distance))
	},
	marksData:    true,
	stackPointer: 31, returnAddress: 30,
	atEntry: []byte{cfaDefine, 31, 0},
}

var aarch64References = [...][arm64.NumRefs]elf.R_AARCH64{
	codegen.Direct: {
		arm64.RefCall: elf.R_AARCH64_CALL26, arm64.RefJump: elf.R_AARCH64_JUMP26,
		arm64.RefPage: elf.R_AARCH64_ADR_PREL_PG_HI21, arm64.RefAdd: elf.R_AARCH64_ADD_ABS_LO12_NC,
		arm64.RefAccess8: elf.R_AARCH64_LDST8_ABS_LO12_NC, arm64.RefAccess16: elf.R_AARCH64_LDST16_ABS_LO12_NC,
		arm64.RefAccess32: elf.R_AARCH64_LDST32_ABS_LO12_NC, arm64.RefAccess64: elf.R_AARCH64_LDST64_ABS_LO12_NC,
		arm64.RefAccess128: elf.R_AARCH64_LDST128_ABS_LO12_NC,
	},
	codegen.ViaGOT: {arm64.RefPage: elf.R_AARCH64_ADR_GOT_PAGE, arm64.RefAccess64: elf.R_AARCH64_LD64_GOT_LO12_NC},
	codegen.ViaThreadOffset: {
		arm64.RefPage: elf.R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, arm64.RefAccess64: elf.R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
	},
	codegen.ViaThreadIndex: {
		arm64.RefPage: elf.R_AARCH64_TLSDESC_ADR_PAGE21, arm64.RefAccess64: elf.R_AARCH64_TLSDESC_LD64_LO12_NC,
		arm64.RefAdd: elf.R_AARCH64_TLSDESC_ADD_LO12_NC, arm64.RefCall: elf.R_AARCH64_TLSDESC_CALL,
	},
}

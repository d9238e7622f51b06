package native

import "encoding/binary"

// The field of b and bl has so many bits, and counts from so many bytes past them.
const branchBits, branchOrigin = 24, 8

var stubCode = [...]uint32{
	0xE24FC008, // adr r12, .
	0xE59CF010, // ldr pc, [r12, #16]
}

// IsCall reports whether the reference to a function at an offset in some code is a call or a jump, and not its address.
func IsCall(code []byte, offset int) bool {
	return binary.LittleEndian.Uint32(code[offset:])>>25&7 == 5
}

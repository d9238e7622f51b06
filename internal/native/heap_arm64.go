package native

import "encoding/binary"

// The field of b and bl has so many bits, and counts from themselves.
const branchBits, branchOrigin = 26, 0

var stubCode = [...]uint32{
	0x10000011, // adr x17, .
	0xF9400A30, // ldr x16, [x17, #16]
	0xD61F0200, // br x16
}

// IsCall reports whether the reference to a function at an offset in some code is a call or a jump, and not its address.
func IsCall(code []byte, offset int) bool {
	const linkBit, jump = 1 << 31, 5 << 26
	return binary.LittleEndian.Uint32(code[offset:])&^(linkBit|branchDistance) == jump
}

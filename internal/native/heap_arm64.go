package native

import (
	"encoding/binary"
	"sync/atomic"
)

// branchDistance is the field of b and bl, in words.
const branchDistance = 1<<26 - 1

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

// Redirect changes the calls that reach, even while they are running: the architecture allows that for b and bl.
func (h *CodeHeap) Redirect(calls []Redirection) {
	for _, r := range calls {
		if words := (r.To - r.Reference) / 4; words<<6>>6 == words {
			instruction := variable[uint32](h, int(r.Reference))
			atomic.StoreUint32(instruction, *instruction&^branchDistance|uint32(words)&branchDistance)
			flushInstructions(h.text[r.Reference:][:4])
		}
	}
}

//go:build riscv64 || loong64

package native

import "encoding/binary"

// IsCall reports whether the pair of instructions at an offset in some code is a call or a jump, and not a function's address.
func IsCall(code []byte, offset int) bool {
	return binary.LittleEndian.Uint32(code[offset+4:])&opcodeMask == jumpOpcode
}

// Redirect leaves calls as they are, since two instructions cannot be changed at once.
func (h *CodeHeap) Redirect([]Redirection) {}

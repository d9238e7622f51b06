//go:build arm || arm64

package native

import "sync/atomic"

// branchDistance is the field of b and bl, in words.
const branchDistance = 1<<branchBits - 1

// Redirect changes the calls that reach, even while they are running: both architectures allow that for b and bl.
func (h *CodeHeap) Redirect(calls []Redirection) {
	const unused = 32 - branchBits
	for _, r := range calls {
		if words := (r.To - r.Reference - branchOrigin) / 4; words<<unused>>unused == words {
			instruction := variable[uint32](h, int(r.Reference))
			atomic.StoreUint32(instruction, *instruction&^branchDistance|uint32(words)&branchDistance)
			flushInstructions(h.text[r.Reference:][:4])
		}
	}
}

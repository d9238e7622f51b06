package abi

import "math/bits"

// A call of [RoutineHost] with one of these as its first integer is for the
// engine, and no host sees it. Each fits in this process's pointers, and none is the address of a word, or a small number.
const (
	// ResolveRequest comes from a stub that has no code yet, with its address and its caller's SP less 8.
	ResolveRequest = 0x686F_6E65_7469_6500>>(64-bits.UintSize) + iota
	// HotRequest comes from a first tier, with its function's address, and the block of a
	// loop's header or of the entry. The answer is the address of a continuation there, or 0.
	HotRequest
	// ContinueRequest is like HotRequest, but waits for the continuation.
	ContinueRequest
)

// IsRequest reports whether the first integer of a call of [RoutineHost] is one of the requests.
func IsRequest(x uint64) bool { return ResolveRequest <= x && x <= ContinueRequest }

package abi

// A call of [RoutineHost] with one of these as its first integer is for the
// engine, and no host sees it. Neither is an address, or a small number.
const (
	// ResolveRequest comes from a stub that has no code yet, with its address and its caller's SP less 8.
	ResolveRequest = 0x686F_6E65_7469_6500 + iota
)

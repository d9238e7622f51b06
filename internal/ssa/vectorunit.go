package ssa

// VectorUnit is what the optimizer knows of a target's vectors. The zero VectorUnit has none.
type VectorUnit struct {
	Widest Type
	// Few says that the CPU has too few vector pipes for a loop to gain much by doing two vectors a round.
	Few bool
	// Cost returns about how many instructions an operation on lanes takes. If it is nil, each takes one.
	Cost func(op Op, lane Type) int
}

// UpperTwice is the pattern of a shuffle that repeats the upper 8 bytes. Joined to its
// operand, it spreads that over a v256, which a target may fold into an extension.
var UpperTwice = Vector{8, 9, 10, 11, 12, 13, 14, 15, 8, 9, 10, 11, 12, 13, 14, 15}

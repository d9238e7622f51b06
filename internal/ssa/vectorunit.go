package ssa

// VectorUnit is what the optimizer knows of a target's vectors. The zero VectorUnit has none.
type VectorUnit struct {
	Widest Type
	// Cost returns about how many instructions an operation on lanes takes. If it is nil, each takes one.
	Cost func(op Op, lane Type) int
}

package built

// The structs in which arguments cross between Go and generated code, by their number.
type (
	Args0           struct{}
	Args1[A any]    struct{ A A }
	Args2[A, B any] struct {
		A A
		B B
	}
	Args3[A, B, C any] struct {
		A A
		B B
		C C
	}
	Args4[A, B, C, D any] struct {
		A A
		B B
		C C
		D D
	}
	Args5[A, B, C, D, E any] struct {
		A A
		B B
		C C
		D D
		E E
	}
	Args6[A, B, C, D, E, F any] struct {
		A A
		B B
		C C
		D D
		E E
		F F
	}
)

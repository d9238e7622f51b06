package dense

// Arena hands out slices from a few large blocks. They last until it is reset.
type Arena[T any] struct {
	block []T // its length is what has been handed out
}

// maxGrowth limits how many elements a new block has to spare.
const maxGrowth = 1 << 20

// Reset lets the arena hand out its latest block again.
func (a *Arena[T]) Reset() { a.block = a.block[:0] }

// Alloc returns an empty slice with room for exactly n elements.
func (a *Arena[T]) Alloc(n int) []T {
	used := len(a.block)
	if used+n > cap(a.block) {
		a.block, used = make([]T, 0, n+min(2*cap(a.block), maxGrowth)), 0
	}
	a.block = a.block[:used+n]
	return a.block[used : used : used+n]
}

// Clone returns a copy of s.
func (a *Arena[T]) Clone(s []T) []T { return append(a.Alloc(len(s)), s...) }

package dense

// Arena hands out slices from a few large blocks. They last until it is reset.
type Arena[T any] struct {
	block []T // its length is what has been handed out
}

// maxGrowth limits how many elements a new block has to spare.
const maxGrowth = 1 << 20

// Reset lets the arena hand out its latest block again.
func (a *Arena[T]) Reset() { a.block = a.block[:0] }

// Reserve makes sure that the next n elements take no further allocation.
func (a *Arena[T]) Reserve(n int) {
	if len(a.block)+n > cap(a.block) {
		a.block = make([]T, 0, n+min(2*cap(a.block), maxGrowth))
	}
}

// Alloc returns an empty slice with room for exactly n elements.
func (a *Arena[T]) Alloc(n int) []T {
	a.Reserve(n)
	used := len(a.block)
	a.block = a.block[:used+n]
	return a.block[used : used : used+n]
}

// Clone returns a copy of s.
func (a *Arena[T]) Clone(s []T) []T { return append(a.Alloc(len(s)), s...) }

// Replace returns a copy of s in the storage of old, or in the arena if that is too small.
func (a *Arena[T]) Replace(old, s []T) []T {
	if len(s) > cap(old) {
		old = a.Alloc(max(len(s), 2*cap(old)))
	}
	return append(old[:0], s...)
}

// Grow makes room in a list for n more elements. A short list moves into the
// arena, so that thousands of them are a few objects to the collector.
func (a *Arena[T]) Grow(list *[]T, n int) {
	if len(*list)+n > cap(*list) {
		a.move(list, n)
	}
}

func (a *Arena[T]) move(list *[]T, more int) {
	const least, longest, firstBlock = 2, 256, 64
	n := max(len(*list)+more, 2*cap(*list), least)
	if n > longest {
		*list = append(make([]T, 0, n), *list...)
		return
	}
	if a.block == nil {
		a.Reserve(firstBlock)
	}
	*list = append(a.Alloc(n), *list...)
}

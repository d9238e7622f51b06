package parse

// arena allocates values in chunks, which grow so that small units stay small.
type arena[T any] struct {
	free  []T
	chunk int
}

func (a *arena[T]) take(n int) []T {
	if len(a.free) < n {
		a.chunk = min(2*a.chunk+16, 2048)
		a.free = make([]T, max(a.chunk, n))
	}
	taken := a.free[:n:n]
	a.free = a.free[n:]
	return taken
}

func (a *arena[T]) new() *T { return &a.take(1)[0] }

func (a *arena[T]) clone(values []T) []T {
	list := a.take(len(values))
	copy(list, values)
	return list
}

// stack is storage for lists that are built inside one another. A list starts at
// the stack's length, its mark.
type stack[T any] []T

func (s *stack[T]) push(v T) { *s = append(*s, v) }

// cut removes the list that starts at mark. The result is valid until the next push.
func (s *stack[T]) cut(mark int) []T {
	list := (*s)[mark:]
	*s = (*s)[:mark]
	return list
}

// Package dense holds the few helpers behind the compiler's side tables: slices
// that a worker keeps from one function to the next, and bit sets.
package dense

// Room returns an empty slice with room for n elements, reusing s if it can.
func Room[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, 0, max(n, 2*cap(s)))
	}
	return s[:0]
}

// Sized returns a slice of length n with unspecified contents, reusing s if it can.
func Sized[T any](s []T, n int) []T { return Room(s, n)[:n] }

// Zeroed returns a slice of n zeros, reusing s if it can.
func Zeroed[T any](s []T, n int) []T {
	s = Sized(s, n)
	clear(s)
	return s
}

// Filled returns a slice of n copies of x, reusing s if it can.
func Filled[T any](s []T, n int, x T) []T {
	s = Sized(s, n)
	for i := range s {
		s[i] = x
	}
	return s
}

// Extend lengthens *s by one element and returns it. The element keeps what it
// held before the slice was shortened, so that its own storage can be reused.
func Extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = append(make([]T, 0, 2*n+1), *s...) // append alone grows large slices by a quarter, and copies more
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

// Pop removes the last element of *s and returns it.
func Pop[T any](s *[]T) T {
	n := len(*s) - 1
	last := (*s)[n]
	*s = (*s)[:n]
	return last
}

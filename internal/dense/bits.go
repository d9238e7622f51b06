package dense

// Bits is a set of small integers.
type Bits []uint64

// Reset empties the set, and makes room for the integers below n.
func (s *Bits) Reset(n int) { *s = Zeroed(*s, (n+63)/64) }

// Has reports whether i is in the set.
func (s Bits) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add puts i into the set.
func (s Bits) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Bits) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Package align lines up two versions of a text, to show what changed.
package align

import "slices"

// Pair is a row of an alignment: the index of a line in each version. A line
// that only one version has is paired with [None].
type Pair struct{ Old, New int }

// None stands for the missing half of a [Pair].
const None = -1

// Same reports whether both versions have the line.
func (p Pair) Same() bool { return p.Old != None && p.New != None }

// horizon is how many edits one search explores before it settles for the path
// that got furthest. Time is so at most the number of lines times the horizon.
const horizon = 256

// Lines aligns two versions by Myers's algorithm. The alignment has the fewest
// possible edits, unless those are more than a few hundred.
func Lines[T comparable](before, after []T) []Pair {
	var pairs []Pair
	s := search[T]{}
	for i, j := 0, 0; i < len(before) || j < len(after); {
		s.before, s.after = before[i:], after[j:]
		edits, diagonal := s.explore()
		x, start := s.reach(edits, diagonal), len(pairs)
		pairs = s.retrace(pairs, edits, diagonal, i, j)
		slices.Reverse(pairs[start:])
		i, j = i+x, j+x-diagonal
	}
	return pairs
}

// search walks the grid where x counts lines of before, y those of after, and a diagonal has one x-y.
type search[T comparable] struct {
	before, after []T
	furthest      []int // x, or None: for d edits, the d+1 diagonals from -d to d in steps of 2
}

func (s *search[T]) reach(edits, diagonal int) int {
	if diagonal < -edits || diagonal > edits {
		return None
	}
	return s.furthest[edits*(edits+1)/2+(diagonal+edits)/2]
}

// lastEdit returns the x at which the best path with so many edits enters a diagonal, and the diagonal that it comes from.
func (s *search[T]) lastEdit(edits, diagonal int) (x, from int) {
	if edits == 0 {
		return 0, 0
	}
	x = None
	if left := s.reach(edits-1, diagonal-1); left != None && left < len(s.before) {
		x, from = left+1, diagonal-1
	}
	if above := s.reach(edits-1, diagonal+1); above != None && above >= x && above-diagonal <= len(s.after) {
		x, from = above, diagonal+1
	}
	return x, from
}

// explore returns where the best path ends.
func (s *search[T]) explore() (edits, best int) {
	s.furthest = s.furthest[:0]
	for ; ; edits++ {
		progress := None
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			x, _ := s.lastEdit(edits, diagonal)
			for x != None && x < len(s.before) && x-diagonal < len(s.after) && s.before[x] == s.after[x-diagonal] {
				x++
			}
			s.furthest = append(s.furthest, x)
			if x != None && 2*x-diagonal > progress {
				progress, best = 2*x-diagonal, diagonal
			}
		}
		if edits == horizon || progress == len(s.before)+len(s.after) {
			return edits, best
		}
	}
}

// retrace appends a path's pairs, the last first, with i and j added to their indexes.
func (s *search[T]) retrace(pairs []Pair, edits, diagonal, i, j int) []Pair {
	for ; edits >= 0; edits-- {
		entry, from := s.lastEdit(edits, diagonal)
		for x := s.reach(edits, diagonal) - 1; x >= entry; x-- {
			pairs = append(pairs, Pair{i + x, j + x - diagonal})
		}
		if from < diagonal {
			pairs = append(pairs, Pair{i + entry - 1, None})
		} else if from > diagonal {
			pairs = append(pairs, Pair{None, j + entry - diagonal - 1})
		}
		diagonal = from
	}
	return pairs
}

// Hunks returns the runs of changed pairs, each with up to context others on either side.
func Hunks(pairs []Pair, context int) [][]Pair {
	var hunks [][]Pair
	start, end := 0, 0
	for i, pair := range pairs {
		if pair.Same() {
			continue
		}
		if hunks == nil || i-context > end {
			start, hunks = max(0, i-context), append(hunks, nil)
		}
		end = min(len(pairs), i+context+1)
		hunks[len(hunks)-1] = pairs[start:end]
	}
	return hunks
}

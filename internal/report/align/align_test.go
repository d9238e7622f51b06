package align

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// checkAlignment returns how many lines are paired, once it has seen each line exactly once and in order.
func checkAlignment(t rapid.TB, before, after []int) (common int) {
	next := Pair{}
	for _, pair := range Lines(before, after) {
		if pair.Old != None && pair.Old != next.Old || pair.New != None && pair.New != next.New || pair == (Pair{None, None}) {
			t.Fatalf("got %v where %v is next", pair, next)
		}
		if pair.Same() {
			if common++; before[pair.Old] != after[pair.New] {
				t.Fatalf("%v pairs lines that differ", pair)
			}
		}
		next = Pair{max(next.Old, pair.Old+1), max(next.New, pair.New+1)}
	}
	if next != (Pair{len(before), len(after)}) {
		t.Fatalf("stopped at %v", next)
	}
	return common
}

func longestCommon(a, b []int) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			if x == y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return row[len(b)]
}

func TestShortTextsAlignOptimally(t *testing.T) {
	text := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 60)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if got, want := checkAlignment(t, before, after), longestCommon(before, after); got != want {
			t.Fatalf("%d lines in common, want %d", got, want)
		}
	})
}

func TestPastTheHorizon(t *testing.T) {
	const n = 30_000
	var before, edited, unrelated []int
	for i := range n {
		before, edited, unrelated = append(before, i), append(edited, i), append(unrelated, -1)
		if i%3 == 0 {
			edited[i] = -1
		}
	}
	if common := checkAlignment(t, before, edited); common != n*2/3 {
		t.Errorf("%d lines in common, want %d", common, n*2/3)
	}
	checkAlignment(t, before, unrelated)
	checkAlignment(t, nil, before)
	checkAlignment(t, before, before[:1])
}

func TestHunks(t *testing.T) {
	got := Hunks(Lines([]byte("abcdefgh"), []byte("bcdefxgh")), 1)
	want := [][]Pair{{{0, None}, {1, 0}}, {{5, 4}, {None, 5}, {6, 6}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

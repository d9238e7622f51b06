package dense_test

import (
	"slices"
	"testing"

	"github.com/honejit/hone/internal/dense"
)

func TestSlicesReuseStorage(t *testing.T) {
	first := dense.Filled(nil, 4, 7)
	if !slices.Equal(first, []int{7, 7, 7, 7}) {
		t.Errorf("Filled gave %v", first)
	}
	if second := dense.Zeroed(first, 3); !slices.Equal(second, []int{0, 0, 0}) || &second[0] != &first[0] {
		t.Errorf("Zeroed gave %v, or new storage", second)
	}
	if n := len(dense.Sized(first, 100)); n != 100 {
		t.Errorf("Sized gave %d elements", n)
	}
}

func TestExtendKeepsWhatPopLeft(t *testing.T) {
	var stack []int
	for i := range 10 {
		*dense.Extend(&stack) = i
	}
	if dense.Pop(&stack) != 9 || dense.Pop(&stack) != 8 || *dense.Extend(&stack) != 8 || len(stack) != 9 {
		t.Errorf("the stack is %v", stack)
	}
}

func TestBits(t *testing.T) {
	var set dense.Bits
	expect := func(want ...int) {
		t.Helper()
		for i := range 129 {
			if set.Has(i) != slices.Contains(want, i) {
				t.Errorf("Has(%d) is wrong of %v", i, want)
			}
		}
	}
	set.Reset(129)
	for _, i := range []int{0, 63, 64, 128} {
		set.Add(i)
	}
	set.Remove(64)
	set.Remove(65)
	expect(0, 63, 128)
	set.Reset(129)
	expect()
}

func TestListsGrowInAnArena(t *testing.T) {
	var arena dense.Arena[int]
	var lists, want [3][]int
	for i := range 1000 { // far enough for a list to leave the arena
		k := i % len(lists)
		arena.Grow(&lists[k], 1)
		if len(lists[k]) == cap(lists[k]) {
			t.Fatalf("a list of %d has no room", len(lists[k]))
		}
		lists[k], want[k] = append(lists[k], i), append(want[k], i)
	}
	if !slices.EqualFunc(lists[:], want[:], slices.Equal) {
		t.Error("the lists have overwritten each other")
	}
	if short := arena.Replace(lists[0], []int{7}); !slices.Equal(short, []int{7}) || &short[0] != &lists[0][0] {
		t.Errorf("Replace gave %v, or new storage", short)
	}
	if long := arena.Replace(nil, want[1]); !slices.Equal(long, want[1]) || &long[0] == &want[1][0] {
		t.Error("Replace did not make a copy")
	}
}

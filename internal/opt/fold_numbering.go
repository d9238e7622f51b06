package opt

import (
	"math/bits"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// The table may forget, which costs only a missed match. So a huge function
// still works within the processor's cache, and no input makes a search long.
const (
	maxValueTable = 1 << 15
	maxProbes     = 8
)

// valueTable is an open-addressed hash table that finds the latest value with
// the same operation and operands as an instruction. It needs no scopes: in a
// preorder walk, a value that has stopped dominating never does so again.
type valueTable struct {
	entries []valueEntry // the length is a power of two
}

type valueEntry struct {
	hash   uint32
	memory memoryVersion // that a load read
	value  ssa.Value
}

// valueMatch is the result of a search: the entry for an instruction, and where it belongs.
type valueMatch struct {
	valueEntry
	index uint32
}

func (t *valueTable) reset(values int) {
	t.entries = dense.Zeroed(t.entries, min(1<<bits.Len(uint(values)), maxValueTable))
}

func (t *valueTable) find(f *ssa.Func, in *ssa.Inst, memory memoryVersion) (match valueMatch, found bool) {
	key := valueKey(in)
	hash, mask := key.Hash()+uint32(memory)*maxProbes, uint32(len(t.entries)-1)
	match.valueEntry = valueEntry{hash: hash, memory: memory}
	for probe := range uint32(maxProbes) {
		match.index = (hash + probe) & mask
		entry := &t.entries[match.index]
		if entry.value == ssa.NoValue {
			return match, false
		}
		if entry.hash == hash && entry.memory == memory && valueKey(f.Inst(entry.value)) == key {
			match.value = entry.value
			return match, true
		}
	}
	match.index = (hash + hash>>24%maxProbes) & mask // evict one, at random
	return match, false
}

// put makes v the value that the same search finds from now on.
func (t *valueTable) put(match valueMatch, v ssa.Value) {
	match.value = v
	t.entries[match.index] = match.valueEntry
}

// valueKey returns the same instruction for all spellings of a computation.
func valueKey(in *ssa.Inst) ssa.Inst {
	key := *in
	key.Flags = 0
	if key.Args[0] > key.Args[1] {
		commute(&key)
	}
	return key
}

package wasm

import (
	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/ssa"
)

// A function that is compiled on demand gets a better address with its final code. An instance
// takes such addresses into its tables when it is called, calls the host or pauses. Its group's lock is
// then held, so no table changes under another thread. An old address only costs a jump.

// addressAge says whether to go through an instance's tables.
type addressAge struct {
	program *engine.Program
	moves   uint32 // of the program, when it last did
	credit  uint64 // how many elements it may visit, by the time that has passed since they went stale
}

// How many elements it is worth visiting for each event, so that doing so takes a small share of the time.
const (
	callWorth  = 4
	pauseWorth = 1 << 15
)

// Paused implements [engine.EntryHost].
func (d *dispatcher) Paused() {
	in := (*Instance)(d)
	in.renewAddresses(pauseWorth)
	for _, member := range in.root().members {
		if linked := member.Value(); linked != nil && linked != in && linked.address != 0 && !linked.released {
			linked.renewAddresses(pauseWorth)
		}
	}
}

// renewAddresses gives the instance's functions, in the tables that it has, their best addresses.
func (in *Instance) renewAddresses(worth uint64) {
	if in.addresses.moves != in.addresses.program.Moves() {
		in.renewStaleAddresses(worth)
	}
}

func (in *Instance) renewStaleAddresses(worth uint64) {
	program, age := in.code.program, &in.addresses
	moves := program.Moves()
	var elements uint64
	for _, table := range in.tables {
		elements += table.Size()
	}
	if age.credit += worth; age.credit < elements {
		return
	}
	age.moves, age.credit = moves, 0
	for _, table := range in.tables {
		for i := uint64(0); i < table.Size() && table.typ.Elem == TypeFuncRef; i++ {
			if e := table.entry(i); e[entryRef]&^funcIndexMask == in.firstRef {
				e[entryCode] = program.Address(ssa.Symbol(e[entryRef] & funcIndexMask))
			}
		}
	}
}

package wasm

import (
	"maps"
	"slices"
	"weak"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/front/wasm/module"
)

// A closed instance is released once no open one can reach it, through imports
// or through funcrefs in tables and globals. Likewise the group lets go of an
// open one whose funcrefs nobody has, so that the collector can tell whether it
// was dropped. A sweep finds out both. It runs only while no guest of the group
// does, so no funcref is on a stack.

// sharing says whether an instance exchanges funcrefs with others.
type sharing uint8

const (
	sharingNever sharing = iota
	sharingHeld          // it is in group.held
	sharingLetGo         // no other has its funcrefs, until it runs again
)

// sweepShare is the share of a group that must change before a sweep is worth its time.
const sweepShare = 16

// retire releases a closed instance, now or when it is no longer needed.
func (g *group) retire(in *Instance) {
	if in.sharing == sharingHeld || in.isImported {
		g.retired = append(g.retired, in)
	} else {
		g.release(in)
	}
	g.changes++
	g.sweepIfDue()
}

func (g *group) release(in *Instance) {
	delete(g.members, in.firstRef)
	delete(g.held, in)
	in.release()
}

func (g *group) sweepIfDue() {
	if g.members == nil || g.changes*sweepShare < len(g.members) {
		return
	}
	g.changes = 0
	maps.DeleteFunc(g.members, func(_ uint64, member weak.Pointer[Instance]) bool { return member.Value() == nil })
	if len(g.retired)+len(g.held) == 0 {
		return
	}
	needed := g.needed()
	for _, in := range g.retired {
		if !needed[in] {
			g.release(in)
		}
	}
	g.retired = slices.DeleteFunc(g.retired, func(in *Instance) bool { return in.released })
	for in := range g.held {
		// One that is not yet initialized is about to write its segments.
		if !needed[in] && !in.isImported && in.address != 0 {
			in.sharing = sharingLetGo
			g.mutex.Recall() // or its next call would not notice
			delete(g.held, in)
		}
	}
}

// needed returns the members that are reached from another one that is not retired.
func (g *group) needed() map[*Instance]bool {
	needed, waiting := map[*Instance]bool{}, map[*Instance]bool{}
	for _, in := range g.retired {
		waiting[in] = true
	}
	var work []*Instance
	for _, member := range g.members {
		if in := member.Value(); in != nil && !waiting[in] {
			work = append(work, in)
		}
	}
	need := func(in *Instance) {
		if needed[in] = true; waiting[in] {
			delete(waiting, in)
			work = append(work, in)
		}
	}
	for len(work) > 0 {
		in := dense.Pop(&work)
		for _, source := range in.sources {
			need(source)
		}
		if in.sharing != sharingNever {
			in.eachFuncRef(func(ref uint64) {
				if ref != 0 && ref&^funcIndexMask != in.firstRef {
					need(in.ownerOf(ref))
				}
			})
		}
	}
	return needed
}

// eachFuncRef visits the funcrefs in the instance's own tables and globals.
func (in *Instance) eachFuncRef(visit func(ref uint64)) {
	for _, table := range in.tables {
		if table.owner == in && table.typ.Elem == TypeFuncRef {
			for i := range table.Size() {
				visit(table.entry(i)[entryRef])
			}
		}
	}
	if in.code == nil {
		for _, global := range in.globals {
			if global.typ.Type == TypeFuncRef {
				visit(global.value.words[0])
			}
		}
		return
	}
	for i, global := range in.code.module.Globals {
		if global.Type == module.FuncRef && in.address != 0 {
			visit(in.global(uint32(i)).value.words[0])
		}
	}
}

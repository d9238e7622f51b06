package wasm

import (
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"
	"weak"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/native"
)

// group is a set of instances that are linked to each other, and their lock.
// Generated code changes tables and follows addresses without care for other
// threads, so one goroutine at a time may be in a group. It may enter again.
//
// Groups only ever merge. One that was merged into another is locked for good.
type group struct {
	mutex  native.Lock
	wakeUp atomic.Pointer[chan struct{}] // made by the first goroutine that has to wait
	into   *group                        // set before the lock is sealed

	// The lock guards the rest.
	depth   int // how often the holder has entered
	program programKind

	// members finds instances by their first funcref. It is nil until there are two.
	members map[uint64]weak.Pointer[Instance]
	// held keeps alive the members whose funcrefs others may have, where the
	// collector cannot see them.
	held map[*Instance]struct{}
	// retired holds the members that are closed but may still be needed.
	retired []*Instance
	changes int // links and closes since the last sweep
}

// programKind is the mode of a group's code, if it has any.
type programKind struct {
	mode  engine.Mode
	known bool
}

var errMixedModes = errors.New("cannot link code with guard pages, portable code and interpreted code to each other")

// root returns the instance's group as it is now.
func (in *Instance) root() *group {
	g := in.group.Load()
	for g.mutex.Sealed() {
		g = g.into
		in.group.Store(g)
	}
	return g
}

// tryLock enters the instance's group, or returns nil if another goroutine is in it.
func (in *Instance) tryLock() *group {
	g := in.root()
	if !g.mutex.TryLock(native.Goroutine()) {
		return nil
	}
	g.depth++
	return g
}

// lock enters the instance's group, unless ctx ends first.
func (in *Instance) lock(ctx context.Context) (*group, error) {
	for {
		if g := in.tryLock(); g != nil {
			return g, nil
		}
		if err := in.root().wait(ctx); err != nil {
			return nil, err
		}
	}
}

func (in *Instance) unlock() {
	g := in.root()
	// Only a group that has had a waiter pays for a fence.
	if g.depth--; g.depth == 0 && g.mutex.Unlock() && g.wakeUp.Load() != nil {
		g.mutex.Fence()
		g.wakeOne()
	}
}

// storeDelay is far longer than a store takes to reach the other cores.
const storeDelay = time.Millisecond

// wait returns when the group may have become free, or has been merged.
func (g *group) wait(ctx context.Context) error {
	if g.wakeUp.Load() == nil && g.wakeUp.CompareAndSwap(nil, new(make(chan struct{}, 1))) {
		time.AfterFunc(storeDelay, g.wakeOne) // an unlock at this very moment may miss the channel, and be missed
	}
	if g.mutex.Held() && !g.mutex.Sealed() {
		select {
		case <-*g.wakeUp.Load():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if g.mutex.Sealed() {
		g.wakeOne() // nobody will unlock it, so each waiter wakes the next
	}
	return nil
}

func (g *group) wakeOne() {
	if wakeUp := g.wakeUp.Load(); wakeUp != nil {
		select {
		case *wakeUp <- struct{}{}:
		default:
		}
	}
}

// join puts two instances into one group, and calls linked with its lock. It
// never waits while it holds a lock that it took, so two joins cannot deadlock.
func join(ctx context.Context, a, b *Instance, linked func(*group)) error {
	for {
		if _, err := a.lock(ctx); err != nil {
			return err
		}
		if b.tryLock() != nil {
			break
		}
		a.unlock()
		a, b = b, a
	}
	defer a.unlock()
	defer b.unlock()
	if a.released || b.released {
		return ErrClosed
	}
	if err := merge(a, b); err != nil {
		return err
	}
	linked(a.root())
	return nil
}

func merge(a, b *Instance) error {
	large, small := a.root(), b.root()
	if large == small {
		return nil
	}
	if large.program.known && small.program.known && large.program != small.program {
		return errMixedModes
	}
	large.enrol(a)
	small.enrol(b)
	if len(large.members) < len(small.members) {
		large, small = small, large
	}
	if small.program.known {
		large.program = small.program
	}
	maps.Copy(large.members, small.members)
	maps.Copy(large.held, small.held)
	large.retired = append(large.retired, small.retired...)
	large.depth += small.depth
	large.changes++
	small.members, small.held, small.retired, small.into = nil, nil, nil, large
	small.depth = 0
	small.mutex.Seal()
	small.wakeOne()
	return nil
}

// enrol lists the only member of a group that has had no links.
func (g *group) enrol(in *Instance) {
	if g.members == nil {
		g.members = map[uint64]weak.Pointer[Instance]{in.firstRef: weak.Make(in)}
		g.held = map[*Instance]struct{}{}
	}
}

// importFrom links an instance to one that it imports from.
func (in *Instance) importFrom(ctx context.Context, source *Instance, funcRefs bool) error {
	return join(ctx, in, source, func(g *group) {
		if n := len(in.sources); n == 0 || in.sources[n-1] != source {
			in.sources = append(in.sources, source)
		}
		source.isImported = true
		if funcRefs {
			g.hold(in, source)
		} else if source.sharing == sharingLetGo {
			g.hold(source) // from now on it can run without a call from Go
		}
		if g.depth == 2 { // only the join is in the group
			g.sweepIfDue()
		}
	})
}

// hold notes that funcrefs may pass between instances from now on.
func (g *group) hold(instances ...*Instance) {
	for _, in := range instances {
		in.sharing = sharingHeld
		g.held[in] = struct{}{}
	}
}

const funcIndexMask = 1<<layout.FuncRefBits - 1

// ownerOf returns the instance of a funcref that is not null. The caller holds the lock.
func (in *Instance) ownerOf(ref uint64) *Instance {
	if ref&^funcIndexMask == in.firstRef {
		return in
	}
	return in.root().members[ref&^funcIndexMask].Value()
}

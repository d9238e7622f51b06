package native

import (
	"math"
	"sync/atomic"
)

// Lock is a lock that is only ever tried, and that knows which goroutine has it.
//
// An atomic exchange costs as much as a whole call into a guest. So a goroutine that
// takes the lock many times in a row gets a [Permit], with which it comes and goes by
// plain loads and stores. Whoever else then wants the lock pays for both:
//
//	permit's goroutine          another goroutine
//	outside = 0                 revoked = 1
//	                            fenceAll()
//	if revoked == 0 { enter }   if outside != 0 { take the lock }
//
// The fence acts on every core, so at least one of the two sees the other's store.
// No permit is used for a second goroutine or a second time, so a late store harms nobody.
type Lock struct {
	holder atomic.Uint64 // a goroutine, or one of the constants below
	permit atomic.Pointer[Permit]

	// The lock guards these: who had it last, and how many times in a row.
	last   uint64
	streak int
}

const (
	vacant uint64 = 0
	lent   uint64 = math.MaxUint64 - iota // to the permit; whoever removes that has the lock
	sealed

	// Nobody may stand for a goroutine that never takes the lock twice. It gets no permit.
	Nobody

	// permitStreak is how many turns earn a permit. The exchanges of so many cost more than a fence.
	permitStreak = 4096
)

// Permit is one goroutine's quick way into a [Lock].
type Permit struct {
	goroutine uint64
	outside   atomic.Uint64 // the goroutine, or 0 while that holds the lock
	revoked   atomic.Bool
	fenced    atomic.Bool // after it was revoked
	_         [40]byte    // a cache line each
}

// Permit returns the permit by which the caller holds the lock, or nil.
func (l *Lock) Permit() *Permit { return l.permit.Load() }

// Admits reports whether p belongs to a goroutine, and is not in use.
func (p *Permit) Admits(goroutine uint64) bool { return p.outside.Load() == goroutine }

// Enter takes the lock for a goroutine that p admits. If it fails, that must go on to [Lock.TryLock].
func (p *Permit) Enter() bool {
	StoreRelease(&p.outside, 0)
	if p.revoked.Load() {
		StoreRelease(&p.outside, p.goroutine)
		return false
	}
	return true
}

// Leave gives up the lock. If it fails, the caller must go on to [Lock.Surrender].
func (p *Permit) Leave() bool {
	StoreRelease(&p.outside, p.goroutine)
	return !p.revoked.Load()
}

func (p *Permit) inUse() bool { return p.outside.Load() == 0 }

// Surrender makes the lock vacant after its permit was revoked, unless another goroutine has taken it.
func (l *Lock) Surrender(p *Permit) {
	if l.permit.CompareAndSwap(p, nil) {
		l.holder.Store(vacant)
	}
}

// TryLock takes the lock for the calling goroutine, and reports whether that now has
// it. One that had it already still has it once. After a failure, the holder's Unlock or Leave says that it is wanted.
func (l *Lock) TryLock(self uint64) bool {
	p := l.permit.Load()
	switch {
	case p == nil:
		return l.holder.Load() == self && self != Nobody || l.holder.CompareAndSwap(vacant, self)
	case p.goroutine == self:
		if p.inUse() || p.Enter() {
			return true
		}
	case !p.revoke():
		return false
	}
	if !l.permit.CompareAndSwap(p, nil) {
		return l.holder.CompareAndSwap(vacant, self)
	}
	l.holder.Store(self)
	return true
}

// revoke ends a permit, and reports whether its goroutine is outside for good.
func (p *Permit) revoke() bool {
	if !p.fenced.Load() {
		p.revoked.Store(true)
		fenceAll()
		p.fenced.Store(true)
	}
	return !p.inUse()
}

// Unlock gives up the lock, and reports whether another goroutine may have failed to take it. It is no fence.
func (l *Lock) Unlock() (wanted bool) {
	if p := l.permit.Load(); p != nil {
		if p.Leave() {
			return false
		}
		l.Surrender(p)
		return true
	}
	self := l.holder.Load()
	if self != l.last || self == Nobody {
		l.last, l.streak = self, 0
	}
	if l.streak++; l.streak == permitStreak {
		if l.streak = 0; canFenceAll() {
			l.holder.Store(lent)
			p := &Permit{goroutine: self}
			p.outside.Store(self)
			l.permit.Store(p)
			return true
		}
	}
	StoreRelease(&l.holder, vacant)
	return true
}

// Fence orders an Unlock before the caller's later reads.
func (l *Lock) Fence() { l.holder.Add(0) }

// Seal makes a lock that the caller holds one that nobody can take again.
func (l *Lock) Seal() {
	if p := l.permit.Swap(nil); p != nil {
		p.revoked.Store(true)
	}
	l.holder.Store(sealed)
}

// Sealed reports whether the lock has been sealed.
func (l *Lock) Sealed() bool { return l.holder.Load() == sealed }

// Held reports whether the lock was held a moment ago.
func (l *Lock) Held() bool {
	if p := l.permit.Load(); p != nil {
		return p.inUse()
	}
	return l.holder.Load() != vacant
}

// Recall ends any permit. After it, Held sees every holder that missed the caller's earlier stores.
func (l *Lock) Recall() {
	if p := l.permit.Load(); p != nil && p.revoke() {
		l.Surrender(p)
	}
}

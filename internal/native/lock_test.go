package native

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// earnPermit takes the lock until it has a permit, and returns that.
func earnPermit(t *testing.T, l *Lock) *Permit {
	for deadline := time.Now().Add(5 * time.Second); l.Permit() == nil; {
		if !l.TryLock(Goroutine()) {
			t.Fatal("the lock is taken")
		}
		if l.Unlock(); time.Now().After(deadline) {
			t.Skip("the system has no fence for all threads")
		}
	}
	return l.Permit()
}

func TestPermitIsRevoked(t *testing.T) {
	var l Lock
	permit := earnPermit(t, &l)
	if permit.Admits(Goroutine()+1) || !permit.Admits(Goroutine()) || !permit.Enter() || !l.Held() {
		t.Fatal("the permit does not admit just its own goroutine")
	}
	if l.TryLock(Nobody) {
		t.Fatal("the lock was taken from a goroutine that is inside")
	}
	if permit.Leave() {
		t.Fatal("the holder did not learn that the lock is wanted")
	}
	if l.Surrender(permit); l.Held() || permit.Enter() {
		t.Fatal("the permit still works")
	}
	if permit = earnPermit(t, &l); !l.TryLock(Nobody) || permit.Enter() {
		t.Fatal("the lock was not taken from a goroutine that is outside")
	}
}

func TestLockExcludesWhilePermitsComeAndGo(t *testing.T) {
	var l Lock
	earnPermit(t, &l)
	var guarded int64
	var total atomic.Int64
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() {
			self := Goroutine()
			for range 20 {
				turns := int64(0)
				for range 3 * permitStreak {
					if l.TryLock(self) {
						guarded++
						turns++
						l.Unlock()
					}
				}
				total.Add(turns)
				runtime.Gosched()
			}
		})
	}
	if workers.Wait(); guarded != total.Load() || l.Held() {
		t.Errorf("counted %d of %d turns, and held is %v", guarded, total.Load(), l.Held())
	}
}

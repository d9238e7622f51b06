package compile_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/honejit/hone/internal/native"
)

// keeper returns a function that loads more integers and floats than any CPU has registers, polls until
// the word at stop is not zero, and stores them back. It sets the word before them once it holds them.
func keeper(values int) string {
	var loads, stores strings.Builder
	for i := range values {
		t := [...]string{"i64", "f64"}[i%2]
		fmt.Fprintf(&loads, "v%d: %s = load.%[2]s [cells + %d] !volatile\n", i, t, 8+8*i)
		fmt.Fprintf(&stores, "store.%s [cells + %d], v%d !volatile\n", t, 8+8*i, i)
	}
	return "func keep(p: word, cells: word, stop: word) -> (word) {\n" + loads.String() + `
    store.i64 [cells], i64 1 !volatile
    jump wait
wait:
    poll
    stopped: i64 = load.i64 [stop] !volatile
    branch stopped, end, wait
end:
` + stores.String() + "return 0\n}"
}

// TestPollsKeepRegisters has two guests take turns on one thread, so that each overwrites the other's registers.
func TestPollsKeepRegisters(t *testing.T) {
	const values = 70
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	pattern := func(guest, i int) uint64 { return uint64(1+guest*values+i) * 0x0001_0203_0405_0607 }
	run, stop := load(t, keeper(values)), native.NewBlock(8)
	var guests sync.WaitGroup
	for guest := range 2 {
		block := native.NewBlock(8 + 8*values)
		words := block.Words()[1:][:values]
		for i := range words {
			words[i] = pattern(guest, i)
		}
		guests.Go(func() {
			if _, err := run(block.Address(), stop.Address()); err != nil {
				t.Error(err)
			}
			for i, got := range words {
				if want := pattern(guest, i); got != want {
					t.Errorf("guest %d, value %d is %#x, want %#x", guest, i, got, want)
				}
			}
		})
		for atomic.LoadUint64(&block.Words()[0]) == 0 && !t.Failed() {
			runtime.Gosched()
		}
	}
	runtime.GC()
	atomic.StoreUint64(&stop.Words()[0], 1)
	guests.Wait()
}

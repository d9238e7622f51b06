package native

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

const page = 1 << 16

func newMemory(t testing.TB, size, limit uint64, guarded bool) *Memory {
	t.Helper()
	if guarded && !EnableGuardPages() {
		t.Skip("needs guard pages")
	}
	m, err := NewMemory(size, limit, guarded)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMemoryGrowsWithZeros(t *testing.T) {
	for _, guarded := range []bool{false, true, true} { // the third reuses the second's reservation
		t.Run(fmt.Sprint("guarded=", guarded), func(t *testing.T) {
			m := newMemory(t, 0, 200*page, guarded)
			start, want := m.Address(), []byte{}
			for _, size := range []int{0, page, 2 * page, 3 * page, 200 * page} {
				if err := m.Grow(uint64(size)); err != nil {
					t.Fatal(err)
				}
				want = append(want, make([]byte, size-len(want))...)
				if !bytes.Equal(m.Bytes(), want) || !bytes.Equal(Bytes(m.Address(), size), want) {
					t.Fatalf("wrong contents at %d bytes", size)
				}
				want = bytes.Repeat([]byte{byte(size / page)}, size)
				copy(m.Bytes(), want)
			}
			if guarded && m.Address() != start || InReservation(m.Address()) != guarded {
				t.Errorf("the memory began at %#x and is at %#x", start, m.Address())
			}
			if m.Grow(201*page) == nil || len(m.Bytes()) != 200*page {
				t.Error("it grew past its limit")
			}
			m.Free()
			m.Free()
			if m.Grow(page) == nil || len(m.Bytes()) != 0 {
				t.Error("it can be used after Free")
			}
		})
	}
}

func TestReusedMemoryIsZero(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		size := random.IntN(2*warmSize/page) * page
		m := newMemory(t, uint64(size), 1<<32, true)
		if data := m.Bytes(); len(data) != size || bytes.Count(data, []byte{0}) != size {
			t.Fatalf("a new memory of %d bytes has %d, or is not zero", size, len(data))
		}
		if !faults(m.Address() + uint64(size)) {
			t.Fatalf("the byte after a memory of %d bytes can be read", size)
		}
		if err := m.Grow(uint64(size + page)); err != nil || bytes.Count(m.Bytes()[size:], []byte{0}) != page {
			t.Fatalf("growing from %d bytes did not add zeros: %v", size, err)
		}
		for range 100 {
			m.Bytes()[random.IntN(size+page)] = 1
		}
		m.Free()
	}
}

func TestReservationsBeyondTheIdleOnesAreZerosToo(t *testing.T) {
	for round := range 3 {
		var memories []*Memory
		for i := range 3 * maxIdleReservations {
			size := (i + round) % 4 * page
			m := newMemory(t, uint64(size), 1<<32, true)
			if bytes.Count(m.Bytes(), []byte{0}) != size || !faults(m.Address()+uint64(size)) {
				t.Fatalf("a new memory of %d bytes is not zero, or not guarded", size)
			}
			copy(m.Bytes(), bytes.Repeat([]byte{1}, size))
			memories = append(memories, m)
		}
		for _, m := range memories {
			m.Free()
		}
	}
}

func faults(address uint64) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	runtime.KeepAlive(bytes.Clone(Bytes(address, 1)))
	return false
}

func TestTenThousandGuardedMemories(t *testing.T) {
	testenv.SkipIfEmulated(t) // which keeps a record of each reserved page
	memories := make([]*Memory, 10_000)
	for i := range memories {
		memories[i] = newMemory(t, page, 1<<32, true)
		defer memories[i].Free()
	}
	for _, m := range memories {
		if !InReservation(m.Address()) || !InReservation(m.Address()+reservationSize-1) {
			t.Fatalf("the reservation at %#x is unknown", m.Address())
		}
	}
	if InReservation(0) || InReservation(NewBlock(8).Address()) || InReservation(1<<63) {
		t.Error("an address of no memory is in a reservation")
	}
}

func TestDroppedMemoriesAreReclaimed(t *testing.T) {
	testenv.SkipIfEmulated(t) // which keeps a record of each reserved page
	for i := range maxReservations + 1000 {
		newMemory(t, page, page, true)
		if i%5000 == 0 {
			runtime.GC()
		}
	}
}

func BenchmarkFreshMemory(b *testing.B) {
	for _, test := range []struct{ size, touched int }{{page, 1}, {16 << 20, 1}, {16 << 20, 1 << 20}, {256 << 20, 256 << 20}} {
		b.Run(fmt.Sprintf("%dKiB-touching-%dKiB", test.size>>10, test.touched>>10), func(b *testing.B) {
			for b.Loop() {
				m := newMemory(b, uint64(test.size), 1<<32, EnableGuardPages())
				for i := 0; i < test.touched; i += 4096 {
					m.Bytes()[i] = 1
				}
				m.Free()
			}
		})
	}
}

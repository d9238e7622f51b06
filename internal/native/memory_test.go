package native

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"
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

func TestTenThousandGuardedMemories(t *testing.T) {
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

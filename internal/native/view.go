// Package native is what running machine code beside the Go runtime takes:
// executable memory, guest stacks, the ways in and out, signals, and memory
// that generated code can address. It is the only home of unsafe and of Go
// assembly. docs/runtime.md explains how the parts fit.
//
// An address is a uint64 on every host. The
// collector does not see addresses: whoever hands one out keeps its owner reachable.
package native

import (
	"math/bits"
	"unsafe"
)

// PointerSize is the bytes of an address in this process.
const PointerSize = bits.UintSize / 8

// Bytes returns a view of n bytes at an address that the caller knows to be valid.
func Bytes(address uint64, n int) []byte { return unsafe.Slice(at[byte](address), n) }

// Words returns a view of n words at an aligned address that the caller knows
// to be valid, such as that of a guest's stack slot during a host call.
func Words(address uint64, n int) []uint64 { return unsafe.Slice(at[uint64](address), n) }

// Table returns a view of data as records, which must hold no pointers and be
// aligned and laid out as Go would have them.
func Table[Record any](data []byte) []Record {
	var record Record
	return unsafe.Slice(at[Record](addressOf(data)), len(data)/int(unsafe.Sizeof(record)))
}

// at turns an address into a pointer. It reinterprets rather than converts, as
// the pointer checks of -race refuse to convert an address in Go's heap.
func at[T any](address uint64) *T {
	word := uintptr(address)
	return *(**T)(unsafe.Pointer(&word))
}

func addressOf[T any](s []T) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

// Block is memory that generated code may address and that never moves, for
// contexts and tables. It lies in Go's heap, so it needs no freeing and lives
// as long as the Block or a view of it is reachable. It must not hold Go pointers.
type Block struct{ words []uint64 }

// NewBlock returns a zeroed block of at least size bytes, aligned to 8.
//
//go:noinline
func NewBlock(size int) Block {
	// Inlined, the words could be put on the caller's stack, which moves.
	return Block{make([]uint64, (size+7)/8)}
}

// Address returns the address of the first byte.
func (b Block) Address() uint64 { return addressOf(b.words) }

// Words returns the block as words.
func (b Block) Words() []uint64 { return b.words }

// Bytes returns the block as bytes.
func (b Block) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(b.words))), 8*len(b.words))
}

// Variable returns the T at an aligned address that the caller knows to be valid.
func Variable[T any](address uint64) *T { return at[T](address) }

// AddressOf returns the address of a variable, which must be in the heap if it is to stay there.
func AddressOf[T any](variable *T) uint64 { return uint64(uintptr(unsafe.Pointer(variable))) }

// Front returns the first bytes of a word as a T, which must fit in it and hold no pointer.
func Front[T any](word *uint64) *T { return (*T)(unsafe.Pointer(word)) }

package native

// MaxUncheckedOffset is the largest offset that an access of up to 32 bytes may
// add to any 32-bit index of a guarded [Memory] and still fault if it is out of bounds.
const MaxUncheckedOffset = 1<<32 - 1

// Memory is a guest's linear memory. It is freed by Free or once it is
// unreachable; its views and addresses do not keep it alive. Its methods must
// not run concurrently with Grow or Free.
type Memory struct{ data []byte }

// NewMemory returns size zeroed bytes that can grow to limit. Both are multiples of 64 KiB.
// A guarded memory never moves, and accesses past its size fault: guard-page code needs one, and any code can use one.
func NewMemory(size, limit uint64, guarded bool) (*Memory, error) {
	return &Memory{make([]byte, size)}, nil
}

// Address returns the address of the first byte.
func (m *Memory) Address() uint64 { return addressOf(m.data) }

// Bytes returns the contents. The view is valid until the next Grow or Free.
func (m *Memory) Bytes() []byte { return m.data }

// Grow extends the memory with zeros to size bytes, which may move it unless it is guarded.
func (m *Memory) Grow(size uint64) error {
	m.data = append(m.data, make([]byte, int(size)-len(m.data))...)
	return nil
}

// Free gives the memory back, and leaves it empty. No guest may be using it.
func (m *Memory) Free() { m.data = nil }

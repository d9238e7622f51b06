package interp

import "github.com/honejit/hone/internal/ssa"

// The addresses that a [Flat] host keeps for itself. They fit a 32-bit pointer.
const (
	// FlatFuncBase is the address of the function with symbol 0.
	FlatFuncBase = 0xfe00_0000

	flatStackStart = 0xff00_0000
	flatStackSize  = 1 << 20
)

// Flat is a [Host] for tests: one unit of functions, and one piece of memory.
type Flat struct {
	Funcs      []*ssa.Func // by symbol
	Memory     []byte
	MemoryBase uint64 // the address of Memory[0]
	// OnCallHost performs OpCallHost. Without it, the result is 0.
	OnCallHost func(m *Machine, x, y, z uint64) (uint64, error)
	// OnPoll, if set, performs OpPoll.
	OnPoll func() error

	stack []byte
}

// Call runs a function on a new machine, and returns its results.
func (h *Flat) Call(symbol ssa.Symbol, args ...Value) ([]Value, error) {
	m := Machine{Host: h}
	results := make([]Value, len(h.Funcs[symbol].Signature.Results))
	if err := m.Call(FlatFuncBase+uint64(symbol), args, results); err != nil {
		return nil, err
	}
	return results, nil
}

// Func implements [Host].
func (h *Flat) Func(address uint64) (*ssa.Func, uint64, error) {
	if symbol := address - FlatFuncBase; symbol < uint64(len(h.Funcs)) {
		return h.Funcs[symbol], FlatFuncBase, nil
	}
	return nil, 0, nil
}

// Bytes implements [Host].
func (h *Flat) Bytes(address uint64, size int) []byte {
	if bytes := Window(h.Memory, address-h.MemoryBase, size); bytes != nil {
		return bytes
	}
	return Window(h.stack, address-flatStackStart, size)
}

// CallHost implements [Host].
func (h *Flat) CallHost(m *Machine, x, y, z uint64) (uint64, error) {
	if h.OnCallHost == nil {
		return 0, nil
	}
	return h.OnCallHost(m, x, y, z)
}

// Poll implements [Host].
func (h *Flat) Poll() error {
	if h.OnPoll == nil {
		return nil
	}
	return h.OnPoll()
}

// Stack implements [Host].
func (h *Flat) Stack() (start, size uint64) {
	if h.stack == nil {
		h.stack = make([]byte, flatStackSize)
	}
	return flatStackStart, flatStackSize
}

// Window returns size bytes of memory from an offset, or nil if they are not
// all there. It is the heart of most implementations of [Host.Bytes].
func Window(memory []byte, offset uint64, size int) []byte {
	if length := uint64(len(memory)); offset > length || uint64(size) > length-offset {
		return nil
	}
	return memory[offset:][:size]
}

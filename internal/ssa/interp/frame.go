package interp

import (
	"encoding/binary"
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// frame is a running function. Its cells hold its values, then its variables,
// then the addresses of its slots.
type frame struct {
	f             *ssa.Func
	address, base uint64
	cells         []Value
	upper         []Value // the high halves of cells that hold a v256; nil until one does
	end           int     // of its cells in Machine.cells
	stackUsed     uint64  // bytes of slots, in this frame and its callers
	pinned        [2]uint64

	block ssa.Block
	next  int // index in the block; kept up to date only across calls
}

func (m *Machine) top() *frame { return &m.frames[len(m.frames)-1] }

// push starts a function, whose arguments are in m.moving.
func (m *Machine) push(f *ssa.Func, address, base uint64) error {
	start, stackUsed := 0, uint64(0)
	if len(m.frames) > 0 {
		start, stackUsed = m.top().end, m.top().stackUsed
	}
	end := start + len(f.Insts) + len(f.Vars) + len(f.Slots)
	if len(m.frames) == maxFrames || end > maxCells {
		return m.trap(ssa.TrapStackOverflow)
	}
	if end > len(m.cells) {
		m.growCells(min(2*end, maxCells))
	}
	fr := dense.Extend(&m.frames)
	*fr = frame{f: f, address: address, base: base, cells: m.cells[start:end], end: end, stackUsed: stackUsed, pinned: m.Pinned}
	clear(fr.cells[len(f.Insts):])
	if len(f.Slots) > 0 && !fr.placeSlots(m.Host.Stack()) {
		return m.trap(ssa.TrapStackOverflow)
	}
	return m.enter(fr, ssa.Entry)
}

func (m *Machine) growCells(n int) {
	m.cells = slices.Grow(m.cells, n-len(m.cells))[:n]
	for i := range m.frames {
		fr := &m.frames[i]
		fr.cells = m.cells[fr.end-len(fr.cells) : fr.end]
	}
}

// placeSlots gives each slot an address, and reports whether they all fit.
func (fr *frame) placeSlots(start, size uint64) bool {
	next := start + fr.stackUsed
	for i, slot := range fr.f.Slots {
		next += -next & uint64(slot.Align-1)
		fr.slot(uint64(i)).Lo = next
		next += uint64(slot.Size)
	}
	fr.stackUsed = next - start
	return fr.stackUsed <= size
}

// enter moves to the start of a block, whose arguments are in m.moving.
func (m *Machine) enter(fr *frame, b ssa.Block) error {
	block := fr.f.Block(b)
	for i, param := range block.Params {
		if fr.cells[param] = m.moving[i]; fr.f.Type(param) == ssa.V256 {
			*fr.upperCell(int(param)) = dense.Pop(&m.movingUpper)
		}
	}
	fr.block, fr.next = b, 0
	if m.Steps += uint64(len(block.Insts)); m.MaxSteps != 0 && m.Steps > m.MaxSteps {
		return ErrOutOfSteps
	}
	return nil
}

// gather reads values into m.moving, so that they are all read before any is written.
func (m *Machine) gather(fr *frame, values []ssa.Value) {
	m.moving = m.moving[:0]
	for _, v := range values {
		if m.moving = append(m.moving, fr.value(v)); fr.f.Type(v) == ssa.V256 {
			m.movingUpper = slices.Insert(m.movingUpper, 0, fr.half(v, 1))
		}
	}
}

func (fr *frame) variable(index uint64) *Value { return &fr.cells[len(fr.f.Insts)+int(index)] }

func (fr *frame) slot(index uint64) *Value { return fr.variable(uint64(len(fr.f.Vars)) + index) }

// value reads an operand. Floating values are computed at each use, so that a
// call costs the same however many constants the callee has.
func (fr *frame) value(v ssa.Value) Value {
	if fr.f.Home[v] != ssa.NoBlock {
		return fr.cells[v]
	}
	return fr.floating(v)
}

// floating returns a floating value, and zero for an absent operand.
func (fr *frame) floating(v ssa.Value) Value {
	switch in := fr.f.Inst(v); in.Op {
	case ssa.OpConst:
		if in.Type.IsVector() {
			return VectorValue(fr.f.Vectors[in.Imm])
		}
		return Value{Lo: in.Imm}
	case ssa.OpPinned:
		return Value{Lo: fr.pinned[in.Imm] & in.Type.Mask()}
	case ssa.OpSlotAddr:
		return *fr.slot(in.Imm)
	case ssa.OpSymbolAddr:
		return Value{Lo: fr.base + in.Imm}
	}
	return Value{}
}

// VectorValue returns the Value that holds a vector.
func VectorValue(v ssa.Vector) Value {
	return Value{binary.LittleEndian.Uint64(v[:8]), binary.LittleEndian.Uint64(v[8:])}
}

// Vector returns the bytes of v.
func (v Value) Vector() (bytes ssa.Vector) {
	binary.LittleEndian.PutUint64(bytes[:8], v.Lo)
	binary.LittleEndian.PutUint64(bytes[8:], v.Hi)
	return bytes
}

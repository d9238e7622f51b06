package wasm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// Code with guard pages checks no access, so they must cover every offset.
const _ uint64 = native.MaxUncheckedOffset - math.MaxUint32

const extentWords = layout.ExtentSize / layout.Word

// Memory is a linear memory. An access outside it fails with [ErrOutOfBounds],
// and one after it was freed with [ErrClosed]. Reading and writing never wait
// for a running guest, and are not ordered with what it does.
type Memory struct {
	owner   *Instance
	typ     MemoryType
	limit   uint64 // in bytes
	guarded bool   // it never moves
	extent  cells
	// lastIndexes is the table of that name in the owner's context, if it has one.
	lastIndexes []uint64

	// A view holds a read lock. Moving or freeing the bytes takes the write lock,
	// but never waits for it, so views may nest.
	views      sync.RWMutex
	native     *native.Memory
	base, size atomic.Uint64
	freed      atomic.Bool
}

// NewMemory makes a memory for instances to import. Close it to free it before the garbage collector does.
func NewMemory(t MemoryType) (*Memory, error) {
	if err := t.check(module.MaxPages); err != nil {
		return nil, err
	}
	owner := newInstance(nil)
	owner.maxMemory = math.MaxUint64
	err := owner.newMemory(t, newCells(extentWords), nil, engine.Choose(engine.GuardPages) == engine.GuardPages)
	return owner.memory, err
}

func (l Limits) check(most uint64) error {
	if l.Min > most || l.HasMax && (l.Max > most || l.Max < l.Min) {
		return fmt.Errorf("limits %s must be in order, and at most %d", l.describe(), most)
	}
	return nil
}

// emptyMemory stands in for the memory of a caller that has none.
func emptyMemory() *Memory {
	return &Memory{owner: newInstance(nil), typ: MemoryType{Limits{HasMax: true}}}
}

func (in *Instance) newMemory(t MemoryType, extent cells, lastIndexes []uint64, guarded bool) error {
	pages := min(module.MaxPages, in.maxMemory/PageSize)
	if t.HasMax {
		pages = min(pages, t.Max)
	}
	if t.Min > pages {
		return fmt.Errorf("a memory of %d bytes, with a limit of %d: %w", t.Min*PageSize, in.maxMemory, ErrLimit)
	}
	bytes, err := native.NewMemory(t.Min*PageSize, pages*PageSize, guarded)
	if err != nil {
		return err
	}
	in.memory = &Memory{owner: in, typ: t, limit: pages * PageSize, guarded: guarded, extent: extent, lastIndexes: lastIndexes, native: bytes}
	in.memory.publish(t.Min * PageSize)
	return nil
}

func (m *Memory) publish(size uint64) {
	m.extent.setExtent(m.native.Address(), size)
	layout.SetLastIndexes(m.lastIndexes, size)
	m.base.Store(m.native.Address())
	m.size.Store(size)
}

// bytes returns the contents, to a caller that holds the group's lock or a view.
func (m *Memory) bytes() []byte { return native.Bytes(m.base.Load(), int(m.size.Load())) }

// Size returns the memory's size in bytes. It is 0 once the memory is freed.
func (m *Memory) Size() uint64 {
	if m.freed.Load() {
		return 0
	}
	return m.size.Load()
}

// Type returns the memory's type, whose minimum is its present size.
func (m *Memory) Type() MemoryType {
	t := m.typ
	t.Min = m.size.Load() / PageSize
	return t
}

func (m *Memory) externType() ExternType {
	if m == nil || m.native == nil {
		return nil
	}
	return m.Type()
}

func (m *Memory) home() *Instance { return m.owner }

// Grow adds pages of zeros, and returns how many pages there were. A memory
// without guard pages may move as it grows, so it cannot grow during a view.
func (m *Memory) Grow(pages uint64) (old uint64, err error) {
	err = m.owner.locked(context.Background(), func() error {
		old, err = m.grow(pages, m.limit)
		return err
	})
	return old, err
}

var errGrowInView = errors.New("a memory that may move cannot grow during a view")

func (m *Memory) grow(pages, limit uint64) (uint64, error) {
	old := m.size.Load() / PageSize
	if pages == 0 {
		return old, nil
	}
	if !within(old, pages, min(limit, m.limit)/PageSize) {
		return 0, ErrLimit
	}
	if !m.guarded {
		if !m.views.TryLock() {
			return 0, errGrowInView
		}
		defer m.views.Unlock()
	}
	size := (old + pages) * PageSize
	if err := m.native.Grow(size); err != nil {
		return 0, err
	}
	m.publish(size)
	return old, nil
}

// View calls fn with length bytes of the memory itself, and returns its error.
// fn must not keep the slice: the bytes may move or be freed once it returns.
func (m *Memory) View(offset, length uint64, fn func(data []byte) error) error {
	return m.ViewAll(func(data []byte) error {
		if !within(offset, length, uint64(len(data))) {
			return ErrOutOfBounds
		}
		return fn(data[offset:][:length:length])
	})
}

// ViewAll is [Memory.View] of the whole memory.
func (m *Memory) ViewAll(fn func(data []byte) error) error {
	m.views.RLock()
	defer m.endView()
	if m.freed.Load() {
		return ErrClosed
	}
	return fn(m.bytes())
}

func (m *Memory) endView() {
	m.views.RUnlock()
	if m.freed.Load() {
		m.free()
	}
	runtime.KeepAlive(m)
}

// free gives the bytes back, unless a view is open. The last view to end does it then.
func (m *Memory) free() {
	m.freed.Store(true)
	if m.views.TryLock() {
		defer m.views.Unlock()
		if m.base.Swap(0) != 0 {
			m.native.Free()
		}
	}
}

// ReadAt implements [io.ReaderAt].
func (m *Memory) ReadAt(p []byte, offset int64) (n int, err error) {
	err = m.ViewAll(func(data []byte) error {
		if offset < 0 {
			return ErrOutOfBounds
		}
		if n = copy(p, data[min(offset, int64(len(data))):]); n < len(p) {
			return io.EOF
		}
		return nil
	})
	return n, err
}

// WriteAt implements [io.WriterAt]. It writes all of p or nothing.
func (m *Memory) WriteAt(p []byte, offset int64) (n int, err error) {
	err = m.View(uint64(offset), uint64(len(p)), func(data []byte) error {
		n = copy(data, p)
		return nil
	})
	return n, err
}

// Close frees a memory from [NewMemory], once the instances that import it are
// closed too. A memory that an instance defines goes with it, and cannot be closed.
func (m *Memory) Close() error {
	if m.owner.code != nil {
		return errors.New("this memory belongs to an instance: close that")
	}
	return m.owner.Close()
}

package wasm

import (
	"context"
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// Instance is a module with its own memory, tables and globals. Close frees it
// at once; one that is dropped is freed by the garbage collector.
type Instance struct {
	// A memory, table or global that the host defines has an Instance of its own,
	// without code, so that linking and freeing know only one kind of thing.
	code     *code
	firstRef uint64 // the funcref of function 0, which also identifies the instance
	group    atomic.Pointer[group]
	closed   atomic.Bool
	state    []any
	refs     refTable

	// The group's lock guards the rest.
	caller     Caller
	released   bool        // it can no longer run
	sources    []*Instance // those it imports from
	onClose    func() error
	isImported bool
	sharing    sharing
	context    native.Block
	address    uint64      // of context
	hostFuncs  []*HostFunc // by function index; nil for another instance's function
	memory     *Memory
	tables     []*Table
	globals    []*Global // the imported ones that live elsewhere, by index
	maxMemory  uint64
	tableRoom  uint64 // how many more elements its own tables may have
	addresses  addressAge
	dropped    []bool // data segments, then element segments
}

var instanceCount atomic.Uint64

func newInstance(c *code) *Instance {
	in := &Instance{code: c, firstRef: instanceCount.Add(1) << layout.FuncRefBits, tableRoom: maxTableElements}
	in.caller.instance = in
	g := &group{}
	if c != nil {
		g.program = programKind{c.program.Mode(), true}
	}
	in.group.Store(g)
	return in
}

// words returns n words of the context.
func (in *Instance) words(place int32, n int) []uint64 {
	return in.context.Words()[place/layout.Word:][:n:n]
}

// cells returns a place in the context, as both Go and generated code see it.
func (in *Instance) cells(place int32, n int) cells {
	return cells{in.words(place, n), in.address + uint64(place)}
}

// cells are some words that generated code can address. They lie in Go's heap,
// and the slice keeps them there.
type cells struct {
	words   []uint64
	address uint64
}

func newCells(n int) cells {
	block := native.NewBlock(max(n, 1) * layout.Word)
	return cells{block.Words()[:n], block.Address()}
}

// setExtent writes an extent of package layout.
func (c cells) setExtent(base, length uint64) {
	c.words[layout.ExtentBase/layout.Word], c.words[layout.ExtentLength/layout.Word] = base, length
}

// Export returns an export, or nil if there is none of that name.
func (in *Instance) Export(name string) Extern {
	export := in.code.exports[name]
	if export == nil {
		return nil
	}
	switch export.Kind {
	case module.KindFunc:
		return in.function(export.Index)
	case module.KindTable:
		return in.tables[export.Index]
	case module.KindMemory:
		return in.memory
	}
	return in.global(export.Index)
}

func exportAs[T Extern](in *Instance, name string) T {
	extern, _ := in.Export(name).(T)
	return extern
}

// Func returns an exported function, or nil.
func (in *Instance) Func(name string) *Func { return exportAs[*Func](in, name) }

// Memory returns an exported memory, or nil.
func (in *Instance) Memory(name string) *Memory { return exportAs[*Memory](in, name) }

// Table returns an exported table, or nil.
func (in *Instance) Table(name string) *Table { return exportAs[*Table](in, name) }

// Global returns an exported global, or nil.
func (in *Instance) Global(name string) *Global { return exportAs[*Global](in, name) }

// Close makes later calls of the instance's exports fail with [ErrClosed], and
// frees it. A call that is running goes on, and is waited for in the background.
// So are other instances that import from this one, or that have its functions
// in their tables. Close may be repeated. Its only error is that of [Config.OnClose].
func (in *Instance) Close() error {
	if in.closed.Swap(true) {
		return nil
	}
	if g := in.tryLock(); g != nil {
		g.mutex.Recall() // a call with a permit does not look whether its instance is closed
		if g.depth == 1 {
			return callIfSet(in.retireAndUnlock(g))
		}
		in.unlock()
	}
	go func() {
		g, _ := in.lock(context.Background()) // fails only when the context ends
		defer in.unlock()
		g.retire(in)
	}()
	return nil
}

// retireAndUnlock returns the instance's hook, for the caller to run, if it could be released at once.
func (in *Instance) retireAndUnlock(g *group) (hook func() error) {
	defer in.unlock()
	hook, in.onClose = in.onClose, nil
	if g.retire(in); !in.released {
		hook, in.onClose = nil, hook
	}
	return hook
}

func callIfSet(hook func() error) error {
	if hook == nil {
		return nil
	}
	return hook()
}

// release frees an instance that nothing can run any more.
func (in *Instance) release() {
	if hook := in.onClose; hook != nil {
		go func() { _ = hook() }() // not here, where it could enter the group in the middle of a sweep
	}
	in.released, in.sources = true, nil
	in.refs.clear()
	if in.memory != nil && in.memory.owner == in {
		in.memory.free()
	}
	for _, table := range in.tables {
		if table.owner == in {
			table.entries = cells{}
		}
	}
	if in.code != nil {
		in.code.release()
	}
}

// locked runs fn with the lock of an instance that has not been released.
func (in *Instance) locked(ctx context.Context, fn func() error) error {
	if _, err := in.lock(ctx); err != nil {
		return err
	}
	defer in.unlock()
	if in.released {
		return ErrClosed
	}
	return fn()
}

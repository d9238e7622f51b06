package wasm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// Config says how to instantiate. A nil *Config gives the guest nothing.
type Config struct {
	// Imports are searched in order.
	Imports []*Imports
	// State holds the instance's own values, which host functions find with [State].
	State []any
	// MaxMemory limits the instance's memory, in bytes. Its tables together have
	// the same limit, at 32 bytes an element. Zero means 4 GiB.
	MaxMemory uint64
	// OnClose frees what the host keeps for the instance. It is called once, when
	// the instance has been closed, or could not be made, and can no longer run.
	// If that has to wait, it is called on a goroutine of its own and its error
	// is lost. It is not called for an instance that is dropped.
	OnClose func() error
}

// Instantiate makes an instance and runs the module's start function, which is
// not the export "_start". An import that is missing or does not fit is a [*LinkError].
func (m *Module) Instantiate(ctx context.Context, config *Config) (*Instance, error) {
	config = cmp.Or(config, &noConfig)
	if m.closed.Load() || !m.code.acquire() {
		_ = callIfSet(config.OnClose) // as below, the first error says more
		return nil, ErrClosed
	}
	in := newInstance(m.code)
	in.onClose = config.OnClose
	in.state, in.maxMemory = slices.Clone(config.State), cmp.Or(config.MaxMemory, math.MaxUint64)
	in.tableRoom = min(in.tableRoom, in.maxMemory/layout.EntrySize)
	ready := false
	defer func() {
		if !ready {
			_ = in.Close()
		}
	}()
	externs, err := in.linkImports(ctx, config.Imports)
	if err == nil {
		err = in.locked(ctx, func() error { return in.initialize(ctx, externs) })
	}
	if ready = err == nil; !ready {
		return nil, err
	}
	return in, nil
}

var noConfig Config

// linkImports finds every import, and joins the groups that they live in.
func (in *Instance) linkImports(ctx context.Context, sets []*Imports) ([]Extern, error) {
	m := in.code.module
	externs := make([]Extern, len(m.Imports))
	for i, imported := range m.Imports {
		for _, set := range sets {
			if externs[i] = set.lookup(imported.Module, imported.Name); externs[i] != nil {
				break
			}
		}
		if err := in.checkImport(imported, externs[i]); err != nil {
			return nil, &LinkError{imported.Module, imported.Name, err}
		}
	}
	for i, imported := range m.Imports {
		if source := externs[i].home(); source != nil {
			if err := in.importFrom(ctx, source, layout.CarriesFuncRefs(m, imported.Kind, imported.Index)); err != nil {
				return nil, &LinkError{imported.Module, imported.Name, err}
			}
		}
	}
	return externs, nil
}

var errUnknownImport = errors.New("unknown import")

func (in *Instance) checkImport(imported module.Import, extern Extern) error {
	m := in.code.module
	if host, ok := extern.(*HostFunc); ok && host != nil {
		// This is most imports, so it takes a way that does not allocate.
		if host.err != nil || imported.Kind == module.KindFunc && sameType(m.FuncType(imported.Index), host.typ.Params, host.typ.Results) {
			return host.err
		}
	}
	if extern == nil || extern.externType() == nil {
		return errUnknownImport
	}
	if want, given := externTypeOf(m, imported.Kind, imported.Index), extern.externType(); !want.accepts(given) {
		return fmt.Errorf("incompatible import type: the module wants %v, and was given %v", want, given)
	}
	switch extern := extern.(type) {
	case *Func:
		return extern.checkOpen()
	case *Memory:
		if in.code.program.Mode() == engine.GuardPages && !extern.guarded {
			return errMixedModes
		}
		if extern.Size() > in.maxMemory {
			return fmt.Errorf("a memory of %d bytes, with a limit of %d: %w", extern.Size(), in.maxMemory, ErrLimit)
		}
	}
	return nil
}

func (in *Instance) initialize(ctx context.Context, externs []Extern) error {
	m, places := in.code.module, in.code.layout
	in.context = native.NewBlock(int(places.Size))
	in.address, in.addresses = in.context.Address(), addressAge{program: in.code.program, moves: in.code.program.Moves()}
	in.words(layout.FirstFuncRef, 1)[0] = in.firstRef
	in.words(layout.MemoryExtent, 1)[0] = in.address + layout.Memory
	if len(m.Types) > 0 {
		copy(in.words(places.TypeID(0), len(m.Types)), in.code.typeIDs)
	}
	in.hostFuncs = make([]*HostFunc, m.Imported[module.KindFunc])
	in.globals = make([]*Global, m.Imported[module.KindGlobal])
	in.dropped = make([]bool, len(m.Data)+len(m.Elements))
	for i, imported := range m.Imports {
		in.install(imported.Index, externs[i])
	}
	for index := m.Imported[module.KindGlobal]; index < m.Count(module.KindGlobal); index++ {
		value := in.evaluate(&m.Globals[index].Init)
		copy(in.globalCells(index).words, value[:])
	}
	if err := in.defineTables(); err != nil {
		return err
	}
	if err := in.defineMemory(); err != nil {
		return err
	}
	if err := in.copySegments(ctx); err != nil || m.Start == nil {
		return err
	}
	return in.function(m.Start.Func).invoke(ctx, 0)
}

// install puts an import into the context.
func (in *Instance) install(index uint32, extern Extern) {
	places := in.code.layout
	switch extern := extern.(type) {
	case *HostFunc:
		in.hostFuncs[index] = extern
	case *Func:
		extern.instance.describe(extern.index, true, (*entry)(in.words(places.Import(index), entryWords)))
	case *Table:
		in.tables = append(in.tables, extern)
		in.words(places.Tables[index].Extent, 1)[0] = extern.extent.address
	case *Memory:
		in.memory = extern
		in.words(layout.MemoryExtent, 1)[0] = extern.extent.address
		copy(in.words(layout.Memory, extentWords), extern.extent.words)
	case *Global:
		if extern.typ.Mutable {
			in.globals[index] = extern
			in.words(places.Globals[index], 1)[0] = extern.value.address
		} else {
			copy(in.globalCells(index).words, extern.value.words)
		}
	}
}

func (in *Instance) defineTables() error {
	m := in.code.module
	for index := m.Imported[module.KindTable]; index < m.Count(module.KindTable); index++ {
		places, declared := in.code.layout.Tables[index], m.Tables[index]
		table := &Table{owner: in, typ: TableType{ValueType(declared.Elem), Limits(declared.Limits)}, extent: in.cells(places.Extent, extentWords)}
		if places.Inline != 0 {
			table.entries = in.cells(places.Inline, int(declared.Min)*entryWords)
		}
		if err := table.grow(declared.Min); err != nil {
			return err
		}
		in.tables = append(in.tables, table)
	}
	return nil
}

func (in *Instance) defineMemory() error {
	m := in.code.module
	if m.Count(module.KindMemory) == m.Imported[module.KindMemory] {
		return nil
	}
	guarded := in.code.program.Mode() == engine.GuardPages
	var lastIndexes []uint64
	if place := in.code.layout.LastIndexes; place != 0 {
		lastIndexes = in.words(place, layout.LastIndexesSize/layout.Word)
	}
	return in.newMemory(MemoryType{Limits(m.Memories[0].Limits)}, in.cells(layout.Memory, extentWords), lastIndexes, guarded)
}

// copySegments applies the active segments, and drops all but the passive ones.
func (in *Instance) copySegments(ctx context.Context) error {
	m, image := in.code.module, in.code.elementEntries()
	for i := range m.Elements {
		var err error
		segment := &m.Elements[i]
		if image != nil && image[i] != nil {
			err = in.relocate(in.tables[segment.Table], in.evaluate(&segment.Base)[0], image[i])
		} else if segment.Mode == module.Active {
			err = in.tableInit(ctx, segment.Table, uint64(i), in.evaluate(&segment.Base)[0], 0, uint64(len(segment.Items)))
		}
		if err != nil {
			return asTrap(err)
		}
		in.dropped[len(m.Data)+i] = segment.Mode != module.Passive
	}
	mapped, err := in.mapData()
	for i := 0; i < len(m.Data) && err == nil; i++ {
		segment := &m.Data[i]
		if segment.Mode == module.Active && !mapped {
			err = in.memoryInit(ctx, uint64(i), in.evaluate(&segment.Base)[0], 0, uint64(len(segment.Bytes)))
		}
		in.dropped[i] = segment.Mode == module.Active && err == nil
	}
	return asTrap(err)
}

// asTrap makes a Trap of a bare code, where no guest was running.
func asTrap(err error) error {
	if code, ok := err.(TrapCode); ok {
		return &Trap{Code: code}
	}
	return err
}

func (in *Instance) evaluate(expr *module.ConstExpr) (value [2]uint64) {
	switch expr.Op {
	case module.RefNull:
	case module.RefFunc:
		value[0] = in.firstRef + uint64(expr.Index)
	case module.GlobalGet:
		copy(value[:], in.globalCells(expr.Index).words)
	default:
		value = expr.Bits
	}
	return value
}

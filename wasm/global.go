package wasm

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
)

// Global is a global variable. Its methods wait for a call that another
// goroutine is running in an instance that has it.
type Global struct {
	owner *Instance
	typ   GlobalType
	value cells
}

// NewGlobal makes a global for instances to import, of the type of v.
func NewGlobal(v Value, mutable bool) (*Global, error) {
	if err := checkTypes(v.typ); err != nil {
		return nil, err
	}
	g := &Global{newInstance(nil), GlobalType{v.typ, mutable}, newCells(layout.Words(v.typ))}
	g.owner.globals = []*Global{g}
	if err := g.store(v); err != nil {
		return nil, err
	}
	return g, nil
}

// globalCells returns the value of a global that is defined or immutable.
func (in *Instance) globalCells(index uint32) cells {
	return in.cells(in.code.layout.Globals[index], layout.Words(in.code.module.Globals[index].Type))
}

func (in *Instance) global(index uint32) *Global {
	if int(index) < len(in.globals) && in.globals[index] != nil {
		return in.globals[index]
	}
	declared := &in.code.module.Globals[index]
	return &Global{in, GlobalType{ValueType(declared.Type), declared.Mutable}, in.globalCells(index)}
}

// Type returns the global's type.
func (g *Global) Type() GlobalType { return g.typ }

func (g *Global) externType() ExternType {
	if g == nil {
		return nil
	}
	return g.typ
}

// home is nil for a constant number, since importers copy it.
func (g *Global) home() *Instance {
	if !g.typ.Mutable && !module.ValType(g.typ.Type).IsRef() {
		return nil
	}
	return g.owner
}

// Get returns the global's value.
func (g *Global) Get() (v Value, err error) {
	err = g.owner.locked(context.Background(), func() error {
		v = g.owner.decode(g.value.words, g.typ.Type)[0]
		return nil
	})
	return v, err
}

// Set changes a mutable global.
func (g *Global) Set(v Value) error {
	if !g.typ.Mutable {
		return errors.New("the global is immutable")
	}
	return g.store(v)
}

func (g *Global) store(v Value) error {
	ctx := context.Background()
	return g.owner.locked(ctx, func() error { return g.owner.encode(ctx, g.value.words, []ValueType{g.typ.Type}, v) })
}

package jit

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/native"
)

// boundFunc is a function whose type has been checked against a struct of arguments and a result.
type boundFunc[Args, R any] struct {
	program *Program
	address uint64    // of its entry thunk
	frozen  []int     // the arguments that must be copied for each call
	frames  sync.Pool // of *frame[Args, R]
}

// frame is what generated code reads its arguments from. It lies in the heap, so
// whatever the arguments refer to does too, where it neither moves nor is freed.
type frame[Args, R any] struct {
	shortcut engine.Shortcut
	args     Args
	result   R
	copies   []reflect.Value // a slice for each frozen argument
}

func bind[Args, R any](p *Program, name string) (*boundFunc[Args, R], error) {
	if p == nil || p.code == nil {
		return nil, errors.New("the program was not made by Compile")
	}
	f := p.unit.Lookup(name)
	if f == nil {
		return nil, fmt.Errorf("no function is named %q", name)
	}
	if f.Result == nil {
		return nil, fmt.Errorf("function %q is %v, which Go cannot call", name, f.IR.Signature)
	}
	bound := &boundFunc[Args, R]{program: p, address: p.code.Address(p.unit.Entry(f))}
	want, args := built.Signature{Result: built.TypeOf(reflect.TypeFor[R]())}, reflect.TypeFor[Args]()
	for i := range args.NumField() {
		t := built.TypeOf(args.Field(i).Type)
		if want.Params = append(want.Params, t); t.HoldsReferences() && p.unit.CallsGo() {
			bound.frozen = append(bound.frozen, i)
		}
	}
	if !f.Equal(want) {
		return nil, fmt.Errorf("function %q is %v, not %v", name, f.Signature, want)
	}
	if bound.address == 0 {
		return nil, ErrClosed
	}
	return bound, nil
}

func (b *boundFunc[Args, R]) call(ctx context.Context, args *Args) (result R, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	f, _ := b.frames.Get().(*frame[Args, R])
	if f == nil {
		f = new(frame[Args, R])
		f.shortcut.Init(b.program.code, (*dispatcher)(b.program))
	}
	if f.args = *args; b.frozen != nil {
		f.freeze(b.frozen)
	}
	if err = f.shortcut.Call(ctx, b.address, native.AddressOf(&f.args), native.AddressOf(&f.result)); err == nil {
		result = f.result
	} else {
		err = publicError(err)
	}
	f.args = *new(Args)
	for _, held := range f.copies {
		held.Clear()
	}
	b.frames.Put(f)
	return result, err
}

// freeze replaces slices of references by copies. A call back into Go could
// otherwise drop the last reference to something that generated code still uses.
func (f *frame[Args, R]) freeze(indexes []int) {
	for i, index := range indexes {
		arg := reflect.ValueOf(&f.args).Elem().Field(index)
		if i == len(f.copies) {
			f.copies = append(f.copies, reflect.New(arg.Type()).Elem())
		}
		held := f.copies[i]
		held.SetLen(0)
		held.Grow(arg.Len())
		held.SetLen(arg.Len())
		reflect.Copy(held, arg)
		arg.Set(held)
	}
}

// dispatcher is a program as its code's calls into Go see it.
type dispatcher Program

// Unwind implements [engine.EntryHost]. A call holds nothing that it must give back.
func (d *dispatcher) Unwind() {}

// Paused implements [engine.EntryHost].
func (d *dispatcher) Paused() {}

// Detoured implements [engine.ShortcutHost].
func (d *dispatcher) Detoured() {}

// Dispatch implements [engine.Host].
func (d *dispatcher) Dispatch(call *engine.Call, symbol, args, result uint64) (uint64, error) {
	return 0, d.unit.Funcs()[symbol].Host(call.Context(), args, result)
}

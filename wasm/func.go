package wasm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/translate"
	"github.com/honejit/hone/internal/ssa"
)

// Func is a function of an instance.
type Func struct {
	instance *Instance
	index    uint32

	// The group's lock guards these.
	code  uint64       // its address, or 0 before the first call
	entry engine.Entry // its entry thunk
	moves uint32       // of the program, when those addresses were taken

	// isRef says that it was read from a funcref rather than exported, and so
	// works for as long as its instance is needed, even if that was closed.
	isRef bool
}

func (in *Instance) function(index uint32) *Func {
	return new(in.funcValue(index))
}

func (in *Instance) funcValue(index uint32) Func {
	return Func{instance: in, index: index, entry: engine.Entry{Program: in.code.program, Host: (*dispatcher)(in)}}
}

func (f *Func) signature() *module.FuncType { return f.instance.code.module.FuncType(f.index) }

// Name returns the name that backtraces give the function.
func (f *Func) Name() string { return f.instance.code.unit.Name(ssa.Symbol(f.index)) }

// Type returns the function's type.
func (f *Func) Type() FuncType { return funcTypeOf(f.signature()) }

func (f *Func) externType() ExternType {
	if f == nil {
		return nil
	}
	return f.Type()
}

func (f *Func) home() *Instance { return f.instance }

func (f *Func) checkOpen() error {
	if f.instance.closed.Load() && !f.isRef {
		return ErrClosed
	}
	return nil
}

// Call calls the function with values of any types. It allocates: where speed
// matters, use [Func0] and its like.
func (f *Func) Call(ctx context.Context, args ...Value) (results []Value, err error) {
	if f == nil {
		return nil, fmt.Errorf("call of a nil %T", f)
	}
	in, t := f.instance, f.Type()
	if len(args) != len(t.Params) {
		return nil, fmt.Errorf("%s takes %d arguments, %v, and was given %d", f.Name(), len(t.Params), t.Params, len(args))
	}
	err = in.locked(ctx, func() error {
		words := newCells(max(layout.Words(t.Params...), layout.Words(t.Results...)))
		if err := in.encode(ctx, words.words, t.Params, args...); err != nil {
			return fmt.Errorf("arguments of %s: %w", f.Name(), err)
		}
		if err := f.invoke(ctx, words.address); err != nil {
			return err
		}
		results = in.decode(words.words, t.Results...)
		return nil
	})
	return results, err
}

// invoke runs the function on the words at an address. The caller holds the lock.
func (f *Func) invoke(ctx context.Context, words uint64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	in := f.instance
	if err := f.prepare(); err != nil {
		return err
	}
	in.root().depth++ // for dispatcher.Unwind
	err := f.entry.Call(ctx, in.address, f.code, words)
	in.unlock()
	return publicError(err)
}

// prepare checks that the function can run, and finds its code. The caller holds the lock.
func (f *Func) prepare() error {
	in := f.instance
	if in.released || f.checkOpen() != nil {
		return ErrClosed
	}
	if in.sharing == sharingLetGo {
		in.root().hold(in)
	}
	if program := in.code.program; f.code == 0 || f.moves != program.Moves() {
		f.moves = program.Moves()
		f.code, f.entry.Address = program.Address(ssa.Symbol(f.index)), program.Address(in.code.unit.Entry(f.index))
	}
	in.renewAddresses(callWorth)
	return nil
}

// publicError turns the engine's trap into this package's.
func publicError(err error) error {
	trap, ok := err.(*engine.Trap)
	if !ok {
		return err
	}
	isHelper := func(name string) bool { return strings.HasPrefix(name, translate.HelperPrefix) }
	return &Trap{TrapCode(trap.Code), slices.DeleteFunc(trap.Backtrace, isHelper)}
}

// encode writes values as words for use in the instance, whose lock the caller holds.
func (in *Instance) encode(ctx context.Context, words []uint64, types []ValueType, values ...Value) error {
	for i, v := range values {
		if v.typ != types[i] {
			return fmt.Errorf("value %d is %v, not %v", i+1, v.typ, types[i])
		}
		if v.fn != nil {
			if err := in.admit(ctx, v.fn); err != nil {
				return err
			}
			v.bits[0] = v.fn.instance.firstRef + uint64(v.fn.index)
		}
		words = words[copy(words, v.bits[:layout.Words(v.typ)]):]
	}
	return nil
}

// admit lets the instance hold references to a function.
func (in *Instance) admit(ctx context.Context, f *Func) error {
	if err := f.checkOpen(); err != nil || f.instance == in {
		return err
	}
	return join(ctx, in, f.instance, func(g *group) { g.hold(in, f.instance) })
}

// decode reads values from the words of the instance, whose lock the caller holds.
func (in *Instance) decode(words []uint64, types ...ValueType) []Value {
	values := make([]Value, len(types))
	for i, t := range types {
		v := &values[i]
		v.typ = t
		words = words[copy(v.bits[:layout.Words(t)], words):]
		switch ref := v.bits[0]; {
		case t == TypeI32 || t == TypeF32:
			v.bits[0] = uint64(uint32(ref))
		case t == TypeFuncRef && ref != 0:
			*v = FuncRef(in.ownerOf(ref).function(uint32(ref & funcIndexMask)))
			v.fn.isRef = true
		}
	}
	return values
}

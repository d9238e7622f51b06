package wasm

import (
	"context"
	"fmt"
	"slices"

	"github.com/honejit/hone/internal/engine"
	"github.com/honejit/hone/internal/front/wasm/layout"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// HostFunc is a Go function that guests can import. It belongs to no instance:
// many may call it at once, and [State] tells them apart.
type HostFunc struct {
	typ  FuncType
	call func(caller *Caller, words uint64) error // reads the arguments at an address, and writes the results there
	err  error                                    // why it cannot be imported
}

func newHostFunc(t FuncType, err error) *HostFunc {
	return &HostFunc{typ: t, err: err}
}

// NewHostFunc makes a host function of any type. fn finds zeros in results, and
// replaces them. It allocates on each call: where speed matters, use [Host0] and its like.
func NewHostFunc(t FuncType, fn func(caller *Caller, args, results []Value) error) *HostFunc {
	t = t.clone()
	host := newHostFunc(t, checkTypes(slices.Concat(t.Params, t.Results)...))
	host.call = func(caller *Caller, words uint64) error {
		w := native.Words(words, max(layout.Words(t.Params...), layout.Words(t.Results...)))
		results := make([]Value, len(t.Results))
		for i := range results {
			results[i].typ = t.Results[i]
		}
		if err := fn(caller, caller.instance.decode(w, t.Params...), results); err != nil {
			return err
		}
		if err := caller.instance.encode(caller.Context(), w, t.Results, results...); err != nil {
			return fmt.Errorf("results of a host function: %w", err)
		}
		return nil
	}
	return host
}

func checkTypes(types ...ValueType) error {
	for _, t := range types {
		if !module.ValType(t).Defined() {
			return fmt.Errorf("%v is not a value type", t)
		}
	}
	return nil
}

// Type returns the function's type.
func (h *HostFunc) Type() FuncType { return h.typ.clone() }

func (h *HostFunc) externType() ExternType {
	if h == nil {
		return nil
	}
	return h.typ
}

func (h *HostFunc) home() *Instance { return nil }

// Caller is the guest that called a host function. It is valid until that returns.
type Caller struct {
	instance *Instance
	call     *engine.Call
}

// Context returns the context of the call that entered the guest.
func (c *Caller) Context() context.Context { return c.call.Context() }

// Instance returns the instance that imported the host function.
func (c *Caller) Instance() *Instance { return c.instance }

// Memory returns the caller's memory, exported or not. If it has none, the memory is empty.
func (c *Caller) Memory() *Memory {
	if c.instance.memory == nil {
		return emptyMemory()
	}
	return c.instance.memory
}

// State returns the first of the calling instance's [Config.State] values that is a T.
func State[T any](c *Caller) (state T, ok bool) {
	for _, value := range c.instance.state {
		if state, ok = value.(T); ok {
			break
		}
	}
	return state, ok
}

// dispatcher serves the calls into Go of a guest that was entered at this instance.
type dispatcher Instance

// Dispatch implements [engine.Host], for the protocol of [layout.Service].
func (d *dispatcher) Dispatch(call *engine.Call, context, service, words uint64) (uint64, error) {
	in := (*Instance)(d)
	if context != in.address {
		in = in.ownerOf(native.Words(context+layout.FirstFuncRef, 1)[0])
	}
	if service < uint64(layout.FirstImport) {
		return 0, in.serve(call, layout.Service(service), native.Words(words, layout.ServiceWords))
	}
	in.renewAddresses(callWorth)
	host, outer := in.hostFuncs[service-uint64(layout.FirstImport)], in.caller.call
	in.caller.call = call
	err := host.call(&in.caller, words)
	in.caller.call = outer // a panic skips this, but an ended call answers for the one around it
	return 0, err
}

// Unwind implements [engine.EntryHost].
func (d *dispatcher) Unwind() { (*Instance)(d).unlock() }

// Detoured implements [engine.ShortcutHost].
func (d *dispatcher) Detoured() { (*Instance)(d).root().depth = 1 }

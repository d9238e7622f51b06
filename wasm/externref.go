package wasm

import (
	"context"
	"sync"
	"sync/atomic"
)

// refTable holds the Go values behind an instance's handles.
type refTable struct {
	mu     sync.Mutex
	values map[ExternRef]any
}

// refCount numbers handles. None is used twice, so a stale one finds nothing.
var refCount atomic.Uint64

func (t *refTable) get(ref ExternRef) (any, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	value, ok := t.values[ref]
	return value, ok
}

func (t *refTable) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.values = nil
}

// NewRef returns a handle to a Go value, for a guest to hold as an externref.
// The value is kept until [Instance.DropRef], or until the instance is freed.
func (in *Instance) NewRef(value any) ExternRef {
	ref := ExternRef(refCount.Add(1))
	in.refs.mu.Lock()
	defer in.refs.mu.Unlock()
	if in.refs.values == nil {
		in.refs.values = map[ExternRef]any{}
	}
	in.refs.values[ref] = value
	return ref
}

// DropRef forgets a handle that this instance made. Guests may go on holding it.
func (in *Instance) DropRef(ref ExternRef) {
	in.refs.mu.Lock()
	defer in.refs.mu.Unlock()
	delete(in.refs.values, ref)
}

// Deref returns the value of a handle that this instance made, or one linked to
// it. It reports false for any other handle, for one that was dropped, and for null.
func (in *Instance) Deref(ref ExternRef) (value any, ok bool) {
	if value, ok = in.refs.get(ref); ok || ref == 0 {
		return value, ok
	}
	err := in.locked(context.Background(), func() error {
		for _, member := range in.root().members {
			if linked := member.Value(); linked != nil && !ok {
				value, ok = linked.refs.get(ref)
			}
		}
		return nil
	})
	return value, ok && err == nil
}

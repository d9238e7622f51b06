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

// boundFunc is the part of a [typedFunc] that is not generic. Its calls return three words of results, or zeros.
type boundFunc struct {
	Func
	shortcut engine.Shortcut

	// The arguments until the guest starts, and the results once it has ended. The group's lock guards them.
	words [6]uint64
}

func (b *boundFunc) bind(in *Instance, name string, params, results []ValueType) error {
	export := in.code.exports[name]
	if export == nil || export.Kind != module.KindFunc {
		return fmt.Errorf("no function is exported as %q", name)
	}
	if b.Func = in.funcValue(export.Index); !sameType(b.signature(), params, results) {
		return fmt.Errorf("export %q is %v, not %v", name, b.Type(), FuncType{params, results}.clone())
	}
	b.shortcut.Init(in.code.program, (*dispatcher)(in))
	return nil
}

// The next three are inlined into generic code, where Go inlines what other packages
// have only by way of this one. Each is as much as Go inlines at once.

func (b *boundFunc) way() (*native.Gate, native.Pass) {
	gate := b.shortcut.Gate()
	return gate, gate.Pass()
}

func errOf(ctx context.Context) (err error) {
	if !native.IsBackground(ctx) {
		err = ctx.Err()
	}
	return
}

// veto reports whether a call needs more than a gate does.
func veto(ended error) bool {
	failed := ended != nil
	return native.PreemptionLost() || failed
}

// callLocking calls without a gate. It opens one for the next call if it can.
func (b *boundFunc) callLocking(ctx context.Context, args []uint64) (x, y, z uint64, err error) {
	g, err := b.instance.lock(ctx)
	if err != nil {
		return 0, 0, 0, err
	}
	if err = errOf(ctx); err == nil {
		err = b.prepare()
	}
	if err == nil {
		if permit := g.mutex.Permit(); permit != nil && b.shortcut.Wanted() {
			b.shortcut.Open(permit, b.callee())
		}
		for i := 0; i < len(args); i++ { //nolint:staticcheck // copy would call memmove
			b.words[i] = args[i]
		}
		err = b.entry.Call(ctx, b.instance.address, b.code, native.AddressOf(&b.words))
	}
	return b.unlock(b.words[0], b.words[1], b.words[2], err)
}

// callee describes a function that has been prepared.
func (b *boundFunc) callee() native.Callee {
	in, t := b.instance, b.signature()
	isFloat := func(t module.ValType) bool { return t == module.F32 || t == module.F64 }
	return native.Callee{
		Code: b.code, Thunk: b.entry.Address, Current: b.moves,
		Pinned: [...]uint64{in.address, in.words(layout.Memory+layout.ExtentBase, 1)[0]},
		Direct: in.code.program.Mode() == engine.GuardPages && !slices.ContainsFunc(t.Params, isFloat) && !slices.ContainsFunc(t.Results, isFloat),
	}
}

// leaveGate completes a pass that was detoured or recalled.
func (b *boundFunc) leaveGate(gate *native.Gate, passage native.Passage, x, y, z uint64) (_, _, _ uint64, _ error) {
	if passage == native.Detoured {
		return b.unlock(x, y, z, engine.EndDetour(gate))
	}
	if b.instance.tryLock() != nil {
		b.instance.unlock() // which wakes whoever waits
	}
	return x, y, z, nil
}

func (b *boundFunc) unlock(x, y, z uint64, err error) (_, _, _ uint64, _ error) {
	if b.instance.unlock(); err != nil {
		return 0, 0, 0, publicError(err)
	}
	return x, y, z, nil
}

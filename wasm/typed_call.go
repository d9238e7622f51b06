package wasm

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/native"
)

// boundFunc is a function whose type has been checked against a Go type. It is not
// generic, as Go would then inline nothing of other packages into its methods.
type boundFunc struct {
	Func
	permit atomic.Pointer[native.Permit] // the last with which it was called

	// The group's lock guards these.
	group *group    // of the permit
	words [6]uint64 // the arguments until the guest starts, and the results once it has ended
}

func bind[R Result](instance *Instance, name string, params ...ValueType) (*boundFunc, gatherer[R], error) {
	results, err := codecOf[R]()
	if err != nil {
		return nil, nil, fmt.Errorf("export %q: %w", name, err)
	}
	bound, err := instance.bind(name, params, results.types)
	return bound, results.gather, err
}

func (in *Instance) bind(name string, params, results []ValueType) (*boundFunc, error) {
	export := in.code.exports[name]
	if export == nil || export.Kind != module.KindFunc {
		return nil, fmt.Errorf("no function is exported as %q", name)
	}
	b := &boundFunc{Func: in.funcValue(export.Index)}
	if !sameType(b.signature(), params, results) {
		return nil, fmt.Errorf("export %q is %v, not %v", name, b.Type(), FuncType{params, results}.clone())
	}
	return b, nil
}

// call runs the function, and returns three words of results, or zeros. Each
// further call or taken branch on its way with a permit would add a tenth to its time.
func (b *boundFunc) call(ctx context.Context, args ...uint64) (x, y, z uint64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, 0, 0, err
	}
	self, in, permit := native.Goroutine(), b.instance, b.permit.Load()
	if permit == nil {
		return b.callLocking(ctx, args)
	}
	if !permit.Admits(self) || !permit.Enter() {
		return b.callLocking(ctx, args)
	}
	g := b.group
	if g.depth = 1; b.moves != b.entry.Program.Moves() {
		in.unlock()
		return b.callLocking(ctx, args)
	}
	b.setArgs(args)
	err = b.entry.Call(ctx, self, in.address, b.code, native.AddressOf(&b.words))
	if err != nil || g.depth != 1 { // the guest's host may have merged groups
		return b.finish(err)
	}
	x, y, z = b.words[0], b.words[1], b.words[2]
	if g.depth = 0; !permit.Leave() {
		g.mutex.Surrender(permit)
		g.wakeOne()
	}
	return x, y, z, nil
}

// callLocking is call without a permit. It keeps any that it finds for the next call.
func (b *boundFunc) callLocking(ctx context.Context, args []uint64) (x, y, z uint64, err error) {
	g, err := b.instance.lock(ctx)
	if err != nil {
		return 0, 0, 0, err
	}
	if err = b.prepare(); err == nil {
		if permit := g.mutex.Permit(); permit != nil && permit != b.permit.Load() {
			b.group = g
			b.permit.Store(permit)
		}
		b.setArgs(args)
		err = b.entry.Call(ctx, native.Goroutine(), b.instance.address, b.code, native.AddressOf(&b.words))
	}
	return b.finish(err)
}

func (b *boundFunc) setArgs(args []uint64) {
	for i := 0; i < len(args); i++ { //nolint:staticcheck // copy would call memmove
		b.words[i] = args[i]
	}
}

func (b *boundFunc) finish(err error) (x, y, z uint64, _ error) {
	if err == nil {
		x, y, z = b.words[0], b.words[1], b.words[2]
	}
	b.instance.unlock()
	return x, y, z, publicError(err)
}

// Func0 returns an exported function of no parameters as a Go function. It
// fails if there is no such export, or if its type is not the one asked for.
func Func0[R Result](instance *Instance, name string) (func(context.Context) (R, error), error) {
	bound, gather, err := bind[R](instance, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		x, y, z, err := bound.call(ctx)
		return readResult(gather, x, y, z), err
	}, nil
}

// Func1 is [Func0] for one parameter.
func Func1[A Scalar, R Result](instance *Instance, name string) (func(context.Context, A) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a))
		return readResult(gather, x, y, z), err
	}, nil
}

// Func2 is [Func0] for two parameters.
func Func2[A, B Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A](), typeOf[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a), toWord(b))
		return readResult(gather, x, y, z), err
	}, nil
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a), toWord(b), toWord(c))
		return readResult(gather, x, y, z), err
	}, nil
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a), toWord(b), toWord(c), toWord(d))
		return readResult(gather, x, y, z), err
	}, nil
}

// Func5 is [Func0] for five parameters.
func Func5[A, B, C, D, E Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e))
		return readResult(gather, x, y, z), err
	}, nil
}

// Func6 is [Func0] for six parameters.
func Func6[A, B, C, D, E, F Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E, F) (R, error), error) {
	bound, gather, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E, f F) (R, error) {
		x, y, z, err := bound.call(ctx, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), toWord(f))
		return readResult(gather, x, y, z), err
	}, nil
}

package wasm

import (
	"context"
	"fmt"
	"runtime"

	"github.com/honejit/hone/internal/native"
)

// typedFunc is a function whose type has been checked against a Go type.
//
// Each function below spells out its pass through the gate, as a
// further call on that way would add a tenth to its time.
type typedFunc[R Result] struct {
	boundFunc
	gather gatherer[R]
}

func bind[R Result](instance *Instance, name string, params ...ValueType) (*typedFunc[R], error) {
	results, err := codecOf[R]()
	if err != nil {
		return nil, fmt.Errorf("export %q: %w", name, err)
	}
	f := &typedFunc[R]{gather: results.gather}
	return f, f.bind(instance, name, params, results.types)
}

// end completes a call after its pass.
func (f *typedFunc[R]) end(ctx context.Context, gate *native.Gate, passage native.Passage, x, y, z uint64, args ...uint64) (R, error) {
	var err error
	if passage == native.Refused {
		x, y, z, err = f.callLocking(ctx, args)
	} else if passage != native.Passed {
		x, y, z, err = f.leaveGate(gate, passage, x, y, z)
	}
	runtime.KeepAlive(ctx)
	return readResult(f.gather, x, y, z), err
}

// Func0 returns an exported function of no parameters as a Go function. It
// fails if there is no such export, or if its type is not the one asked for.
func Func0[R Result](instance *Instance, name string) (func(context.Context) (R, error), error) {
	bound, err := bind[R](instance, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, 0, 0, 0, 0, 0, 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z)
	}, nil
}

// Func1 is [Func0] for one parameter.
func Func1[A Scalar, R Result](instance *Instance, name string) (func(context.Context, A) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), 0, 0, 0, 0, 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a))
	}, nil
}

// Func2 is [Func0] for two parameters.
func Func2[A, B Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), toWord(b), 0, 0, 0, 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a), toWord(b))
	}, nil
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), toWord(b), toWord(c), 0, 0, 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a), toWord(b), toWord(c))
	}, nil
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), toWord(b), toWord(c), toWord(d), 0, 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a), toWord(b), toWord(c), toWord(d))
	}, nil
}

// Func5 is [Func0] for five parameters.
func Func5[A, B, C, D, E Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), 0, veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e))
	}, nil
}

// Func6 is [Func0] for six parameters.
func Func6[A, B, C, D, E, F Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E, F) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E, f F) (R, error) {
		gate, pass := bound.way()
		x, y, z, passage := pass(ctx, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), toWord(f), veto(errOf(ctx)))
		if passage == native.Passed && bound.gather == nil {
			return scalar[R](x), nil
		}
		return bound.end(ctx, gate, passage, x, y, z, toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), toWord(f))
	}, nil
}

package wasm

import (
	"context"
	"fmt"
)

// typedWords holds the arguments of a typed call, and then its results.
type typedWords [6]uint64

// boundFunc is a function whose type has been checked against a Go type.
type boundFunc[R Result] struct {
	Func
	codec[R]
	params int
}

func bind[R Result](instance *Instance, name string, params ...ValueType) (*boundFunc[R], error) {
	f := instance.Func(name)
	if f == nil {
		return nil, fmt.Errorf("no function is exported as %q", name)
	}
	results, err := codecOf[R]()
	if err != nil {
		return nil, fmt.Errorf("export %q: %w", name, err)
	}
	if !sameType(f.signature(), params, results.types) {
		return nil, fmt.Errorf("export %q is %v, not %v", name, f.Type(), FuncType{params, results.types})
	}
	return &boundFunc[R]{*f, results, len(params)}, nil
}

func (b *boundFunc[R]) call(ctx context.Context, words *typedWords) (result R, err error) {
	if err := b.invoke(ctx, words[:b.params], words[:len(b.types)]); err != nil {
		return result, err
	}
	return b.read(words[0], words[1], words[2]), nil
}

// Func0 returns an exported function of no parameters as a Go function. It
// fails if there is no such export, or if its type is not the one asked for.
func Func0[R Result](instance *Instance, name string) (func(context.Context) (R, error), error) {
	bound, err := bind[R](instance, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		return bound.call(ctx, &typedWords{})
	}, nil
}

// Func1 is [Func0] for one parameter.
func Func1[A Scalar, R Result](instance *Instance, name string) (func(context.Context, A) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a)})
	}, nil
}

// Func2 is [Func0] for two parameters.
func Func2[A, B Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a), toWord(b)})
	}, nil
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a), toWord(b), toWord(c)})
	}, nil
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a), toWord(b), toWord(c), toWord(d)})
	}, nil
}

// Func5 is [Func0] for five parameters.
func Func5[A, B, C, D, E Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a), toWord(b), toWord(c), toWord(d), toWord(e)})
	}, nil
}

// Func6 is [Func0] for six parameters.
func Func6[A, B, C, D, E, F Scalar, R Result](instance *Instance, name string) (func(context.Context, A, B, C, D, E, F) (R, error), error) {
	bound, err := bind[R](instance, name, typeOf[A](), typeOf[B](), typeOf[C](), typeOf[D](), typeOf[E](), typeOf[F]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E, f F) (R, error) {
		return bound.call(ctx, &typedWords{toWord(a), toWord(b), toWord(c), toWord(d), toWord(e), toWord(f)})
	}, nil
}

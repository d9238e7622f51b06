package jit

import (
	"context"

	"github.com/honejit/hone/internal/front/built"
)

// Void is the result of a function that returns nothing.
type Void = struct{}

// Func0 returns a function of no parameters as a Go function, which any number of
// goroutines may call. It fails if the program has no function of that name and type.
//
// The error of a call is a [*Trap], [ErrClosed], that of the context once it is
// done, or one that a function written in Go returned.
func Func0[R any](p *Program, name string) (func(context.Context) (R, error), error) {
	bound, err := bind[built.Args0, R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		return bound.call(ctx, &built.Args0{})
	}, nil
}

// Func1 is [Func0] for one parameter.
func Func1[A, R any](p *Program, name string) (func(context.Context, A) (R, error), error) {
	bound, err := bind[built.Args1[A], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		return bound.call(ctx, &built.Args1[A]{A: a})
	}, nil
}

// Func2 is [Func0] for two parameters.
func Func2[A, B, R any](p *Program, name string) (func(context.Context, A, B) (R, error), error) {
	bound, err := bind[built.Args2[A, B], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		return bound.call(ctx, &built.Args2[A, B]{A: a, B: b})
	}, nil
}

// Func3 is [Func0] for three parameters.
func Func3[A, B, C, R any](p *Program, name string) (func(context.Context, A, B, C) (R, error), error) {
	bound, err := bind[built.Args3[A, B, C], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		return bound.call(ctx, &built.Args3[A, B, C]{A: a, B: b, C: c})
	}, nil
}

// Func4 is [Func0] for four parameters.
func Func4[A, B, C, D, R any](p *Program, name string) (func(context.Context, A, B, C, D) (R, error), error) {
	bound, err := bind[built.Args4[A, B, C, D], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D) (R, error) {
		return bound.call(ctx, &built.Args4[A, B, C, D]{A: a, B: b, C: c, D: d})
	}, nil
}

// Func5 is [Func0] for five parameters.
func Func5[A, B, C, D, E, R any](p *Program, name string) (func(context.Context, A, B, C, D, E) (R, error), error) {
	bound, err := bind[built.Args5[A, B, C, D, E], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E) (R, error) {
		return bound.call(ctx, &built.Args5[A, B, C, D, E]{A: a, B: b, C: c, D: d, E: e})
	}, nil
}

// Func6 is [Func0] for six parameters.
func Func6[A, B, C, D, E, F, R any](p *Program, name string) (func(context.Context, A, B, C, D, E, F) (R, error), error) {
	bound, err := bind[built.Args6[A, B, C, D, E, F], R](p, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C, d D, e E, f F) (R, error) {
		return bound.call(ctx, &built.Args6[A, B, C, D, E, F]{A: a, B: b, C: c, D: d, E: e, F: f})
	}, nil
}

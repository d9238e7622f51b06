package ir

import (
	"context"

	"github.com/honejit/hone/internal/front/built"
	"github.com/honejit/hone/internal/native"
)

// host adds a function that is written in Go. Args is a struct of its parameters.
func host[Args, R any](m *Module, name string, given bool, fn func(context.Context, *Args) (R, error), params ...Type) *Func {
	f := m.declare(name, TypeOf[R](), params, built.Plain)
	if !f.check() || !f.checkBodies(given) {
		return f
	}
	f.fn.Host = func(ctx context.Context, args, result uint64) error {
		r, err := fn(ctx, native.Variable[Args](args))
		*native.Variable[R](result) = r
		return err
	}
	f.emit.CallGo(&f.fn)
	return f
}

// Host0 adds a function of no parameters that is written in Go, for [Func.Call].
// The result and any parameters hold no pointers; struct{} is no result.
//
// fn runs on the goroutine that called the generated code, with its context, and
// may call generated code again. If it returns an error, so does that call, at once.
func Host0[R any](m *Module, name string, fn func(context.Context) (R, error)) *Func {
	return host(m, name, fn != nil, func(ctx context.Context, _ *built.Args0) (R, error) {
		return fn(ctx)
	})
}

// Host1 is [Host0] for one parameter.
func Host1[A, R any](m *Module, name string, fn func(context.Context, A) (R, error)) *Func {
	return host(m, name, fn != nil, func(ctx context.Context, args *built.Args1[A]) (R, error) {
		return fn(ctx, args.A)
	}, TypeOf[A]())
}

// Host2 is [Host0] for two parameters.
func Host2[A, B, R any](m *Module, name string, fn func(context.Context, A, B) (R, error)) *Func {
	return host(m, name, fn != nil, func(ctx context.Context, args *built.Args2[A, B]) (R, error) {
		return fn(ctx, args.A, args.B)
	}, TypeOf[A](), TypeOf[B]())
}

// Host3 is [Host0] for three parameters.
func Host3[A, B, C, R any](m *Module, name string, fn func(context.Context, A, B, C) (R, error)) *Func {
	return host(m, name, fn != nil, func(ctx context.Context, args *built.Args3[A, B, C]) (R, error) {
		return fn(ctx, args.A, args.B, args.C)
	}, TypeOf[A](), TypeOf[B](), TypeOf[C]())
}

// Host4 is [Host0] for four parameters.
func Host4[A, B, C, D, R any](m *Module, name string, fn func(context.Context, A, B, C, D) (R, error)) *Func {
	return host(m, name, fn != nil, func(ctx context.Context, args *built.Args4[A, B, C, D]) (R, error) {
		return fn(ctx, args.A, args.B, args.C, args.D)
	}, TypeOf[A](), TypeOf[B](), TypeOf[C](), TypeOf[D]())
}

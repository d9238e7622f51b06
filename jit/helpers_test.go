package jit_test

import (
	"errors"
	"testing"

	"github.com/honejit/hone/ir"
	"github.com/honejit/hone/jit"
)

var modes = map[string]jit.Options{
	"default":     {Verify: true},
	"O0":          {Verify: true, Level: jit.O0},
	"portable":    {Verify: true, Portable: true},
	"interpreter": {Verify: true, Interpreter: true},
}

func inEachMode(t *testing.T, m *ir.Module, test func(*testing.T, *jit.Program)) {
	t.Helper()
	for name, options := range modes {
		t.Run(name, func(t *testing.T) {
			p, err := jit.Compile(t.Context(), m, &options)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = p.Close() }()
			test(t, p)
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func wantEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

// Package ir builds functions for package [github.com/honejit/hone/jit] to
// compile, from variables, structs, slices, loops and calls.
//
//	var m ir.Module
//	f := m.Func("sum", ir.Int64, ir.SliceOf(ir.Int64))
//	items, total := f.Param(0), f.Var(ir.Int64)
//	f.For(f.Const(0), f.Len(items), func(i ir.Value) {
//		f.Set(total, f.Add(total, f.Index(items, i)))
//	})
//	f.Return(total)
//
// Each call appends to the function. None returns an error or panics: the module
// keeps the first mistake as an [*Error], later calls do nothing, and compiling
// returns it. Nothing that can be built reads or writes outside its arguments.
package ir

import (
	"strings"

	"github.com/honejit/hone/internal/front/built"
)

// Module is a set of functions that may call each other. The zero Module is empty
// and ready. It must not be copied. One goroutine builds it, and any may then compile it.
type Module built.Module

func (m *Module) state() *built.Module { return (*built.Module)(m) }

// Finish ends the building, as compiling does, and returns the first mistake so far.
func (m *Module) Finish() error {
	if m == nil {
		return here().errorf("the module is nil")
	}
	m.checkOriginal()
	return m.state().Finish()
}

// Text finishes the module and returns its functions, unoptimized, in the IR's text form.
func (m *Module) Text() (string, error) {
	if err := m.Finish(); err != nil {
		return "", err
	}
	var texts []string
	for _, f := range m.state().Funcs() {
		texts = append(texts, f.Text())
	}
	return strings.Join(texts, "\n"), nil
}

// Parse returns the finished module of a text, once it has verified each
// function, and each call against its callee. It refuses what it cannot prove
// safe: memory accesses, addresses, flags, and calls other than direct ones.
//
// Go sees i8 to i64 as int8 to int64, and can call a function that has no vector
// in its signature and at most one result.
func Parse(text string) (*Module, error) {
	m, err := built.Parse(text)
	return (*Module)(m), err
}

// isOpen reports whether building may go on.
func (m *Module) isOpen() bool {
	if m == nil || m.state().Err() != nil || !m.checkOriginal() {
		return false
	}
	return !m.state().Finished() || m.fail("the module is finished")
}

func (m *Module) checkOriginal() bool {
	return !m.state().IsCopy() || m.fail("the Module was copied; pass a pointer to it")
}

// fail records a mistake in the call that is being made, and returns false.
func (m *Module) fail(format string, args ...any) bool {
	m.state().Fail(here().errorf(format, args...))
	return false
}

// Package built is what package ir makes and package jit compiles: Go's types
// as the IR sees them, functions, and the code between those functions and Go.
package built

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/honejit/hone/internal/ssa"
)

// Module is a set of functions. It has no exported field, as ir.Module is defined by it.
type Module struct {
	funcs  []*Func // by symbol
	byName map[string]*Func
	err    error
	self   *Module // once it has a function

	finishing sync.Once
	finished  bool
}

// Signature is the type of a function.
type Signature struct {
	Params []*Type
	Result *Type // nil if Go cannot call the function
}

// Equal reports whether both have the same types.
func (s Signature) Equal(other Signature) bool {
	return slices.Equal(s.Params, other.Params) && s.Result == other.Result
}

func (s Signature) String() string {
	names := make([]string, len(s.Params))
	for i, t := range s.Params {
		names[i] = t.String()
	}
	return fmt.Sprintf("func(%s) %v", strings.Join(names, ", "), s.Result)
}

func (s Signature) returnsThroughMemory() bool { return s.Result.Is(Aggregate) && s.Result.Size > 0 }

// Lower returns the IR's signature.
func (s Signature) Lower() *ssa.Signature {
	lowered := &ssa.Signature{Params: make([]ssa.Type, 0, 2*len(s.Params)+1)}
	for _, t := range s.Params {
		lowered.Params = t.AppendRegisters(lowered.Params)
	}
	if s.returnsThroughMemory() {
		lowered.Params = append(lowered.Params, Address)
	} else if s.Result.Is(Scalar) {
		lowered.Results = []ssa.Type{s.Result.Register()}
	}
	return lowered
}

// Func is a function of a module.
type Func struct {
	Signature
	IR     *ssa.Func
	Symbol ssa.Symbol
	// Complete, if set, ends the building of IR.
	Complete func()
	// Host is set if the function is written in Go. It gets the addresses of a struct of the arguments, and of room for the result.
	Host func(ctx context.Context, args, result uint64) error
}

// Add gives f its symbol, and reports whether its name was free.
func (m *Module) Add(f *Func) bool {
	if m.byName[f.IR.Name] != nil {
		return false
	}
	if m.byName == nil {
		m.byName, m.self = map[string]*Func{}, m
	}
	f.Symbol = ssa.Symbol(len(m.funcs))
	m.funcs, m.byName[f.IR.Name] = append(m.funcs, f), f
	return true
}

// IsCopy reports whether m was copied from a module that had functions, which still belong to that one.
func (m *Module) IsCopy() bool { return m.self != nil && m.self != m }

// Funcs returns the functions, by symbol.
func (m *Module) Funcs() []*Func { return m.funcs }

// Lookup returns the function with a name, or nil.
func (m *Module) Lookup(name string) *Func { return m.byName[name] }

// CallsGo reports whether any function is written in Go.
func (m *Module) CallsGo() bool {
	return slices.ContainsFunc(m.funcs, func(f *Func) bool { return f.Host != nil })
}

// Fail records an error, unless there is one already.
func (m *Module) Fail(err error) { m.err = cmp.Or(m.err, err) }

// Err returns the first error.
func (m *Module) Err() error { return m.err }

// Finished reports whether Finish has been called. No function changes after that.
func (m *Module) Finished() bool { return m.finished }

// Finish completes the functions, and returns the first error. Goroutines may call it at once.
func (m *Module) Finish() error {
	m.finishing.Do(func() {
		for _, f := range m.funcs {
			if f.Complete != nil && m.err == nil {
				f.Complete()
			}
			f.Complete = nil
		}
		m.finished = true
	})
	return m.err
}

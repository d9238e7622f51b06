// Package ir is the front end for files of IR text.
package ir

import (
	"fmt"
	"slices"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/ssa/verify"
)

// Unit is the functions of a text, as a [compile.Unit]. Goroutines may share it.
type Unit struct{ funcs []*ssa.Func }

// Read parses a text, and verifies its functions and their references to each other.
func Read(source string) (*Unit, error) { return ReadFor(source, ssa.I64) }

// ReadFor is [Read] for a target with any type of pointers.
func ReadFor(source string, pointer ssa.Type) (*Unit, error) {
	funcs, err := irtext.ParseFor(source, pointer)
	if err != nil {
		return nil, err
	}
	u := &Unit{funcs}
	for _, f := range funcs {
		if err := u.check(f, pointer); err != nil {
			return nil, err
		}
		ensurePositions(f)
	}
	return u, nil
}

func (u *Unit) check(f *ssa.Func, pointer ssa.Type) error {
	if err := verify.Func(f); err != nil {
		return err
	}
	if f.Pointer != pointer {
		return fmt.Errorf("func %q: the target's pointers are %v, not %v", f.Name, pointer, f.Pointer)
	}
	for v := range ssa.Value(len(f.Insts)) {
		if problem := u.checkReference(f, v); problem != "" {
			return fmt.Errorf("func %q: %s: %s", f.Name, irtext.NewNames(f).Inst(v), problem)
		}
	}
	return nil
}

// checkReference says what is wrong with the function that v names, if it names one.
func (u *Unit) checkReference(f *ssa.Func, v ssa.Value) string {
	in := f.Inst(v)
	if in.Op != ssa.OpCall && in.Op != ssa.OpSymbolAddr {
		return ""
	}
	if uint64(in.Symbol()) >= uint64(len(u.funcs)) {
		return fmt.Sprintf("there is no function %d", in.Symbol())
	}
	if callee := u.funcs[in.Symbol()]; in.Op == ssa.OpCall && !f.CallSignature(v).Equal(callee.Signature) {
		return fmt.Sprintf("%q takes %v and returns %v", callee.Name, callee.Signature.Params, callee.Signature.Results)
	}
	return ""
}

// ensurePositions numbers the instructions of a function that gives no
// positions, so that its machine code can be traced back to them.
func ensurePositions(f *ssa.Func) {
	if slices.Max(f.Pos) != 0 {
		return
	}
	var pos ssa.Pos
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if f.Inst(v).Op != ssa.OpResult {
				pos++
			}
			f.Pos[v] = pos
		}
	}
}

// NumFuncs returns the number of functions.
func (u *Unit) NumFuncs() int { return len(u.funcs) }

// Name returns the name of a function.
func (u *Unit) Name(symbol ssa.Symbol) string { return u.funcs[symbol].Name }

// Size returns the number of a function's values.
func (u *Unit) Size(symbol ssa.Symbol) int { return len(u.funcs[symbol].Insts) }

// NewTranslator returns a translator, which copies a function.
func (u *Unit) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, f *ssa.Func) error {
		f.CopyFrom(u.funcs[symbol])
		return nil
	}
}

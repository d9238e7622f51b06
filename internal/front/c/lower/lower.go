// Package lower turns a checked C translation unit into the description of an
// object: its data, and functions that become IR on demand.
//
// Lowering a function reads the tree and changes nothing, so any number of
// translators may work at once, and a function may be lowered many times. The
// IR follows the platform's ABI, and carries what C lets a compiler assume
// as flags and regions. Its positions are those of package token.
package lower

import (
	"cmp"
	"fmt"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// Options are the flags that change what a checked program means, or how it is linked.
type Options struct {
	WrapSigned       bool           // -fwrapv
	NoStrictAliasing bool           // -fno-strict-aliasing
	NoMathErrno      bool           // -fno-math-errno
	Shared           bool           // -fPIC
	FramePointers    bool           // -fno-omit-frame-pointer
	Debug            bool           // -g
	Plain            bool           // -O0: named variables stay in the frame, and break, continue and goto take an instruction
	Common           bool           // -fcommon
	Visibility       ast.Visibility // -fvisibility
}

// Error is a construct that is valid C, but that cannot be compiled.
type Error struct {
	Pos     token.Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// Unit is the functions of a translation unit. It is a [compile.Unit].
type Unit struct {
	tree    *ast.Unit
	options Options
	module  ssa.Module

	numFuncs int
	objects  []*ast.Object // by symbol; nil for a routine of the run-time library
	globals  []ssa.Global  // by symbol
	symbols  []ssa.Symbol  // by Object.Index, for the objects that are needed
	routines [numRoutines]ssa.Symbol
	late     lateData
}

// File describes the object that a tree without errors compiles to. Its Unit is a [*Unit].
func File(source string, tree *ast.Unit, options Options) *object.File {
	u := &Unit{tree: tree, options: options}
	u.module = ssa.Module{Shared: options.Shared, FramePointers: options.FramePointers, Global: u.globalOf, AddData: u.addLate}
	u.assignSymbols()
	file := &object.File{Source: source, Unit: u, Module: &u.module, Assembly: tree.Asm}
	for _, o := range tree.Objects {
		if !o.Is(ast.Needed) || !isDefinition(o) {
			continue
		}
		symbol := u.SymbolOf(o)
		if o.Linkage == ast.External || o.Is(ast.Used) {
			file.Roots = append(file.Roots, symbol)
		}
		if o.Is(ast.Constructor) {
			file.Constructors = append(file.Constructors, hook(symbol, o.ConstructorPriority))
		}
		if o.Is(ast.Destructor) {
			file.Destructors = append(file.Destructors, hook(symbol, o.DestructorPriority))
		}
	}
	return file
}

func hook(symbol ssa.Symbol, priority int) object.Hook {
	return object.Hook{Func: symbol, Priority: cmp.Or(priority, object.DefaultPriority)}
}

// NumFuncs returns the number of functions that have a body and are needed.
func (u *Unit) NumFuncs() int { return u.numFuncs }

// Module makes the unit a [compile.Modular], whose functions may be inlined.
func (u *Unit) Module() *ssa.Module { return &u.module }

// Name returns the linker's name for any symbol.
func (u *Unit) Name(s ssa.Symbol) string { return u.globalOf(s).Name }

// Size estimates the work in a function by the length of its source.
func (u *Unit) Size(s ssa.Symbol) int {
	body := u.objects[s].Body.Block
	if body.Pos.InMacro() || body.End.InMacro() || body.End < body.Pos {
		return len(body.List)
	}
	return int(body.End-body.Pos) / 4
}

// NewTranslator returns a translator, whose errors are of type [*Error].
func (u *Unit) NewTranslator() compile.Translator { return newLowerer(u).translate }

// fail gives up on the function, because of something at the current position.
func (l *lowerer) fail(format string, args ...any) {
	panic(&Error{token.Pos(l.Pos), fmt.Sprintf(format, args...)})
}

// catch turns the panic of fail into an error.
func catch(err *error) {
	cause := recover()
	if failure, ok := cause.(*Error); ok {
		*err = failure
	} else if cause != nil {
		panic(cause)
	}
}

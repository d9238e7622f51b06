package parse_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
)

// verifier checks the promises that package ast makes to its readers.
type verifier struct {
	fn       *ast.Function
	result   *types.Type
	problems []error
}

func verify(unit *ast.Unit) error {
	var v verifier
	for i, o := range unit.Objects {
		v.check(o.Index == i && o.Symbol != "" && o.Type.Kind != types.Invalid, "object %s is malformed", o.Name)
		if d := o.Data; d != nil {
			v.check(int64(len(d.Bytes)) <= d.Size, "%s has too many bytes", o.Name)
			for _, r := range d.Relocs {
				v.check(r.Offset+8 <= int64(len(d.Bytes)) && (r.Target.Is(ast.Needed) || !o.Is(ast.Needed)), "%s has a bad relocation", o.Name)
			}
		}
		if o.Body != nil {
			v.fn, v.result = o.Body, o.Type.Elem
			v.statement(o.Body.Block)
		}
	}
	return errors.Join(v.problems...)
}

func (v *verifier) check(ok bool, format string, args ...any) {
	if !ok && len(v.problems) < 5 {
		v.problems = append(v.problems, fmt.Errorf(format, args...))
	}
}

func (v *verifier) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Expr:
		v.value(s)
	case *ast.Block:
		for _, inner := range s.List {
			v.check(inner != nil, "empty statement in a block")
			v.statement(inner)
		}
	case *ast.Decl:
		v.decl(s)
	case *ast.If:
		v.condition(s.Cond)
		v.statement(s.Then)
		v.statement(s.Else)
	case *ast.Loop:
		v.condition(s.Cond)
		v.value(s.Step)
		v.statement(s.Body)
	case *ast.Switch:
		v.value(s.Tag)
		v.statement(s.Body)
	case *ast.ComputedGoto:
		v.value(s.Target)
	case *ast.Return:
		v.value(s.Value)
		v.check(s.Value == nil || alike(s.Value.Type, v.result), "a result is not converted")
	}
}

func (v *verifier) decl(d *ast.Decl) {
	v.check(v.fn.Locals[d.Var.Index] == d.Var, "%s is not among the locals", d.Var.Name)
	v.value(d.Size)
	for _, init := range d.Inits {
		v.value(init.Value)
		size := init.Value.Type.Size()
		if init.BitField != nil {
			size = int64(init.BitField.Unit)
		}
		v.check(init.Offset >= 0 && init.Offset+size <= d.Var.Size(), "an initializer lies outside %s", d.Var.Name)
	}
}

func (v *verifier) condition(e *ast.Expr) {
	v.value(e)
	v.check(e == nil || e.Type.IsScalar() && e.Type.Kind != types.Complex, "a condition is not real or a pointer")
}

func (v *verifier) value(e *ast.Expr) {
	if e == nil {
		return
	}
	t := e.Type
	v.check(!e.IsPlace(), "operation %d of type %s is a place", e.Op, t)
	v.check(t.Qual == 0 && t.Kind != types.Function && (t.Kind != types.Array || e.Op == ast.Load), "operation %d yields %s", e.Op, t)
	v.expression(e)
}

func (v *verifier) place(e *ast.Expr) {
	v.check(e.IsPlace(), "operation %d is not a place", e.Op)
	v.expression(e)
}

// alike reports whether no conversion is needed between two types.
func alike(a, b *types.Type) bool {
	return a.Kind == b.Kind && (a.Kind == types.Pointer || a.Size() == b.Size() && (a.Elem == nil || a.Elem.Kind == b.Elem.Kind))
}

func (v *verifier) expression(e *ast.Expr) {
	v.check(e.Op != ast.Bad && e.Type.Kind != types.Invalid, "an invalid expression")
	same := func(a, b *ast.Expr) {
		scales := func(whole, part *types.Type) bool {
			return e.Op >= ast.Add && e.Op <= ast.Div && whole.Kind == types.Complex && part.IsFloat() && alike(whole.Elem, part)
		}
		v.check(alike(a.Type, b.Type) || scales(a.Type, b.Type) || scales(b.Type, a.Type), "operation %d mixes %s and %s", e.Op, a.Type, b.Type)
	}
	operand := v.value
	switch op := e.Op; {
	case op == ast.Var:
		o := e.Object()
		v.check(o.Storage == ast.Auto && v.fn.Locals[o.Index] == o || slices.Contains(v.fn.Refs, o), "%s is not listed", o.Symbol)
	case op == ast.Member || op == ast.Part || op == ast.Lane:
		operand = v.expression
	case op == ast.Compound:
		v.decl(e.Decl())
	case op == ast.Load || op == ast.Addr:
		operand = v.place
	case op == ast.Assign || op == ast.Update || op == ast.PostUpdate:
		operand = v.place
		same(e.X, e.Y)
	case op == ast.Convert && e.Type.Kind != types.Void && e.Type.Kind != types.Vector:
		v.check(e.Type.IsScalar() && e.X.Type.IsScalar(), "a conversion from %s to %s", e.X.Type, e.Type)
	case op == ast.Bitcast:
		v.check(e.Type.Size() == e.X.Type.Size(), "a bitcast changes the size")
	case op >= ast.Neg && op <= ast.Ge:
		v.check(!e.X.Type.IsInteger() || e.X.Type.Kind >= types.Int, "operation %d on %s is not promoted", op, e.X.Type)
		if op < ast.Eq {
			same(e, e.X)
		}
		if e.Y != nil && op != ast.Shl && op != ast.Shr {
			same(e.X, e.Y)
		}
	case op == ast.PtrAdd:
		v.check(e.Y.Type.Kind == types.Long, "an index of type %s", e.Y.Type)
	case op == ast.Not || op == ast.LogAnd || op == ast.LogOr:
		operand = v.condition
	case op == ast.Cond:
		operand = v.condition
		same(e, e.Y)
		same(e, e.Z)
	case op == ast.Call || op == ast.CallBuiltin || op == ast.MakeVector:
		for _, arg := range e.Args() {
			v.value(arg)
		}
	case op == ast.Statements:
		v.statement(e.Block())
	}
	if e.X != nil {
		operand(e.X)
	}
	v.value(e.Y)
	v.value(e.Z)
}

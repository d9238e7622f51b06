package parse

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// value returns the value of e: what a place holds, or the address of an array or function.
func (p *parser) value(e *ast.Expr) *ast.Expr {
	if e.Op >= ast.Const || !e.IsPlace() {
		return e
	}
	switch t := e.Type; {
	case t.Kind == types.Array:
		return p.address(e.Pos, e, t.Elem)
	case t.Kind == types.Function:
		return p.address(e.Pos, e, t)
	case t.Kind == types.Void:
		return p.convert(p.effectsOf(e), p.u.Void)
	case !t.IsComplete():
		return p.bad(e.Pos, "invalid use of undefined type '%s'", t)
	}
	if known := p.knownValue(e); known != nil {
		return known
	}
	return p.node(ast.Load, e.Pos, e.Type.Unqualified(), e, nil)
}

// constantVariable is the value of a const scalar. Static initializers may use it, as in
// gcc; other constant expressions only if it is declared constexpr.
type constantVariable struct {
	value     *ast.Expr
	constexpr bool
}

// knownValue returns what the place e holds if no load is needed to tell, and else nil.
func (p *parser) knownValue(e *ast.Expr) *ast.Expr {
	if e.Op == ast.Var && e.Type.Qual&types.Const != 0 {
		if known := p.constants[e.Object()]; known.constexpr || known.value != nil && p.static {
			return p.relocated(known.value, e.Pos)
		}
	}
	switch {
	case p.static:
		return p.readConstant(e)
	case e.Op == ast.Compound && e.Type.Qual == 0 && (e.Type.IsScalar() || e.Type.Kind == types.Vector):
		if inits := e.Decl().Inits; len(inits) == 1 && types.Similar(inits[0].Value.Type, e.Type) {
			return inits[0].Value
		}
	}
	return nil
}

// address returns the address of place as a pointer to target.
func (p *parser) address(pos token.Pos, place *ast.Expr, target *types.Type) *ast.Expr {
	t := types.PointerTo(target)
	if place.Op == ast.Deref {
		return p.convertExplicitly(pos, place.X, t)
	}
	if root := rootOf(place); root.Op == ast.Deref && root.X.Op == ast.Const {
		if a, ok := placeAddress(place); ok { // offsetof, written by hand
			return p.integer(pos, t, uint64(a.offset))
		}
	}
	markAddressTaken(place)
	return p.node(ast.Addr, pos, t, place, nil)
}

// rootOf returns the whole of which e is a member, part or lane.
func rootOf(e *ast.Expr) *ast.Expr {
	for e.Op == ast.Member || e.Op == ast.Part || e.Op == ast.Lane {
		e = e.X
	}
	return e
}

// objectOf returns the variable that holds place, or nil if that is not plain to see.
func objectOf(place *ast.Expr) *ast.Object {
	switch root := rootOf(place); root.Op {
	case ast.Var:
		return root.Object()
	case ast.Compound:
		return root.Decl().Var
	}
	return nil
}

func markAddressTaken(place *ast.Expr) {
	if o := objectOf(place); o != nil {
		o.Flags |= ast.AddressTaken
	}
}

// addressOf is the operator &.
func (p *parser) addressOf(pos token.Pos, e *ast.Expr) *ast.Expr {
	switch o := objectOf(e); {
	case !e.IsPlace() || isInvalid(e):
		return p.reject(e, pos, "lvalue required as unary '&' operand")
	case e.BitField() != nil:
		return p.bad(pos, "cannot take address of bit-field '%s'", e.Field().Name)
	case o != nil && o.Is(ast.Register):
		return p.bad(pos, "address of register variable '%s' requested", o.Name)
	}
	return p.address(pos, e, e.Type)
}

func (p *parser) dereference(pos token.Pos, e *ast.Expr) *ast.Expr {
	if e.Type.Kind != types.Pointer {
		return p.bad(pos, "invalid type argument of unary '*' (have '%s')", e.Type)
	}
	return p.node(ast.Deref, pos, e.Type.Elem, e, nil)
}

func (p *parser) subscript(pos token.Pos, base, index *ast.Expr) *ast.Expr {
	if base.Type.Kind != types.Vector {
		if base = p.value(base); index.Type.Kind == types.Pointer {
			base, index = index, base
		}
	}
	switch t := base.Type; {
	case t.Kind != types.Pointer && t.Kind != types.Vector:
		return p.reject(base, pos, "subscripted value is neither array nor pointer nor vector")
	case !index.Type.IsInteger():
		return p.reject(index, pos, "array subscript is not an integer")
	case t.Kind == types.Vector:
		return p.node(ast.Lane, pos, t.Elem.Qualified(t.Qual), base, p.convert(index, p.u.Long))
	case t.Elem.Kind == types.Function:
		return p.bad(pos, "subscripted value is pointer to function")
	}
	return p.dereference(pos, p.offsetPointer(ast.Add, pos, base, index))
}

func (p *parser) member(pos token.Pos, e *ast.Expr, name token.Token) *ast.Expr {
	text := p.names.Text(name.Name)
	switch t := e.Type; {
	case t.Kind == types.Pointer && t.Elem.IsRecord():
		return p.bad(pos, "request for member '%s' in a pointer; did you mean to use '->'?", text)
	case !t.IsRecord():
		return p.bad(pos, "request for member '%s' in '%s', which is not a structure or union", text, t)
	case !t.IsComplete():
		return p.bad(pos, "invalid use of undefined type '%s'", t)
	}
	for {
		f := e.Type.Record.Find(text)
		if f == nil {
			return p.bad(pos, "'%s' has no member named '%s'", e.Type, text)
		}
		if e = p.field(pos, e, f); !f.IsAnonymous() {
			return e
		}
	}
}

// field selects f, a direct member of e.
func (p *parser) field(pos token.Pos, e *ast.Expr, f *types.Field) *ast.Expr {
	t := f.Type.Qualified(e.Type.Qual &^ types.Atomic)
	switch {
	case e.IsPlace():
	case t.Kind == types.Array:
		e = p.materialize(e) // the array will decay, so it needs an address
	default:
		t = t.Unqualified()
	}
	m := p.node(ast.Member, pos, t, e, nil)
	m.Aux = f
	return m
}

// complexPart is __real__ and __imag__.
func (p *parser) complexPart(pos token.Pos, e *ast.Expr, imaginary bool) *ast.Expr {
	switch {
	case e.Op == ast.MakeComplex && isComplexConstant(e) && imaginary:
		return e.Y
	case e.Op == ast.MakeComplex && isComplexConstant(e):
		return e.X
	case e.Type.Kind == types.Complex:
		part := p.node(ast.Part, pos, e.Type.Elem.Qualified(e.Type.Qual&^types.Atomic), e, nil)
		if imaginary {
			part.Int = 1
		}
		return part
	case !e.Type.IsReal():
		return p.bad(pos, "wrong type argument to '__real__' or '__imag__' (have '%s')", e.Type)
	case imaginary:
		first := sequence{p: p}
		first.add(p.value(e))
		return first.then(p.zero(pos, e.Type.Unqualified()))
	}
	return e
}

// checkModifiable reports whether e can be the target of what.
func (p *parser) checkModifiable(e *ast.Expr, pos token.Pos, what string) bool {
	switch t := e.Type; {
	case isInvalid(e):
	case !e.IsPlace() || t.Kind == types.Function:
		p.errorf(pos, "lvalue required as operand of %s", what)
	case t.Kind == types.Array:
		p.errorf(pos, "%s to expression with array type", what)
	case !t.IsComplete():
		p.errorf(pos, "%s to expression with incomplete type '%s'", what, t)
	case t.Qual&types.Const == 0 && (t.Record == nil || !t.Record.HasConst):
		return true
	case e.Op == ast.Var:
		p.errorf(pos, "%s of read-only variable '%s'", what, e.Object().Name)
	case e.Op == ast.Member:
		p.errorf(pos, "%s of read-only member '%s'", what, e.Field().Name)
	default:
		p.errorf(pos, "%s of read-only location", what)
	}
	return false
}

func (p *parser) assign(pos token.Pos, place, value *ast.Expr) *ast.Expr {
	if !p.checkModifiable(place, pos, "assignment") {
		return p.invalid(pos)
	}
	t := place.Type.Unqualified()
	return p.node(ast.Assign, pos, t, place, p.assignable(value, t, destination{kind: assigning, pos: pos}))
}

// update is compound assignment, or an increment or decrement if operand is nil.
func (p *parser) update(kind ast.Op, op token.Token, place, operand *ast.Expr) *ast.Expr {
	what := "assignment"
	if operand == nil {
		if operand, what = p.integer(op.Pos, p.u.Int, 1), "increment"; op.Kind == token.Dec {
			what = "decrement"
		}
	}
	if !p.checkModifiable(place, op.Pos, what) {
		return p.invalid(op.Pos)
	}
	t := place.Type.Unqualified()
	e := p.node(kind, op.Pos, t, place, nil)
	if operand.Op != ast.Const {
		e.Z = p.promoteBitField(operand)
		operand = p.node(ast.Operand, operand.Pos, e.Z.Type, nil, nil)
	}
	old := p.node(ast.Old, op.Pos, t, nil, nil)
	if f := place.BitField(); f != nil {
		old = p.convert(old, p.bitFieldType(f))
	}
	e.Y = p.assignable(p.binary(updates[op.Kind], op, old, operand), t, destination{kind: assigning, pos: op.Pos})
	return e
}

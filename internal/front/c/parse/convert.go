package parse

import (
	"cmp"
	"fmt"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// convert returns the value e as the unqualified type t, to which it is known to be convertible.
func (p *parser) convert(e *ast.Expr, t *types.Type) *ast.Expr {
	if e.Type == t || e.Type.Kind == t.Kind && t.Kind != types.Pointer && types.Similar(e.Type, t) {
		return e
	}
	return p.convertExplicitly(e.Pos, e, t)
}

// convertExplicitly is convert where the result must have the very type t.
func (p *parser) convertExplicitly(pos token.Pos, e *ast.Expr, t *types.Type) *ast.Expr {
	switch {
	case isInvalid(e) || t.Kind == types.Invalid:
		return p.invalid(pos)
	case e.Type == t && bitFieldOf(e) == nil:
		return e
	case t.Kind == types.Vector || e.Type.Kind == types.Vector && t.Kind != types.Void:
		return p.node(ast.Bitcast, pos, t, e, nil)
	}
	converted := p.foldConversion(pos, e, t)
	if converted == nil {
		converted = p.node(ast.Convert, pos, t, e, nil)
	}
	if e.Type.IsSigned() {
		return p.reduced(converted)
	}
	return converted
}

// reduced returns e modulo 2 to the precision of its type, if that is a wide unsigned bit-field's.
func (p *parser) reduced(e *ast.Expr) *ast.Expr {
	t := e.Type
	if t.Precision == 0 || t.IsSigned() {
		return e
	}
	if e.Op == ast.Const {
		return p.integer(e.Pos, t, e.Int&(1<<t.Precision-1))
	}
	return p.node(ast.And, e.Pos, t, e, p.integer(e.Pos, t, 1<<t.Precision-1))
}

// bitFieldOf returns the bit-field whose value e is, or nil.
func bitFieldOf(e *ast.Expr) *types.Field {
	for e.Op == ast.Comma {
		e = e.Y
	}
	switch e.Op {
	case ast.Load, ast.Assign, ast.Update, ast.PostUpdate:
		return e.X.BitField()
	}
	return e.BitField()
}

// bitFieldType returns the type to which a bit-field is promoted: its width decides, not its declared type.
func (p *parser) bitFieldType(f *types.Field) *types.Type {
	switch {
	case f.Width < 32:
		return p.u.Int
	case f.Width == 32:
		return p.u.Integer(4, f.Type.IsSigned())
	case f.Width < 64:
		return p.u.Precise(f.Width, f.Type.IsSigned())
	}
	return p.u.Promoted(f.Type)
}

// promoteBitField promotes e if it is the value of a bit-field, for use where that would be forgotten.
func (p *parser) promoteBitField(e *ast.Expr) *ast.Expr {
	if f := bitFieldOf(e); f != nil {
		return p.convert(e, p.bitFieldType(f))
	}
	return e
}

// promotedType returns the type of e after the integer promotions.
func (p *parser) promotedType(e *ast.Expr) *types.Type {
	if !e.Type.IsInteger() {
		return e.Type
	}
	if f := bitFieldOf(e); f != nil {
		return p.bitFieldType(f)
	}
	return p.u.Promoted(e.Type)
}

func (p *parser) promote(e *ast.Expr) *ast.Expr { return p.convert(e, p.promotedType(e)) }

// commonType returns the type that the usual arithmetic conversions give x and y.
func (p *parser) commonType(x, y *ast.Expr) *types.Type {
	a, b := p.promotedType(x), p.promotedType(y)
	switch {
	case a == b || a.Kind == types.Complex && types.Similar(a, b):
		return a
	case a.Kind == types.Complex || b.Kind == types.Complex:
		return types.ComplexOf(p.u.Common(realPart(a), realPart(b)))
	}
	return p.u.Common(a, b)
}

// realPart returns the type of a complex number's parts, or any other type itself.
func realPart(t *types.Type) *types.Type {
	if t.Kind == types.Complex {
		return t.Elem
	}
	return t
}

// condition returns e as something to compare with zero.
func (p *parser) condition(e *ast.Expr) *ast.Expr {
	switch e = p.value(e); {
	case e.Type.Kind == types.Complex || p.static && e.Type.Kind == types.Pointer:
		return p.convert(e, p.u.Bool)
	case !e.Type.IsScalar():
		return p.bad(e.Pos, "used a value of type '%s' where a scalar is required", e.Type)
	}
	return e
}

// isNull reports whether e is a null pointer constant.
func isNull(e *ast.Expr) bool {
	t := e.Type
	return e.Op == ast.Const && isZero(e) && (t.IsInteger() || t.Kind == types.Pointer && t.Elem.Kind == types.Void && t.Elem.Qual == 0)
}

func (p *parser) cast(pos token.Pos, e *ast.Expr, t *types.Type) *ast.Expr {
	from := e.Type
	switch {
	case t.Kind == types.Void || isInvalid(e) || t.Kind == types.Invalid:
	case !t.IsComplete() && t.Kind != types.Function && t.Kind != types.Array:
		return p.bad(pos, "conversion to incomplete type '%s'", t)
	case t.IsRecord() && types.Similar(from, t):
		return e
	case t.Kind == types.Union:
		for _, f := range t.Record.Fields {
			if types.Similar(f.Type, from) && !f.IsBitField {
				return p.unionOf(t, e)
			}
		}
		return p.bad(pos, "cast to '%s' from '%s', which is not the type of a member", t, from)
	case !canCast(from, t):
		return p.bad(pos, "cannot cast '%s' to '%s'", from, t)
	}
	return p.convertExplicitly(pos, e, t)
}

func canCast(from, to *types.Type) bool {
	if to.Kind == types.Vector || to.Kind == types.Pointer && from.Kind != types.Vector {
		from, to = to, from
	}
	switch from.Kind {
	case types.Vector:
		return (to.Kind == types.Vector || to.IsInteger()) && from.Size() == to.Size()
	case types.Pointer:
		return to.Kind == types.Pointer || to.IsInteger()
	}
	return from.IsArithmetic() && to.IsArithmetic()
}

// unionOf returns a value of the union type t that starts with member.
func (p *parser) unionOf(t *types.Type, member *ast.Expr) *ast.Expr {
	e := p.compound(member.Pos, t)
	e.Decl().Zero, e.Decl().Inits = member.Type.Size() < t.Size(), []ast.Init{{Value: member}}
	return p.node(ast.Load, e.Pos, t, e, nil)
}

// destination says where a value goes that is converted as if by assignment.
type destination struct {
	kind     destinationKind
	pos      token.Pos // zero to blame the value
	argument int       // from 1
	callee   string
}

type destinationKind uint8

const (
	initializing destinationKind = iota
	assigning
	returning
	passing
)

func (d destination) String() string {
	if d.kind == passing {
		return fmt.Sprintf("passing argument %d of '%s' as", d.argument, d.callee)
	}
	return [...]string{initializing: "initialization of", assigning: "assignment to", returning: "return of"}[d.kind]
}

// assignable converts the value e to the unqualified type t, as assignment does.
func (p *parser) assignable(e *ast.Expr, t *types.Type, to destination) *ast.Expr {
	from, pos := e.Type, cmp.Or(to.pos, e.Pos)
	switch {
	case from == t && t.Kind != types.Void:
		return e
	case t.IsArithmetic() && from.IsArithmetic(), t.Kind == types.Bool && from.Kind == types.Pointer, t.Kind == types.Pointer && isNull(e):
	case t.Kind == types.Pointer && from.Kind == types.Pointer:
		if option, problem := pointerMismatch(from.Elem, t.Elem); problem != "" {
			p.warnf(pos, option, "%s '%s' from '%s' %s", to, t, from, problem)
		}
	case t.Kind == types.Pointer && from.IsInteger():
		p.warnf(pos, "int-conversion", "%s '%s' from '%s' makes pointer from integer without a cast", to, t, from)
	case t.IsInteger() && from.Kind == types.Pointer:
		p.warnf(pos, "int-conversion", "%s '%s' from '%s' makes integer from pointer without a cast", to, t, from)
	case from.Kind == types.Void:
		return p.bad(pos, "void value not ignored as it ought to be")
	case !types.Similar(from, t) && !interchangeableVectors(from, t):
		return p.bad(pos, "incompatible types in %s '%s' from '%s'", to, t, from)
	}
	return p.convert(e, t)
}

// pointerMismatch returns what is suspect in converting a pointer to from into a
// pointer to to, with the option that controls the warning.
func pointerMismatch(from, to *types.Type) (option, problem string) {
	if to.Kind != types.Void && from.Kind != types.Void && !similarTargets(from, to) {
		// Like gcc without -Wall, say nothing when only signedness differs.
		if !from.IsInteger() || !to.IsInteger() || from.Size() != to.Size() || from.Size() > 1 && from.IsSigned() == to.IsSigned() {
			return "incompatible-pointer-types", "is between incompatible pointer types"
		}
	}
	if lost := from.Innermost().Qual &^ to.Innermost().Qual &^ types.Atomic; lost != 0 {
		return "discarded-qualifiers", "discards '" + lost.String() + "' from the pointer's target"
	}
	return "", ""
}

// similarTargets is types.Similar, but lets the elements of arrays differ in their qualifiers too.
func similarTargets(a, b *types.Type) bool {
	return types.Similar(a.Qualified(b.Innermost().Qual), b.Qualified(a.Innermost().Qual))
}

// interchangeableVectors reports whether a and b are vectors that differ at most in the sign of their lanes.
func interchangeableVectors(a, b *types.Type) bool {
	return a.Kind == types.Vector && b.Kind == types.Vector && a.Size() == b.Size() && a.Len == b.Len && a.Elem.IsFloat() == b.Elem.IsFloat()
}

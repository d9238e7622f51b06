package parse

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// address is an offset from an object, or from zero if base is nil.
type address struct {
	base   *ast.Object
	offset int64
}

// addressIn returns the address that the value e holds, if that can be told without running anything.
func addressIn(e *ast.Expr) (a address, ok bool) {
	if e.Type.Size() != 8 || !e.Type.IsInteger() && e.Type.Kind != types.Pointer {
		return a, false
	}
	switch e.Op {
	case ast.Const:
		return address{offset: int64(e.Int)}, true
	case ast.Addr:
		return placeAddress(e.X)
	case ast.Convert:
		return addressIn(e.X)
	case ast.PtrAdd:
		return displaced(e.X, e.Y, int64(e.Int))
	case ast.Sub:
		return displaced(e.X, e.Y, -1)
	case ast.Add:
		if e.X.Op == ast.Const {
			return displaced(e.Y, e.X, 1)
		}
		return displaced(e.X, e.Y, 1)
	}
	return a, false
}

func displaced(base, index *ast.Expr, scale int64) (a address, ok bool) {
	if index.Op == ast.Const {
		a, ok = addressIn(base)
		a.offset += int64(index.Int) * scale
	}
	return a, ok
}

// placeAddress is addressIn for the address of a place.
func placeAddress(place *ast.Expr) (a address, ok bool) {
	var offset int64
	switch place.Op {
	case ast.Var:
		return address{base: place.Object()}, true
	case ast.Deref:
		return addressIn(place.X)
	case ast.Member:
		offset = place.Field().Offset
	case ast.Part:
		offset = int64(place.Int) * place.Type.Size()
	case ast.Lane:
		if place.Y.Op != ast.Const {
			return a, false
		}
		offset = int64(place.Y.Int) * place.Type.Size()
	default:
		return a, false
	}
	a, ok = placeAddress(place.X)
	a.offset += offset
	return a, ok
}

// distance returns x minus y in bytes, if both are known addresses in one object.
func distance(x, y *ast.Expr) (bytes int64, ok bool) {
	b, ok := addressIn(y)
	if !ok {
		return 0, false
	}
	a, ok := addressIn(x)
	return a.offset - b.offset, ok && a.base == b.base
}

func isNonNullAddress(e *ast.Expr) bool {
	a, ok := addressIn(e)
	return ok && a.base != nil && !a.base.Is(ast.Weak)
}

func (p *parser) foldPointerComparison(op ast.Op, pos token.Pos, x, y *ast.Expr) *ast.Expr {
	if x.Op == ast.Const && y.Op == ast.Const {
		return p.truth(pos, p.u.Int, ordered(op, compareIntegers(x.Type, x.Int, y.Int)))
	}
	if !p.static {
		return nil
	}
	if bytes, ok := distance(x, y); ok {
		return p.truth(pos, p.u.Int, ordered(op, compareIntegers(p.u.Long, uint64(bytes), 0)))
	}
	if x.Op == ast.Const {
		x, y = y, x
	}
	if (op == ast.Eq || op == ast.Ne) && isNonNullAddress(x) && (y.Op == ast.Const && isZero(y) || isNonNullAddress(y) && x.Op == ast.Addr && y.Op == ast.Addr) {
		return p.truth(pos, p.u.Int, op == ast.Ne)
	}
	return nil
}

// constantBytes returns where place lies, if that is inside a static object whose
// value is known for good. A compound literal's value is, while initializers are evaluated.
func constantBytes(place *ast.Expr) (a address, ok bool) {
	a, ok = placeAddress(place)
	o := a.base
	return a, ok && o != nil && o.Data != nil && (o.Is(ast.ReadOnly) || o.Name == "") && !o.Is(ast.Weak) &&
		a.offset >= 0 && a.offset <= o.Size()-place.Type.Size() && place.BitField() == nil
}

// readConstant returns the real number or pointer in a constant static object, or nil.
func (p *parser) readConstant(place *ast.Expr) *ast.Expr {
	t, pos := place.Type.Unqualified(), place.Pos
	a, ok := constantBytes(place)
	if !ok || !t.IsScalar() || t.Kind == types.Complex {
		return nil
	}
	if relocs := relocsIn(a.base.Data, a.offset, t.Size()); len(relocs) > 0 {
		if r := relocs[0]; r.Offset == a.offset && t.Size() == 8 && !t.IsFloat() {
			start := p.address(pos, p.variable(r.Target, pos), p.u.Char)
			return p.convert(p.offsetPointer(ast.Add, pos, start, p.integer(pos, p.u.Long, uint64(r.Addend))), t)
		}
		return nil
	}
	var bits [16]byte
	copy(bits[:], bytesIn(a.base.Data, a.offset, t.Size()))
	low, high := binary.LittleEndian.Uint64(bits[:]), binary.LittleEndian.Uint64(bits[8:])
	return p.constant(pos, t, wrap(t, low), high)
}

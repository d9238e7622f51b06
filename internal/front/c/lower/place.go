package lower

import (
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// place is storage that an expression designates: memory, or an IR variable.
type place struct {
	typ  *types.Type
	bits *types.Field // of a bit-field, whose storage unit is at
	at   ssa.Address
	// punned says that the memory may hold an object of another type.
	punned bool

	inVariable bool
	variable   ssa.Var
	// A lane of a vector in a variable has the vector's type and its own index.
	vector *types.Type
	lane   ssa.Value
}

// place evaluates an expression that designates storage. A value that only
// stands under a member, part or lane gets a place too.
func (l *lowerer) place(e *ast.Expr) place {
	var p place
	switch e.Op {
	case ast.Var:
		if o := e.Object(); o.Storage == ast.Auto {
			p = l.local(o)
		} else {
			p.at = l.global(o)
		}
	case ast.Deref:
		p = l.pointee(e.X)
	case ast.Member:
		p = l.place(e.X)
		p.punned = p.punned || p.typ.Kind == types.Union || p.typ.MayAlias
		p.at, p.bits = l.offset(l.qualified(p), e.Field().Offset), e.BitField()
	case ast.Part:
		p = l.place(e.X)
		p.at, p.punned = l.offset(l.qualified(p), int64(e.Int)*e.Type.Size()), true
	case ast.Lane:
		p = l.place(e.X)
		return l.laneOf(p, e.Type, l.scalar(e.Y))
	case ast.Compound:
		l.declare(e.Decl())
		p = l.local(e.Decl().Var)
	default:
		p = l.placeOfValue(e.Type, l.eval(e))
	}
	p.typ = e.Type
	return p
}

func (l *lowerer) placeOfValue(t *types.Type, v value) place {
	if formOf(t) != formScalar {
		return place{at: l.inMemory(t, v), punned: true}
	}
	p := l.newPlace(t)
	l.Set(p.variable, v.low)
	return p
}

// laneOf returns the place of a lane of the vector at p.
func (l *lowerer) laneOf(p place, lane *types.Type, index ssa.Value) place {
	if p.inVariable {
		p.vector, p.lane = p.typ, index
	} else {
		p.at, p.punned = l.indexed(l.qualified(p), index, lane.Size()), true
	}
	p.typ = lane
	return p
}

// pointee evaluates a pointer, and returns where it points. It sees through
// arithmetic and casts, to keep what is known of the object underneath.
func (l *lowerer) pointee(e *ast.Expr) place {
	switch {
	case e.Op == ast.Addr:
		return l.place(e.X)
	case e.Op == ast.PtrAdd:
		p := l.pointee(e.X)
		index := l.scalar(e.Y)
		l.setPos(e.Pos)
		p.at = l.indexed(p.at, index, int64(e.Int))
		return p
	case e.Op == ast.Convert && e.X.Type.Kind == types.Pointer:
		p := l.pointee(e.X)
		// Old programs write *(int *)&x, and compilers do what they mean.
		p.punned = p.punned || e.X.Op == ast.Addr
		return p
	}
	return place{at: pointerTo(l.scalar(e))}
}

// indexed returns the address index*scale bytes past at.
func (l *lowerer) indexed(at ssa.Address, index ssa.Value, scale int64) ssa.Address {
	if n, ok := l.Func.IntConst(index); ok {
		return l.offset(at, int64(n)*scale)
	}
	op := ssa.OpAdd
	if scale < 0 {
		op, scale = ssa.OpSub, -scale
	}
	if scale != 1 {
		index = l.withConst(ssa.OpMul, index, uint64(scale))
	}
	at.Base = l.Binary(op, at.Base, index)
	return at
}

// qualified returns the address of p, marked if its type is volatile.
func (l *lowerer) qualified(p place) ssa.Address {
	if p.typ.Innermost().Qual&types.Volatile != 0 {
		p.at.Flags = p.at.Flags&^ssa.FlagReadOnly | ssa.FlagVolatile
	}
	return p.at
}

// access returns the address of p, with all that can be promised of an access to it.
func (l *lowerer) access(p place) ssa.Address {
	at := l.qualified(p)
	switch {
	case p.punned || p.typ.MayAlias || l.unit.options.NoStrictAliasing || l.object.Is(ast.NoStrictAliasing):
		at.Region = ssa.AnyRegion
	case p.bits != nil:
		at.Region = bitFieldRegion
	default:
		at.Region = regions[p.typ.Kind]
	}
	return at
}

// The alias regions. Types that C tells apart but programs mix up share one:
// all pointers, and long with long long. Characters, vectors and whole
// aggregates may overlap anything.
const (
	shortRegion ssa.Region = iota + 1
	intRegion
	longRegion
	pointerRegion
	floatRegion
	doubleRegion
	boolRegion
	bitFieldRegion // no pointer can reach a bit-field
)

var regions = [types.Function + 1]ssa.Region{
	types.Bool:  boolRegion,
	types.Short: shortRegion, types.UShort: shortRegion,
	types.Int: intRegion, types.UInt: intRegion,
	types.Long: longRegion, types.ULong: longRegion, types.LongLong: longRegion, types.ULongLong: longRegion,
	types.Pointer: pointerRegion, types.Float: floatRegion, types.Double: doubleRegion,
}

// read returns the value at p.
func (l *lowerer) read(p place) value {
	switch {
	case p.vector != nil:
		return l.readLane(p)
	case p.inVariable:
		return scalar(l.Get(p.variable))
	case p.typ.Kind == types.Void:
		return value{}
	}
	at := l.access(p)
	switch {
	case p.bits != nil:
		return l.loadBitField(p.typ, at, p.bits)
	case p.typ.Qual&types.Atomic != 0:
		return l.atomicLoad(p.typ, at)
	case at.Flags&ssa.FlagVolatile != 0:
		return l.snapshot(p.typ, l.load(p.typ, at))
	}
	return l.load(p.typ, at)
}

// write stores v at p, and returns what p then holds.
func (l *lowerer) write(p place, v value) value {
	l.changes++
	switch {
	case p.vector != nil:
		l.writeLane(p, v)
	case p.inVariable:
		l.Set(p.variable, v.low)
	case p.bits != nil:
		return l.storeBitField(p.typ, l.access(p), p.bits, v)
	case p.typ.Qual&types.Atomic != 0:
		l.atomicStore(p.typ, l.access(p), v, sequential)
	default:
		l.store(p.typ, l.access(p), v)
	}
	return v
}

package parse

import (
	"math"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

const excessElements = "excess elements in initializer"

// initializer walks an object in step with its initializer, and hands each value to a sink.
type initializer struct {
	*parser
	out sink
	// path leads from the outermost aggregate to the subobject that comes next.
	path []cursor
	// unions remembers the member of each union that was last initialized.
	unions map[unionAt]int64
}

// subobject is a part of the object being initialized.
type subobject struct {
	typ      *types.Type
	offset   int64
	bitField *types.Field
}

// cursor is a position in an aggregate: a field's index, or an element's.
type cursor struct {
	subobject
	index int64
	// repeats counts the further elements that a range designates.
	repeats int64
}

type unionAt struct {
	record *types.Record
	offset int64
}

func isAggregate(t *types.Type) bool {
	return t.Kind == types.Array || t.Kind == types.Vector || t.IsRecord()
}

// exhausted moves c past unnamed bit-fields, and reports whether nothing is left.
func (c *cursor) exhausted() bool {
	switch t := c.typ; {
	case t.IsRecord():
		fields := t.Record.Fields
		for c.index < int64(len(fields)) && fields[c.index].IsBitField && fields[c.index].Name == "" {
			c.index++
		}
		return c.index >= int64(len(fields))
	case isAggregate(t):
		return t.Len >= 0 && c.index >= t.Len
	}
	return c.index > 0 // a scalar in braces
}

func (c *cursor) advance() {
	if c.index++; c.typ.Kind == types.Union {
		c.index = math.MaxInt32
	}
}

func (in *initializer) top() *cursor { return &in.path[len(in.path)-1] }

// current returns the subobject at the end of the path.
func (in *initializer) current() subobject {
	c := in.top()
	if !c.typ.IsRecord() {
		if !isAggregate(c.typ) {
			return c.subobject
		}
		return subobject{typ: c.typ.Elem, offset: c.offset + c.index*c.typ.Elem.Size()}
	}
	if c.typ.Kind == types.Union {
		in.activate(c)
	}
	f := c.typ.Record.Fields[c.index]
	sub := subobject{typ: f.Type, offset: c.offset + f.Offset}
	if f.IsBitField {
		sub.bitField = f
	}
	if !f.Type.IsComplete() && !in.static {
		in.failf(in.tok.Pos, "non-static initialization of a flexible array member")
	}
	return sub
}

// activate forgets what was stored in a union through another member than the cursor's.
func (in *initializer) activate(c *cursor) {
	key := unionAt{c.typ.Record, c.offset}
	if in.unions[key] != c.index {
		if in.unions == nil {
			in.unions = map[unionAt]int64{}
		}
		in.unions[key] = c.index
		in.out.clear(c.offset, c.typ.Size())
	}
}

// whole parses the initializer of an object of type t, or takes value for it if that
// is parsed already. It returns t, with its length if it is an array that had none.
func (in *initializer) whole(t *types.Type, value *ast.Expr) *types.Type {
	var length int64
	switch sub := (subobject{typ: t}); {
	case t.VLA != nil && (!in.at(token.LBrace) || in.peek().Kind != token.RBrace), t.Kind == types.Array && t.VLA == nil && t.Elem.VLA != nil:
		in.failf(in.tok.Pos, "variable-sized object may not be initialized except with an empty initializer")
	case value != nil:
		in.fill(sub, value)
	case in.at(token.LBrace):
		length = in.braced(sub)
	default:
		if value = in.assignment(); t.Kind == types.Array && !isUnnamedArrayFor(t, value) {
			in.reject(value, value.Pos, "an array must be initialized with braces or a string literal")
			return in.u.Invalid
		}
		length = in.fill(sub, value)
	}
	if t.IsComplete() || t.Kind != types.Array {
		return t
	}
	return types.ArrayOf(t.Elem, length)
}

// braced parses a list in braces. For an array, it returns the number of elements that the list reaches.
func (in *initializer) braced(whole subobject) (length int64) {
	in.enter()
	in.next()
	in.out.clear(whole.offset, whole.typ.Size())
	base := len(in.path)
	in.path = append(in.path, cursor{subobject: whole})
	for !in.at(token.RBrace) {
		in.operators = 0
		if in.designation(base) || in.resume(base) {
			length = max(length, in.element(base))
		} else {
			in.excess()
		}
		if !in.accept(token.Comma) {
			break
		}
	}
	in.expect(token.RBrace)
	in.path = in.path[:base]
	in.leave()
	return length
}

// resume leaves the finished aggregates inside path[base], and reports whether anything is left to initialize.
func (in *initializer) resume(base int) bool {
	for in.top().exhausted() {
		if len(in.path) == base+1 {
			return false
		}
		in.path = in.path[:len(in.path)-1]
		in.top().advance()
	}
	return true
}

// excess parses and drops an initializer for which there is no room.
func (in *initializer) excess() {
	if in.path[0].typ.Kind != types.Invalid {
		in.warnf(in.tok.Pos, "", excessElements)
	}
	ignored := initializer{parser: in.parser}
	ignored.whole(in.u.Invalid, nil)
}

// element parses the initializer of the current subobject, and of the others in any
// designated ranges. It returns how many elements of path[base] that reaches.
func (in *initializer) element(base int) (length int64) {
	ranged := false
	for _, c := range in.path[base:] {
		ranged = ranged || c.repeats > 0
	}
	mark := in.out.hold(ranged)
	if in.at(token.LBrace) {
		in.braced(in.current())
	} else {
		length = in.unbraced(base, in.assignment())
	}
	for i := len(in.path) - 1; ranged && i >= base; i-- {
		if c := &in.path[i]; c.repeats > 0 {
			stride := c.typ.Elem.Size()
			in.repeat(mark, c.repeats, stride)
			for j := i + 1; j < len(in.path); j++ { // what follows continues in the range's last element
				in.path[j].offset += c.repeats * stride
			}
			c.index, c.repeats = c.index+c.repeats, 0
		}
	}
	in.out.release(ranged)
	length = max(length, in.path[base].index+1)
	in.top().advance()
	return length
}

// unbraced stores e in the first subobject, from the current one inwards, that it can
// initialize. If it is a string for all of path[base], it returns its length.
func (in *initializer) unbraced(base int, e *ast.Expr) (length int64) {
	if c := in.top(); len(in.path) == base+1 && c.index == 0 && isStringFor(c.typ, e) {
		in.path = in.path[:base] // the braces hold the array itself, not its elements
		length = in.fill(c.subobject, e)
		in.path = in.path[:base+1]
		c.index = length - 1
		if c.typ.Len >= 0 {
			c.index = c.typ.Len
		}
		return length
	}
	sub := in.current()
	for isAggregate(sub.typ) && !isStringFor(sub.typ, e) && (sub.typ.Kind == types.Array || !initializesAll(e.Type, sub.typ)) {
		if in.path = append(in.path, cursor{subobject: sub}); in.top().exhausted() {
			in.warnf(e.Pos, "", excessElements)
			return 0
		}
		sub = in.current()
	}
	in.fill(sub, e)
	return 0
}

func initializesAll(from, t *types.Type) bool {
	return types.Similar(from, t) || interchangeableVectors(from, t)
}

// isStringFor reports whether e is a string literal that can initialize an array of type t.
func isStringFor(t *types.Type, e *ast.Expr) bool {
	return isUnnamedArrayFor(t, e) && e.Object().Is(ast.Literal)
}

// isUnnamedArrayFor is isStringFor that also allows a static compound literal, as GNU C does for a whole array.
func isUnnamedArrayFor(t *types.Type, e *ast.Expr) bool {
	if t.Kind != types.Array || e.Op != ast.Var || e.Type.Kind != types.Array || e.Object().Name != "" || e.Object().Storage == ast.Auto {
		return false
	}
	elem := e.Type.Elem
	if elem.Kind == types.Char {
		return t.Elem.Kind >= types.Char && t.Elem.Kind <= types.UChar
	}
	return similarTargets(elem, t.Elem)
}

// fill initializes sub with e. For a string, it returns the number of elements.
func (in *initializer) fill(sub subobject, e *ast.Expr) (length int64) {
	t := sub.typ.Unqualified()
	if in.inNestedFlexibleArray(t) {
		in.failf(e.Pos, "initialization of flexible array member in a nested context")
	}
	if t.Kind != types.Array {
		if e = in.value(e); t.Kind != types.Invalid {
			in.put(ast.Init{Offset: sub.offset, BitField: sub.bitField, Value: in.assignable(e, t, destination{})})
		}
		return 0
	}
	if length = e.Type.Len; t.Len >= 0 && t.Len < length {
		if t.Len < length-1 {
			in.warnf(e.Pos, "", "initializer-string for '%s' is too long", t)
		}
		length = t.Len
		e = in.relocated(e, e.Pos)
		e.Type = types.ArrayOf(e.Type.Elem, length)
	}
	in.out.clear(sub.offset, t.Size())
	in.put(ast.Init{Offset: sub.offset, Value: in.node(ast.Load, e.Pos, e.Type, e, nil)})
	return length
}

// inNestedFlexibleArray reports whether the current subobject, of type t, is or lies in a
// flexible array member that has no room to grow, since it does not end the whole object.
func (in *initializer) inNestedFlexibleArray(t *types.Type) bool {
	followed := false
	for _, c := range in.path {
		if followed && !c.typ.IsComplete() {
			return true
		}
		followed = followed || c.typ.Kind == types.Array || c.typ.Kind == types.Struct && c.index < int64(len(c.typ.Record.Fields))-1
	}
	return followed && !t.IsComplete()
}

// designation parses any designators, leads the path to what they name, and reports whether there were some.
func (in *initializer) designation(base int) bool {
	if in.at(token.Ident) && in.peek().Kind == token.Colon { // GNU C's old "member: value"
		in.path = in.path[:base+1]
		in.designateMember(in.next())
		in.next()
		return true
	}
	if !in.at(token.Dot) && !in.at(token.LBracket) {
		return false
	}
	for in.path = in.path[:base+1]; ; in.descend() {
		if in.accept(token.Dot) {
			in.designateMember(in.expect(token.Ident))
		} else {
			in.designateElements()
		}
		if !in.at(token.Dot) && !in.at(token.LBracket) {
			break
		}
	}
	if !in.accept(token.Assign) && in.previous.Kind != token.RBracket {
		in.missing(token.Assign)
	}
	return true
}

func (in *initializer) descend() {
	in.path = append(in.path, cursor{subobject: in.current()})
}

func (in *initializer) designateMember(name token.Token) {
	for text := in.spelling(name); ; in.descend() {
		c := in.top()
		if !c.typ.IsRecord() {
			in.failf(name.Pos, "field name in an initializer for '%s'", c.typ)
		}
		f := c.typ.Record.Find(text)
		if f == nil {
			in.failf(name.Pos, "'%s' has no member named '%s'", c.typ, text)
		}
		if c.index = int64(f.Index); !f.IsAnonymous() {
			return
		}
	}
}

func (in *initializer) designateElements() {
	pos := in.next().Pos
	first, _ := in.integerConstant("array index in initializer")
	last := first
	if in.accept(token.Ellipsis) {
		last, _ = in.integerConstant("array index in initializer")
	}
	in.expect(token.RBracket)
	switch c := in.top(); {
	case c.typ.Kind != types.Array:
		in.failf(pos, "array index in an initializer for '%s'", c.typ)
	case first < 0 || c.typ.Len >= 0 && last >= c.typ.Len || last >= (types.MaxSize-c.offset)/max(c.typ.Elem.Size(), 1)-1 && c.typ.Len < 0:
		in.failf(pos, "array index in initializer exceeds array bounds")
	case last < first:
		in.failf(pos, "empty index range in initializer")
	default:
		c.index, c.repeats = first, last-first
	}
}

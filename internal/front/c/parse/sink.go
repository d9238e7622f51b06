package parse

import (
	"cmp"
	"slices"
	"sort"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

const (
	// MaxRepeats bounds the values that the ranges of one initializer expand to.
	MaxRepeats = 1 << 24
	// manyInits is the number of constants beyond which copying an image beats storing each.
	manyInits = 16
)

// sink receives the values of an initializer. Those of a static object go into its
// image at once, unless a range is yet to repeat them; the others are listed.
type sink struct {
	image   *image
	entries []entry
	holds   int   // the ranges being parsed
	end     int64 // of all that is initialized so far
	// overlaps says that some value was stored below end.
	overlaps bool
	repeated int64
	// first evaluates, once, the values that ranges repeat.
	first sequence
}

// entry is a value to store or, if it has none, a number of bytes to zero again.
type entry struct {
	ast.Init
	cleared int64
}

func initSize(init ast.Init) int64 {
	if init.BitField != nil {
		return int64(init.BitField.Unit)
	}
	return init.Value.Type.Size()
}

func (s *sink) hold(ranged bool) (mark int) {
	if ranged {
		s.holds++
	}
	return len(s.entries)
}

func (s *sink) release(ranged bool) {
	if ranged {
		s.holds--
	}
	if s.image != nil && s.holds == 0 {
		for _, e := range s.entries {
			s.image.apply(e)
		}
		s.entries = s.entries[:0]
	}
}

// clear forgets the earlier values of a subobject that is initialized anew.
func (s *sink) clear(offset, size int64) {
	if offset < s.end {
		s.entries = append(s.entries, entry{ast.Init{Offset: offset}, size})
	}
}

func (in *initializer) put(init ast.Init) {
	s := &in.out
	if isInvalid(init.Value) {
		return
	}
	if s.holds > 0 && s.image == nil && init.Value.Type.Kind != types.Array {
		init.Value = s.first.keep(init.Value)
	}
	s.overlaps = s.overlaps || init.Offset < s.end
	s.end = max(s.end, init.Offset+initSize(init))
	s.entries = append(s.entries, entry{Init: init})
}

// repeat copies the entries from mark on to count further elements.
func (in *initializer) repeat(mark int, count, stride int64) {
	s := &in.out
	pattern := slices.Clone(s.entries[mark:])
	if len(pattern) == 0 {
		return
	}
	if count > MaxRepeats || count*int64(len(pattern)) > MaxRepeats-s.repeated {
		in.failf(in.previous.Pos, "ranges in an initializer expand to more than %d values", MaxRepeats)
	}
	s.repeated += count * int64(len(pattern))
	for n := int64(1); n <= count; n++ {
		for _, e := range pattern {
			if e.Offset += n * stride; e.Value != nil {
				s.end = max(s.end, e.Offset+initSize(e.Init))
			}
			s.entries = append(s.entries, e)
		}
	}
	s.overlaps = true
}

// inits returns the listed values that nothing has cleared since.
func (s *sink) inits() []ast.Init {
	if slices.ContainsFunc(s.entries, func(e entry) bool { return e.Value == nil }) {
		s.applyClears()
	}
	inits := make([]ast.Init, 0, len(s.entries))
	for _, e := range s.entries {
		if e.Value != nil {
			inits = append(inits, e.Init)
		}
	}
	return inits
}

// applyClears removes the value of each entry that a later one clears.
func (s *sink) applyClears() {
	var byOffset []int
	var largest int64
	for i, e := range s.entries {
		if e.Value != nil {
			byOffset, largest = append(byOffset, i), max(largest, initSize(e.Init))
		}
	}
	slices.SortFunc(byOffset, func(i, j int) int { return cmp.Compare(s.entries[i].Offset, s.entries[j].Offset) })
	for later, clearing := range s.entries {
		if clearing.cleared == 0 {
			continue
		}
		search := func(offset int64) int {
			return sort.Search(len(byOffset), func(k int) bool { return s.entries[byOffset[k]].Offset >= offset })
		}
		for _, i := range byOffset[search(clearing.Offset-largest):search(clearing.Offset+clearing.cleared)] {
			if e := &s.entries[i]; i < later && e.Value != nil && e.Offset+initSize(e.Init) > clearing.Offset {
				e.Value = nil
			}
		}
	}
}

// initializeStatic parses the initializer of o, unless that is the parsed value.
func (p *parser) initializeStatic(o *ast.Object, value *ast.Expr) {
	outer := p.static
	p.static = true
	in := initializer{parser: p, out: sink{image: &image{parser: p}}}
	o.Type = in.whole(o.Type, value)
	in.out.release(false)
	o.Data = in.out.image.data(max(o.Type.Size(), in.out.end))
	p.static = outer
}

// initializeAutomatic parses the initializer of a variable, unless that is the parsed value.
// It returns what must be evaluated before decl.
func (p *parser) initializeAutomatic(decl *ast.Decl, value *ast.Expr) sequence {
	o := decl.Var
	in := initializer{parser: p, out: sink{first: sequence{p: p}}}
	if o.Type = in.whole(o.Type, value); o.Type.Kind == types.Invalid {
		return in.out.first
	}
	decl.Inits = in.out.inits()
	covered := int64(0)
	for _, init := range decl.Inits {
		if init.BitField == nil && !in.out.overlaps {
			covered += initSize(init)
		}
	}
	decl.Zero = covered < o.Type.Size() || o.Type.VLA != nil
	switch t := o.Type.Unqualified(); {
	case t.IsScalar() && len(decl.Inits) == 0:
		decl.Zero, decl.Inits = false, []ast.Init{{Value: p.zero(o.Pos, t)}}
	case t.Kind == types.Vector && (len(decl.Inits) == 0 || decl.Inits[0].Value.Type.Kind != types.Vector):
		decl.Zero, decl.Inits = false, []ast.Init{{Value: p.vectorOfInits(o.Pos, t, decl.Inits)}}
	case len(decl.Inits) > manyInits && t.Size() <= 64*int64(len(decl.Inits)):
		p.copyFromImage(decl)
	}
	return in.out.first
}

func (p *parser) vectorOfInits(pos token.Pos, t *types.Type, inits []ast.Init) *ast.Expr {
	lanes := slices.Repeat([]*ast.Expr{p.zero(pos, t.Elem)}, int(t.Len))
	for _, init := range inits {
		lanes[init.Offset/t.Elem.Size()] = init.Value
	}
	return p.listNode(ast.MakeVector, pos, t, lanes)
}

// copyFromImage replaces the inits of decl, if all are numbers, with one copy from a static object.
func (p *parser) copyFromImage(decl *ast.Decl) {
	if slices.ContainsFunc(decl.Inits, func(init ast.Init) bool { return init.Value.Op != ast.Const }) {
		return
	}
	m, t := image{parser: p}, decl.Var.Type.Unqualified()
	for _, init := range decl.Inits {
		m.apply(entry{Init: init})
	}
	if t.Kind == types.Array {
		t = types.ArrayOf(p.u.Char, t.Size()).Aligned(t.Align())
	}
	source := p.variable(p.literalObject(decl.Pos, t, m.data(t.Size())), decl.Pos)
	decl.Zero, decl.Inits = false, []ast.Init{{Value: p.node(ast.Load, decl.Pos, t, source, nil)}}
}

// compoundLiteral parses the braces after a type name.
func (p *parser) compoundLiteral(pos token.Pos, t *types.Type) *ast.Expr {
	if t.VLA != nil || !t.IsComplete() && t.Kind != types.Array {
		p.errorf(pos, "compound literal has incomplete or variable type '%s'", t)
		t = p.u.Invalid
	}
	if p.static || p.atFileScope() {
		o := p.newPrivate(token.Token{Pos: pos}, t)
		p.initializeStatic(o, nil)
		return p.variable(o, pos)
	}
	e := p.compound(pos, t)
	first := p.initializeAutomatic(e.Decl(), nil)
	e.Type = e.Decl().Var.Type
	return first.thenPlace(e)
}

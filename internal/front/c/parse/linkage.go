package parse

import (
	"cmp"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

const differentKind = "'%s' redeclared as different kind of symbol"

// linked is an object with linkage, and what its declarations so far have said.
type linked struct {
	*ast.Object
	alias   string
	weakRef bool
	// implicit says that only calls have declared it, so a real declaration may differ.
	implicit bool
	// What decides whether an inline definition defines the symbol.
	sawPlainOrExtern, sawInlineWithoutExtern, definedExternInline bool
}

func (p *parser) newLinked(name token.Token, t *types.Type, linkage ast.Linkage) *linked {
	l := &linked{Object: p.newStatic(name, t)}
	l.Symbol, l.Linkage = l.Name, linkage
	if t.Kind == types.Function && linkage == ast.External {
		l.Flags = flagsByName(l.Name)
	}
	p.binding(name.Name).linked = l
	p.linked = append(p.linked, l)
	return l
}

// flagsByName returns what gcc knows of a function from its name alone.
func flagsByName(name string) ast.Flags {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "_"), "_") {
	case "setjmp", "sigsetjmp", "savectx", "vfork", "getcontext":
		return ast.ReturnsTwice
	}
	return 0
}

// declareLinked declares a function, or a variable at file scope or with extern.
func (p *parser) declareLinked(s *specifiers, d *declarator, defines bool) *linked {
	b, isFunction := p.binding(d.name.Name), d.typ.Kind == types.Function
	here, l := p.lookupHere(ordinary, d.name.Name), b.linked
	if here != nil && !here.isUndeclared() && (l == nil || here.object != l.Object) {
		p.conflict(d.name.Pos, here.pos, differentKind, p.describe(d))
	}
	linkage, storage := ast.External, ast.Static
	switch {
	case s.storage == token.Static || s.constexpr:
		linkage = ast.Internal
	case l != nil && (isFunction || s.storage == token.Extern):
		linkage = l.Linkage
	}
	if s.thread {
		storage = ast.Thread
	}
	if l == nil || !p.redeclare(l, d, linkage, storage, defines) {
		l = p.newLinked(d.name, d.typ, linkage)
		l.Storage = storage
	}
	if here == nil || here.object != l.Object {
		p.bind(ordinary, d.name).object = l.Object
	}
	p.applyAttributes(l.Object, s, d)
	l.alias, l.weakRef = cmp.Or(d.attrs.alias, l.alias), l.weakRef || d.attrs.weakRef
	if isFunction {
		p.noteFunction(l, s, defines)
	} else {
		l.Flags |= readOnlyFlag(l.Type)
	}
	switch {
	case defines:
		l.Pos, l.Flags = d.name.Pos, l.Flags&^ast.Tentative|ast.Defined
	case !isFunction && s.storage != token.Extern && !l.Is(ast.Defined):
		l.Pos, l.Flags = d.name.Pos, l.Flags|ast.Tentative|ast.Defined
	}
	return l
}

// redeclare merges another declaration into l. It reports false if they cannot mean the same object.
func (p *parser) redeclare(l *linked, d *declarator, linkage ast.Linkage, storage ast.Storage, defines bool) bool {
	if l.implicit && d.typ.Kind == types.Function && (l.Is(ast.Library) || d.typ.Elem.Kind == types.Void) {
		l.Type, l.Flags = d.typ, l.Flags&^ast.Library
		if linkage == ast.Internal {
			l.Linkage = linkage
		}
	}
	replaceable := l.definedExternInline && p.hasGNUInline(l)
	if replaceable && linkage == ast.Internal {
		l.Linkage = linkage
	}
	var problem string
	switch {
	case l.Type.Kind == types.Invalid || d.typ.Kind == types.Invalid:
		return false
	case l.IsFunction() != (d.typ.Kind == types.Function):
		problem = differentKind
	case !types.Compatible(l.Type, d.typ):
		problem = "conflicting types for '%s'"
	case defines && l.Is(ast.Defined) && !l.Is(ast.Tentative) && !replaceable:
		problem = "redefinition of '%s'"
	case linkage == ast.Internal && l.Linkage == ast.External:
		problem = "static declaration of '%s' follows non-static declaration"
	case linkage != l.Linkage:
		problem = "non-static declaration of '%s' follows static declaration"
	case storage != l.Storage:
		problem = "declarations of '%s' disagree on whether it is thread-local"
	default:
		l.Type, l.implicit = types.Composite(d.typ, l.Type), false
		return true
	}
	p.conflict(d.name.Pos, l.Pos, problem, l.Name)
	return false
}

// applyAttributes gives a static object or function what one declaration says of it.
func (p *parser) applyAttributes(o *ast.Object, s *specifiers, d *declarator) {
	a := d.attrs
	o.Flags |= a.flags | s.flags
	o.MinAlign = max(o.MinAlign, p.declaredAlignment(s, d))
	o.Symbol = cmp.Or(strings.TrimPrefix(d.asmLabel, "*"), o.Symbol)
	if o.Linkage == ast.External {
		o.Visibility = cmp.Or(a.visibility, o.Visibility, p.pragmas.visibility())
	} else if o.Linkage == ast.Internal && a.flags&ast.Weak != 0 {
		p.errorf(d.name.Pos, "weak declaration of '%s' must be public", o.Name)
	}
	if section := a.placement.Section; section != "" && o.Section != "" && section != o.Section {
		p.errorf(d.name.Pos, "section of '%s' conflicts with previous declaration", o.Name)
	}
	o.Section = cmp.Or(a.placement.Section, o.Section)
	o.TLSModel = cmp.Or(a.placement.TLSModel, o.TLSModel)
	o.ConstructorPriority = cmp.Or(a.placement.ConstructorPriority, o.ConstructorPriority)
	o.DestructorPriority = cmp.Or(a.placement.DestructorPriority, o.DestructorPriority)
}

// noteFunction records what one declaration of a function means for inlining and for calls.
func (p *parser) noteFunction(l *linked, s *specifiers, defines bool) {
	inline, extern := s.flags&ast.Inline != 0, s.storage == token.Extern
	if p.atFileScope() {
		l.sawPlainOrExtern = l.sawPlainOrExtern || !inline || extern
		l.sawInlineWithoutExtern = l.sawInlineWithoutExtern || inline && !extern
	}
	if defines {
		if l.definedExternInline && inline && extern && p.hasGNUInline(l) {
			p.conflict(s.pos, l.Pos, "redefinition of '%s'", l.Name)
		}
		l.definedExternInline = inline && extern
	}
	if l.Linkage == ast.External && !p.opts.NoBuiltin && !l.Is(ast.Library) {
		if t, flags := p.libraryFunction(l.Name); t != nil && types.Compatible(t, l.Type) {
			l.Flags |= flags
		}
	}
}

func (p *parser) hasGNUInline(l *linked) bool {
	return l.Is(ast.GNUInline) || p.opts.GNUInline || p.opts.Dialect.Year < 1999
}

func (p *parser) isInlineOnly(l *linked) bool {
	switch {
	case l.Linkage != ast.External || !l.Is(ast.Inline):
		return false
	case p.hasGNUInline(l):
		return l.definedExternInline && !l.sawInlineWithoutExtern
	}
	return !l.sawPlainOrExtern
}

// finish settles what only the end of the unit decides.
func (p *parser) finish() {
	p.applySymbolPragmas()
	bySymbol := map[string]*linked{}
	for _, l := range p.linked {
		switch {
		case l.weakRef:
			l.Symbol, l.Linkage, l.alias = cmp.Or(l.alias, l.Symbol), ast.External, ""
			l.Flags = l.Flags&^(ast.Defined|ast.Tentative) | ast.Weak
		case l.Body != nil && p.isInlineOnly(l):
			l.Flags |= ast.InlineOnly
		case l.Is(ast.Tentative) && !l.Type.IsComplete():
			p.completeTentative(l.Object)
		}
		if l.alias != "" || l.Is(ast.Defined) && !l.Is(ast.InlineOnly) {
			bySymbol[l.Symbol] = l
		}
	}
	for _, l := range p.linked {
		if l.alias != "" {
			p.resolveAlias(l, bySymbol)
		} else if !l.Is(ast.Defined) {
			l.Linkage = ast.External // a static function that is never defined is left to the linker
		}
	}
}

func (p *parser) completeTentative(o *ast.Object) {
	if o.Type.Kind != types.Array {
		p.errorf(o.Pos, "storage size of '%s' isn't known", o.Name)
		return
	}
	p.warnf(o.Pos, "", "array '%s' assumed to have one element", o.Name)
	o.Type = types.ArrayOf(o.Type.Elem, 1)
}

func (p *parser) resolveAlias(l *linked, bySymbol map[string]*linked) {
	const maxChain = 100
	target := l
	for range maxChain {
		if target = bySymbol[target.alias]; target == nil || target.alias == "" {
			break
		}
	}
	switch {
	case l.Body != nil && !l.Is(ast.InlineOnly) || l.Data != nil:
		p.errorf(l.Pos, "'%s' defined both normally and as an alias", l.Name)
	case target == nil || target.alias != "":
		p.errorf(l.Pos, "'%s' aliased to undefined symbol '%s'", l.Name, l.alias)
	default:
		l.Alias, l.Body = target.Object, nil
		l.Flags = l.Flags&^(ast.Tentative|ast.InlineOnly) | ast.Defined | ast.AddressTaken
		target.Flags = target.Flags&^ast.Tentative | ast.AddressTaken
	}
}

// markNeeded sets ast.Needed on what the unit exports or must keep, and on all that it reaches.
func markNeeded(unit *ast.Unit) {
	var work []*ast.Object
	need := func(o *ast.Object) {
		if !o.Is(ast.Needed) {
			o.Flags |= ast.Needed
			work = append(work, o)
		}
	}
	for _, o := range unit.Objects {
		if o.Is(ast.Defined) && !o.Is(ast.InlineOnly) && (o.Linkage == ast.External || o.Is(ast.Used|ast.Constructor|ast.Destructor)) {
			need(o)
		}
	}
	for i := 0; i < len(work); i++ {
		switch o := work[i]; {
		case o.Alias != nil:
			need(o.Alias)
		case o.Body != nil:
			for _, ref := range o.Body.Refs {
				need(ref)
			}
		case o.Data != nil:
			for _, r := range o.Data.Relocs {
				need(r.Target)
			}
		}
	}
}

package parse

import (
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// maxAlign is the strictest alignment that ELF objects of gcc's can have.
const maxAlign = 1 << 28

// attributes is what the attributes of one declaration or type ask for. It is
// passed by value and never changed in place, and most declarations share noAttributes.
type attributes = *attributeSet

type attributeSet struct {
	flags      ast.Flags
	visibility ast.Visibility
	placement  ast.Placement
	alias      string
	cleanup    *ast.Object
	align      int64
	vectorSize int64
	mode       string

	packed, transparent, mayAlias, weakRef bool
}

var noAttributes = &attributeSet{}

// attributeRule reads the arguments of an attribute, if it has any, into a. A nil
// rule marks an attribute that would change behaviour in a way that is not supported.
type attributeRule func(p *parser, a *attributeSet)

// harmlessAttributes only warn, or allow optimizations, or mean nothing on the supported platforms.
const harmlessAttributes = `access alloc_align alloc_size artificial assume_aligned cdecl deprecated designated_init
	error fallthrough fastcall fentry_name flatten format format_arg function_return gcc_struct hot indirect_branch leaf
	maybe_unused no_address_safety_analysis no_icf no_instrument_function no_profile_instrument_function no_reorder
	no_sanitize no_sanitize_address no_sanitize_coverage no_sanitize_thread no_sanitize_undefined no_split_stack
	no_stack_limit no_stack_protector nocf_check noclone nodiscard nonnull nonstring noplt nothrow regparm reproducible
	returns_nonnull sentinel simd stdcall sysv_abi target unavailable unsequenced unused warn_if_not_aligned
	warn_unused_result warning externally_visible`

const unsupportedAttributes = `copy ext_vector_type force_align_arg_pointer ifunc interrupt ms_abi ms_hook_prologue
	ms_struct musttail naked no_caller_saved_registers noinit overloadable patchable_function_entry persistent
	scalar_storage_order stack_protect symver target_clones zero_call_used_regs`

func attributeTable() map[string]attributeRule {
	flag := func(f ast.Flags) attributeRule {
		return func(p *parser, a *attributeSet) { a.flags |= f; p.skipArguments() }
	}
	table := map[string]attributeRule{
		"always_inline": flag(ast.AlwaysInline), "noinline": flag(ast.NoInline), "noipa": flag(ast.NoInline),
		"gnu_inline": flag(ast.GNUInline), "noreturn": flag(ast.NoReturn), "_Noreturn": flag(ast.NoReturn),
		"returns_twice": flag(ast.ReturnsTwice), "cold": flag(ast.Cold), "pure": flag(ast.Pure),
		"const": flag(ast.ConstFunction), "malloc": flag(ast.Malloc), "used": flag(ast.Used), "retain": flag(ast.Used),
		"weak": flag(ast.Weak), "common": flag(ast.Common), "nocommon": flag(ast.NoCommon),

		"packed":            func(_ *parser, a *attributeSet) { a.packed = true },
		"transparent_union": func(_ *parser, a *attributeSet) { a.transparent = true },
		"may_alias":         func(_ *parser, a *attributeSet) { a.mayAlias = true },
		"alias":             func(p *parser, a *attributeSet) { a.alias = p.stringArgument() },
		"section":           func(p *parser, a *attributeSet) { a.placement.Section = p.stringArgument() },
		"tls_model":         func(p *parser, a *attributeSet) { a.placement.TLSModel = p.stringArgument() },
		"mode":              func(p *parser, a *attributeSet) { a.mode = plainName(p.spelling(p.nameArgument())) },
		"constructor": func(p *parser, a *attributeSet) {
			a.flags, a.placement.ConstructorPriority = a.flags|ast.Constructor, p.priorityArgument()
		},
		"destructor": func(p *parser, a *attributeSet) {
			a.flags, a.placement.DestructorPriority = a.flags|ast.Destructor, p.priorityArgument()
		},
		"aligned": (*parser).alignedAttribute, "vector_size": (*parser).vectorSizeAttribute,
		"visibility": (*parser).visibilityAttribute, "cleanup": (*parser).cleanupAttribute,
		"weakref": (*parser).weakRefAttribute, "optimize": (*parser).optimizeAttribute,
	}
	for name := range strings.FieldsSeq(harmlessAttributes) {
		table[name] = flag(0)
	}
	for name := range strings.FieldsSeq(unsupportedAttributes) {
		table[name] = nil
	}
	return table
}

// HasAttribute answers __has_attribute.
func HasAttribute(name string) bool { return attributeTable()[plainName(name)] != nil }

// plainName returns "x" for "__x__".
func plainName(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

func (p *parser) atAttribute() bool {
	return p.at(token.Attribute) || p.at(token.LBracket) && p.peek().Kind == token.LBracket
}

// attributes returns inherited with any attributes that come next, in either syntax.
func (p *parser) attributes(inherited attributes) attributes {
	if !p.atAttribute() {
		return inherited
	}
	a := *inherited
	for p.atAttribute() {
		opening, closing := token.LBracket, token.RBracket
		if p.accept(token.Attribute) {
			opening, closing = token.LParen, token.RParen
		}
		p.expect(opening)
		p.expect(opening)
		for more := true; more; more = p.accept(token.Comma) {
			if p.tok.Kind.IsWord() {
				p.attribute(&a)
			}
		}
		p.expect(closing)
		p.expect(closing)
	}
	return &a
}

func (p *parser) attribute(a *attributeSet) {
	word := p.next()
	name := plainName(p.spelling(word))
	if p.accept(token.Colon) {
		p.expect(token.Colon)
		if !p.tok.Kind.IsWord() {
			p.missing(token.Ident)
		}
		name = strings.TrimPrefix(name+"::"+plainName(p.spelling(p.next())), "gnu::")
	}
	switch rule, known := p.attributeRules[name]; {
	case rule != nil:
		rule(p, a)
		return
	case known:
		p.errorf(word.Pos, "the '%s' attribute is not supported", name)
	default:
		p.warnf(word.Pos, "attributes", "'%s' attribute directive ignored", name)
	}
	p.skipArguments()
}

func (p *parser) skipArguments() {
	if p.at(token.LParen) {
		p.skipParenthesized(func(token.Token) {})
	}
}

// hasArguments reports whether arguments follow, and skips empty parentheses.
func (p *parser) hasArguments() bool {
	if p.at(token.LParen) && p.peek().Kind == token.RParen {
		p.skipArguments()
	}
	return p.at(token.LParen)
}

func (p *parser) stringArgument() string {
	p.expect(token.LParen)
	text := p.plainString()
	p.expect(token.RParen)
	return text
}

func (p *parser) nameArgument() token.Token {
	p.expect(token.LParen)
	name := p.expect(token.Ident)
	p.expect(token.RParen)
	return name
}

func (p *parser) integerArgument(what string) (n int64, ok bool) {
	p.expect(token.LParen)
	n, ok = p.integerConstant(what)
	p.expect(token.RParen)
	return n, ok
}

func (p *parser) priorityArgument() int {
	if !p.hasArguments() {
		return 0
	}
	pos := p.peek().Pos
	n, _ := p.integerArgument("priority")
	if n < 0 || n > 65535 {
		p.errorf(pos, "priorities must be integers from 0 to 65535 inclusive")
	}
	return int(n)
}

func (p *parser) alignedAttribute(a *attributeSet) {
	align := int64(abi.CMaxAlign)
	if p.hasArguments() {
		pos := p.peek().Pos
		align, _ = p.integerArgument("requested alignment")
		align = p.checkAlignment(pos, align)
	}
	a.align = max(a.align, align)
}

// checkAlignment returns align if it is valid, and else 0, which asks for nothing.
func (p *parser) checkAlignment(pos token.Pos, align int64) int64 {
	switch {
	case align < 0 || align&(align-1) != 0:
		p.errorf(pos, "requested alignment '%d' is not a positive power of 2", align)
	case align > maxAlign:
		p.errorf(pos, "requested alignment '%d' exceeds maximum %d", align, maxAlign)
	default:
		return align
	}
	return 0
}

func (p *parser) vectorSizeAttribute(a *attributeSet) {
	const maxVectorSize = 1 << 16
	pos := p.previous.Pos
	switch size, ok := p.integerArgument("vector size"); {
	case size > 0 && size <= maxVectorSize:
		a.vectorSize = size
	case ok:
		p.errorf(pos, "vector size must be from 1 to %d bytes", maxVectorSize)
	}
}

func (p *parser) visibilityAttribute(a *attributeSet) {
	pos := p.previous.Pos
	if a.visibility = visibilityNamed(p.stringArgument()); a.visibility == ast.Unspecified {
		p.errorf(pos, "visibility must be one of 'default', 'hidden', 'protected' or 'internal'")
	}
}

func (p *parser) cleanupAttribute(a *attributeSet) {
	name := p.nameArgument()
	if s := p.lookup(ordinary, name.Name); s != nil && s.object != nil && s.object.IsFunction() {
		a.cleanup = s.object
	} else {
		p.errorf(name.Pos, "cleanup argument is not a function")
	}
}

func (p *parser) weakRefAttribute(a *attributeSet) {
	a.weakRef = true
	if p.hasArguments() {
		a.alias = p.stringArgument()
	}
}

// optimizeAttribute ignores requests for speed. Options that change what a function means are obeyed or refused.
func (p *parser) optimizeAttribute(a *attributeSet) {
	p.skipParenthesized(func(t token.Token) {
		for option := range strings.SplitSeq(strings.Trim(p.spelling(t), `"`), ",") {
			switch option = strings.TrimPrefix(option, "-f"); option {
			case "wrapv", "no-strict-overflow":
				a.flags |= ast.WrapSigned
			case "no-strict-aliasing":
				a.flags |= ast.NoStrictAliasing
			case "trapv", "rounding-math", "stack-protector", "stack-protector-all", "stack-protector-strong":
				p.errorf(t.Pos, "the 'optimize' attribute is not supported with '%s'", option)
			}
		}
	})
}

// reshaped returns t as the mode and vector_size attributes change it.
func (p *parser) reshaped(t *types.Type, a attributes, pos token.Pos) *types.Type {
	if a.mode != "" {
		t = p.withMode(t, a.mode, pos).Qualified(t.Qual)
	}
	if a.vectorSize != 0 {
		t = p.vectorized(t, a.vectorSize, pos)
	}
	return t
}

// vectorized makes a vector of the type that t is derived from.
func (p *parser) vectorized(t *types.Type, size int64, pos token.Pos) *types.Type {
	if t.Kind == types.Pointer || t.Kind == types.Array || t.Kind == types.Function {
		return t.WithElem(p.vectorized(t.Elem, size, pos))
	}
	if !t.IsReal() || t.Kind == types.Bool {
		p.errorf(pos, "invalid vector lane type '%s'", t)
		return p.u.Invalid
	}
	lanes := size / t.Size()
	if size%t.Size() != 0 || lanes&(lanes-1) != 0 {
		p.errorf(pos, "vector size %d is not the size of '%s' times a power of two", size, t)
		return p.u.Invalid
	}
	return types.VectorOf(p.u.Basic(t.Kind), lanes).Qualified(t.Qual)
}

func (p *parser) withMode(t *types.Type, mode string, pos token.Pos) *types.Type {
	integers := map[string]int64{"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "word": 8, "pointer": 8, "unwind_word": 8, "TI": 16}
	floats := map[string]*types.Type{"S": p.u.Float, "D": p.u.Double, "X": p.u.LongDouble, "T": p.u.Float128}
	size, part := integers[mode], floats[mode[:len(mode)-1]]
	switch {
	case size != 0 && t.IsInteger():
		return p.u.Integer(size, t.IsSigned())
	case size == t.Size() && t.Kind == types.Pointer:
		return t
	case part != nil && mode[1] == 'F' && t.IsFloat():
		return part
	case part != nil && mode[1] == 'C' && t.Kind == types.Complex:
		return types.ComplexOf(part)
	}
	p.errorf(pos, "mode '%s' is not supported for type '%s'", mode, t)
	return p.u.Invalid
}

// decorated returns t with the attributes that a typedef or a type name makes part of the type.
func (p *parser) decorated(t *types.Type, a attributes) *types.Type {
	if a.align != 0 {
		t = t.Aligned(a.align)
	}
	if a.mayAlias {
		t = t.Aliasing()
	}
	if a.transparent && canBeTransparent(t) {
		t = t.MadeTransparent()
	}
	return t
}

// canBeTransparent reports whether t is a union that is passed just as its first member is.
func canBeTransparent(t *types.Type) bool {
	return t.Kind == types.Union && len(t.Record.Fields) > 0 && t.Record.Fields[0].Type.Size() == t.Size()
}

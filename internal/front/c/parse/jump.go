package parse

import (
	"slices"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
	"github.com/honejit/hone/internal/front/c/types"
)

// jumps is what a jump from the current point, or to it, must know.
type jumps struct {
	guard             *ast.Guard
	barrier           *barrier
	breaks, continues exit
	inSwitch          *openSwitch
	inExpression      bool
}

// exit is where break or continue leads.
type exit struct {
	exists bool
	guard  *ast.Guard
}

// barrier is a region that no jump may enter.
type barrier struct {
	outer *barrier
	what  string
	// The gotos inside it are those of function.gotos from first up to end.
	first, end int
}

type openSwitch struct {
	*ast.Switch
	barrier *barrier
}

// label is a named label.
type label struct {
	*ast.Label
	defined bool
	barrier *barrier
}

// pendingGoto is a use of a label, which may be defined later.
type pendingGoto struct {
	pos    token.Pos
	target *label
	jumps  bool        // rather than taking the address
	leave  *ast.Unwind // to complete, or nil
}

func (p *parser) raiseBarrier(what string) {
	p.jumps.barrier = &barrier{outer: p.jumps.barrier, what: what, first: len(p.fn.gotos)}
}

// lowerBarriers ends the barriers inside outer.
func (p *parser) lowerBarriers(outer *barrier) {
	for b := p.jumps.barrier; b != outer; b = b.outer {
		b.end = len(p.fn.gotos)
	}
}

// jumpOut parses the keyword of a break or continue statement.
func (p *parser) jumpOut(to exit, within string) ast.Unwind {
	if keyword := p.next(); !to.exists {
		p.errorf(keyword.Pos, "%s statement not within %s", keyword.Kind, within)
	}
	return ast.Unwind{From: p.jumps.guard, To: to.guard}
}

func (p *parser) newLabel(name token.Token) *ast.Label {
	l := &ast.Label{At: ast.At{Pos: name.Pos}, Name: p.names.Text(name.Name), Index: len(p.fn.Labels)}
	p.fn.Labels = append(p.fn.Labels, l)
	return l
}

func (p *parser) labelNamed(name token.Token) *label {
	var l *label
	if s := p.lookup(localLabels, name.Name); s != nil {
		l = s.label
	} else if l = p.fn.labels[name.Name]; l == nil {
		if p.fn.labels == nil {
			p.fn.labels = map[token.Name]*label{}
		}
		l = &label{}
		p.fn.labels[name.Name] = l
	}
	if l.Label == nil {
		l.Label = p.newLabel(name)
	}
	return l
}

// localLabels parses the names after __label__.
func (p *parser) localLabels() {
	for more := true; more; more = p.accept(token.Comma) {
		name := p.expect(token.Ident)
		if old := p.lookupHere(localLabels, name.Name); old != nil {
			p.conflict(name.Pos, old.pos, "duplicate label declaration '%s'", p.spelling(name))
		}
		p.bind(localLabels, name).label = &label{}
	}
	p.expect(token.Semicolon)
}

// useLabel parses the name of a label that is jumped to, or whose address is taken.
func (p *parser) useLabel(jumps bool, leave *ast.Unwind) *ast.Label {
	name := p.expect(token.Ident)
	l := p.labelNamed(name)
	p.fn.gotos = append(p.fn.gotos, pendingGoto{name.Pos, l, jumps, leave})
	return l.Label
}

// labelAddress parses GNU C's &&label.
func (p *parser) labelAddress() *ast.Expr {
	pos := p.next().Pos
	l := p.useLabel(false, nil)
	if p.fn.object == nil {
		return p.bad(pos, "label '%s' referenced outside of any function", l.Name)
	}
	if l.Address == 0 {
		p.fn.addresses++
		l.Address = p.fn.addresses
	}
	return p.integer(pos, p.u.VoidPointer, uint64(l.Address))
}

func (p *parser) gotoStatement(at ast.At) ast.Stmt {
	if p.next(); !p.accept(token.Star) {
		s := &ast.Goto{At: at, Leave: ast.Unwind{From: p.jumps.guard}}
		s.Label = p.useLabel(true, &s.Leave)
		return s
	}
	target := p.value(p.expression())
	if target.Type.Kind != types.Pointer && !isNull(target) {
		target = p.reject(target, at.Pos, "computed goto must be pointer type")
	}
	return &ast.ComputedGoto{At: at, Target: p.convert(target, p.u.VoidPointer)}
}

// resolveGotos checks the uses of labels, and finds what each goto unwinds.
func (p *parser) resolveGotos() {
	for i, g := range p.fn.gotos {
		switch b := g.target.barrier; {
		case !g.target.defined:
			p.errorf(g.pos, "label '%s' used but not defined", g.target.Name)
			g.target.defined = true
		case g.jumps && b != nil && (i < b.first || i >= b.end):
			p.errorf(g.pos, "jump into %s", b.what)
		case g.leave != nil:
			g.leave.To = commonGuard(g.leave.From, g.target.Guard)
		}
	}
}

func guardDepth(g *ast.Guard) int {
	if g == nil {
		return 0
	}
	return g.Depth
}

// commonGuard returns the innermost guard that encloses both a and b.
func commonGuard(a, b *ast.Guard) *ast.Guard {
	for a != b {
		if guardDepth(a) < guardDepth(b) {
			a, b = b, a
		}
		a = a.Outer
	}
	return a
}

func (p *parser) atLabel() bool {
	return p.at(token.Case) || p.at(token.Default) || p.at(token.Ident) && p.peek().Kind == token.Colon
}

// labelDefinition parses a named label, a case or a default onto p.statements.
func (p *parser) labelDefinition() {
	p.fn.labelInExpr = p.fn.labelInExpr || p.jumps.inExpression
	if !p.at(token.Ident) {
		p.caseLabel()
		return
	}
	name := p.next()
	p.next()
	l := p.labelNamed(name)
	if l.defined {
		p.conflict(name.Pos, l.Pos, "duplicate label '%s'", l.Name)
	}
	l.defined, l.Pos, l.Guard, l.barrier = true, name.Pos, p.jumps.guard, p.jumps.barrier
	p.statements.push(l.Label)
}

func (p *parser) caseLabel() {
	afterColon := p.previous.Kind == token.Colon
	keyword := p.next()
	var low, high *ast.Expr
	if keyword.Kind == token.Case {
		low = p.integerExpression("case label")
		if high = low; p.accept(token.Ellipsis) {
			high = p.integerExpression("case label")
		}
	}
	p.expect(token.Colon)
	s := p.jumps.inSwitch
	switch {
	case s == nil:
		p.errorf(keyword.Pos, "'%s' label not within a switch statement", keyword.Kind)
	case s.barrier != p.jumps.barrier:
		p.errorf(keyword.Pos, "switch jumps into %s", p.jumps.barrier.what)
	case keyword.Kind == token.Default:
		if s.Default != nil {
			p.errorf(keyword.Pos, "multiple default labels in one switch")
		}
		s.Default = p.caseTarget(keyword.Pos, afterColon)
	case low != nil && high != nil && !isInvalid(s.Tag):
		c := ast.Case{Pos: keyword.Pos, Low: wrap(s.Tag.Type, low.Int), High: wrap(s.Tag.Type, high.Int)}
		c.Label = p.caseTarget(keyword.Pos, afterColon)
		if compareIntegers(s.Tag.Type, c.Low, c.High) > 0 {
			p.warnf(c.Pos, "", "empty range specified")
			return
		}
		s.Cases = append(s.Cases, c)
	}
}

// caseTarget returns the label for a case: that of the label just before it, if it follows one.
func (p *parser) caseTarget(pos token.Pos, followsLabel bool) *ast.Label {
	if n := len(p.statements); followsLabel && n > 0 {
		if l, ok := p.statements[n-1].(*ast.Label); ok {
			return l
		}
	}
	l := p.newLabel(token.Token{Pos: pos})
	l.Guard = p.jumps.guard
	p.statements.push(l)
	return l
}

func (p *parser) switchStatement(at ast.At) ast.Stmt {
	tag := p.promote(p.value(p.parenthesized()))
	if !tag.Type.IsInteger() {
		tag = p.reject(tag, tag.Pos, "switch quantity not an integer")
	} else if tag.Type.Size() > 8 {
		tag = p.bad(tag.Pos, "a switch on '%s' is not supported", tag.Type)
	}
	s, outer := &ast.Switch{At: at, Tag: tag}, p.jumps
	p.jumps.breaks, p.jumps.inSwitch = exit{true, p.jumps.guard}, &openSwitch{s, p.jumps.barrier}
	s.Body = p.statement()
	p.jumps = outer

	slices.SortStableFunc(s.Cases, func(a, b ast.Case) int { return compareIntegers(tag.Type, a.Low, b.Low) })
	for i := 1; i < len(s.Cases); i++ {
		if before, c := s.Cases[i-1], s.Cases[i]; compareIntegers(tag.Type, c.Low, before.High) <= 0 {
			p.errorf(c.Pos, "duplicate case value")
			p.report.Notef(before.Pos, "also used here")
		}
	}
	return s
}

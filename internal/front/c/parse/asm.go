package parse

import (
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
)

func (p *parser) asmStatement(at ast.At) ast.Stmt {
	p.next()
	s := &ast.Asm{At: at}
	jumps := false
	for p.at(token.Volatile) || p.at(token.Inline) || p.at(token.Goto) {
		s.Volatile, jumps = s.Volatile || p.at(token.Volatile), jumps || p.at(token.Goto)
		p.next()
	}
	p.expect(token.LParen)
	s.Template = p.plainString()
	s.Basic = !p.at(token.Colon)
	p.asmSection(func() { s.Outputs = append(s.Outputs, p.asmOperand(true)) })
	p.asmSection(func() { s.Inputs = append(s.Inputs, p.asmOperand(false)) })
	p.asmSection(func() { s.Clobbers = append(s.Clobbers, p.plainString()) })
	if jumps {
		p.asmSection(func() { s.Labels = append(s.Labels, p.useLabel(true, nil)) })
	}
	p.expect(token.RParen)
	p.checkOperandNames(s)
	s.Volatile = s.Volatile || jumps || len(s.Outputs) == 0
	return s
}

func (p *parser) checkOperandNames(s *ast.Asm) {
	seen := map[string]bool{}
	for _, o := range slices.Concat(s.Outputs, s.Inputs) {
		if o.Name != "" && seen[o.Name] {
			p.errorf(o.Value.Pos, "duplicate 'asm' operand name '%s'", o.Name)
		}
		seen[o.Name] = true
	}
}

// asmSection parses a colon and the items after it, if the statement has not ended.
func (p *parser) asmSection(item func()) {
	if !p.accept(token.Colon) {
		return
	}
	for more := !p.at(token.Colon) && !p.at(token.RParen); more; more = p.accept(token.Comma) {
		item()
	}
}

func (p *parser) asmOperand(output bool) (o ast.AsmOperand) {
	if p.accept(token.LBracket) {
		o.Name = p.spelling(p.expect(token.Ident))
		p.expect(token.RBracket)
	}
	pos := p.tok.Pos
	o.Constraint = p.plainString()
	o.Value = p.parenthesized()
	if writes := strings.ContainsAny(o.Constraint, "=+"); output && !writes {
		p.errorf(pos, "output operand constraint lacks '='")
	} else if writes && !output {
		p.errorf(pos, "input operand constraint contains '=' or '+'")
	}
	letters := strings.Trim(o.Constraint, "=+&%")
	switch inMemory := letters != "" && strings.Trim(letters, "moV<>,") == ""; {
	case inMemory && o.Value.IsPlace() && o.Value.BitField() == nil:
		p.addressOf(o.Value.Pos, o.Value)
	case output:
		p.checkModifiable(o.Value, o.Value.Pos, "'asm' output")
	case inMemory:
		o.Value = p.materialize(p.value(o.Value))
		markAddressTaken(o.Value)
	default:
		o.Value = p.value(o.Value)
	}
	return o
}

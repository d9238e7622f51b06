package script

import (
	"slices"

	"github.com/honejit/hone/internal/front/wasm/text"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// Parse returns the commands of a script. A script that starts with a module's
// field is that one module. An error is a *text.Error.
func Parse(source []byte) ([]Command, error) {
	p := parser{source: string(source), position: scan.Start()}
	p.Scanner = scan.New(p.source, p.position)
	if p.Token.Kind == scan.Open && text.IsField(p.Token.Text) {
		bare := &Module{source: text.Source{Text: p.source, Origin: scan.Start()}}
		return []Command{{Kind: Instantiate, Line: p.here().Line, Module: bare}}, nil
	}
	var commands []Command
	for p.Token.Kind != scan.EOF {
		commands = append(commands, p.command())
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	return commands, nil
}

type parser struct {
	scan.Scanner
	source   string
	position scan.Position // of the offset counted
	counted  int
}

// here returns the position of the current token, counting each line only once.
func (p *parser) here() scan.Position {
	p.position, p.counted = p.position.After(p.source[p.counted:p.Token.Offset]), p.Token.Offset
	return p.position
}

func (p *parser) command() Command {
	c := Command{Line: p.here().Line}
	switch kind := slices.Index(kindNames[:], p.Token.Text); {
	case p.At("module"):
		c.Kind, c.Module = Instantiate, p.module()
	case p.At("invoke"), p.At("get"):
		c.Kind, c.Action = Perform, p.action()
	case p.Enter("register"):
		c.Kind, c.As, c.ModuleID = Register, p.Name(), p.OptionalID().Text
		p.Leave()
	case kind >= int(AssertReturn) && p.Enter(p.Token.Text):
		c.Kind = Kind(kind)
		p.assertion(&c)
		p.Leave()
	default:
		p.Unexpected("a command")
	}
	return c
}

func (p *parser) assertion(c *Command) {
	if c.Kind == AssertTrap && p.At("module") {
		c.Kind = AssertUninstantiable
	}
	switch c.Kind {
	case AssertReturn:
		c.Action = p.action()
		for p.More() {
			c.Results = append(c.Results, p.constant(true))
		}
	case AssertTrap, AssertExhaustion:
		c.Action, c.Message = p.action(), p.Name()
	default:
		c.Module, c.Message = p.module(), p.Name()
	}
}

func (p *parser) action() *Action {
	action := &Action{Get: p.Enter("get")}
	if !action.Get && !p.Enter("invoke") {
		p.Unexpected("(invoke or (get")
	}
	action.ModuleID, action.Name = p.OptionalID().Text, p.Name()
	for !action.Get && p.More() {
		action.Args = append(action.Args, p.constant(false).Value)
	}
	p.Leave()
	return action
}

func (p *parser) module() *Module {
	origin, start := p.here(), p.Token.Offset
	if !p.Enter("module") {
		p.Unexpected("(module")
	}
	m := &Module{ID: p.OptionalID().Text}
	switch {
	case p.Keyword("binary"):
		m.Form, m.binary = Binary, p.Strings()
		p.Leave()
	case p.Keyword("quote"):
		m.Form, m.source = Quote, text.Source{Text: string(p.Strings()), Origin: scan.Start()}
		p.Leave()
	default:
		m.source = text.Source{Text: p.source[start:p.SkipRest(start)], Origin: origin}
	}
	return m
}

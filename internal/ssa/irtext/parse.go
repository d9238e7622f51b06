package irtext

import (
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

// Parse reads the functions of a text. The symbol of each is its index. An error
// is an [*Error]. Parse checks syntax and names, and leaves the rest to the verifier.
// A symbol written as a number may be that of no function in the text.
func Parse(source string) ([]*ssa.Func, error) { return ParseFor(source, ssa.I64) }

// ParseFor is [Parse] with the pointer type of the functions that do not state theirs.
func ParseFor(source string, pointer ssa.Type) (funcs []*ssa.Func, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *Error:
			funcs, err = nil, reason
		default:
			panic(reason)
		}
	}()
	file := &fileParser{scanner: scanner{source: strings.TrimPrefix(source, "\ufeff")}, pointer: pointer, symbols: map[string]int{}}
	file.next()
	for file.skipBlankLines(); file.kind != endOfText; file.endLine() {
		funcs = append(funcs, file.function(len(funcs)))
	}
	for _, resolve := range file.later {
		resolve()
	}
	return funcs, nil
}

type fileParser struct {
	scanner
	pointer ssa.Type
	symbols map[string]int // or ambiguous
	later   []func()       // resolve names, in order, once all are defined
}

const ambiguous = -1

// parser reads one function.
type parser struct {
	*fileParser
	f      *ssa.Func
	block  ssa.Block
	values scope[ssa.Value]
	blocks scope[ssa.Block]
	vars   scope[ssa.Var]
	slots  scope[ssa.Slot]
}

// scope holds the names of one kind of thing in a function.
type scope[T any] struct {
	scanner *scanner
	kind    string
	names   map[string]T
}

func newScope[T any](s *scanner, kind string) scope[T] { return scope[T]{s, kind, map[string]T{}} }

func (s scope[T]) define(name token, x T) {
	if _, known := s.names[name.text]; known && name.text != "_" {
		s.scanner.fail(name, "%s %v is defined twice", s.kind, name)
	}
	s.names[name.text] = x
}

func (s scope[T]) find(name token) T {
	x, known := s.names[name.text]
	if !known || name.text == "_" {
		s.scanner.fail(name, "%s %v is not defined", s.kind, name)
	}
	return x
}

func (file *fileParser) function(symbol int) *ssa.Func {
	s := &file.scanner
	p := &parser{
		fileParser: file, f: new(ssa.Func),
		values: newScope[ssa.Value](s, "value"), blocks: newScope[ssa.Block](s, "block"),
		vars: newScope[ssa.Var](s, "variable"), slots: newScope[ssa.Slot](s, "slot"),
	}
	p.header()
	if _, known := p.symbols[p.f.Name]; known {
		symbol = ambiguous
	}
	p.symbols[p.f.Name] = symbol
	for p.declaration() {
		p.endLine()
	}
	for first := true; !p.accept("}"); first = false {
		if p.atLabel() {
			p.label(first)
		} else {
			p.statement()
		}
		p.endLine()
	}
	return p.f
}

func (p *parser) header() {
	p.expect("func")
	signature := new(ssa.Signature)
	p.f.Reset(p.name(), signature, p.pointer)
	p.params()
	for _, param := range p.f.Block(ssa.Entry).Params {
		signature.Params = append(signature.Params, p.f.Type(param))
	}
	if p.accept("->") {
		p.list("(", ")", func() { signature.Results = append(signature.Results, p.valueType(p.next())) })
	}
	if p.attribute("pointer") {
		p.f.Pointer = lookUp(&p.scanner, p.next(), "i32 or i64", ssa.I32, ssa.I64+1)
	}
	if p.mark("c") {
		signature.Convention = ssa.ConventionC
	}
	for p.attribute("restrict") {
		p.f.Restricted |= 1 << p.unsigned(6)
	}
	for p.signatureAttribute(signature, len(signature.Params)) {
	}
	p.expect("{")
	p.endLine()
}

func (p *parser) valueType(at token) ssa.Type {
	return lookUp(&p.scanner, at, "a type", ssa.I8, ssa.NumTypes)
}

// mark reads "!name", if that is next.
func (p *parser) mark(name string) bool {
	return p.text == "!" && p.peek(1).text == name && p.accept("!") && p.accept(name)
}

// attribute reads "!name=", if that is next.
func (p *parser) attribute(name string) bool {
	found := p.mark(name)
	if found {
		p.expect("=")
	}
	return found
}

// declaration reads a variable or a slot, if one is next.
func (p *parser) declaration() bool {
	if p.text != "var" && p.text != "slot" || p.peek(1).kind != identifier {
		return false
	}
	keyword, name := p.next(), p.next()
	p.expect(":")
	if keyword.text == "var" {
		p.vars.define(name, p.f.NewVar(p.valueType(p.next())))
		return true
	}
	slot := ssa.SlotData{Size: int32(p.unsigned(31)), Align: 1}
	for {
		switch {
		case p.attribute("align"):
			slot.Align = int32(p.unsigned(31))
		case p.attribute("name"):
			slot.Name = p.name()
		default:
			p.slots.define(name, p.f.NewSlot(slot))
			return true
		}
	}
}

// atLabel tells "name:" and "name(x: type" from "name: type =".
func (p *parser) atLabel() bool {
	after := p.peek(1).text
	return p.kind == identifier && (after == "(" || after == ":" && p.peek(2).kind != identifier)
}

func (p *parser) label(isEntry bool) {
	if !isEntry {
		p.block = p.f.NewBlock()
	}
	p.blocks.define(p.next(), p.block)
	if p.text == "(" {
		if isEntry {
			p.fail(p.token, "the first block takes its parameters from the function's header")
		}
		p.params()
	}
	p.expect(":")
	for block := p.f.Block(p.block); ; {
		switch {
		case p.mark("cold"):
			block.Cold = true
		case p.attribute("weight"):
			block.Weight = p.weight()
		default:
			return
		}
	}
}

func (p *parser) weight() float32 {
	at := p.take(number, "a weight")
	w, err := strconv.ParseFloat(at.text, 32)
	if err != nil {
		p.fail(at, "%v is not a weight", at)
	}
	return float32(w)
}

func (p *parser) params() {
	p.list("(", ")", func() {
		d := p.definition()
		p.define(d, p.f.AddParam(p.block, d.t))
	})
}

// definition is the name and type of a parameter or result.
type definition struct {
	name   token
	t      ssa.Type
	pos    ssa.Pos
	hasPos bool
}

func (p *parser) definition() definition {
	d := definition{name: p.take(identifier, "a name")}
	p.expect(":")
	d.t = p.valueType(p.next())
	if d.hasPos = p.attribute("pos"); d.hasPos {
		d.pos = ssa.Pos(p.unsigned(32))
	}
	return d
}

func (p *parser) define(d definition, v ssa.Value) {
	p.values.define(d.name, v)
	if d.hasPos {
		p.f.Pos[v] = d.pos
	}
}

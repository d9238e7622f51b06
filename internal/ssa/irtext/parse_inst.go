package irtext

import (
	"slices"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

// statement is an instruction whose operands may not be defined yet.
type statement struct {
	ssa.Inst
	pos       ssa.Pos
	defined   []definition
	operands  []operand // nil for an absent index
	edges     []edge
	callee    func() ssa.Symbol // of an operation that names a symbol or an intrinsic
	params    int               // of a call
	signature *ssa.Signature    // of a call; its parameters follow from the operands
}

// operand finds a value once every name is known, given the type of a bare number.
type operand func(implied ssa.Type) ssa.Value

type edge struct {
	to     token
	args   []operand
	weight float32
}

func (p *parser) statement() {
	s := new(statement)
	for more := p.peek(1).text == ":"; more; more = p.accept(",") {
		s.defined = append(s.defined, p.definition())
	}
	if len(s.defined) > 0 {
		p.expect("=")
	}
	p.operation(s)
	p.operandsOf(s)
	p.attributes(s)
	if s.Op.Is(ssa.Variadic) {
		s.Args = p.f.NewList(make([]ssa.Value, len(s.operands)))
	}
	v, block := p.emit(s.Inst, s.pos), p.block
	for i, d := range s.defined {
		if !isCall(s.Op) {
			p.define(d, v)
		} else if d.name.text != "_" {
			p.define(d, p.emit(ssa.Inst{Op: ssa.OpResult, Type: d.t, Args: [3]ssa.Value{v}, Imm: uint64(i)}, s.pos))
		}
	}
	p.later = append(p.later, func() { p.resolve(s, block, v) })
}

func (p *parser) emit(in ssa.Inst, pos ssa.Pos) ssa.Value {
	v, block := p.f.NewValue(in, p.block, pos), p.f.Block(p.block)
	block.Insts = append(block.Insts, v)
	return v
}

// operation reads the name of an operation and its part, and settles its type.
func (p *parser) operation(s *statement) {
	at := p.take(identifier, "an instruction")
	name, part, hasPart := strings.Cut(at.text, ".")
	s.Op = lookUp(&p.scanner, token{identifier, name, at.offset}, "an operation", ssa.OpGetVar, ssa.NumOps)
	info := s.Op.Info()
	switch hasValue := !s.Op.Is(ssa.Writes|ssa.Effect|ssa.Terminator) && s.Op != ssa.OpTrapIf; {
	case s.Op == ssa.OpCallHost && len(s.defined) > 1, hasValue && len(s.defined) != 1:
		p.fail(at, "%v has one result, as in \"name: type = %[1]v\"", s.Op)
	case hasValue:
		s.Type = s.defined[0].t
	case !isCall(s.Op) && len(s.defined) > 0:
		p.fail(at, "%v has no result", s.Op)
	}
	switch {
	case hasPart:
		s.Part = p.valueType(token{identifier, part, at.offset + len(name) + 1})
	case s.Op == ssa.OpLoad:
		s.Part = s.Type
	case info.Parts != 0 && !info.Parts.Has(ssa.Void):
		p.fail(at, "%v needs a type after a dot, as in %[1]v.i32", s.Op)
	}
}

// operandsOf reads what stands between the operation and its attributes.
func (p *parser) operandsOf(s *statement) {
	info, first := s.Op.Info(), true
	separate := func() {
		if !first {
			p.expect(",")
		}
		first = false
	}
	if info.Imm == ssa.ImmCall {
		p.call(s)
		return
	}
	if p.leadingImmediate(s) {
		first = false
	}
	for len(s.operands) < info.Form.Arity() || s.Op == ssa.OpReturn && p.text != "!" && !p.atLineEnd() {
		separate()
		s.operands = append(s.operands, p.operand())
	}
	for p.wantsEdge(s) {
		separate()
		s.edges = append(s.edges, p.edge())
	}
	switch info.Imm {
	case ssa.ImmCases:
		separate()
		var cases []uint32
		p.list("[", "]", func() { cases = append(cases, uint32(p.unsigned(32))) })
		s.Imm = p.f.CasesImm(cases)
	case ssa.ImmVector:
		separate()
		s.Imm = p.f.VectorImm(p.pattern())
	}
}

func (p *parser) leadingImmediate(s *statement) bool {
	switch s.Op.Info().Imm {
	case ssa.ImmIndex:
		s.Imm = p.unsigned(32)
	case ssa.ImmSymbol:
		s.callee = p.symbol()
	case ssa.ImmVar:
		s.Imm = uint64(p.vars.find(p.take(identifier, "a variable")))
	case ssa.ImmCond:
		s.Imm = uint64(lookUp(&p.scanner, p.next(), "a relation", 0, ssa.NumConds))
	case ssa.ImmTrap:
		s.Imm = uint64(lookUp(&p.scanner, p.next(), "a trap code", 0, ssa.NumTrapCodes))
	case ssa.ImmAccess:
		p.address(s)
	default:
		return false
	}
	return true
}

func (p *parser) address(s *statement) {
	p.expect("[")
	s.operands = []operand{p.operand(), nil}
	if p.text == "+" && p.peek(1).kind != number {
		p.next()
		s.operands[1] = p.operand()
	}
	if p.accept("-") {
		at := p.token
		distance := p.unsigned(32)
		if distance > 1<<31 {
			p.fail(at, "the offset does not fit in 32 bits")
		}
		s.Imm = ssa.AccessImm(int32(-distance), ssa.AnyRegion)
	} else if p.accept("+") {
		s.Imm = ssa.AccessImm(int32(p.unsigned(31)), ssa.AnyRegion)
	}
	p.expect("]")
}

func (p *parser) call(s *statement) {
	switch s.Op {
	case ssa.OpCall:
		s.callee = p.symbol()
	case ssa.OpIntrinsic:
		which := p.intrinsic()
		s.callee = func() ssa.Symbol { return ssa.Symbol(which) }
	default:
		s.operands = append(s.operands, p.operand())
	}
	p.list("(", ")", func() { s.operands, s.params = append(s.operands, p.operand()), s.params+1 })
	s.signature = &ssa.Signature{Convention: p.f.Signature.Convention}
	for _, d := range s.defined {
		s.signature.Results = append(s.signature.Results, d.t)
	}
}

func (p *parser) wantsEdge(s *statement) bool {
	switch s.Op {
	case ssa.OpJump:
		return len(s.edges) < 1
	case ssa.OpBranch:
		return len(s.edges) < 2
	}
	return s.Op == ssa.OpSwitch && (len(s.edges) == 0 || p.peek(1).text != "[")
}

func (p *parser) edge() edge {
	e := edge{to: p.take(identifier, "a block"), weight: 1}
	if p.text == "(" {
		p.list("(", ")", func() { e.args = append(e.args, p.operand()) })
	}
	if p.attribute("weight") {
		e.weight = p.weight()
	}
	return e
}

func (p *parser) pattern() ssa.Vector {
	at := p.token
	var bytes []byte
	p.list("[", "]", func() { bytes = append(bytes, byte(p.unsigned(8))) })
	if len(bytes) != len(ssa.Vector{}) {
		p.fail(at, "a pattern has %d bytes, not %d", len(ssa.Vector{}), len(bytes))
	}
	return ssa.Vector(bytes)
}

func (p *parser) attributes(s *statement) {
	for p.text == "!" {
		name := p.peek(1)
		switch flag := slices.Index(flagNames[:], name.text); {
		case flag >= 0 && p.mark(name.text):
			s.Flags |= 1 << flag
		case s.signature != nil && p.signatureAttribute(s.signature, s.params):
		case p.attribute("pos"):
			s.pos = ssa.Pos(p.unsigned(32))
		case s.Op.Info().Imm == ssa.ImmAccess && p.attribute("region"):
			s.Imm = ssa.AccessImm(s.Offset(), ssa.Region(p.unsigned(32)))
		default:
			p.fail(name, "%v has no attribute %v", s.Op, name)
		}
	}
}

func (p *parser) operand() operand {
	floating := func(op ssa.Op, imm uint64) operand {
		return func(ssa.Type) ssa.Value { return p.f.Floating(op, p.f.Pointer, imm) }
	}
	switch {
	case p.text == "@":
		symbol := p.symbol()
		return func(t ssa.Type) ssa.Value { return floating(ssa.OpSymbolAddr, uint64(symbol()))(t) }
	case p.accept("&"):
		return floating(ssa.OpSlotAddr, uint64(p.slots.find(p.take(identifier, "a slot"))))
	case p.text == "pinned" && p.peek(1).text == "(" && p.peek(2).kind == number:
		p.next()
		p.next()
		register := p.unsigned(32)
		p.expect(")")
		return floating(ssa.OpPinned, register)
	case p.kind != identifier:
		return p.constant(ssa.Void)
	}
	name := p.next()
	if p.kind == number || p.atSign() && p.peek(1).offset == p.offset+1 && isTypeName(name.text) {
		return p.constant(p.valueType(name))
	}
	return func(ssa.Type) ssa.Value { return p.values.find(name) }
}

func (p *parser) atSign() bool { return p.text == "-" || p.text == "+" }

func isTypeName(text string) bool {
	_, found := find(text, ssa.I8, ssa.NumTypes)
	return found
}

// constant reads a number of type t, or of the implied type if t is Void.
func (p *parser) constant(t ssa.Type) operand {
	at := p.token
	signed := p.atSign()
	if signed {
		p.next()
	}
	if p.kind != number && (!signed || p.text != "inf") {
		p.expected("an operand")
	}
	if digits := p.next().text; signed {
		at.text += digits
	}
	return func(implied ssa.Type) ssa.Value {
		if t == ssa.Void && implied == ssa.Void {
			p.fail(at, "a number needs a type here, as in \"i32 %.40s\"", at.text)
		} else if t == ssa.Void {
			t = implied
		}
		v, ok := parseConst(p.f, t, at.text)
		if !ok {
			p.fail(at, "%v is not a constant of type %v", at, t)
		}
		return v
	}
}

func (p *parser) symbol() func() ssa.Symbol {
	p.expect("@")
	if p.kind == number {
		symbol := ssa.Symbol(p.unsigned(32))
		return func() ssa.Symbol { return symbol }
	}
	at := p.token
	name := p.name()
	return func() ssa.Symbol {
		symbol, known := p.symbols[name]
		if !known {
			p.fail(at, "function %v is not defined", at)
		} else if symbol == ambiguous {
			p.fail(at, "several functions are named %v", at)
		}
		return ssa.Symbol(symbol)
	}
}

// resolve gives v, which was emitted for s, its operands and edges.
func (p *parser) resolve(s *statement, block ssa.Block, v ssa.Value) {
	f := p.f
	for i, operand := range s.operands {
		if operand != nil {
			arg := operand(impliedType(f, v, i)) // may move the instructions
			f.Args(v)[i] = arg
		}
	}
	if s.signature != nil {
		args, callee := f.Args(v), ssa.Symbol(0)
		if s.callee != nil {
			callee = s.callee()
		} else {
			args = args[1:]
		}
		for _, arg := range args {
			s.signature.Params = append(s.signature.Params, f.Type(arg))
		}
		f.Inst(v).Imm = f.CallImm(callee, s.signature)
	} else if s.callee != nil {
		f.Inst(v).Imm = uint64(s.callee())
	}
	for _, e := range s.edges {
		to := p.blocks.find(e.to)
		args := make([]ssa.Value, len(e.args))
		for i, arg := range e.args {
			args[i] = arg(paramType(f, to, i))
		}
		f.Edge(f.AddEdge(block, to, args)).Weight = e.weight
	}
}

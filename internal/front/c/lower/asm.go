package lower

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/types"
	"github.com/honejit/hone/internal/ssa"
)

// asmStatement is inline assembly on its way into the IR.
type asmStatement struct {
	*lowerer
	allows    *constraints
	source    *ast.Asm
	signature ssa.Signature
	args      []ssa.Value
	outputs   []asmOutput // by operand number
	epilogue  string      // turns flags into outputs
}

// asmOutput is a place that assembly writes.
type asmOutput struct {
	place
	register ssa.Type    // Void if the output is in memory,
	memory   ssa.Address // which is a copy if the place is a variable
}

func (l *lowerer) asm(s *ast.Asm) {
	a := asmStatement{lowerer: l, allows: constraintsOf(l.types.Model.Arch), source: s, signature: ssa.Signature{Convention: ssa.ConventionC, Asm: &ssa.Asm{}}}
	if len(s.Labels) > 0 && !a.isBlank() {
		l.fail("'asm goto' is not supported")
	}
	for _, name := range s.Clobbers {
		a.signature.Asm.Clobbers = append(a.signature.Asm.Clobbers, strings.TrimPrefix(name, "%"))
	}
	for _, o := range s.Outputs {
		a.addOutput(o)
	}
	for _, o := range s.Inputs {
		a.addInput(o)
	}
	for i, o := range s.Outputs {
		if out := a.outputs[i]; out.register != ssa.Void && strings.Contains(o.Constraint, "+") {
			a.tie(i, typed{out.typ, l.read(out.place)})
		}
	}
	l.setPos(s.Pos)
	a.signature.Asm.Template = a.template() + a.epilogue
	a.writeOutputs(l.InlineAsm(&a.signature, a.args, nil))
}

func (a *asmStatement) isBlank() bool { return strings.TrimSpace(a.source.Template) == "" }

// letters returns the first alternative of a constraint, without its modifiers.
func letters(constraint string) string {
	first, _, _ := strings.Cut(constraint, ",")
	return strings.Trim(first, "=+&%?!* ")
}

func (a *asmStatement) add(o ssa.AsmOperand, arg ssa.Value) {
	a.signature.Asm.Operands = append(a.signature.Asm.Operands, o)
	if arg != ssa.NoValue {
		a.args, a.signature.Params = append(a.args, arg), append(a.signature.Params, a.Func.Type(arg))
	}
}

// register returns the type, and perhaps the name, of a register that meets a constraint. The type is Void if none does.
func (a *asmStatement) register(o ast.AsmOperand) (ssa.Type, string) {
	allowed, t := letters(o.Constraint), o.Value.Type
	size := t.Size()
	if size == 0 || size > vectorSize || size&(size-1) != 0 || t.Kind == types.LongDouble {
		return ssa.Void, ""
	}
	name := ""
	if e := o.Value; e.Op == ast.Load && e.X.Op == ast.Var && e.X.Object().Storage == ast.Auto {
		name = e.X.Object().Symbol
	} else if e.Op == ast.Var && e.Object().Storage == ast.Auto {
		name = e.Object().Symbol
	}
	name = strings.TrimPrefix(name, "%")
	general := size <= 8 && strings.ContainsAny(allowed, a.allows.general)
	switch fixed := strings.IndexAny(allowed, a.allows.fixed); {
	case size >= 4 && strings.ContainsAny(allowed, a.allows.vector) && (!general || !isWord(t)):
		return floatsBySize[size], name
	case general:
		return carrier(integersBySize[size]), name
	case size > 8 || fixed < 0:
		return ssa.Void, ""
	case allowed[fixed] == 'Q':
		return carrier(integersBySize[size]), a.freeHighByteRegister()
	default:
		return carrier(integersBySize[size]), fixedRegisters[strings.IndexByte(a.allows.fixed, allowed[fixed])]
	}
}

// freeHighByteRegister returns one of the first four registers that the statement has no other use for.
func (a *asmStatement) freeHighByteRegister() string {
	for i, name := range fixedRegisters[:4] {
		asked := func(o ast.AsmOperand) bool { return strings.Contains(letters(o.Constraint), a.allows.fixed[i:i+1]) }
		if !slices.ContainsFunc(a.source.Outputs, asked) && !slices.ContainsFunc(a.source.Inputs, asked) &&
			!slices.ContainsFunc(a.signature.Asm.Operands, func(o ssa.AsmOperand) bool { return o.Register == name }) &&
			!slices.ContainsFunc(a.signature.Asm.Clobbers, func(clobber string) bool { return strings.HasSuffix(clobber, name[1:]) }) {
			return name
		}
	}
	a.fail("inline assembly needs more registers than there are")
	return ""
}

// holder returns the C type whose values are the bits of a t in a register.
func (a *asmStatement) holder(t *types.Type, register ssa.Type) *types.Type {
	switch register {
	case ssa.F32:
		return a.types.Float
	case ssa.F64:
		return a.types.Double
	case ssa.V128:
		return a.types.Float128
	}
	return a.types.Integer(t.Size(), t.IsSigned())
}

func (a *asmStatement) addMemory(o ast.AsmOperand, at ssa.Address) {
	// Without instructions, it does not matter where an operand is.
	if !strings.ContainsAny(letters(o.Constraint), a.allows.memory) && !a.isBlank() {
		a.fail("the constraint %q is not supported for an operand of type '%s'", o.Constraint, o.Value.Type)
	}
	operand := ssa.AsmOperand{Kind: ssa.AsmMemory}
	if size := o.Value.Type.Size(); size <= vectorSize {
		operand.Size = uint8(size)
	}
	a.add(operand, a.pointer(at))
}

func (a *asmStatement) addOutput(o ast.AsmOperand) {
	out := asmOutput{place: a.place(o.Value)}
	operand := ssa.AsmOperand{Kind: ssa.AsmOutput, Size: uint8(out.typ.Size())}
	if condition, ok := strings.CutPrefix(letters(o.Constraint), flagsPrefix); ok {
		a.epilogue += fmt.Sprintf(a.allows.fromFlags, condition, len(a.outputs))
		o.Constraint = "=r"
	}
	if strings.Contains(o.Constraint, "&") {
		operand.Kind = ssa.AsmEarlyOutput
	}
	if out.register, operand.Register = a.register(o); out.register != ssa.Void {
		a.signature.Results = append(a.signature.Results, out.register)
		a.add(operand, ssa.NoValue)
	} else {
		if out.memory = out.at; out.inVariable || out.bits != nil {
			out.memory = a.copyOf(out.typ, a.read(out.place))
		}
		a.addMemory(o, out.memory)
	}
	a.outputs = append(a.outputs, out)
}

func (a *asmStatement) addInput(o ast.AsmOperand) {
	allowed, t := letters(o.Constraint), o.Value.Type
	if output := a.operandNumber(allowed); output >= 0 && output < len(a.outputs) {
		a.tie(output, typed{t, a.eval(o.Value)})
		return
	}
	register, name := a.register(o)
	inMemory := strings.ContainsAny(allowed, a.allows.memory)
	switch {
	case isWord(t) && strings.ContainsAny(allowed, a.allows.immediate) && (a.allows.fitsImmediate(o.Value, allowed) || register == ssa.Void && !inMemory):
		a.add(ssa.AsmOperand{Kind: ssa.AsmImmediate}, a.scalar(o.Value))
	case register != ssa.Void:
		a.add(ssa.AsmOperand{Kind: ssa.AsmInput, Size: uint8(t.Size()), Register: name}, a.recast(t, a.holder(t, register), a.eval(o.Value)).low)
	case o.Value.IsPlace():
		p := a.place(o.Value)
		if p.inVariable || p.bits != nil {
			p.at = a.copyOf(t, a.read(p))
		}
		a.addMemory(o, p.at)
	default:
		a.addMemory(o, a.inMemory(t, a.eval(o.Value)))
	}
}

// tie adds an input that arrives where an output leaves.
func (a *asmStatement) tie(output int, x typed) {
	out := a.outputs[output]
	size := uint8(x.typ.Size())
	if isWord(x.typ) && isWord(out.typ) {
		x = typed{out.typ, a.convertInteger(x.typ, out.typ, x.value)}
	} else if x.typ.Size() != out.typ.Size() {
		a.fail("an input of inline assembly must have the size of the output that it matches")
	}
	if out.register == ssa.Void {
		a.store(x.typ, out.memory, x.value)
		a.add(ssa.AsmOperand{Kind: ssa.AsmMemory, Size: size}, a.pointer(out.memory))
		return
	}
	a.add(ssa.AsmOperand{Kind: ssa.AsmTied, Size: size, Output: uint8(output)}, a.recast(x.typ, a.holder(x.typ, out.register), x.value).low)
}

// operandNumber reads a number or a [name], and returns -1 if it is neither.
func (a *asmStatement) operandNumber(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return slices.IndexFunc(slices.Concat(a.source.Outputs, a.source.Inputs), func(o ast.AsmOperand) bool { return "["+o.Name+"]" == text })
}

// template returns the text, with operands by number.
func (a *asmStatement) template() string {
	if a.source.Basic {
		return strings.NewReplacer("%", "%%", "{", "%{", "|", "%|", "}", "%}").Replace(a.source.Template)
	}
	var text strings.Builder
	for rest := a.source.Template; ; {
		before, after, found := strings.Cut(rest, "%")
		if text.WriteString(before); !found {
			return text.String()
		}
		// A modifier, or the character that is escaped.
		skipped := min(len(after), 1)
		if strings.HasPrefix(after, "[") {
			skipped = 0
		}
		text.WriteString("%" + after[:skipped])
		if rest = after[skipped:]; strings.HasPrefix(rest, "[") && after[0] != '%' {
			end := strings.IndexByte(rest, ']') + 1
			number := a.operandNumber(rest[:end])
			if number < 0 {
				a.fail("undefined named operand '%s'", strings.Trim(rest[:end], "[]"))
			}
			text.WriteString(strconv.Itoa(number))
			rest = rest[end:]
		}
	}
}

func (a *asmStatement) writeOutputs(results []ssa.Value) {
	for _, out := range a.outputs {
		if out.register != ssa.Void {
			holder := a.holder(out.typ, out.register)
			a.write(out.place, a.recast(holder, out.typ, scalar(a.normalize(holder, results[0]))))
			results = results[1:]
		} else if out.inVariable || out.bits != nil {
			a.write(out.place, a.load(out.typ, out.memory))
		}
	}
}

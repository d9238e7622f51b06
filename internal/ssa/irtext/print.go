package irtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

const indent = "    "

// Print returns the text of f, ending in a newline. The text does not depend on
// how f numbers its values and blocks. If f is broken, it shows what it can.
func Print(f *ssa.Func) string {
	var text strings.Builder
	for _, line := range NewNames(f).Lines() {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// Line is a line of a function's text.
type Line struct {
	Text  string
	Block ssa.Block // that it labels or stands in, or NoBlock
	Inst  ssa.Value // that it shows, or NoValue
}

// Lines returns the text of the function, line by line.
func (n *Names) Lines() (lines []Line) {
	f, b, v := n.f, ssa.NoBlock, ssa.NoValue
	line := func(prefix string, compose func() string) {
		lines = append(lines, Line{prefix + orMalformed(compose), b, v})
	}
	line("func ", n.header)
	for i := range f.Vars {
		line(indent, func() string { return fmt.Sprintf("var x%d: %s", i, f.Vars[i].String()) })
	}
	for i := range f.Slots {
		line(indent, func() string { return slotDeclaration(i, f.Slots[i]) })
	}
	for _, b = range n.order {
		v = ssa.NoValue
		line("", func() string { return n.label(b) })
		for insts := f.Blocks[b].Insts; len(insts) > 0; {
			v = insts[0]
			results := n.resultsAfter(insts)
			line(indent, func() string { return n.statement(b, v, results) })
			insts = insts[1+len(results):]
		}
	}
	return append(lines, Line{"}", ssa.NoBlock, ssa.NoValue})
}

// Inst returns the line that shows v, without indentation.
func (n *Names) Inst(v ssa.Value) string {
	return orMalformed(func() string {
		b := n.f.Home[v]
		if n.f.Inst(v).Op.Is(ssa.Floating) {
			return n.Value(v)
		}
		var results []ssa.Value
		if within(n.f.Blocks, b) && isCall(n.f.Inst(v).Op) {
			if i := slices.Index(n.f.Blocks[b].Insts, v); i >= 0 {
				results = n.resultsAfter(n.f.Blocks[b].Insts[i:])
			}
		}
		return n.statement(b, v, results)
	})
}

// orMalformed confines a wild handle to one line, where checking every table would drown the printer.
func orMalformed(compose func() string) (text string) {
	defer func() {
		if reason := recover(); reason != nil {
			text = fmt.Sprintf("<malformed: %v>", reason)
		}
	}()
	return compose()
}

func (n *Names) header() string {
	f := n.f
	text := f.Name
	if !isIdentifier(text) {
		text = strconv.Quote(text)
	}
	text += "(" + n.params(ssa.Entry) + ")"
	if results := f.Signature.Results; len(results) > 0 {
		text += " -> (" + list(results, func(_ int, t ssa.Type) string { return t.String() }) + ")"
	}
	if f.Pointer != ssa.I64 {
		text += " !pointer=" + f.Pointer.String()
	}
	if f.Signature.Convention == ssa.ConventionC {
		text += " !c"
	}
	for i := range f.Signature.Params {
		if f.IsRestricted(i) {
			text += fmt.Sprintf(" !restrict=%d", i)
		}
	}
	return text + signatureAttributes(f.Signature) + " {"
}

func slotDeclaration(number int, slot ssa.SlotData) string {
	text := fmt.Sprintf("slot s%d: %d !align=%d", number, slot.Size, slot.Align)
	if slot.Name != "" {
		text += " !name=" + strconv.Quote(slot.Name)
	}
	return text
}

func (n *Names) label(b ssa.Block) string {
	block, text := n.f.Block(b), n.Block(b)
	if b != ssa.Entry && len(block.Params) > 0 {
		text += "(" + n.params(b) + ")"
	}
	text += ":" + weight(block.Weight)
	if block.Cold {
		text += " !cold"
	}
	return text
}

func (n *Names) params(b ssa.Block) string {
	return list(n.f.Blocks[b].Params, func(_ int, v ssa.Value) string { return n.definition(v, 0) })
}

// definition writes a name and its type, and its position unless that is the usual one.
func (n *Names) definition(v ssa.Value, usual ssa.Pos) string {
	return numbered("v", n.values, int32(v)) + ": " + n.f.Type(v).String() + n.position(n.f.OwnPos(v), usual)
}

func isCall(op ssa.Op) bool {
	return op.Info().Imm == ssa.ImmCall || op == ssa.OpCallHost
}

// resultsAfter returns the results that share the line of insts[0]: those that
// follow it and are its own. Any other result is broken, and gets a line of its own.
func (n *Names) resultsAfter(insts []ssa.Value) []ssa.Value {
	f, call := n.f, insts[0]
	if !within(f.Insts, call) || !isCall(f.Inst(call).Op) {
		return nil
	}
	end := 1
	for end < len(insts) && within(f.Insts, insts[end]) && f.Inst(insts[end]).Op == ssa.OpResult && f.Inst(insts[end]).Args[0] == call {
		end++
	}
	return insts[1:end]
}

func (n *Names) statement(b ssa.Block, v ssa.Value, results []ssa.Value) string {
	in := n.f.Inst(v)
	text := in.Op.String()
	if defined := n.definitions(v, results); defined != "" {
		text = defined + " = " + text
	}
	if in.Part != ssa.Void && (in.Op != ssa.OpLoad || in.Part != in.Type) {
		text += "." + in.Part.String()
	}
	if operands := n.operands(b, v); len(operands) > 0 {
		text += " " + strings.Join(operands, ", ")
	}
	for i, name := range flagNames {
		if in.Flags>>i&1 != 0 {
			text += " !" + name
		}
	}
	if in.Op.Info().Imm == ssa.ImmCall {
		text += signatureAttributes(n.f.CallSignature(v))
	}
	if in.Op.Info().Imm == ssa.ImmAccess && in.Region() != ssa.AnyRegion {
		text += " !region=" + decimal(uint64(in.Region()))
	}
	return text + n.position(n.f.OwnPos(v), 0)
}

// definitions writes what stands before the equals sign. A call lists all its results, read or not.
func (n *Names) definitions(v ssa.Value, results []ssa.Value) string {
	f := n.f
	var types []ssa.Type
	switch in := f.Inst(v); {
	case in.Op == ssa.OpCallHost:
		types = []ssa.Type{f.Pointer}
	case isCall(in.Op):
		types = f.CallSignature(v).Results
	case in.Type != ssa.Void:
		return n.definition(v, f.OwnPos(v))
	}
	defined := make([]string, len(types))
	for i, t := range types {
		defined[i] = "_: " + t.String()
	}
	for _, result := range results {
		defined[f.Inst(result).Imm] = n.definition(result, f.OwnPos(v))
	}
	return strings.Join(defined, ", ")
}

func (n *Names) operands(b ssa.Block, v ssa.Value) []string {
	f, in := n.f, n.f.Inst(v)
	var args []string
	for i, arg := range f.Args(v) {
		args = append(args, n.operand(arg, impliedType(f, v, i)))
	}
	if in.Op.Is(ssa.Terminator) && within(f.Blocks, b) {
		for _, e := range f.Blocks[b].Succs {
			args = append(args, orMalformed(func() string { return n.edge(f.Edge(e)) }))
		}
	}
	switch in.Op.Info().Imm {
	case ssa.ImmNone:
		return args
	case ssa.ImmAccess:
		return append([]string{address(in, args[0], args[1])}, args[2:]...)
	case ssa.ImmCall:
		switch in.Op {
		case ssa.OpCall:
			args = slices.Insert(args, 0, "@"+decimal(uint64(in.Symbol())))
		case ssa.OpIntrinsic:
			args = slices.Insert(args, 0, in.Intrinsic().String())
		}
		return []string{args[0] + "(" + strings.Join(args[1:], ", ") + ")"}
	case ssa.ImmVector:
		return append(args, table(f.Vectors[in.Imm][:]))
	case ssa.ImmCases:
		return append(args, table(f.Cases(v)))
	}
	return slices.Insert(args, 0, immediate(in))
}

func immediate(in *ssa.Inst) string {
	switch kind := in.Op.Info().Imm; {
	case kind == ssa.ImmSymbol:
		return "@" + decimal(in.Imm)
	case kind == ssa.ImmVar:
		return "x" + decimal(in.Imm)
	case kind == ssa.ImmCond && in.Imm < uint64(ssa.NumConds):
		return in.Cond().String()
	case kind == ssa.ImmTrap && in.Imm < uint64(ssa.NumTrapCodes):
		return in.TrapCode().String()
	}
	return decimal(in.Imm)
}

func address(in *ssa.Inst, base, index string) string {
	text := "[" + base
	if in.Args[1] != ssa.NoValue {
		text += " + " + index
	}
	if offset := int64(in.Offset()); offset > 0 {
		text += " + " + decimal(uint64(offset))
	} else if offset < 0 {
		text += " - " + decimal(uint64(-offset))
	}
	return text + "]"
}

func (n *Names) edge(e *ssa.EdgeData) string {
	text := n.Block(e.To)
	if len(e.Args) > 0 {
		text += "(" + list(e.Args, func(i int, v ssa.Value) string { return n.operand(v, paramType(n.f, e.To, i)) }) + ")"
	}
	return text + weight(e.Weight)
}

func weight(w float32) string {
	if w == 1 {
		return ""
	}
	return " !weight=" + strconv.FormatFloat(float64(w), 'g', -1, 32)
}

func (n *Names) position(pos, usual ssa.Pos) string {
	if pos == usual || n.stable {
		return ""
	}
	return " !pos=" + decimal(uint64(pos))
}

func table[T byte | uint32](entries []T) string {
	return "[" + list(entries, func(_ int, entry T) string { return decimal(uint64(entry)) }) + "]"
}

func list[T any](items []T, format func(int, T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(i, item)
	}
	return strings.Join(texts, ", ")
}

package translate

import (
	"fmt"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/ssa"
)

// deepestIndent keeps the hundreds of blocks around a switch from pushing its code out of sight.
const deepestIndent = 8

// Source makes u a [compile.Sourcer]: it returns a function's instructions, at
// their offsets in the binary, as far as they can be read.
func (u *Unit) Source(symbol ssa.Symbol) (lines []compile.SourceLine) {
	if u.isHelper(symbol) || u.Module.Funcs[symbol].Body == nil {
		return nil
	}
	add := func(offset, depth int, text string) {
		text = strings.Repeat(" ", min(max(depth, 0), deepestIndent)) + text
		lines = append(lines, compile.SourceLine{Pos: ssa.Pos(offset), Place: fmt.Sprintf("%#x", offset), Text: text})
	}
	f := &u.Module.Funcs[symbol]
	add(f.Offset, 0, "func "+u.Module.Types[f.Type].String())
	var reader module.Reader
	for _, group := range reader.Open(f) {
		add(f.Offset, 1, fmt.Sprintf("local %v × %d", group.Type, group.Count))
	}
	var in module.Instruction
	for depth := 1; reader.Next(&in); {
		text := in.String()
		if in.Op.Info().Imm == module.ImmFunc && in.Index < uint32(len(u.Module.Funcs)) {
			text += fmt.Sprintf(" ;; %q", u.Name(ssa.Symbol(in.Index)))
		}
		if in.Op == module.End || in.Op == module.Else {
			depth--
		}
		add(in.Offset, depth, text)
		if in.Op.Info().Imm == module.ImmBlock || in.Op == module.Else {
			depth++
		}
	}
	return lines
}

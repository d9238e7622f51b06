package asmtext

import (
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// function writes a function's instructions with their unwind steps, and then its constants and tables.
func (w *writer) function(symbol *object.Symbol) {
	prefix := ".L" + strconv.Itoa(symbol.Index) + "_" // of its labels
	nameOf := func(label codegen.Label) string { return prefix + strconv.Itoa(int(label)) }
	w.directive(".cfi_startproc")
	w.verbatim(w.enter)
	steps := symbol.Func.Unwind[1:] // the first is as at any entry
	lines := symbol.Func.Listing.Lines
	for _, line := range lines {
		w.labelPlace(symbol, line.Offset)
		for ; len(steps) > 0 && int(steps[0].Offset) <= line.Offset; steps = steps[1:] {
			w.unwind(steps[0])
		}
		switch {
		case line.Kind == codegen.LabelLine:
			w.label(nameOf(line.Label))
		case line.Kind == codegen.PaddingLine:
			w.directive(w.padding, len(line.Bytes))
		case line.Verbatim:
			w.copies++
			w.verbatim(w.leave, strings.ReplaceAll(line.Text, codegen.UniqueNumber, strconv.Itoa(w.copies)), w.enter)
		default:
			w.instruction(strings.ReplaceAll(w.text(&line), ".L", prefix))
		}
	}
	w.labelPlace(symbol, endOf(lines[len(lines)-1]))
	w.verbatim(w.leave)
	for i, datum := range symbol.Func.Listing.Data {
		if i == 0 {
			w.directive(".balign %d", symbol.Func.Listing.DataAlign)
		}
		w.label(nameOf(datum.Label))
		w.bytes(datum.Bytes)
		for _, target := range datum.Targets {
			w.directive(".long %s - %s", nameOf(target), nameOf(datum.Label))
		}
	}
	w.directive(".cfi_endproc")
}

// instruction replaces the quoted number of a symbol, if there is one, with its name.
func (w *writer) instruction(text string) {
	if before, rest, found := strings.Cut(text, `"`); found {
		digits, after, _ := strings.Cut(rest, `"`)
		number, _ := strconv.Atoi(digits) // Compile wrote it
		text = before + w.codeNames[w.Symbol(ssa.Symbol(number)).Index] + after
	}
	w.verbatim(text)
}

// verbatim writes the lines that are not empty.
func (w *writer) verbatim(lines ...string) {
	for _, line := range lines {
		if line != "" {
			w.out = append(append(append(w.out, '\t'), line...), '\n')
		}
	}
}

func (w *writer) unwind(step codegen.UnwindStep) {
	switch step.Kind {
	case codegen.UnwindFromSP:
		w.directive(".cfi_def_cfa %s, %d", w.stackPointer, step.Depth)
	case codegen.UnwindFromReg:
		w.directive(".cfi_def_cfa %d, %d", step.Reg, step.Depth)
	case codegen.UnwindSaved:
		w.directive(".cfi_offset %d, -%d", step.Reg, step.Depth)
	case codegen.UnwindRestored:
		w.directive(".cfi_restore %d", step.Reg)
	case codegen.UnwindRemember:
		w.directive(".cfi_remember_state")
	case codegen.UnwindRecall:
		w.directive(".cfi_restore_state")
	}
}

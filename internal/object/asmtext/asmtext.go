// Package asmtext writes an object as text for the GNU assembler.
package asmtext

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// Compile compiles a file into assembly text.
func Compile(ctx context.Context, file *object.File, options compile.Options) ([]byte, error) {
	syntax := dialects[options.Platform.Arch]
	if syntax == nil {
		return nil, fmt.Errorf("assembly text for %s: %w", options.Platform.Arch, errors.ErrUnsupported)
	}
	// Names are settled only after compiling, so listings have numbers until then.
	layout, err := object.Build(ctx, file, options, func(number ssa.Symbol) string { return strconv.Itoa(int(number)) })
	if err != nil {
		return nil, err
	}
	w := &writer{Layout: layout, dialect: syntax, starts: map[*object.Section]string{}}
	w.findPlaces()
	w.directive(".file %s", quote([]byte(file.Source)))
	for _, text := range file.Assembly {
		w.directive(".text\n%s", text)
	}
	for _, symbol := range w.Symbols {
		w.declare(symbol)
	}
	for _, section := range w.Sections {
		w.section(section)
	}
	w.directive(`.section .note.GNU-stack, "", @progbits`)
	return w.out, nil
}

type writer struct {
	*object.Layout
	*dialect
	out       []byte
	codeNames []string // by Symbol.Index: what instructions call it
	starts    map[*object.Section]string
	unlabeled map[codePlace]bool
	copies    int // of inline assembly, so far
}

func (w *writer) directive(format string, args ...any) {
	w.out = append(fmt.Appendf(append(w.out, '\t'), format, args...), '\n')
}

func (w *writer) label(name string) { w.out = append(append(w.out, name...), ":\n"...) }

var (
	bindings     = [...]string{ssa.BindGlobal: ".globl", ssa.BindWeak: ".weak"}
	visibilities = [...]string{ssa.VisibleInternal: ".internal", ssa.VisibleHidden: ".hidden", ssa.VisibleProtected: ".protected"}
	symbolTypes  = [...]string{ssa.GlobalFunc: "@function", ssa.GlobalData: "@object", ssa.GlobalThreadLocal: "@tls_object"}
)

// declare says all about a symbol but its contents.
func (w *writer) declare(symbol *object.Symbol) {
	name := spell(symbol.Name)
	for _, directive := range [...]string{bindings[symbol.Binding], visibilities[symbol.Visibility]} {
		// An undefined symbol may be a local one of the top-level assembly.
		if directive != "" && (directive != ".globl" || symbol.Defined) {
			w.directive("%s %s", directive, name)
		}
	}
	switch {
	case !symbol.Defined:
	case symbol.IsAlias:
		w.directive(".set %s, %s", name, spell(w.Aliased(symbol).Name))
	case symbol.IsCommon():
		w.directive(".comm %s, %d, %d", name, symbol.Size, symbol.Alignment())
	}
	if w.isReserved(symbol.Name) {
		stand := ".Lname" + strconv.Itoa(symbol.Index)
		w.directive(".weakref %s, %s", stand, name)
		if !symbol.Defined && symbol.Binding != ssa.BindWeak {
			w.directive(".globl %s", name)
		}
		name = stand
	}
	w.codeNames = append(w.codeNames, name)
}

var sectionTypes = map[elf.SectionType]string{
	elf.SHT_PROGBITS: "progbits", elf.SHT_NOBITS: "nobits", elf.SHT_NOTE: "note",
	elf.SHT_INIT_ARRAY: "init_array", elf.SHT_FINI_ARRAY: "fini_array", elf.SHT_PREINIT_ARRAY: "preinit_array",
}

func (w *writer) section(s *object.Section) {
	var flags strings.Builder
	for i, flag := range [...]elf.SectionFlag{elf.SHF_ALLOC, elf.SHF_WRITE, elf.SHF_EXECINSTR, elf.SHF_MERGE, elf.SHF_STRINGS, elf.SHF_TLS} {
		if s.Flags&flag != 0 {
			flags.WriteByte("awxMST"[i])
		}
	}
	entrySize := ""
	if s.Flags&elf.SHF_MERGE != 0 {
		entrySize = ", " + strconv.FormatInt(s.EntrySize, 10)
	}
	w.out = append(w.out, '\n')
	w.directive(`.section %s, "%s", @%s%s`, spell(s.Name), &flags, sectionTypes[s.Type], entrySize)
	w.label(w.startOf(s))
	relocs := s.Relocs
	if len(s.Members) == 0 {
		w.data(s, 0, int64(len(s.Bytes)), &relocs)
	}
	for _, symbol := range s.Members {
		name := spell(symbol.Name)
		w.directive(".balign %d", symbol.Alignment())
		w.directive(".type %s, %s", name, symbolTypes[symbol.Kind])
		w.label(name)
		if symbol.Func != nil {
			w.function(symbol)
		} else {
			w.data(s, symbol.Offset, symbol.Offset+symbol.Size, &relocs)
		}
		w.directive(".size %s, . - %[1]s", name)
	}
}

// startOf returns the label at the start of a section.
func (w *writer) startOf(s *object.Section) string {
	if w.starts[s] == "" {
		w.starts[s] = ".Lsection" + strconv.Itoa(len(w.starts))
	}
	return w.starts[s]
}

var fieldFormats = [...]string{
	object.Address64: ".quad %s%+d", object.Address32: ".long %s%+d", object.Distance32: ".long %s%+d - .", object.ThreadOffset64: ".quad %s@DTPOFF%+d",
}

// data writes a stretch of a section, and takes the relocations in it off the list.
func (w *writer) data(s *object.Section, from, to int64, relocs *[]object.Reloc) {
	if s.Type == elf.SHT_NOBITS {
		w.zeros(int(to - from))
		return
	}
	for ; len(*relocs) > 0 && (*relocs)[0].Offset < to; *relocs = (*relocs)[1:] {
		reloc := (*relocs)[0]
		w.bytes(s.Bytes[from:reloc.Offset])
		if reloc.Kind == object.CodeAddress {
			place, distance := placeOf(reloc)
			w.directive(fieldFormats[object.Address64], place, distance)
		} else if reloc.Symbol != nil {
			w.directive(fieldFormats[reloc.Kind], spell(reloc.Symbol.Name), reloc.Addend)
		} else {
			w.directive(fieldFormats[reloc.Kind], w.startOf(reloc.Section), reloc.Addend)
		}
		from = reloc.Offset + reloc.Kind.Size()
	}
	w.bytes(s.Bytes[from:to])
}

func (w *writer) bytes(contents []byte) {
	const perLine = 64
	for len(contents) > 0 {
		n := len(contents) - len(bytes.TrimLeft(contents, "\x00"))
		if n >= perLine || n == len(contents) {
			w.zeros(n)
		} else {
			n = min(len(contents), perLine)
			w.directive(".ascii %s", quote(contents[:n]))
		}
		contents = contents[n:]
	}
}

func (w *writer) zeros(n int) {
	if n > 0 {
		w.directive(".zero %d", n)
	}
}

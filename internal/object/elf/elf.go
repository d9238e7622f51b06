// Package elf writes relocatable ELF objects.
package elf

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/object"
)

// ErrNeedsAssembler is the error for a file with assembly in it, which must go
// through package asmtext and the system's assembler instead.
var ErrNeedsAssembler = errors.New("the unit has assembly text")

// Compile compiles a file into the bytes of an object.
func Compile(ctx context.Context, file *object.File, options compile.Options) ([]byte, error) {
	m := machines[options.Platform.Arch]
	if m == nil {
		return nil, fmt.Errorf("objects for %s: %w", options.Platform.Arch, errors.ErrUnsupported)
	}
	if len(file.Assembly) > 0 {
		return nil, ErrNeedsAssembler
	}
	layout, err := object.Build(ctx, file, options, nil)
	if err != nil {
		return nil, err
	}
	if layout.HasAssembly {
		return nil, ErrNeedsAssembler
	}
	return (&writer{Layout: layout, machine: m}).write()
}

// writer collects the sections of an object. Section i of the layout has index i+1.
type writer struct {
	*object.Layout
	machine *machine

	sections     []section
	sectionIndex map[*object.Section]int
	sectionNames stringTable
	symbolTable
}

type section struct {
	elf.Section64
	contents []byte
}

// stringTable is the contents of a section of names, of which the first is empty.
type stringTable []byte

func (t *stringTable) add(name string) uint32 {
	if len(*t) == 0 {
		*t = append(*t, 0)
	}
	start := len(*t)
	*t = append(append(*t, name...), 0)
	return uint32(start)
}

// The sizes of ELF64's records.
const (
	headerSize        = 64
	sectionHeaderSize = 64
	relocationSize    = 24
)

func (w *writer) write() ([]byte, error) {
	w.Sections = append(w.Sections,
		w.ehFrame(),
		&object.Section{Name: ".note.GNU-stack", Type: elf.SHT_PROGBITS}) // the stack need not be executable
	if 2*len(w.Sections)+4 >= int(elf.SHN_LORESERVE) {
		return nil, fmt.Errorf("the object has too many sections: %d", len(w.Sections))
	}
	w.sections, w.sectionIndex = []section{{}}, map[*object.Section]int{}
	for _, s := range w.Sections {
		w.sectionIndex[s] = w.add(s.Name, s.Type, s.Bytes, elf.Section64{
			Flags: uint64(s.Flags), Size: uint64(s.Size), Addralign: uint64(s.Align), Entsize: uint64(s.EntrySize),
		})
	}
	w.numberSymbols()
	symbols := w.add(".symtab", elf.SHT_SYMTAB, nil, elf.Section64{Info: w.firstGlobal, Addralign: 8, Entsize: elf.Sym64Size})
	for _, s := range w.Sections {
		if table := w.relocations(s); len(table) > 0 {
			w.add(".rela"+s.Name, elf.SHT_RELA, table, elf.Section64{
				Flags: uint64(elf.SHF_INFO_LINK), Link: uint32(symbols), Info: uint32(w.sectionIndex[s]), Addralign: 8, Entsize: relocationSize,
			})
		}
	}
	names := w.add(".strtab", elf.SHT_STRTAB, w.symbolNames, elf.Section64{})
	w.sections[symbols].contents, w.sections[symbols].Link = w.symbols, uint32(names)
	last := w.add(".shstrtab", elf.SHT_STRTAB, nil, elf.Section64{})
	w.sections[last].contents = w.sectionNames
	return w.join()
}

// add adds a section, and returns its index.
func (w *writer) add(name string, t elf.SectionType, contents []byte, header elf.Section64) int {
	header.Name, header.Type, header.Addralign = w.sectionNames.add(name), uint32(t), max(header.Addralign, 1)
	w.sections = append(w.sections, section{header, contents})
	return len(w.sections) - 1
}

// join returns the file: its header, the sections' headers, and their contents.
func (w *writer) join() ([]byte, error) {
	const maxFileAlign = 64 // only readers that map the file care
	headers := make([]elf.Section64, len(w.sections))
	size := uint64(headerSize + sectionHeaderSize*len(headers))
	for i := 1; i < len(headers); i++ {
		s := &w.sections[i]
		if s.Type != uint32(elf.SHT_NOBITS) {
			s.Size = uint64(len(s.contents))
		}
		s.Off = size + -size&(min(s.Addralign, maxFileAlign)-1)
		size, headers[i] = s.Off+uint64(len(s.contents)), s.Section64
	}
	header := elf.Header64{
		Type: uint16(elf.ET_REL), Machine: uint16(w.machine.number), Version: uint32(elf.EV_CURRENT),
		Shoff: headerSize, Ehsize: headerSize, Shentsize: sectionHeaderSize, Shnum: uint16(len(headers)), Shstrndx: uint16(len(headers) - 1),
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))

	file := make([]byte, size)
	for _, s := range w.sections {
		copy(file[s.Off:], s.contents)
	}
	_, headerErr := binary.Encode(file, binary.LittleEndian, &header)
	_, err := binary.Encode(file[headerSize:], binary.LittleEndian, headers)
	return file, errors.Join(headerErr, err)
}

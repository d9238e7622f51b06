package object

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"math"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

// Section is a section of an object.
type Section struct {
	Name        string
	Type        elf.SectionType
	Flags       elf.SectionFlag
	Align, Size int64
	EntrySize   int64
	// Bytes is the contents, with zeros for what Relocs and the functions' own
	// relocations fill in. It is empty if the type is SHT_NOBITS.
	Bytes   []byte
	Relocs  []Reloc   // in ascending order
	Members []*Symbol // likewise; aliases are not among them
}

// Reloc is a field of a section that the linker fills in.
type Reloc struct {
	Offset int64
	Kind   RelocKind
	// The field is about the start of Symbol, or of Section if that is nil, plus Addend.
	Symbol  *Symbol
	Section *Section
	Addend  int64
}

// RelocKind says what a field holds.
type RelocKind uint8

// The kinds of field.
const (
	Address64      RelocKind = iota
	Address32                // for an offset into a section that is not loaded
	Distance32               // from the field
	ThreadOffset64           // within the thread-local data of the program or library
	CodeAddress              // an Address64 in a function that has a listing, which follows its instruction if an assembler moves that
)

// Size returns the bytes of a field.
func (k RelocKind) Size() int64 {
	if k == Address32 || k == Distance32 {
		return 4
	}
	return pointerSize
}

const pointerSize = 8

// MaxContents limits the bytes of a section that are not known to be zero.
const MaxContents = math.MaxInt32

// place puts every definition in its section.
func (l *Layout) place() error {
	for _, symbol := range l.Symbols {
		if symbol.Defined && !symbol.IsAlias && !symbol.IsCommon() {
			l.sectionFor(symbol).add(symbol)
		}
	}
	for _, section := range l.Sections {
		if err := l.fill(section); err != nil {
			return err
		}
	}
	for _, symbol := range l.Symbols {
		if symbol.IsAlias {
			target := l.Aliased(symbol)
			if target == nil {
				return fmt.Errorf("alias %s leads to no definition", symbol.Name)
			}
			symbol.Section, symbol.Offset, symbol.Size = target.Section, target.Offset, target.Size
		}
	}
	return nil
}

// Aliased returns the definition that an alias stands for, or nil if there is none.
func (l *Layout) Aliased(symbol *Symbol) *Symbol {
	for range l.Symbols { // which ends a cycle
		if !symbol.IsAlias {
			break
		}
		symbol = l.Symbol(symbol.Target)
	}
	if symbol.IsAlias || symbol.Section == nil {
		return nil
	}
	return symbol
}

// IsCommon reports whether it is left to the linker to make room for the symbol.
func (s *Symbol) IsCommon() bool {
	return s.Common && s.Kind == ssa.GlobalData && s.Binding == ssa.BindGlobal && s.Global.Section == ""
}

// Alignment returns what the symbol's address is a multiple of.
func (s *Symbol) Alignment() int64 {
	if s.Func != nil {
		return max(s.Align, int64(s.Func.Align))
	}
	return max(s.Align, 1)
}

func isZero(g *ssa.Global) bool {
	return g.Kind != ssa.GlobalFunc && len(g.Pointers) == 0 && len(bytes.TrimLeft(g.Bytes, "\x00")) == 0
}

// isString reports whether data is a string that may share its bytes with others.
func isString(g *ssa.Global) bool {
	text := bytes.TrimSuffix(g.Bytes, []byte{0})
	return g.Literal && g.Section == "" && g.Align <= 1 && int64(len(text)) == g.Size-1 && bytes.IndexByte(text, 0) < 0
}

// usualSection returns the name of the section for what a symbol holds, and the flags that it needs.
func usualSection(g *ssa.Global) (string, elf.SectionFlag) {
	switch {
	case g.Kind == ssa.GlobalFunc:
		return ".text", elf.SHF_EXECINSTR
	case g.Kind == ssa.GlobalThreadLocal && isZero(g):
		return ".tbss", elf.SHF_WRITE | elf.SHF_TLS
	case g.Kind == ssa.GlobalThreadLocal:
		return ".tdata", elf.SHF_WRITE | elf.SHF_TLS
	case g.ReadOnly && len(g.Pointers) > 0:
		return ".data.rel.ro", elf.SHF_WRITE // until the loader has filled it in
	case isString(g):
		return ".rodata.str1.1", elf.SHF_MERGE | elf.SHF_STRINGS
	case g.ReadOnly:
		return ".rodata", 0
	case isZero(g):
		return ".bss", elf.SHF_WRITE
	}
	return ".data", elf.SHF_WRITE
}

// sectionTypes has the names that decide a section's type, alone or before a dot.
var sectionTypes = [...]struct {
	name string
	elf.SectionType
}{
	{".bss", elf.SHT_NOBITS}, {".tbss", elf.SHT_NOBITS}, {".note", elf.SHT_NOTE},
	{".init_array", elf.SHT_INIT_ARRAY}, {".fini_array", elf.SHT_FINI_ARRAY}, {".preinit_array", elf.SHT_PREINIT_ARRAY},
}

func (l *Layout) sectionFor(symbol *Symbol) *Section {
	name, flags := usualSection(symbol.Global)
	name = cmp.Or(symbol.Global.Section, name)
	section := l.named[name]
	if section == nil {
		section = &Section{Name: name, Type: elf.SHT_PROGBITS}
		for _, special := range sectionTypes {
			if strings.HasPrefix(name+".", special.name+".") {
				section.Type = special.SectionType
			}
		}
		l.named[name], l.Sections = section, append(l.Sections, section)
	}
	if section.Flags |= flags | elf.SHF_ALLOC; flags&elf.SHF_MERGE != 0 {
		section.EntrySize = 1
	}
	return section
}

func (s *Section) add(symbol *Symbol) {
	if symbol.Func != nil {
		symbol.Size = int64(len(symbol.Func.Bytes))
	}
	align := symbol.Alignment()
	symbol.Section, symbol.Offset = s, s.Size+-s.Size&(align-1)
	s.Align, s.Size, s.Members = max(s.Align, align), symbol.Offset+symbol.Size, append(s.Members, symbol)
}

// fill gives a section the contents of its members.
func (l *Layout) fill(s *Section) error {
	if s.Size < 0 || s.Size > MaxContents && s.Type != elf.SHT_NOBITS {
		return fmt.Errorf("section %s would be larger than %d bytes", s.Name, MaxContents)
	}
	if s.Type != elf.SHT_NOBITS {
		s.Bytes = make([]byte, s.Size)
	}
	for _, symbol := range s.Members {
		switch {
		case s.Type == elf.SHT_NOBITS && !isZero(symbol.Global):
			return fmt.Errorf("%s is not zero, so it cannot be in section %s", symbol.Name, s.Name)
		case symbol.Func != nil:
			copy(s.Bytes[symbol.Offset:], symbol.Func.Bytes)
		case s.Type != elf.SHT_NOBITS:
			copy(s.Bytes[symbol.Offset:][:symbol.Size], symbol.Bytes)
		}
		for _, pointer := range symbol.Pointers {
			s.Relocs = append(s.Relocs, Reloc{Offset: symbol.Offset + pointer.Offset, Symbol: l.Symbol(pointer.Symbol), Addend: pointer.Addend})
		}
	}
	return nil
}

package elf

import (
	"debug/elf"
	"encoding/binary"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// symbolTable has the file's name, then the sections, the local symbols and the others.
type symbolTable struct {
	symbols      []byte
	symbolNames  stringTable
	symbolIndex  []uint32 // by Symbol.Index
	firstGlobal  uint32
	threadFinder uint32 // once there is one
}

// firstSectionSymbol is the index of the symbol of section 1.
const firstSectionSymbol = 2

func (t *symbolTable) addSymbol(s elf.Sym64) uint32 {
	le := binary.LittleEndian
	t.symbols = le.AppendUint16(append(le.AppendUint32(t.symbols, s.Name), s.Info, s.Other), s.Shndx)
	t.symbols = le.AppendUint64(le.AppendUint64(t.symbols, s.Value), s.Size)
	return uint32(len(t.symbols)/elf.Sym64Size - 1)
}

func (w *writer) numberSymbols() {
	w.addSymbol(elf.Sym64{})
	w.addSymbol(elf.Sym64{Name: w.symbolNames.add(w.File.Source), Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Shndx: uint16(elf.SHN_ABS)})
	for i := range w.Sections {
		w.addSymbol(elf.Sym64{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Shndx: uint16(i + 1)})
	}
	if w.machine.marksData {
		w.markData()
	}
	w.symbolIndex = make([]uint32, len(w.Symbols))
	for _, local := range [...]bool{true, false} {
		w.firstGlobal = uint32(len(w.symbols) / elf.Sym64Size)
		for i, symbol := range w.Symbols {
			if symbol.IsLocal() == local && !isImplicit(symbol) {
				w.symbolIndex[i] = w.addSymbol(w.entry(symbol))
			}
		}
	}
}

// markData adds the symbols by which disassemblers, and linkers that mend code for faulty CPUs, find instructions.
func (w *writer) markData() {
	code, data := w.symbolNames.add("$x"), w.symbolNames.add("$d")
	for _, section := range w.Sections {
		last := data
		mark := func(name uint32, offset int64) {
			if name != last {
				last = name
				w.addSymbol(elf.Sym64{Name: name, Shndx: uint16(w.sectionIndex[section]), Value: uint64(offset)})
			}
		}
		for _, member := range section.Members {
			if member.Func == nil {
				mark(data, member.Offset)
			} else if mark(code, member.Offset); int64(member.Func.DataOffset) < member.Size {
				mark(data, member.Offset+int64(member.Func.DataOffset))
			}
		}
	}
}

// isImplicit reports whether a symbol has no name worth keeping, and is known by its place in its section.
// A linker that merges sections needs a symbol to tell which piece is meant.
func isImplicit(symbol *object.Symbol) bool {
	return symbol.Global.Name == "" && symbol.Section != nil && symbol.Section.Flags&(elf.SHF_MERGE|elf.SHF_TLS) == 0
}

var symbolTypes = [...]elf.SymType{ssa.GlobalFunc: elf.STT_FUNC, ssa.GlobalData: elf.STT_OBJECT, ssa.GlobalThreadLocal: elf.STT_TLS}

func (w *writer) entry(symbol *object.Symbol) elf.Sym64 {
	entry := elf.Sym64{Name: w.symbolNames.add(symbol.Name), Other: uint8(symbol.Visibility)}
	binding, t := elf.SymBind(symbol.Binding), symbolTypes[symbol.Kind]
	switch {
	case symbol.Section != nil:
		entry.Shndx, entry.Value, entry.Size = uint16(w.sectionIndex[symbol.Section]), uint64(symbol.Offset), uint64(symbol.Size)
	case symbol.Defined:
		entry.Shndx, entry.Value, entry.Size = uint16(elf.SHN_COMMON), uint64(symbol.Alignment()), uint64(symbol.Size)
	case t != elf.STT_TLS:
		t = elf.STT_NOTYPE
		fallthrough
	default:
		binding = max(binding, elf.STB_GLOBAL)
	}
	entry.Info = elf.ST_INFO(binding, t)
	return entry
}

// relocations returns a section's table of relocations. It fills in the references that need none.
func (w *writer) relocations(section *object.Section) []byte {
	var table []byte
	add := func(offset int64, t uint32, symbol uint32, addend int64) {
		for _, field := range [...]uint64{uint64(offset), elf.R_INFO(symbol, t), uint64(addend)} {
			table = binary.LittleEndian.AppendUint64(table, field)
		}
	}
	for _, reloc := range section.Relocs {
		index, offset := w.refer(reloc.Symbol, reloc.Section)
		add(reloc.Offset, w.machine.fields[reloc.Kind], index, offset+reloc.Addend)
	}
	for _, member := range section.Members {
		if member.Func == nil {
			continue
		}
		for _, reloc := range member.Func.Relocs {
			at, target := member.Offset+int64(reloc.Offset), w.Symbol(reloc.Symbol)
			if target.IsLocal() && target.Section == section && reloc.Via <= codegen.ViaPLT && w.machine.patch(section.Bytes[at:], reloc, target.Offset-at) {
				continue
			}
			t, addend := w.machine.reference(reloc)
			index, offset := w.refer(target, nil)
			if reloc.Via == codegen.ViaThreadFinder {
				index, offset = w.threadFinderIndex(), 0
			}
			add(at, t, index, offset+addend)
		}
	}
	return table
}

// refer returns an entry of the symbol table, and the distance from it to a symbol, or else to a section.
func (w *writer) refer(symbol *object.Symbol, section *object.Section) (index uint32, offset int64) {
	if symbol != nil {
		if !isImplicit(symbol) {
			return w.symbolIndex[symbol.Index], 0
		}
		section, offset = symbol.Section, symbol.Offset
	}
	return uint32(w.sectionIndex[section] - 1 + firstSectionSymbol), offset
}

func (w *writer) threadFinderIndex() uint32 {
	if w.threadFinder == 0 {
		w.threadFinder = w.addSymbol(elf.Sym64{Name: w.symbolNames.add(codegen.ThreadLocalFinder), Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)})
	}
	return w.threadFinder
}

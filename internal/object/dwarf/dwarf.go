// Package dwarf writes DWARF 5 for an object: lines, types, scopes, inlined calls
// and the locations of variables. It knows no language. A front end describes its
// source as a [Unit], and each compiled function brings its own places and ranges.
package dwarf

import (
	"debug/dwarf"
	"debug/elf"

	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/ssa"
)

// Unit is the source of an object.
type Unit struct {
	Producer string
	Language Language
	Dir      string // what relative paths start from
	Globals  Scope

	// Position resolves a position of the IR.
	Position func(ssa.Pos) Position
	// Scope describes what the Source of an [ssa.Scope] names.
	Scope func(source any) *Scope
}

// Language is DWARF's number for a language.
type Language uint8

// C11 also stands for the other standards of C.
const C11 Language = 0x1d

// Position is a line of a file. The zero Position is unknown.
type Position struct {
	File string
	Line int
}

// Declaration is what all named things have.
type Declaration struct {
	Name string
	Pos  ssa.Pos
	Type *Type // nil for none
}

// Scope is what a unit, a function or a block declares.
type Scope struct {
	// Function is set for the outermost scope of one. Its Type is a subroutine type.
	Function  Declaration
	External  bool
	Variables []Variable // parameters first
	Types     []*Type
}

// Variable is a variable or a parameter.
type Variable struct {
	Declaration
	Source      any // as in [ssa.Variable]
	IsParameter bool
	External    bool
	IsStatic    bool // it is at Symbol, if the object has that
	Symbol      ssa.Symbol
}

// Type is a type. Types are told apart by their addresses.
type Type struct {
	// Declaration.Type is what it is derived from: an element, a result, or an enumeration's base.
	Declaration
	Tag      dwarf.Tag
	Size     int64 // of a base type, a pointer, a record or an enumeration
	Encoding Encoding
	Count    int64    // of an array's elements; negative if it is not known
	Members  []Member // fields, enumerators or parameters

	Incomplete, Vector, Prototyped, Variadic bool
}

// Member is a field, an enumerator or the parameter of a subroutine type.
type Member struct {
	Declaration
	Offset int64 // in bytes, or of a bit-field in bits
	Bits   int64 // of a bit-field
	Value  int64 // of an enumerator
}

// Encoding is DWARF's number for what the bits of a base type mean.
type Encoding uint8

// The encodings.
const (
	Boolean        Encoding = 0x02
	ComplexFloat   Encoding = 0x03
	Float          Encoding = 0x04
	Signed         Encoding = 0x05
	SignedChar     Encoding = 0x06
	Unsigned       Encoding = 0x07
	UnsignedChar   Encoding = 0x08
	ComplexInteger Encoding = 0x80 // as gcc and gdb have it
)

const (
	version     = 5
	addressSize = 8
)

// writer holds the sections while they grow.
type writer struct {
	*Unit
	layout                                *object.Layout
	info, abbrev, lines, ranges, location section
	scratch                               section // for what follows its own length

	entry
	abbreviations map[string]uint64
	files         map[string]int
	fileNames     []string

	offsets  map[any]uint32 // of the entries of types, and of functions that were inlined
	forward  []reference
	deferred []func() // add entries at the unit's level
}

// Sections returns the debug information of a compiled file. It suits [object.File.Describe].
func (u *Unit) Sections(layout *object.Layout) []*object.Section {
	w := &writer{
		Unit: u, layout: layout, abbreviations: map[string]uint64{}, files: map[string]int{layout.File.Source: 0}, offsets: map[any]uint32{},
		info: newSection(".debug_info"), abbrev: newSection(".debug_abbrev"), lines: newSection(".debug_line"),
		ranges: newSection(".debug_rnglists"), location: newSection(".debug_loclists"),
		fileNames: []string{layout.File.Source},
	}
	w.body, w.scratch = newSection(""), newSection("")
	var funcs []*object.Symbol
	for _, symbol := range layout.Symbols {
		if symbol.Func != nil && symbol.Func.Debug != nil {
			funcs = append(funcs, symbol)
		}
	}
	w.ranges.beginLists()
	w.location.beginLists()
	w.compileUnit(funcs)
	w.lineProgram(funcs)
	w.abbrev.add(0)

	var sections []*object.Section
	for _, s := range [...]section{w.info, w.abbrev, w.lines, w.ranges, w.location} {
		if s != w.abbrev {
			s.endUnit()
		}
		s.Size, sections = int64(len(s.Bytes)), append(sections, s.Section)
	}
	return sections
}

func newSection(name string) section {
	return section{&object.Section{Name: name, Type: elf.SHT_PROGBITS, Align: 1}}
}

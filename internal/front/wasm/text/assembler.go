package text

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// An assembler walks a module's fields twice, and builds no tree. The first
// walk declares: it numbers the identifiers and reads the type definitions,
// since both may be used before they appear. The second emits the sections.
type assembler struct {
	scan.Scanner
	declarations
	output
	body
}

// output is what the emitting walk has made so far.
type output struct {
	sections    [module.NumSections]vector
	start       buffer
	funcNames   vector
	localNames  vector
	emitted     [module.NumKinds]uint32 // the size of each index space
	needsCount  bool                    // an instruction names a data segment
	missingType bool                    // a type was used that did not exist yet
}

func assemble(source Source) (buffer, error) {
	a := assembler{Scanner: scan.New(source.Text, source.Origin), declarations: newDeclarations()}
	a.labelIDs = map[string]int{}
	a.forgetLocals()
	beginning := a.Scanner
	a.walk((*assembler).declareField)
	emit := func() {
		if !a.Failed() {
			a.Scanner, a.output = beginning, output{}
			a.walk((*assembler).emitField)
		}
	}
	emit()
	if a.missingType {
		// An inline signature further on may have added that type since.
		a.typesComplete = true
		emit()
	}
	if err := a.Err(); err != nil {
		return buffer{}, err
	}
	return a.link(), nil
}

// walk calls field with the opening token of each field, to consume the rest of it.
func (a *assembler) walk(field func(*assembler, scan.Token)) {
	wrapped := a.Enter("module")
	if wrapped {
		a.moduleID = a.OptionalID()
	}
	for a.More() {
		if a.Token.Kind != scan.Open || !IsField(a.Token.Text) {
			a.Unexpected("a module field such as (func")
			return
		}
		field(a, a.Next())
	}
	if wrapped {
		a.Leave()
	}
	if a.Token.Kind != scan.EOF {
		a.Unexpected("the end of the input")
	}
}

// IsField reports whether keyword starts a field of a module.
func IsField(keyword string) bool { return emitterFor(keyword) != nil }

// An emitter emits the field that began at the given offset, up to its ")".
type emitter func(a *assembler, source int)

func emitterFor(keyword string) emitter {
	if kind, ok := externKind(keyword); ok {
		return func(a *assembler, source int) { a.definition(kind, source) }
	}
	switch keyword {
	case "type":
		return (*assembler).skipTypeDefinition
	case "import":
		return (*assembler).importField
	case "export":
		return (*assembler).exportField
	case "start":
		return (*assembler).startField
	case "elem":
		return (*assembler).elemField
	case "data":
		return (*assembler).dataField
	}
	return nil
}

func (a *assembler) emitField(open scan.Token) {
	emitterFor(open.Text)(a, open.Offset)
	a.Leave()
}

// link joins the sections into a binary.
func (a *assembler) link() buffer {
	var file buffer
	file.put([]byte(module.Magic + module.Version)...)
	for _, id := range module.SectionOrder {
		file.section(byte(id), a.sectionContents(id))
	}
	file.section(byte(module.CustomSection), a.nameSection())
	return file
}

func (a *assembler) sectionContents(id module.SectionID) *buffer {
	switch id {
	case module.TypeSection:
		return a.typeSection.contents()
	case module.StartSection:
		return &a.start
	case module.DataCountSection:
		var count buffer
		if a.needsCount {
			count.u32(a.sections[module.DataSection].count)
		}
		return &count
	}
	return a.sections[id].contents()
}

func (a *assembler) nameSection() *buffer {
	var moduleName, subsections, section buffer
	if a.moduleID.Kind == scan.ID {
		moduleName.name(nameOf(a.moduleID))
	}
	subsections.section(module.ModuleNameSubsection, &moduleName)
	subsections.section(module.FuncNamesSubsection, a.funcNames.contents())
	subsections.section(module.LocalNamesSubsection, a.localNames.contents())
	if len(subsections.bytes) > 0 {
		section.name(module.NameSection)
		section.append(&subsections)
	}
	return &section
}

// nameOf returns an identifier without its dollar sign.
func nameOf(id scan.Token) string { return id.Text[1:] }

// addName adds an entry to a map of the name section, if there is an identifier.
func addName(names *vector, index uint32, id scan.Token) {
	if id.Kind == scan.ID {
		entry := names.add(id.Offset)
		entry.u32(index)
		entry.name(nameOf(id))
	}
}

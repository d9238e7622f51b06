package text

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// nextIndex reads the identifier of an import or a definition, and returns its index.
func (a *assembler) nextIndex(kind module.ExternKind) uint32 {
	index, id := a.emitted[kind], a.OptionalID()
	a.emitted[kind]++
	if kind == module.KindFunc {
		addName(&a.funcNames, index, id)
	}
	return index
}

// importNames reads an import's two names and starts its entry.
func (a *assembler) importNames(source int) *buffer {
	entry := a.sections[module.ImportSection].add(source)
	entry.name(a.Name())
	entry.name(a.Name())
	return entry
}

func (a *assembler) importField(source int) {
	entry := a.importNames(source)
	kind := a.enterExtern()
	a.nextIndex(kind)
	entry.put(byte(kind))
	a.externType(kind, entry)
	a.Leave()
}

func (a *assembler) exportField(source int) {
	name, kind := a.Name(), a.enterExtern()
	a.export(name, kind, a.index(&a.externs[kind]), source)
	a.Leave()
}

func (a *assembler) export(name string, kind module.ExternKind, index uint32, source int) {
	entry := a.sections[module.ExportSection].add(source)
	entry.name(name)
	entry.put(byte(kind))
	entry.u32(index)
}

func (a *assembler) startField(source int) {
	if len(a.start.bytes) > 0 {
		a.Fail(source, "multiple start sections")
	}
	a.start.mark(source)
	a.start.u32(a.index(&a.externs[module.KindFunc]))
}

// definition emits a function, table, memory or global, with its inline exports and import.
func (a *assembler) definition(kind module.ExternKind, source int) {
	index := a.nextIndex(kind)
	for a.At("export") {
		exportSource := a.Next().Offset
		a.export(a.Name(), kind, index, exportSource)
		a.Leave()
	}
	if a.Enter("import") {
		entry := a.importNames(source)
		a.Leave()
		entry.put(byte(kind))
		a.externType(kind, entry)
		return
	}
	switch kind {
	case module.KindFunc:
		a.function(index, source)
	case module.KindTable:
		a.table(index, source)
	case module.KindMemory:
		a.memory(index, source)
	case module.KindGlobal:
		entry := a.sections[module.GlobalSection].add(source)
		a.externType(kind, entry)
		a.expression(entry)
	}
}

func (a *assembler) function(index uint32, source int) {
	var names vector
	declareLocal := func(id scan.Token) {
		addName(&names, a.locals.count, id)
		a.declare(&a.locals, id)
	}
	use := a.typeUse(declareLocal)
	a.sections[module.FunctionSection].add(source).u32(a.indexOf(use))
	a.locals.count = uint32(len(use.Params)) // they were not declared if only the type was named

	a.code.reset()
	a.code.vector(localGroups(a.typeLists("local", declareLocal), source))
	a.expression(&a.code)
	a.sections[module.CodeSection].add(source).sized(&a.code)
	a.forgetLocals()

	if names.count > 0 {
		entry := a.localNames.add(source)
		entry.u32(index)
		entry.vector(&names)
	}
}

// localGroups encodes each run of locals of one type.
func localGroups(types []module.ValType, source int) *vector {
	var groups vector
	for start, end := 0, 1; end <= len(types); end++ {
		if end == len(types) || types[end] != types[start] {
			group := groups.add(source)
			group.length(end - start)
			group.valType(types[start])
			start = end
		}
	}
	return &groups
}

func (a *assembler) table(index uint32, source int) {
	entry := a.sections[module.TableSection].add(source)
	if a.AtNumber() {
		a.externType(module.KindTable, entry)
		return
	}
	list := elemList{typ: a.refType()}
	if !a.Enter("elem") {
		a.Unexpected("(elem")
	}
	list.exprs = a.Token.Kind == scan.Open || list.typ != module.FuncRef
	a.elemItems(&list)
	a.Leave()
	entry.valType(list.typ)
	entry.limits(exactly(uint64(list.items.count)))
	a.emitElem(atStartOf(index, source), &list, source)
}

func (a *assembler) memory(index uint32, source int) {
	entry := a.sections[module.MemorySection].add(source)
	if !a.Enter("data") {
		a.externType(module.KindMemory, entry)
		return
	}
	contents := a.Strings()
	a.Leave()
	entry.limits(exactly((uint64(len(contents)) + module.PageSize - 1) / module.PageSize))
	a.emitData(atStartOf(index, source), contents, source)
}

func exactly(size uint64) module.Limits { return module.Limits{Min: size, Max: size, HasMax: true} }

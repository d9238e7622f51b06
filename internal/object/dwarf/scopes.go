package dwarf

import (
	"debug/dwarf"

	"github.com/honejit/hone/internal/codegen/debuginfo"
	"github.com/honejit/hone/internal/object"
)

const (
	unitCompile = 1 // the kind of unit
	wasInlined  = 1 // a value of AttrInline
)

func (w *writer) compileUnit(funcs []*object.Symbol) {
	w.info.beginUnit()
	w.info.add(unitCompile, addressSize)
	w.info.offsetInto(w.abbrev, 0)

	w.begin(dwarf.TagCompileUnit)
	w.text(dwarf.AttrProducer, w.Producer)
	w.number(dwarf.AttrLanguage, int64(w.Language))
	w.text(dwarf.AttrName, w.layout.File.Source)
	w.text(dwarf.AttrCompDir, w.Dir)
	w.attribute(dwarf.AttrStmtList, formOffset).offsetInto(w.lines, 0)
	w.unitRanges(funcs)
	w.endWith(len(funcs)+len(w.Globals.Variables)+len(w.Globals.Types) > 0, func() {
		w.declarations(nil, &w.Globals, &debuginfo.Scope{})
		for _, function := range funcs {
			w.scope(function, 0)
		}
		for i := 0; i < len(w.deferred); i++ {
			w.deferred[i]()
		}
	})
	for _, r := range w.forward {
		w.info.patch(r.at, w.offsets[r.target])
	}
}

// scope writes a function, a block or an inlined call, with all that is in it.
func (w *writer) scope(function *object.Symbol, number int32) {
	code := &function.Func.Debug.Scopes[number]
	source := w.Scope(code.Source)
	switch {
	case number == 0:
		w.subprogram(source)
		w.attribute(dwarf.AttrFrameBase, formExpression).add(1, opCallersSP)
	case code.IsCall:
		w.begin(dwarf.TagInlinedSubroutine)
		w.refer(dwarf.AttrAbstractOrigin, code.Source, func() { w.inlinedFunction(code.Source, source) })
		w.place(dwarf.AttrCallFile, dwarf.AttrCallLine, code.Call)
	default:
		w.begin(dwarf.TagLexDwarfBlock)
	}
	w.codeRanges(function, code.Ranges)
	w.endWith(len(source.Variables)+len(source.Types)+len(code.Inner) > 0, func() {
		w.declarations(function, source, code)
		if number == 0 {
			w.moreParameters(source.Function.Type)
		}
		for _, inner := range code.Inner {
			w.scope(function, inner)
		}
	})
}

func (w *writer) subprogram(source *Scope) {
	declared, subroutine := source.Function, source.Function.Type
	declared.Type = subroutine.Type
	w.begin(dwarf.TagSubprogram)
	w.declare(declared)
	w.flag(dwarf.AttrExternal, source.External)
	w.flag(dwarf.AttrPrototyped, subroutine.Prototyped)
}

// inlinedFunction writes the entry that inlined calls refer to. Each of them declares its own variables.
func (w *writer) inlinedFunction(key any, source *Scope) {
	if w.claim(key) {
		w.subprogram(source)
		w.number(dwarf.AttrInline, wasInlined)
		w.end()
	}
}

func (w *writer) declarations(function *object.Symbol, source *Scope, code *debuginfo.Scope) {
	locations := make(map[any][]debuginfo.Location, len(code.Variables))
	for _, v := range code.Variables {
		locations[v.Source] = v.Locations
	}
	for i := range source.Variables {
		v := &source.Variables[i]
		if v.IsParameter {
			w.begin(dwarf.TagFormalParameter)
		} else {
			w.begin(dwarf.TagVariable)
		}
		w.declare(v.Declaration)
		w.flag(dwarf.AttrExternal, v.External)
		if v.IsStatic {
			w.staticLocation(w.layout.Symbol(v.Symbol))
		} else {
			w.locations(function, locations[v.Source], code.Ranges)
		}
		w.end()
	}
	for _, t := range source.Types {
		w.typeEntry(t)
	}
}

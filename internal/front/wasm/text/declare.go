package text

import (
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// A space numbers the things of one index space, and knows their identifiers.
type space struct {
	what  string
	count uint32
	ids   map[string]uint32
}

// declarations is what the declaring walk finds.
type declarations struct {
	typeTable
	moduleID     scan.Token
	externs      [module.NumKinds]space
	elems, datas space
	lastDefined  string // the kind of the last definition, which no import may follow
}

func newDeclarations() declarations {
	d := declarations{typeTable: newTypeTable(), elems: space{what: "elem segment"}, datas: space{what: "data segment"}}
	for kind := range d.externs {
		d.externs[kind].what = module.ExternKind(kind).String()
	}
	return d
}

func externKind(keyword string) (module.ExternKind, bool) {
	i := slices.Index([]string{
		module.KindFunc: "func", module.KindTable: "table", module.KindMemory: "memory", module.KindGlobal: "global",
	}, keyword)
	return module.ExternKind(i), i >= 0
}

// enterExtern consumes the start of what is imported or exported.
func (a *assembler) enterExtern() module.ExternKind {
	kind, ok := externKind(a.Token.Text)
	if a.Token.Kind != scan.Open || !ok {
		a.Unexpected("(func, (table, (memory or (global")
		return module.KindFunc
	}
	a.Next()
	return kind
}

// declare gives the next index of s to id, which may be absent.
func (a *assembler) declare(s *space, id scan.Token) {
	if id.Kind == scan.ID {
		if _, taken := s.ids[id.Text]; taken {
			a.Fail(id.Offset, "duplicate %s %s", s.what, id.Text)
		}
		if s.ids == nil {
			s.ids = map[string]uint32{}
		}
		s.ids[id.Text] = s.count
	}
	s.count++
}

func (a *assembler) atIndex() bool { return a.Token.Kind == scan.ID || a.AtNumber() }

// index reads a number, or an identifier of s.
func (a *assembler) index(s *space) uint32 {
	if a.Token.Kind != scan.ID {
		return uint32(a.Unsigned(32))
	}
	id := a.Next()
	index, found := s.ids[id.Text]
	if !found {
		a.Fail(id.Offset, "unknown %s %s", s.what, id.Text)
	}
	return index
}

func (a *assembler) declareField(open scan.Token) {
	switch open.Text {
	case "type":
		a.typeDefinition(open.Offset)
		a.Leave()
		return
	case "import":
		a.declareImport(open.Offset)
	case "elem":
		a.declare(&a.elems, a.OptionalID())
	case "data":
		a.declare(&a.datas, a.OptionalID())
	default:
		if kind, ok := externKind(open.Text); ok {
			a.declareDefinition(kind)
		}
	}
	a.SkipRest(open.Offset)
}

func (a *assembler) declareImport(source int) {
	a.checkImportOrder(source)
	a.Name()
	a.Name()
	start := a.Token.Offset
	kind := a.enterExtern()
	a.declare(&a.externs[kind], a.OptionalID())
	a.SkipRest(start)
}

func (a *assembler) checkImportOrder(source int) {
	if a.lastDefined != "" {
		a.Fail(source, "import after %s", a.lastDefined)
	}
}

// declareDefinition declares a function, table, memory or global, and the segment that it may hold.
func (a *assembler) declareDefinition(kind module.ExternKind) {
	a.declare(&a.externs[kind], a.OptionalID())
	for a.At("export") {
		a.SkipRest(a.Next().Offset)
	}
	if a.At("import") {
		a.checkImportOrder(a.Token.Offset)
		return
	}
	a.lastDefined = kind.String()
	switch {
	case kind == module.KindTable && !a.AtNumber():
		a.elems.count++
	case kind == module.KindMemory && a.At("data"):
		a.datas.count++
	}
}

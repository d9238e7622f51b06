package text

import (
	"github.com/honejit/hone/internal/front/wasm/module"
	"github.com/honejit/hone/internal/front/wasm/text/scan"
)

// A typeTable holds the defined types, and after them those that inline signatures add.
type typeTable struct {
	typeSpace     space
	types         []module.FuncType
	typeSection   vector
	firstOfType   map[string]uint32 // by encoding
	typesComplete bool              // no inline signature will add another
}

func newTypeTable() typeTable {
	return typeTable{typeSpace: space{what: "type"}, firstOfType: map[string]uint32{}}
}

func encodingOf(t module.FuncType) []byte {
	var b buffer
	b.funcType(t)
	return b.bytes
}

func (table *typeTable) addType(t module.FuncType, source int) uint32 {
	index, encoding := uint32(len(table.types)), encodingOf(t)
	table.types = append(table.types, t)
	table.typeSection.add(source).put(encoding...)
	if _, found := table.firstOfType[string(encoding)]; !found {
		table.firstOfType[string(encoding)] = index
	}
	return index
}

// indexOf returns the index of the type that u names or spells out, adding one if there is none.
func (table *typeTable) indexOf(u typeUse) uint32 {
	if u.named {
		return u.index
	}
	if index, found := table.firstOfType[string(encodingOf(u.FuncType))]; found {
		return index
	}
	return table.addType(u.FuncType, u.source)
}

func (a *assembler) typeDefinition(source int) {
	a.declare(&a.typeSpace, a.OptionalID())
	if !a.Enter("func") {
		a.Unexpected("(func")
	}
	a.addType(a.signature(func(scan.Token) {}), source)
	a.Leave()
}

func (a *assembler) skipTypeDefinition(int) {
	a.OptionalID()
	a.SkipRest(a.Next().Offset)
}

// A typeUse refers to a function type by index, by signature or by both.
type typeUse struct {
	module.FuncType
	named  bool
	index  uint32 // if named
	source int
}

// typeUse reads a type use. It passes each parameter's identifier, present or
// not, to onParam. If that is nil, parameters may not have identifiers.
func (a *assembler) typeUse(onParam func(id scan.Token)) typeUse {
	u := typeUse{source: a.Token.Offset}
	if u.named = a.Enter("type"); u.named {
		u.index = a.index(&a.typeSpace)
		a.Leave()
	}
	u.FuncType = a.signature(onParam)
	if a.At("type") || a.At("param") {
		a.Unexpected("(type, (param and (result in that order")
	}
	if u.named {
		a.resolve(&u)
	}
	return u
}

// resolve fills in the signature of the type that u names, and compares it with any that was spelt out.
func (a *assembler) resolve(u *typeUse) {
	spelt := len(u.Params)+len(u.Results) > 0
	switch {
	case u.index < uint32(len(a.types)):
		if spelt && !u.Equal(a.types[u.index]) {
			a.Fail(u.source, "inline function type %v does not match type %d, %v", u.FuncType, u.index, a.types[u.index])
		}
		u.FuncType = a.types[u.index]
	case !a.typesComplete:
		a.missingType = true
	case spelt:
		a.Fail(u.source, "unknown type %d", u.index)
	}
}

func (a *assembler) signature(onParam func(id scan.Token)) module.FuncType {
	return module.FuncType{Params: a.typeLists("param", onParam), Results: a.typeLists("result", nil)}
}

// typeLists reads any number of lists like (keyword $id type) and (keyword type...).
func (a *assembler) typeLists(keyword string, onID func(scan.Token)) []module.ValType {
	var types []module.ValType
	for a.Enter(keyword) {
		if onID != nil && a.Token.Kind == scan.ID {
			onID(a.Next())
			types = append(types, a.valType())
			a.Leave()
			continue
		}
		for a.More() {
			types = append(types, a.valType())
			if onID != nil {
				onID(scan.Token{})
			}
		}
		a.Leave()
	}
	return types
}

func (a *assembler) valType() module.ValType {
	return a.typeAmong("a value type", module.I32, module.I64, module.F32, module.F64, module.V128, module.FuncRef, module.ExternRef)
}

func (a *assembler) refType() module.ValType {
	return a.typeAmong("funcref or externref", module.FuncRef, module.ExternRef)
}

func (a *assembler) typeAmong(want string, types ...module.ValType) module.ValType {
	for _, t := range types {
		if a.Keyword(t.String()) {
			return t
		}
	}
	a.Unexpected(want)
	return module.Void
}

func (a *assembler) limits() module.Limits {
	limits := module.Limits{Min: a.Unsigned(32)}
	if limits.HasMax = a.AtNumber(); limits.HasMax {
		limits.Max = a.Unsigned(32)
	}
	return limits
}

// externType reads the type of an import or a definition, and writes it to out.
func (a *assembler) externType(kind module.ExternKind, out *buffer) {
	switch kind {
	case module.KindFunc:
		params := space{what: "local"}
		out.u32(a.indexOf(a.typeUse(func(id scan.Token) { a.declare(&params, id) })))
	case module.KindTable:
		limits := a.limits()
		out.valType(a.refType())
		out.limits(limits)
	case module.KindMemory:
		out.limits(a.limits())
	case module.KindGlobal:
		mutable := a.Enter("mut")
		out.valType(a.valType())
		out.flag(mutable)
		if mutable {
			a.Leave()
		}
	}
}

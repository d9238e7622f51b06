package decode

import "github.com/honejit/hone/internal/front/wasm/module"

func (d *decoder) custom() {
	name := string(d.Name())
	offset := d.Offset()
	d.m.Customs = append(d.m.Customs, module.Custom{Name: name, Bytes: d.Rest(), Offset: offset})
}

func (d *decoder) types() {
	d.m.Types = appendVector(d, nil, module.MaxTypes, "types", d.funcType)
}

func (d *decoder) funcType() module.FuncType {
	offset := d.Offset()
	if form := d.Signed(7); form&0x7f != module.FuncTypeCode {
		d.Fail(offset, "malformed function type %#02x", form&0x7f)
	}
	return module.FuncType{
		Params:  appendVector(d, nil, module.MaxParams, "parameters", d.ValType),
		Results: appendVector(d, nil, module.MaxResults, "results", d.ValType),
	}
}

func (d *decoder) imports() {
	d.m.Imports = appendVector(d, nil, module.MaxImports, "imports", d.importEntry)
}

func (d *decoder) importEntry() module.Import {
	m := d.m
	entry := module.Import{Module: string(d.Name()), Name: string(d.Name()), Kind: d.externKind("import")}
	switch entry.Kind {
	case module.KindFunc:
		m.Funcs = append(m.Funcs, d.function())
	case module.KindTable:
		m.Tables = append(m.Tables, d.table())
	case module.KindMemory:
		m.Memories = append(m.Memories, d.memory())
	case module.KindGlobal:
		m.Globals = append(m.Globals, module.Global{GlobalType: d.globalType()})
	}
	entry.Index = m.Imported[entry.Kind]
	m.Imported[entry.Kind]++
	return entry
}

func (d *decoder) externKind(what string) module.ExternKind {
	kind := module.ExternKind(d.Byte())
	if kind >= module.NumKinds {
		d.Fail(d.Offset()-1, "malformed %s kind %d", what, kind)
		return 0
	}
	return kind
}

func (d *decoder) functions() {
	d.m.Funcs = appendVector(d, d.m.Funcs, module.MaxFuncs, "functions", d.function)
}

func (d *decoder) function() module.Func {
	offset := uint32(d.Offset())
	return module.Func{Type: d.U32(), TypeOffset: offset}
}

func (d *decoder) tables() {
	d.m.Tables = appendVector(d, d.m.Tables, module.MaxTables, "tables", d.table)
}

func (d *decoder) table() module.Table {
	offset := d.Offset()
	return module.Table{TableType: module.TableType{Elem: d.RefType(), Limits: d.limits()}, Offset: offset}
}

func (d *decoder) memories() {
	d.m.Memories = appendVector(d, d.m.Memories, module.MaxMemories, "memories", d.memory)
}

func (d *decoder) memory() module.Memory {
	offset := d.Offset()
	return module.Memory{MemoryType: module.MemoryType{Limits: d.limits()}, Offset: offset}
}

func (d *decoder) limits() module.Limits {
	offset := d.Offset()
	flags := d.Byte()
	switch {
	case flags >= 0x80:
		d.Fail(offset, "malformed limits flags: integer representation too long")
	case flags > 1:
		d.Fail(offset, "malformed limits flags: integer too large (shared and 64-bit limits are not supported)")
	}
	limits := module.Limits{Min: uint64(d.U32()), HasMax: flags == 1}
	if limits.HasMax {
		limits.Max = uint64(d.U32())
	}
	return limits
}

func (d *decoder) globals() {
	d.m.Globals = appendVector(d, d.m.Globals, module.MaxGlobals, "globals", func() module.Global {
		return module.Global{GlobalType: d.globalType(), Init: d.constExpr()}
	})
}

func (d *decoder) globalType() module.GlobalType {
	t, mutability := d.ValType(), d.Byte()
	if mutability > 1 {
		d.Fail(d.Offset()-1, "malformed mutability %d", mutability)
	}
	return module.GlobalType{Type: t, Mutable: mutability == 1}
}

func (d *decoder) exports() {
	d.m.Exports = appendVector(d, nil, module.MaxExports, "exports", func() module.Export {
		offset := d.Offset()
		return module.Export{Name: string(d.Name()), Kind: d.externKind("export"), Index: d.U32(), Offset: offset}
	})
}

func (d *decoder) start() {
	offset := d.Offset()
	d.m.Start = &module.Start{Func: d.U32(), Offset: offset}
}

func (d *decoder) code() {
	offset := d.Offset()
	defined := d.m.Funcs[d.m.Imported[module.KindFunc]:]
	d.bodies = d.Count(module.MaxFuncs, "function bodies")
	if d.bodies != len(defined) {
		d.Fail(offset, "function and code section have inconsistent lengths: %d and %d", len(defined), d.bodies)
	}
	for i := range defined {
		body := d.Sized()
		if body.Len() > module.MaxBodySize {
			d.Refuse(module.TooLarge, body.Offset(), "a function body of %d bytes, and the limit is %d", body.Len(), module.MaxBodySize)
		}
		defined[i].Offset = body.Offset()
		defined[i].Body = body.Rest()
	}
}

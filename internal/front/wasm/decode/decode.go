// Package decode reads the binary format of WebAssembly 2.0.
package decode

import (
	"bytes"
	"slices"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// IsBinary reports whether data starts as a binary module does.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte(module.Magic)) }

// Module decodes a binary. The result aliases binary, which must not change
// afterwards. Function bodies are located but not read: package validate finds
// their faults. An error is a *module.Error.
func Module(binary []byte) (*module.Module, error) {
	if len(binary) > module.MaxModuleSize {
		return nil, module.Errorf(module.TooLarge, 0, "%d bytes, and the limit is %d", len(binary), module.MaxModuleSize)
	}
	d := decoder{m: new(module.Module)}
	file := module.NewCursor(binary, 0)
	if string(file.Bytes(len(module.Magic))) != module.Magic {
		file.Fail(0, "magic header not detected")
	}
	if string(file.Bytes(len(module.Version))) != module.Version {
		file.Fail(len(module.Magic), "unknown binary version")
	}
	for file.Len() > 0 {
		id := d.sectionID(&file)
		d.Cursor = file.Sized()
		if file.Failed() {
			break
		}
		if err := d.section(id); err != nil {
			return nil, err
		}
	}
	d.checkCounts(&file)
	if err := file.Err(); err != nil {
		return nil, err
	}
	return d.m, nil
}

// A decoder fills in a module from one section at a time.
type decoder struct {
	module.Reader // over the current section

	m         *module.Module
	in        module.Instruction
	passed    int // how much of module.SectionOrder lies behind
	bodies    int
	dataCount uint32
}

var sectionReaders = [module.NumSections]func(*decoder){
	module.CustomSection:    (*decoder).custom,
	module.TypeSection:      (*decoder).types,
	module.ImportSection:    (*decoder).imports,
	module.FunctionSection:  (*decoder).functions,
	module.TableSection:     (*decoder).tables,
	module.MemorySection:    (*decoder).memories,
	module.GlobalSection:    (*decoder).globals,
	module.ExportSection:    (*decoder).exports,
	module.StartSection:     (*decoder).start,
	module.ElementSection:   (*decoder).elements,
	module.CodeSection:      (*decoder).code,
	module.DataSection:      (*decoder).data,
	module.DataCountSection: (*decoder).declareDataCount,
}

// sectionID reads the next section's ID and checks that it is in its place.
func (d *decoder) sectionID(file *module.Cursor) module.SectionID {
	offset := file.Offset()
	id := module.SectionID(file.Byte())
	switch place := slices.Index(module.SectionOrder[:], id); {
	case id == module.CustomSection:
	case place < 0:
		file.Fail(offset, "malformed section id %d: not in WebAssembly 2.0", id)
	case place < d.passed:
		file.Fail(offset, "unexpected content after last section: section %d is repeated or out of order", id)
	default:
		d.passed = place + 1
	}
	return id
}

func (d *decoder) section(id module.SectionID) error {
	sectionReaders[id](d)
	if d.Len() > 0 {
		d.Fail(d.Offset(), "section size mismatch: %d bytes are left over", d.Len())
	}
	return d.Err()
}

// checkCounts compares the sections that must agree in length. Either may be absent.
func (d *decoder) checkCounts(file *module.Cursor) {
	if d.bodies != len(d.m.Funcs)-int(d.m.Imported[module.KindFunc]) {
		file.Fail(file.Offset(), "function and code section have inconsistent lengths")
	}
	if d.m.HasDataCount && d.dataCount != uint32(len(d.m.Data)) {
		file.Fail(file.Offset(), "data count and data section have inconsistent lengths")
	}
}

// maxPresized is the most entries that are allocated on a count's word alone.
const maxPresized = 1 << 18

// appendVector reads a vector of what and appends it to list, which may grow to limit entries.
func appendVector[T any](d *decoder, list []T, limit int, what string, read func() T) []T {
	n := d.Count(limit-len(list), what)
	list = slices.Grow(list, min(n, maxPresized))
	for ; n > 0 && !d.Failed(); n-- {
		list = append(list, read())
	}
	return list
}

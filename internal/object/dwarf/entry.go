package dwarf

import (
	"debug/dwarf"
	"encoding/binary"

	"github.com/honejit/hone/internal/ssa"
)

// form is how an attribute is encoded.
type form uint8

const (
	formAddress    form = 0x01
	formString     form = 0x08
	formSigned     form = 0x0d
	formUnsigned   form = 0x0f
	formReference  form = 0x13
	formOffset     form = 0x17
	formExpression form = 0x18
	formPresent    form = 0x19
)

// entry is the entry being written. Its shape finds, or becomes, its abbreviation.
type entry struct {
	shape      []byte
	body       section
	references []reference
}

// reference is a field that is to hold the offset of the entry for something.
type reference struct {
	at     uint32
	target any
}

func (w *writer) begin(tag dwarf.Tag) {
	w.shape = append(w.shape[:0], byte(tag), 0)
}

func (w *writer) attribute(name dwarf.Attr, f form) section {
	w.shape = append(binary.AppendUvarint(w.shape, uint64(name)), byte(f))
	return w.body
}

// end adds an entry without children to the unit.
func (w *writer) end() {
	code, known := w.abbreviations[string(w.shape)]
	if !known {
		code = uint64(len(w.abbreviations) + 1)
		w.abbreviations[string(w.shape)] = code
		w.abbrev.unsigned(code)
		w.abbrev.add(append(w.shape, 0, 0)...)
	}
	w.info.unsigned(code)
	for _, r := range w.references {
		w.forward = append(w.forward, reference{w.info.offset() + r.at, r.target})
	}
	w.references = w.references[:0]
	w.info.take(w.body)
}

// endWith adds an entry, and then those that children adds, if there are any.
func (w *writer) endWith(hasChildren bool, children func()) {
	if !hasChildren {
		w.end()
		return
	}
	w.shape[1] = 1
	w.end()
	children()
	w.info.add(0)
}

func (w *writer) number(name dwarf.Attr, n int64) {
	w.attribute(name, formUnsigned).unsigned(uint64(n))
}

func (w *writer) text(name dwarf.Attr, text string) {
	if text != "" {
		w.attribute(name, formString).text(text)
	}
}

func (w *writer) flag(name dwarf.Attr, holds bool) {
	if holds {
		w.attribute(name, formPresent)
	}
}

// refer adds a reference to the entry for target. If none has been written by the end of the unit, write adds it.
func (w *writer) refer(name dwarf.Attr, target any, write func()) {
	offset, written := w.offsets[target]
	if !written {
		w.references = append(w.references, reference{w.body.offset(), target})
		w.deferred = append(w.deferred, write)
	}
	w.attribute(name, formReference).word(offset)
}

// claim reports whether the next entry is to be the one for target, since it has none yet.
func (w *writer) claim(target any) bool {
	_, written := w.offsets[target]
	if !written {
		w.offsets[target] = w.info.offset()
	}
	return !written
}

func (w *writer) place(file, line dwarf.Attr, pos ssa.Pos) {
	if at := w.Position(pos); at.Line > 0 {
		w.number(file, int64(w.file(at.File)))
		w.number(line, int64(at.Line))
	}
}

func (w *writer) declare(d Declaration) {
	w.text(dwarf.AttrName, d.Name)
	w.place(dwarf.AttrDeclFile, dwarf.AttrDeclLine, d.Pos)
	if t := d.Type; t != nil {
		w.refer(dwarf.AttrType, t, func() { w.typeEntry(t) })
	}
}

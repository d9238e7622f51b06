package dwarf

import (
	"github.com/honejit/hone/internal/object"
)

// The opcodes of a line program.
const (
	lineExtended    = 0
	lineAdvancePC   = 2
	lineAdvanceLine = 3
	lineSetFile     = 4
	lineNegateStop  = 6
	linePrologueEnd = 10

	lineEndSequence = 1 // extended
	lineSetAddress  = 2
)

// An opcode from firstSpecial on moves by a few bytes and lines, and adds a row.
const firstSpecial, lineBase, lineRange = 13, -5, 14

// The columns of the tables of folders and files.
const columnPath, columnFolder = 1, 2

// file returns the number of a file. Number 0 is the unit's own.
func (w *writer) file(path string) int {
	number, known := w.files[path]
	if !known {
		number = len(w.fileNames)
		w.files[path], w.fileNames = number, append(w.fileNames, path)
	}
	return number
}

func (w *writer) lineProgram(funcs []*object.Symbol) {
	for _, function := range funcs {
		w.sequence(w.scratch, function)
	}
	s := w.lines
	s.beginUnit()
	s.add(addressSize, 0)
	lengthAt := s.offset()
	s.word(0)
	s.add(1, 1, 1, lineBase&0xff, lineRange, firstSpecial) // first: bytes and operations an instruction, and that rows are stops
	s.add(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1)              // how many operands the standard opcodes have
	s.add(1, columnPath, byte(formString))
	s.unsigned(1)
	s.text(w.Dir)
	s.add(2, columnPath, byte(formString), columnFolder, byte(formUnsigned))
	s.unsigned(uint64(len(w.fileNames)))
	for _, name := range w.fileNames {
		s.text(name)
		s.unsigned(0)
	}
	s.patch(lengthAt, s.offset()-lengthAt-4)
	s.take(w.scratch)
}

// lineState is the registers of the machine that runs a line program.
type lineState struct {
	offset     uint32
	file, line int
	stop       bool
}

// sequence writes the rows of a function. Those that go on with the same line are left out.
func (w *writer) sequence(s section, function *object.Symbol) {
	state, begun := lineState{file: 1, line: 1, stop: true}, false
	for _, row := range function.Func.Debug.Rows {
		at := w.Position(row.Pos)
		if at.Line == 0 {
			continue
		}
		next := lineState{row.Offset, w.file(at.File), at.Line, row.Stop}
		if begun && next.file == state.file && next.line == state.line && (state.stop || !next.stop) && !row.PrologueEnd {
			continue
		}
		if !begun || isPending(function) {
			s.setAddress(function, next.offset)
			state.offset, begun = next.offset, true
		}
		if row.PrologueEnd {
			s.add(linePrologueEnd)
		}
		s.row(state, next)
		state = next
	}
	if begun {
		s.setAddress(function, codeOf(function).End)
		s.add(lineExtended, 1, lineEndSequence)
	}
}

func (s section) setAddress(function *object.Symbol, offset uint32) {
	s.add(lineExtended, 1+addressSize, lineSetAddress)
	s.codeAddress(function, offset)
}

func (s section) row(from, to lineState) {
	if to.file != from.file {
		s.add(lineSetFile)
		s.unsigned(uint64(to.file))
	}
	if to.stop != from.stop {
		s.add(lineNegateStop)
	}
	lines, bytes := to.line-from.line, int(to.offset-from.offset)
	if lines < lineBase || lines >= lineBase+lineRange {
		s.add(lineAdvanceLine)
		s.signed(int64(lines))
		lines = 0
	}
	special := firstSpecial + lines - lineBase
	if special+bytes*lineRange > 0xff {
		s.add(lineAdvancePC)
		s.unsigned(uint64(bytes))
		bytes = 0
	}
	s.add(byte(special + bytes*lineRange))
}

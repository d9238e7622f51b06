package token

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Pos is a place in a translation unit; a FileSet resolves it. It converts to
// ssa.Pos as it is. Zero is unknown.
//
// Every inclusion of a file owns a range of positions, one for each byte. So
// does every expansion of a macro, for the bytes of the macro's body. The tokens
// of a macro's arguments keep the positions at which they were written.
type Pos uint32

const (
	firstExpansion Pos = 1 << 31
	// endOfExpansions leaves the highest positions to the IR, for inlined code.
	endOfExpansions Pos = 15 << 28
	// maxExpansions bounds the memory spent on macro trails. Tokens of later
	// expansions take the position of the macro's use.
	maxExpansions = 1 << 21
)

// InMacro reports whether the token at p came from the body of a macro.
func (p Pos) InMacro() bool { return p >= firstExpansion }

// Position is a resolved place, as #line directives present it.
type Position struct {
	File   string
	Line   int // from 1; 0 if the place is unknown
	Column int // in bytes, from 1
}

// String returns "file:line:column".
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// File is one inclusion of a source file.
type File struct {
	Path       string
	Text       string
	Base       Pos  // the position of the first byte
	IncludedAt Pos  // the #include directive, or zero
	System     bool // found in a system directory

	indexOnce  sync.Once
	lineStarts []int32
	marks      []LineMark
}

// LineMark is the effect of a #line directive or line marker.
type LineMark struct {
	Offset int // where the next line starts
	Line   int // its number
	Path   string
	System bool
}

// Mark renames the lines of f from m.Offset on. Marks come in source order.
func (f *File) Mark(m LineMark) { f.marks = append(f.marks, m) }

// MarkAt returns the mark in force at an offset.
func (f *File) MarkAt(offset int) LineMark {
	i := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].Offset > offset })
	if i == 0 {
		return LineMark{Line: 1, Path: f.Path, System: f.System}
	}
	return f.marks[i-1]
}

// lineIndex returns the number of lines that end before offset.
func (f *File) lineIndex(offset int) int {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]int32, 0, strings.Count(f.Text, "\n")+1)
		start := 0
		for line := range strings.Lines(f.Text) {
			f.lineStarts = append(f.lineStarts, int32(start))
			start += len(line)
		}
		f.lineStarts = append(f.lineStarts, int32(start))
	})
	i, found := slices.BinarySearch(f.lineStarts, int32(offset))
	if !found {
		i--
	}
	return i
}

// Position resolves an offset in f.
func (f *File) Position(offset int) Position {
	i, m := f.lineIndex(offset), f.MarkAt(offset)
	line := m.Line + i
	if m.Offset > 0 {
		line -= f.lineIndex(m.Offset)
	}
	return Position{m.Path, line, offset - int(f.lineStarts[i]) + 1}
}

// LineText returns the line that holds offset, without its ending.
func (f *File) LineText(offset int) string {
	line, _, _ := strings.Cut(f.Text[f.lineStarts[f.lineIndex(offset)]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// Expansion is one use of a macro.
type Expansion struct {
	Macro Name
	Use   Pos // the macro's name where it was used
	body  Pos // the start of the body in the definition
	base  Pos
}

// FileSet resolves the positions of one translation unit. Its zero value is
// empty. Once nothing more is added, it may be read from several goroutines.
type FileSet struct {
	files         []*File
	fileBytes     Pos
	expansions    []Expansion
	expandedBytes Pos
}

// Add gives f its positions. It reports false if the unit would exceed 2 GiB.
func (s *FileSet) Add(f *File) bool {
	if uint64(s.fileBytes)+uint64(len(f.Text))+2 >= uint64(firstExpansion) {
		return false
	}
	f.Base = s.fileBytes + 1
	s.fileBytes += Pos(len(f.Text)) + 1
	s.files = append(s.files, f)
	return true
}

// Expand records a use of a macro whose body has tokens from first to last.
// Adding shift to their positions gives those of this use. It reports false
// when there is no room for more trails.
func (s *FileSet) Expand(macro Name, use, first, last Pos) (shift Pos, ok bool) {
	size := last - first + 1
	if len(s.expansions) >= maxExpansions || size >= endOfExpansions-firstExpansion-s.expandedBytes {
		return 0, false
	}
	base := firstExpansion + s.expandedBytes
	s.expandedBytes += size
	s.expansions = append(s.expansions, Expansion{macro, use, first, base})
	return base - first, true
}

// Expansion returns the use of a macro that made p, and the place in the
// macro's definition where the token is written. p must be InMacro.
func (s *FileSet) Expansion(p Pos) (e Expansion, written Pos) {
	i, found := slices.BinarySearchFunc(s.expansions, p, func(e Expansion, p Pos) int { return cmp.Compare(e.base, p) })
	if !found {
		i--
	}
	e = s.expansions[i]
	return e, e.body + (p - e.base)
}

// Outermost returns p, or for a token from a macro's body the use of the
// outermost macro.
func (s *FileSet) Outermost(p Pos) Pos {
	for p.InMacro() {
		e, _ := s.Expansion(p)
		p = e.Use
	}
	return p
}

// Written returns the place where the token at p is spelled.
func (s *FileSet) Written(p Pos) Pos {
	if p.InMacro() {
		_, p = s.Expansion(p)
	}
	return p
}

// Locate returns the file and offset of Outermost(p), or nil if p is unknown.
func (s *FileSet) Locate(p Pos) (*File, int) {
	p = s.Outermost(p)
	i := sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > p })
	if i == 0 {
		return nil, 0
	}
	f := s.files[i-1]
	return f, min(int(p-f.Base), len(f.Text))
}

// Position resolves Outermost(p), which is the place a debugger should show.
func (s *FileSet) Position(p Pos) Position {
	f, offset := s.Locate(p)
	if f == nil {
		return Position{}
	}
	return f.Position(offset)
}

// InSystemHeader reports whether the token at p is spelled in a system header.
func (s *FileSet) InSystemHeader(p Pos) bool {
	f, offset := s.Locate(s.Written(p))
	return f != nil && f.MarkAt(offset).System
}

// Before reports whether p is read before q.
func (s *FileSet) Before(p, q Pos) bool {
	return slices.Compare(s.includePath(p), s.includePath(q)) < 0
}

// includePath returns the #include directives that lead to p, and p itself.
func (s *FileSet) includePath(p Pos) []Pos {
	var path []Pos
	for f, offset := s.Locate(p); f != nil; f, offset = s.Locate(f.IncludedAt) {
		path = append(path, f.Base+Pos(offset))
	}
	slices.Reverse(path)
	return path
}

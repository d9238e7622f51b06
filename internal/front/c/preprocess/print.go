package preprocess

import (
	"fmt"
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// Format says what Text writes.
type Format struct {
	NoMarkers   bool // -P: leave out line markers and empty lines
	Definitions bool // -dD: keep #define and #undef
}

// The flags of a line marker.
const (
	entered  = " 1"
	returned = " 2"
)

// maxGap is the most lines that are skipped with empty ones rather than a marker.
const maxGap = 8

// A printer writes tokens as text that reads back as the same tokens on the same lines.
type printer struct {
	p      *Preprocessor
	format Format
	out    []byte
	path   string
	line   int    // the number of the line being written
	last   string // the last token on it
}

// Text preprocesses the whole unit, as -E does.
func (p *Preprocessor) Text(format Format) []byte {
	main := p.mainFile()
	w := &printer{p: p, format: format, out: make([]byte, 0, len(main.text))}
	p.printer = w
	w.marker(token.Position{File: main.info.Path, Line: 1}, "", false)
	for t := p.next(); t.Kind != token.EOF; t = p.next() {
		w.token(t)
	}
	w.endLine()
	return w.out
}

func (w *printer) token(t token.Token) {
	text := w.p.Names.Spelling(t)
	switch {
	case t.Kind == token.PragmaEnd:
		w.endLine()
		return
	case t.Kind == token.Pragma:
		w.startLine(t.Pos)
	case t.Flags&token.LineStart != 0 || w.last == "":
		column := w.startLine(t.Pos)
		if t.Kind == token.Hash && !w.p.cfg.Assembler {
			column = max(column, 2) // It must not look like a directive.
		}
		w.out = append(w.out, strings.Repeat(" ", min(column-1, 80))...)
	case t.Flags&token.SpaceBefore != 0 || w.last == token.Pragma.String() || w.wouldJoin(text):
		w.out = append(w.out, ' ')
	}
	w.out, w.last = append(w.out, text...), text
}

// wouldJoin reports whether the last token would read differently with text right after it.
func (w *printer) wouldJoin(text string) bool {
	const separators = "()[]{},;~?"
	if strings.IndexByte(separators, text[0]) >= 0 || strings.IndexByte(separators, w.last[0]) >= 0 {
		return false
	}
	_, n := w.p.scanner.scan(w.last + text)
	return n != len(w.last) || w.last == "." && text[0] == '.' && !w.p.cfg.Assembler
}

func (w *printer) endLine() {
	if w.last != "" {
		w.out = append(w.out, '\n')
		w.line++
		w.last = ""
	}
}

// startLine moves to the start of the line of pos, and returns the column of pos.
func (w *printer) startLine(pos token.Pos) int {
	w.endLine()
	f, offset := w.p.Files.Locate(pos)
	at := f.Position(offset)
	if gap := at.Line - w.line; at.File != w.path || gap < 0 || gap > maxGap {
		w.marker(at, "", f.MarkAt(offset).System)
	} else if !w.format.NoMarkers {
		w.out = append(w.out, strings.Repeat("\n", gap)...)
		w.line = at.Line
	}
	return at.Column
}

func (w *printer) marker(at token.Position, flags string, system bool) {
	if w.format.NoMarkers {
		return
	}
	if system {
		flags += " 3 4"
	}
	w.endLine()
	w.out = fmt.Appendf(w.out, "# %d %s%s\n", at.Line, quote(at.File), flags)
	w.path, w.line = at.File, at.Line
}

// fileChange marks that the current file has just been entered or returned to.
func (w *printer) fileChange(flag string) {
	if w == nil || w.p.halted {
		return
	}
	f := w.p.file
	if flag == entered && f.info.IncludedAt != 0 {
		w.startLine(f.info.IncludedAt)
	}
	at := f.info.Position(f.at)
	if f.at > 0 {
		at.Line++ // The #include has been read up to its line's end.
	} else if f.info.IncludedAt == 0 {
		flag = ""
	}
	w.marker(at, flag, f.info.MarkAt(f.at).System)
}

// definition shows that name is now m, or undefined if m is nil.
func (w *printer) definition(name token.Token, m *macro) {
	if w == nil || !w.format.Definitions {
		return
	}
	w.startLine(name.Pos)
	if m == nil {
		w.out = fmt.Appendf(w.out, "#undef %s\n", w.p.Names.Text(name.Name))
	} else {
		w.out = w.p.appendDefinition(w.out, m)
	}
	w.line++
}

// Skip reads the rest of the unit for its macros, dependencies and errors alone.
func (p *Preprocessor) Skip() {
	for p.next().Kind != token.EOF {
	}
}

// Macros returns the definitions that are in force, as -dM shows them.
func (p *Preprocessor) Macros() []byte {
	var out []byte
	for _, m := range p.macros {
		if m != nil && m.builtin == notBuiltin {
			out = p.appendDefinition(out, m)
		}
	}
	return out
}

func (p *Preprocessor) appendDefinition(out []byte, m *macro) []byte {
	out = append(out, "#define "+p.Names.Text(m.name)...)
	if m.function {
		params := make([]string, len(m.params))
		for i, name := range m.params {
			params[i] = p.Names.Text(name)
		}
		if last := len(params) - 1; m.variadic {
			params[last] = strings.TrimPrefix(params[last], p.Names.Text(p.words.vaArgs)) + "..."
		}
		out = append(out, "("+strings.Join(params, ",")+")"...)
	}
	return append(p.appendReplacement(append(out, ' '), m, m.body), '\n')
}

func (p *Preprocessor) appendReplacement(out []byte, m *macro, body []token.Token) []byte {
	for i := 0; i < len(body); i++ {
		t := body[i]
		if t.Flags&token.SpaceBefore != 0 {
			out = append(out, ' ')
		}
		if t.Flags&token.Stringify != 0 {
			out = append(out, '#')
		}
		switch t.Kind {
		case token.Param:
			out = append(out, p.Names.Text(m.params[t.Name])...)
		case token.VaOpt:
			out = append(p.appendReplacement(append(out, "__VA_OPT__("...), m, body[i+1:][:t.Name]), ')')
			i += int(t.Name)
		default:
			out = append(out, p.Names.Spelling(t)...)
		}
		if t.Flags&token.PasteLeft != 0 {
			out = append(out, " ##"...)
		}
	}
	return out
}

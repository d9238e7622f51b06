package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/honejit/hone/internal/front/c/token"
)

const (
	maxTrail   = 10  // macro expansions shown for one diagnostic
	maxContext = 120 // bytes of source shown on each side of the caret
	tabWidth   = 8
)

// String returns every diagnostic as gcc would print it: the include trail,
// the message, the source line with a caret, and the macro trail.
func (r *Reporter) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := printer{files: r.files, names: r.names}
	fatal := false
	for _, d := range r.list {
		p.diagnostic(d)
		fatal = fatal || d.Severity == Fatal
	}
	if fatal {
		p.printf("compilation terminated.\n")
	} else if r.stopped {
		p.printf("compilation terminated due to -fmax-errors=%d.\n", r.opts.MaxErrors)
	}
	return string(p.out)
}

type printer struct {
	files *token.FileSet
	names *token.Names
	last  *token.File // whose include trail was shown last
	out   []byte
}

func (p *printer) printf(format string, args ...any) { p.out = fmt.Appendf(p.out, format, args...) }

func (p *printer) diagnostic(d Diagnostic) {
	message := d.Message
	if d.Option != "" && d.Severity == Error {
		message += " [-Werror=" + d.Option + "]"
	} else if d.Option != "" {
		message += " [-W" + d.Option + "]"
	}
	p.message(d.Pos, d.Severity, message)
	for pos, shown := d.Pos, 0; pos.InMacro(); shown++ {
		e, _ := p.files.Expansion(pos)
		if pos = e.Use; shown < maxTrail || !pos.InMacro() {
			p.message(pos, Note, "in expansion of macro '"+p.names.Text(e.Macro)+"'")
		}
	}
}

func (p *printer) message(pos token.Pos, severity Severity, message string) {
	f, offset := p.files.Locate(p.files.Written(pos))
	if f == nil {
		p.printf("hone: %s: %s\n", severity, message)
		return
	}
	if offset == len(f.Text) { // The end of input is shown after the last line's text.
		offset = len(strings.TrimRight(f.Text, "\r\n"))
	}
	p.includeTrail(f)
	at := f.Position(offset)
	line := f.LineText(offset)
	split := min(at.Column-1, len(line))
	before, after := line[:split], line[split:]
	if len(before) <= maxContext {
		at.Column = utf8.RuneCountInString(display("", before)) + 1
	}
	p.printf("%s: %s: %s\n", at, severity, message)
	p.excerpt(at.Line, before, after)
}

func (p *printer) includeTrail(f *token.File) {
	if f == p.last {
		return
	}
	p.last = f
	lead := "In file included from"
	for f.IncludedAt != 0 {
		at := p.files.Position(f.IncludedAt)
		f, _ = p.files.Locate(f.IncludedAt)
		end := ","
		if f.IncludedAt == 0 {
			end = ":"
		}
		p.printf("%21s %s:%d%s\n", lead, at.File, at.Line, end)
		lead = "from"
	}
}

// excerpt prints a source line, and marks the word that starts after.
func (p *printer) excerpt(number int, before, after string) {
	if len(before) > maxContext {
		before = "..." + before[len(before)-maxContext:]
	}
	if len(after) > maxContext {
		after = after[:maxContext] + "..."
	}
	rest := strings.TrimLeftFunc(after, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	word := utf8.RuneCountInString(after[:len(after)-len(rest)])
	before = display("", before)
	label := fmt.Sprintf("%5d", number)
	p.printf("%s | %s\n", label, display(before, after))
	p.printf("%*s | %*s^%s\n", len(label), "", utf8.RuneCountInString(before), "", strings.Repeat("~", max(word-1, 0)))
}

// display appends text to shown, with tabs expanded and with the characters
// that would command a terminal replaced.
func display(shown, text string) string {
	out := []rune(shown)
	for _, c := range text {
		switch {
		case c == '\t':
			out = append(out, []rune(strings.Repeat(" ", tabWidth-len(out)%tabWidth))...)
		case unicode.IsControl(c):
			out = append(out, utf8.RuneError)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

package preprocess

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/honejit/hone/internal/front/c/token"
)

// includer is the state of file inclusion.
type includer struct {
	file         *file
	dirs         []directory
	firstAngled  int
	sources      map[string]*source // by path; nil where there is no file
	once         map[int][]*source  // those with "#pragma once", by size
	inclusions   int
	dependencies []Dependency
	preamble     []func() // what is still to be entered before the main file is read
}

// A file is a source that is being read.
type file struct {
	lexer
	found
	info         *token.File
	dir          string // where the search for "name" starts
	parent       *file
	depth        int
	conditionals []conditional
	directives   int // how many have been read
}

// Dependency is a file that was included.
type Dependency struct {
	Path   string
	System bool
}

// Dependencies returns the files on disk that have been included so far, each once.
func (p *Preprocessor) Dependencies() []Dependency { return p.dependencies }

func (p *Preprocessor) normalize(text string) string {
	text = strings.TrimPrefix(text, "\ufeff")
	if p.cfg.Trigraphs {
		return replaceTrigraphs(text)
	}
	return text
}

// enter starts to read a file.
func (p *Preprocessor) enter(header found, includedAt token.Pos) {
	f := &file{found: header, parent: p.file}
	f.dir, _ = filepath.Split(header.source.path)
	f.info = &token.File{Path: header.source.path, Text: header.source.text, IncludedAt: includedAt, System: header.system}
	if includedAt != 0 {
		f.info.Text = p.normalize(f.info.Text)
		f.depth = p.file.depth + 1
	}
	switch p.inclusions++; {
	case f.depth >= MaxIncludeDepth:
		p.fatalf(includedAt, "#include is nested more than %d deep", MaxIncludeDepth)
	case p.inclusions > MaxInclusions:
		p.fatalf(includedAt, "more than %d files are included", MaxInclusions)
	case !p.Files.Add(f.info):
		p.fatalf(includedAt, "the source and its headers are larger than 2 GiB")
	}
	f.lexer = p.newLexer(f.info.Text, f.info.Base)
	p.file = f
	p.printer.fileChange(entered)
}

// leave ends the current file, and reports whether there is more to read.
func (p *Preprocessor) leave() bool {
	f := p.file
	if p.halted {
		return false
	}
	if f.openComment != 0 {
		p.errorf(f.openComment, "unterminated comment")
	}
	for _, c := range slices.Backward(f.conditionals) {
		p.errorf(c.directive.Pos, "unterminated #%s", p.Names.Text(c.directive.Name))
	}
	f.openComment, f.conditionals = 0, nil
	if f.parent == nil {
		return false
	}
	p.file = f.parent
	p.printer.fileChange(returned)
	p.continuePreamble()
	return true
}

// include obeys #include, #include_next and #import.
func (p *Preprocessor) include(directive token.Token) {
	name, pos, ok := p.file.headerName()
	if ok {
		p.endDirective(directive)
	} else {
		p.isolateLine(directive, func() { name, pos, ok = p.headerTokens(directive) })
	}
	if !ok {
		return
	}
	word := p.Names.Text(directive.Name)
	header, ok := p.require(name, pos, word == "include_next")
	if !ok || p.isRedundant(header.source) {
		return
	}
	if word == "import" {
		p.markOnce(header.source)
	}
	header.system = header.system || p.file.info.MarkAt(p.file.at).System
	p.enter(header, directive.Pos)
}

// headerTokens reads a header's name that macros may have a part in.
func (p *Preprocessor) headerTokens(operator token.Token) (name string, pos token.Pos, ok bool) {
	first := p.read()
	next := p.read
	if first.Kind != token.Less || !p.closesHeader() {
		p.unread(first)
		first, next = p.expanded(), p.expanded
	}
	if name = p.Names.Spelling(first); first.Kind == token.StringLit && name[0] == '"' {
		return name, first.Pos, true
	}
	if first.Kind == token.Less {
		var inside []token.Token
		for t := next(); t.Kind != token.EOF; t = next() {
			if t.Kind == token.Greater {
				return "<" + p.join(inside) + ">", first.Pos, true
			}
			inside = append(inside, t)
		}
	}
	p.errorf(operator.Pos, `%s expects "FILENAME" or <FILENAME>`, p.Names.Text(operator.Name))
	return "", 0, false
}

// closesHeader reports whether a ">" is among the tokens that come next.
func (p *Preprocessor) closesHeader() bool {
	c := &p.contexts[len(p.contexts)-1]
	return slices.ContainsFunc(c.tokens[c.at:], func(t token.Token) bool { return t.Kind == token.Greater })
}

// require finds a header that must exist, and lists it as a dependency.
func (p *Preprocessor) require(name string, pos token.Pos, next bool) (found, bool) {
	header, ok := p.search(name, next)
	name = name[1 : len(name)-1]
	switch s := header.source; {
	case name == "":
		p.errorf(pos, "empty file name")
	case !ok && p.cfg.AllowMissing:
		p.dependencies = append(p.dependencies, Dependency{Path: name})
	case !ok:
		p.fatalf(pos, "%s: No such file or directory", name)
	case s.err != nil:
		cause := s.err
		if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
			cause = pathErr.Err
		}
		p.fatalf(pos, "%s: %v", s.path, cause)
	default:
		if !s.listed {
			s.listed = true
			p.dependencies = append(p.dependencies, Dependency{s.path, header.system || p.file.info.System})
		}
		return header, true
	}
	return found{}, false
}

func (p *Preprocessor) markOnce(s *source) {
	if p.once == nil {
		p.once = map[int][]*source{}
	}
	p.once[len(s.text)] = append(p.once[len(s.text)], s)
}

// isRedundant reports whether a guard or "#pragma once" makes s empty.
func (p *Preprocessor) isRedundant(s *source) bool {
	return p.lookup(s.guard) != nil || slices.ContainsFunc(p.once[len(s.text)], func(other *source) bool {
		return other == s || os.SameFile(other.info, s.info)
	})
}

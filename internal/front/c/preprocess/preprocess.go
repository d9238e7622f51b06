// Package preprocess is the C preprocessor: C17 and C23, with gcc's extensions.
//
// Tokens come from a stack of files, through a stack of the macro expansions in
// progress. A macro is disabled while its expansion is on the stack, and a name
// that is read while its macro is disabled is marked never to expand.
package preprocess

import (
	"io/fs"
	"strings"
	"time"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/diag"
	"github.com/honejit/hone/internal/front/c/token"
)

// The limits past which a unit is refused.
const (
	MaxIncludeDepth  = 200
	MaxInclusions    = 1 << 18
	MaxFileSize      = 1 << 28
	MaxNesting       = 2000    // of macro calls in arguments, and of operators in #if
	MaxExpansion     = 1 << 24 // tokens copied for one use of a macro in the source
	MaxUnitExpansion = 1 << 27 // and for all of them
)

// Config is what the command line says. Its zero value is gcc's default on x86-64 Linux.
type Config struct {
	Arch         abi.Arch      // zero means AMD64
	Dialect      token.Dialect // zero means token.DefaultDialect
	Assembler    bool          // the source is assembly, as in a .S file
	Preprocessed bool          // the source is the output of a preprocessor
	Trigraphs    bool

	NoPredefined bool         // -undef
	Definitions  []Definition // -D and -U, in order
	MacroFiles   []string     // -imacros
	IncludeFiles []string     // -include

	QuoteDirs    []string // -iquote
	Dirs         []string // -I
	SystemDirs   []string // -isystem
	AfterDirs    []string // -idirafter
	NoStandard   bool     // -nostdinc
	Sysroot      string
	AllowMissing bool // -MG: a header that is not found is a dependency, not an error

	Diagnostics diag.Options

	// HasBuiltin and HasAttribute answer __has_builtin and __has_attribute.
	// An attribute's name comes without the double underscores around it.
	HasBuiltin, HasAttribute func(name string) bool
	// RenameFile, if set, changes the paths that __FILE__ gives.
	RenameFile func(path string) string
	// Now is the time for __DATE__ and __TIME__. Zero means the clock's.
	Now time.Time
	// Open, if set, stands in for the file system.
	Open func(path string) (fs.File, error)
}

// WithDefaults returns cfg with its dialect and architecture filled in.
func (cfg Config) WithDefaults() Config {
	if cfg.Dialect == (token.Dialect{}) {
		cfg.Dialect = token.DefaultDialect
	}
	if cfg.Arch == "" {
		cfg.Arch = abi.AMD64
	}
	return cfg
}

// Definition defines or removes a macro before the source is read.
type Definition struct {
	Text     string // NAME, NAME=BODY or NAME(PARAMS)=BODY
	Undefine bool
}

// Preprocessor is the token.Stream of one translation unit.
type Preprocessor struct {
	Files *token.FileSet
	Names *token.Names
	Diags *diag.Reporter

	cfg     Config
	scanner *scanner
	words   words
	halted  bool
	printer *printer // set while the output is text

	includer
	expander
}

// words holds the names that have a meaning to the preprocessor.
type words struct {
	defined, vaArgs, vaOpt token.Name
}

// New returns a preprocessor for text, the contents of the file at path.
func New(path, text string, cfg Config) *Preprocessor {
	cfg = cfg.WithDefaults()
	p := &Preprocessor{Files: new(token.FileSet), Names: token.NewNames(cfg.Dialect), cfg: cfg, scanner: newScanner(&cfg)}
	p.Diags = diag.NewReporter(p.Files, p.Names, cfg.Diagnostics)
	p.words = words{p.Names.Intern("defined"), p.Names.Intern("__VA_ARGS__"), p.Names.Intern("__VA_OPT__")}
	p.sources = map[string]*source{}
	p.dirs, p.firstAngled = searchPath(&cfg)
	p.enter(found{source: &source{path: path, text: p.normalize(text)}}, 0)
	if !cfg.Preprocessed {
		p.defineBuiltins()
		p.queuePreamble()
	}
	return p
}

// Next returns the next token for the parser, as token.Stream describes.
func (p *Preprocessor) Next() token.Token {
	for {
		t := p.next()
		switch t.Kind {
		case token.Ident:
			t.Kind = p.Names.Keyword(t.Name)
		case token.Other, token.Hash, token.HashHash:
			p.reportStray(t)
			continue
		}
		return t
	}
}

// next returns the next preprocessing token of the unit.
func (p *Preprocessor) next() token.Token {
	for {
		t := p.expanded()
		if t.Kind != token.EOF || !p.leave() {
			return t
		}
	}
}

func (p *Preprocessor) reportStray(t token.Token) {
	text := p.Names.Spelling(t)
	if i := strings.IndexAny(text, `"'`); i >= 0 {
		p.errorf(t.Pos, "missing terminating %c character", text[i])
	} else if c := text[0]; c > ' ' && c <= '~' {
		p.errorf(t.Pos, "stray '%s' in program", text)
	} else {
		p.errorf(t.Pos, `stray '\%o' in program`, c)
	}
}

func (p *Preprocessor) errorf(pos token.Pos, format string, args ...any) {
	p.Diags.Errorf(pos, format, args...)
	if p.Diags.Stopped() {
		p.halted = true
	}
}

// fatalf reports an error and ends the stream.
func (p *Preprocessor) fatalf(pos token.Pos, format string, args ...any) {
	p.Diags.Fatalf(pos, format, args...)
	p.halted = true
}

// make returns a token spelled text.
func (p *Preprocessor) make(kind token.Kind, text string, pos token.Pos) token.Token {
	return token.Token{Kind: kind, Name: p.Names.Intern(text), Pos: pos}
}

// join spells tokens with a space wherever the source had any.
func (p *Preprocessor) join(tokens []token.Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&token.SpaceBefore != 0 {
			text.WriteByte(' ')
		}
		text.WriteString(p.Names.Spelling(t))
	}
	return text.String()
}

package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/c/ast"
	"github.com/honejit/hone/internal/front/c/token"
)

// pragmas is the state that #pragma lines set.
type pragmas struct {
	pack         int64
	packs        []savedPack
	visibilities []ast.Visibility
	// symbols are applied at the end, since they may come before or after the declaration.
	symbols []symbolPragma
}

type savedPack struct {
	name  string
	limit int64
}

// symbolPragma is "weak name", "weak name = other" or "redefine_extname name other".
type symbolPragma struct {
	name  token.Token
	other string
	weak  bool
}

// pragma reads and obeys the rest of a pragma.
func (p *parser) pragma(pos token.Pos) {
	var words []string
	for t := p.in.Next(); t.Kind != token.PragmaEnd && t.Kind != token.EOF; t = p.in.Next() {
		if t.Kind.IsWord() || t.Kind == token.Number {
			words = append(words, p.spelling(t))
		}
	}
	if len(words) == 0 {
		return
	}
	wellFormed := true
	switch name, args := words[0], words[1:]; name {
	case "pack":
		wellFormed = p.pragmas.setPack(args)
	case "GCC":
		wellFormed = p.pragmas.setVisibility(args)
	case "weak", "redefine_extname":
		if wellFormed = len(args) == 2 || len(args) == 1 && name == "weak"; wellFormed {
			p.pragmas.symbols = append(p.pragmas.symbols, symbolPragma{p.identifier(args[0], pos), strings.Join(args[1:], ""), name == "weak"})
		}
	case "scalar_storage_order":
		if slices.Contains(args, "big") {
			p.errorf(pos, "'#pragma scalar_storage_order big-endian' is not supported")
		}
	}
	if !wellFormed {
		p.errorf(pos, "malformed '#pragma %s'", words[0])
	}
}

func (s *pragmas) setPack(args []string) bool {
	action, name, limit := "", "", int64(-1)
	for i, arg := range args {
		n, err := strconv.ParseInt(arg, 0, 64)
		switch {
		case err == nil && n <= 16 && n&(n-1) == 0:
			limit = n
		case i == 0 && (arg == "push" || arg == "pop"):
			action = arg
		case err == nil || action == "":
			return false
		default:
			name = arg
		}
	}
	switch action {
	case "":
		s.pack = 0
	case "push":
		s.packs = append(s.packs, savedPack{name, s.pack})
	case "pop":
		for found := false; !found && len(s.packs) > 0; {
			top := s.packs[len(s.packs)-1]
			s.pack, s.packs, found = top.limit, s.packs[:len(s.packs)-1], name == "" || name == top.name
		}
	}
	if limit >= 0 {
		s.pack = limit
	}
	return true
}

func (s *pragmas) setVisibility(args []string) bool {
	switch {
	case len(args) == 3 && args[1] == "push" && visibilityNamed(args[2]) != ast.Unspecified:
		s.visibilities = append(s.visibilities, visibilityNamed(args[2]))
	case len(args) == 2 && args[1] == "pop" && len(s.visibilities) > 0:
		s.visibilities = s.visibilities[:len(s.visibilities)-1]
	default:
		return false
	}
	return true
}

func (s *pragmas) visibility() ast.Visibility {
	if len(s.visibilities) == 0 {
		return ast.Unspecified
	}
	return s.visibilities[len(s.visibilities)-1]
}

func visibilityNamed(name string) ast.Visibility {
	names := []string{ast.Default: "default", ast.Hidden: "hidden", ast.Protected: "protected", ast.InternalVisibility: "internal"}
	return ast.Visibility(max(slices.Index(names, name), 0))
}

func (p *parser) applySymbolPragmas() {
	for _, s := range p.pragmas.symbols {
		l := p.binding(s.name.Name).linked
		if l == nil && s.weak && s.other != "" {
			if target := p.binding(p.names.Intern(s.other)).linked; target != nil {
				l = p.newLinked(s.name, target.Type, ast.External)
			}
		}
		switch {
		case l == nil:
		case s.weak:
			l.Flags |= ast.Weak
			if s.other != "" {
				l.alias = s.other
			}
		default:
			l.Symbol = s.other
		}
	}
}

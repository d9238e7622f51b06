package preprocess

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/honejit/hone/internal/front/c/token"
)

// A builtin is a macro whose expansion is computed.
type builtin uint8

const (
	notBuiltin builtin = iota
	fileMacro
	fileNameMacro
	baseFileMacro
	dateMacro
	timeMacro
	timestampMacro
	lineMacro
	counterMacro
	includeLevelMacro
	pragmaOperator
	hasInclude
	hasIncludeNext
	hasEmbed
	hasAttribute
	hasCAttribute
	hasCPPAttribute
	hasBuiltin
)

var builtinNames = [...]string{
	fileMacro: "__FILE__", fileNameMacro: "__FILE_NAME__", baseFileMacro: "__BASE_FILE__",
	dateMacro: "__DATE__", timeMacro: "__TIME__", timestampMacro: "__TIMESTAMP__",
	lineMacro: "__LINE__", counterMacro: "__COUNTER__", includeLevelMacro: "__INCLUDE_LEVEL__",
	pragmaOperator: "_Pragma",
	hasInclude:     "__has_include", hasIncludeNext: "__has_include_next", hasEmbed: "__has_embed",
	hasAttribute: "__has_attribute", hasCAttribute: "__has_c_attribute", hasCPPAttribute: "__has_cpp_attribute",
	hasBuiltin: "__has_builtin",
}

// standardAttributes gives the value of __has_c_attribute for C23's attributes.
var standardAttributes = map[string]int{
	"deprecated": 201904, "fallthrough": 201904, "maybe_unused": 201904, "nodiscard": 202003, "noreturn": 202202, "_Noreturn": 202202,
}

func (p *Preprocessor) defineBuiltins() {
	for b := fileMacro; int(b) < len(builtinNames); b++ {
		name := p.Names.Intern(builtinNames[b])
		p.bind(name, &macro{name: name, builtin: b})
	}
}

// expandBuiltin replaces a use of b, and reports whether it did.
func (p *Preprocessor) expandBuiltin(b builtin, name token.Token) bool {
	if b == pragmaOperator {
		return p.depth == 0 && p.pragmaOperator(name)
	}
	var result token.Token
	if b < lineMacro {
		result = p.make(token.StringLit, quote(p.builtinString(b, name)), name.Pos)
	} else {
		result = p.make(token.Number, strconv.Itoa(p.builtinNumber(b, name)), name.Pos)
	}
	p.push(append(p.buffer(), result))
	return true
}

func (p *Preprocessor) builtinString(b builtin, name token.Token) string {
	if b >= dateMacro {
		if p.cfg.Now.IsZero() {
			p.cfg.Now = time.Now()
		}
		return p.cfg.Now.Format([...]string{dateMacro: "Jan _2 2006", timeMacro: time.TimeOnly, timestampMacro: time.ANSIC}[b])
	}
	f, offset := p.Files.Locate(name.Pos)
	path := f.MarkAt(offset).Path
	if b == fileNameMacro {
		return filepath.Base(path)
	}
	if b == baseFileMacro {
		path = p.mainFile().info.Path
	}
	if p.cfg.RenameFile != nil {
		return p.cfg.RenameFile(path)
	}
	return path
}

func (p *Preprocessor) mainFile() *file {
	f := p.file
	for f.parent != nil {
		f = f.parent
	}
	return f
}

func (p *Preprocessor) builtinNumber(b builtin, name token.Token) int {
	switch b {
	case lineMacro:
		return p.Files.Position(name.Pos).Line
	case counterMacro:
		p.counter++
		return p.counter - 1
	case includeLevelMacro:
		return p.file.depth
	}
	operand, ok := p.operand(name)
	result := 0
	if ok {
		p.isolate(operand, func() { result = p.query(b, name) })
	}
	return result
}

// operand reads the parentheses after an operator such as _Pragma, and returns what they enclose.
func (p *Preprocessor) operand(operator token.Token) ([]token.Token, bool) {
	t := p.read()
	if t.Kind != token.LParen {
		p.unread(t)
		p.errorf(operator.Pos, "missing '(' after %s", p.describe(operator))
		return nil, false
	}
	c := p.collect(&macro{name: operator.Name, params: []token.Name{p.words.vaArgs}, variadic: true}, operator)
	defer p.endCall(c)
	return slices.Clone(c.tokens), c.valid
}

// query answers one of the __has_ operators, whose operand is all that can be read.
func (p *Preprocessor) query(b builtin, operator token.Token) int {
	if b >= hasAttribute {
		return p.hasFeature(b, operator)
	}
	name, _, ok := p.headerTokens(operator)
	if !ok {
		return 0
	}
	header, ok := p.search(name, b == hasIncludeNext)
	if ok && b == hasEmbed {
		return p.embedStatus(header.source)
	}
	return int(truth(ok).bits)
}

func (p *Preprocessor) hasFeature(b builtin, operator token.Token) int {
	operand := p.rest()
	scoped := len(operand) == 4 && operand[1].Kind == token.Colon && operand[2].Kind == token.Colon
	if len(operand) != 1 && !scoped || operand[len(operand)-1].Kind != token.Ident {
		p.errorf(operator.Pos, "%s requires an identifier", p.describe(operator))
		return 0
	}
	name := p.Names.Text(operand[len(operand)-1].Name)
	if b == hasBuiltin {
		return ask(p.cfg.HasBuiltin, name)
	}
	name = trimUnderscores(name)
	switch {
	case scoped && trimUnderscores(p.Names.Text(operand[0].Name)) != "gnu":
		return 0
	case scoped:
		return ask(p.cfg.HasAttribute, name)
	case b == hasCAttribute:
		return standardAttributes[name]
	}
	return cmp.Or(standardAttributes[name], ask(p.cfg.HasAttribute, name))
}

func ask(has func(string) bool, name string) int {
	return int(truth(has != nil && has(name)).bits)
}

// trimUnderscores turns __name__ into name.
func trimUnderscores(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

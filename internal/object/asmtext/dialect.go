package asmtext

import (
	"regexp"
	"sync"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/target/arm64"
)

// dialect is what differs between the assemblers.
type dialect struct {
	// The compiler's instructions stand between these directives, and inline assembly does not.
	enter, leave string
	stackPointer string
	padding      string // takes a number of bytes
	// reserved matches the names that an instruction would not take for that of a symbol.
	reserved func() *regexp.Regexp
	// text returns the instructions that a line of a listing stands for.
	text func(line *codegen.Line) string
}

var dialects = map[abi.Arch]*dialect{
	abi.AMD64: {".intel_syntax noprefix", ".att_syntax prefix", "rsp", ".nops %d", intelWords, func(line *codegen.Line) string { return line.Text }},
	abi.ARM64: {"", "", "sp", ".rept %d / 4; nop; .endr", armWords, arm64.FullText},
}

var intelWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^([re]?([abcd]x|[sd]i|[sbi]p|iz)|[abcd][lh]|[abcd]xl|([sd]i|[sb]p)l|[cdefgs]s|st|` +
		`(r|cr|dr|db|tr|k|bnd|[xyzt]?mm)\d+[bwdl]?|([dfqo]|[xyz]?mm)?word|t?byte|` +
		`and|or|xor|not|mod|sh[lr]|eq|ne|[gl][et]|offset|flat|ptr|near|far|short|bcst)$`)
})

var armWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^([wxbhsdqvzp]\d+|w?sp|[wx]zr|fp|lr|ip[01])$`) })

func (d *dialect) isReserved(name string) bool {
	return spell(name) != name || d.reserved().MatchString(name)
}

package asmtext

import (
	"regexp"
	"strings"
	"sync"
)

// quote returns a string constant.
func quote(contents []byte) []byte {
	text := []byte{'"'}
	for _, c := range contents {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			text = append(text, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		} else {
			text = append(text, c)
		}
	}
	return append(text, '"')
}

// spell returns the name of a symbol or a section, in quotes unless it is plain.
func spell(name string) string {
	const digits, letters = "0123456789", "._abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if strings.IndexAny(name, letters) == 0 && strings.TrimLeft(name, letters+digits) == "" {
		return name
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
}

var intelWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^([re]?([abcd]x|[sd]i|[sbi]p|iz)|[abcd][lh]|[abcd]xl|([sd]i|[sb]p)l|[cdefgs]s|st|` +
		`(r|cr|dr|db|tr|k|bnd|[xyzt]?mm)\d+[bwdl]?|([dfqo]|[xyz]?mm)?word|t?byte|` +
		`and|or|xor|not|mod|sh[lr]|eq|ne|[gl][et]|offset|flat|ptr|near|far|short|bcst)$`)
})

// meansSomethingToIntel reports whether Intel syntax would not take a name for that of a symbol.
func meansSomethingToIntel(name string) bool {
	return spell(name) != name || intelWords().MatchString(name)
}

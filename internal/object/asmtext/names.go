package asmtext

import "strings"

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

package cc

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/honejit/hone/internal/front/c/preprocess"
)

// maxResponseFiles ends a file that names itself.
const maxResponseFiles = 2000

// expandResponseFiles replaces each @FILE by the arguments in that file.
func expandResponseFiles(args []string) ([]string, error) {
	var out []string
	files := 0
	var expand func(args []string) error
	expand = func(args []string) error {
		for _, arg := range args {
			path, ok := strings.CutPrefix(arg, "@")
			if !ok {
				out = append(out, arg)
				continue
			}
			if files++; files > maxResponseFiles {
				return fmt.Errorf("%s: more than %d response files", arg, maxResponseFiles)
			}
			text, err := preprocess.ReadFile(path)
			if err != nil {
				return err
			}
			if err := expand(splitArguments(strings.TrimPrefix(text, "\ufeff"))); err != nil {
				return err
			}
		}
		return nil
	}
	err := expand(args)
	return out, err
}

// splitArguments cuts text at white space. Quotes of either kind and backslashes protect it.
func splitArguments(text string) []string {
	var args []string
	var word []byte
	var quote byte
	started, escaped := false, false
	for _, c := range []byte(text) {
		switch {
		case escaped:
			word, escaped = append(word, c), false
		case c == '\\':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c <= ' ' && unicode.IsSpace(rune(c)):
			if started {
				args = append(args, string(word))
			}
			word, started = word[:0], false
			continue
		default:
			word = append(word, c)
		}
		started = true
	}
	if started {
		args = append(args, string(word))
	}
	return args
}

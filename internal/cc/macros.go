package cc

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/honejit/hone/internal/front/c/preprocess"
)

// finishSource tells the preprocessor what follows from other flags and from the environment.
func (o *options) finishSource() error {
	s := &o.source
	if fortifies(s.Definitions) {
		return fmt.Errorf("'-D_FORTIFY_SOURCE': %w", errUnsupported)
	}
	s.Arch = o.code.Platform.Arch
	s.Trigraphs = s.Trigraphs || !s.Dialect.GNU && s.Dialect.Year < 2023
	s.Definitions = append(o.impliedMacros(), s.Definitions...)
	s.Dirs = append(s.Dirs, environmentDirs("CPATH")...)
	s.SystemDirs = append(s.SystemDirs, environmentDirs("C_INCLUDE_PATH")...)
	s.RenameFile = o.renameFile
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		seconds, err := strconv.ParseUint(epoch, 10, 38)
		if err != nil {
			return fmt.Errorf("SOURCE_DATE_EPOCH is %q, not a number of seconds", epoch)
		}
		s.Now = time.Unix(int64(seconds), 0).UTC()
	}
	return nil
}

// fortifies reports whether the flags ask the C library to check sizes, which it could not learn from hone.
func fortifies(definitions []preprocess.Definition) bool {
	for _, d := range slices.Backward(definitions) {
		if name, level, _ := strings.Cut(d.Text, "="); name == "_FORTIFY_SOURCE" {
			return !d.Undefine && level != "0"
		}
	}
	return false
}

// environmentDirs returns the directories that a variable lists.
func environmentDirs(variable string) []string {
	return strings.FieldsFunc(os.Getenv(variable), func(c rune) bool { return c == os.PathListSeparator })
}

// impliedMacros returns the definitions by which a program can tell its flags.
func (o *options) impliedMacros() []preprocess.Definition {
	var list []preprocess.Definition
	add := func(when, undefine bool, texts ...string) {
		for _, text := range texts {
			if when && !o.source.NoPredefined {
				list = append(list, preprocess.Definition{Text: text, Undefine: undefine})
			}
		}
	}
	define := func(when bool, texts ...string) { add(when, false, texts...) }
	replace := func(when bool, name, text string) {
		add(when, true, name)
		define(when, text)
	}
	define(o.level != "0", "__OPTIMIZE__")
	define(o.level == "s" || o.level == "z", "__OPTIMIZE_SIZE__")
	define(o.level == "0" || !o.has(inlining), "__NO_INLINE__")
	define(o.pic != forFixedAddress, "__PIC__=2", "__pic__=2")
	define(o.pic == forPIE, "__PIE__=2", "__pie__=2")
	define(o.threads, "_REENTRANT")
	add(o.hasOtherChar(), !o.has(unsignedChar), "__CHAR_UNSIGNED__")
	replace(o.has(gnu89Inline), "__GNUC_STDC_INLINE__", "__GNUC_GNU_INLINE__")
	replace(!o.has(hosted), "__STDC_HOSTED__", "__STDC_HOSTED__=0")
	return list
}

// renameFile applies the last -fmacro-prefix-map that fits.
func (o *options) renameFile(path string) string {
	for _, mapping := range slices.Backward(o.prefixes) {
		old, replacement, _ := strings.Cut(mapping, "=")
		if rest, ok := strings.CutPrefix(path, old); ok {
			return replacement + rest
		}
	}
	return path
}

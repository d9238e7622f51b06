package cc

import (
	"fmt"
	"os"
	"strings"

	"github.com/honejit/hone/internal/front/c/headers"
)

const usage = `Usage: hone cc [FLAG...] FILE...

Compile and link C, with gcc's flags. A file ends in .c, .i, .s or .S, or goes to the linker.

  -c, -S, -E           Stop at an object, at assembly, or after preprocessing.
  -o FILE              Name the output.
  -O0, -O2             Do not optimize (the default), or do. -O1 and -Os mean -O2.
  -O3                  Is -O2, and on arm64 also lets code grow for speed.
  -g                   Write debug information.
  -std=STANDARD        c89 to c23, or gnu89 to gnu23. The default is gnu17.
  -I DIR, -D NAME=BODY, -U NAME, -include FILE
                       Direct the preprocessor.
  -MD, -MMD, -MF FILE  Write the headers that were read as a rule for make.
  -L DIR, -l NAME, -Wl,FLAG, -shared, -static, -pthread
                       Direct the linker.
  -fPIC                Compile for a shared library.
  -march=CPU           Use the instructions of that CPU; "native" is this one.
  -w, -Werror          Hide warnings, or make them errors.
  -x LANGUAGE          Ignore the suffixes of the files that follow; "-" is standard input.
  -v                   Show the search path and the commands that are run.
  @FILE                Read more arguments from a file.
  --set KNOB=VALUE     Set a knob of the compiler; see "hone knobs".
  --verify             Check the IR after each pass, and the register allocation.
  --target=TRIPLE      Compile for that platform.`

// answer returns what a flag that asks for information prints.
func (d *Driver) answer(query string) (string, error) {
	name, value, _ := strings.Cut(query, "=")
	switch name {
	case "--help", "-h":
		return usage, nil
	case "--version":
		return fmt.Sprintf("hone cc (hone %s, compatible with GCC) %s", d.Version, headers.GNUVersion), nil
	case "-dumpversion", "-dumpfullversion":
		return headers.GNUVersion, nil
	case "-dumpmachine", "-print-multiarch":
		return d.triple(), nil
	case "-print-libgcc-file-name":
		return d.answer("-print-file-name=libgcc.a")
	case "-print-file-name":
		if value == "include" { // gcc's own headers would not work.
			return value, nil
		}
		path, _ := findIn(d.libraryDirs(), value)
		return path, nil
	case "-print-prog-name":
		return d.tool(value), nil
	case "-print-search-dirs":
		const separator = string(os.PathListSeparator)
		return fmt.Sprintf("install: %s/\nprograms: =%s\nlibraries: =%s",
			d.gccDir(), strings.Join(d.toolDirs, separator), strings.Join(d.libraryDirs(), separator)), nil
	case "-print-sysroot":
		return d.source.Sysroot, nil
	case "-print-multi-directory", "-print-multi-os-directory":
		return ".", nil
	case "-print-multi-lib":
		return ".;", nil
	}
	return "", fmt.Errorf("unrecognized command-line option '%s'", query)
}

// describe prints what -v starts with, in the words that build systems look for.
func (d *Driver) describe() {
	say(d.Stderr, "Target: %s\nThread model: posix\ngcc version %s (compatible; hone %s)\n", d.triple(), headers.GNUVersion, d.Version)
	if len(d.inputs) == 0 {
		return
	}
	list := func(form string, dirs []string) {
		say(d.Stderr, "#include %s search starts here:\n", form)
		for _, dir := range dirs {
			if exists(dir) {
				say(d.Stderr, " %s\n", dir)
			}
		}
	}
	quoted, angled := d.source.SearchPath()
	list(`"..."`, quoted)
	list("<...>", angled)
	say(d.Stderr, "End of search list.\n")
}

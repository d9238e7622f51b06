package preprocess

import (
	"fmt"
	"strings"

	"github.com/honejit/hone/internal/front/c/headers"
	"github.com/honejit/hone/internal/front/c/token"
)

var stdcVersions = map[int]string{1999: "199901L", 2011: "201112L", 2017: "201710L", 2023: "202311L"}

// queuePreamble arranges for the predefined macros and for what the command
// line defines and includes to be read first.
func (p *Preprocessor) queuePreamble() {
	text := func(path, text string, system bool) func() {
		return func() { p.enter(found{source: &source{path: path, text: text}, system: system}, 0) }
	}
	p.preamble = append(p.preamble, text("<built-in>", p.predefined(), true))
	for _, d := range p.cfg.Definitions {
		p.preamble = append(p.preamble, text("<command-line>", d.directive(), false))
	}
	if !p.cfg.NoStandard {
		p.preamble = append(p.preamble, func() {
			if header, ok := p.search("<stdc-predef.h>", false); ok {
				p.enter(header, 0)
			}
		})
	}
	for _, path := range p.cfg.MacroFiles {
		p.preamble = append(p.preamble, func() { p.includeFirst(path, false) })
	}
	for _, path := range p.cfg.IncludeFiles {
		p.preamble = append(p.preamble, func() { p.includeFirst(path, true) })
	}
	p.continuePreamble()
}

// continuePreamble enters the next part of the preamble, if the main file would be read otherwise.
func (p *Preprocessor) continuePreamble() {
	for p.file.parent == nil && len(p.preamble) > 0 {
		step := p.preamble[0]
		p.preamble = p.preamble[1:]
		step()
	}
}

// includeFirst obeys -include, or without keepText -imacros. The search starts in the working directory.
func (p *Preprocessor) includeFirst(path string, keepText bool) {
	main := p.file
	dir := main.dir
	main.dir = ""
	header, ok := p.require(`"`+path+`"`, 0, false)
	main.dir = dir
	if !ok || p.isRedundant(header.source) {
		return
	}
	header.source.text = p.normalize(header.source.text)
	p.enter(header, 0)
	for !keepText && !p.halted {
		if p.expanded().Kind == token.EOF {
			keepText = p.file.parent == main || !p.leave()
		}
	}
}

func (d Definition) directive() string {
	text, _, _ := strings.Cut(d.Text, "\n")
	if d.Undefine {
		return "#undef " + text
	}
	name, body, ok := strings.Cut(text, "=")
	if !ok {
		body = "1"
	}
	return "#define " + name + " " + body
}

// predefined returns the definitions that follow from the dialect and the target.
func (p *Preprocessor) predefined() string {
	var text strings.Builder
	define := func(when bool, definitions ...string) {
		for _, d := range definitions {
			if when {
				fmt.Fprintln(&text, "#define", d)
			}
		}
	}
	d, isC, system := p.cfg.Dialect, !p.cfg.Assembler, !p.cfg.NoPredefined
	define(true, "__STDC__ 1", "__STDC_HOSTED__ 1")
	define(true, "__STDC_EMBED_NOT_FOUND__ 0", "__STDC_EMBED_FOUND__ 1", "__STDC_EMBED_EMPTY__ 2")
	define(!isC, "__ASSEMBLER__ 1")
	define(isC && d.Year >= 1999, "__STDC_VERSION__ "+stdcVersions[d.Year])
	define(isC && p.scanner.unicodeStrings, "__STDC_UTF_16__ 1", "__STDC_UTF_32__ 1")
	define(system && d.GNU, "linux 1", "unix 1")
	define(system && !d.GNU, "__STRICT_ANSI__ 1")
	define(system && d.Year >= 1999, "__GNUC_STDC_INLINE__ 1")
	define(system && d.Year < 1999, "__GNUC_GNU_INLINE__ 1")
	if system {
		text.WriteString(headers.Predefined(p.cfg.Arch))
	}
	return text.String()
}

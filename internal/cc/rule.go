package cc

import (
	"path/filepath"
	"strings"

	"github.com/honejit/hone/internal/front/c/preprocess"
)

// ruleOptions describe the rule for make that lists a source's headers.
type ruleOptions struct {
	wanted   bool
	instead  bool // it replaces the preprocessor's output
	noSystem bool
	phony    bool
	path     string
	targets  []string
}

// setRule obeys -M, -MM, -MD and -MMD.
func (o *options) setRule(flag string) error {
	o.rule.wanted, o.rule.noSystem = true, strings.HasPrefix(flag, "-MM")
	if o.rule.instead = !strings.HasSuffix(flag, "D"); o.rule.instead {
		return o.stopAt(preprocessStage)
	}
	return nil
}

func quoteForMake(path string) string {
	return strings.NewReplacer(" ", `\ `, "\t", "\\\t", "#", `\#`, "$", "$$").Replace(strings.TrimPrefix(path, "./"))
}

func withSuffix(path, suffix string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + suffix
}

// rulePath returns where the rule for a source goes.
func (o *options) rulePath(source string) string {
	switch {
	case o.rule.path != "":
		return o.rule.path
	case o.rule.instead:
		return o.outputPath(source)
	case o.output != "":
		return withSuffix(o.output, ".d")
	}
	return withSuffix(filepath.Base(source), ".d")
}

// makeRule returns the rule by which a source's output depends on it and on its headers.
func (o *options) makeRule(source string, headers []preprocess.Dependency) []byte {
	targets := strings.Join(o.rule.targets, " ")
	if targets == "" && o.output != "" && o.stage != preprocessStage {
		targets = quoteForMake(o.output)
	} else if targets == "" {
		targets = quoteForMake(withSuffix(filepath.Base(source), ".o"))
	}
	var rule, phony strings.Builder
	rule.WriteString(targets + ":")
	if source != "-" {
		rule.WriteString(" " + quoteForMake(source))
	}
	for _, header := range headers {
		if header.System && o.rule.noSystem {
			continue
		}
		path := quoteForMake(header.Path)
		rule.WriteString(" \\\n " + path)
		if o.rule.phony {
			phony.WriteString(path + ":\n")
		}
	}
	return []byte(rule.String() + "\n" + phony.String())
}

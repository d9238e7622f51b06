package cc

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/front/c/preprocess"
	"github.com/honejit/hone/internal/front/c/token"
)

// A form says where a flag's value is.
type form uint8

const (
	bare             form = iota // none: the flag's own name stands in
	joined                       // -std=c99
	separate                     // -Xlinker VALUE
	joinedOrSeparate             // -Idir or -I dir
)

// A flag is a row of the table: the spellings that have one effect.
type flag struct {
	names string // separated by spaces
	form  form
	apply func(o *options, value string) error
}

// findFlag returns the flag with the longest name that fits arg, and its value.
func findFlag(arg string) (best *flag, value string) {
	longest := 0
	for i := range flags {
		f := &flags[i]
		for name := range strings.SplitSeq(f.names, " ") {
			if arg == name && (f.form == bare || f.form == separate) {
				return f, name
			}
			if (f.form == joined || f.form == joinedOrSeparate) && len(name) > longest && strings.HasPrefix(arg, name) {
				best, value, longest = f, arg[len(name):], len(name)
			}
		}
	}
	return best, value
}

// set stores a value, for a row of the table that cannot fail.
func set[T any](field *T, value T) error {
	*field = value
	return nil
}

func add[T any](list *[]T, values ...T) error { return set(list, append(*list, values...)) }

var (
	errUnsupported = errors.New("hone does not support this")
	errValue       = errors.New("unrecognized value")
)

func ignore(*options, string) error { return nil }
func refuse(*options, string) error { return errUnsupported }

var flags = [...]flag{
	// What to do.
	{"-E", bare, func(o *options, _ string) error { return o.stopAt(preprocessStage) }},
	{"-fsyntax-only", bare, func(o *options, _ string) error { return o.stopAt(checkStage) }},
	{"-S", bare, func(o *options, _ string) error { return o.stopAt(compileStage) }},
	{"-c", bare, func(o *options, _ string) error { return o.stopAt(assembleStage) }},
	{"-o --output=", joinedOrSeparate, func(o *options, v string) error { return set(&o.output, v) }},
	{"-x", joinedOrSeparate, (*options).setLanguage},
	{"-v --verbose", bare, func(o *options, _ string) error { return set(&o.verbose, true) }},
	{"--help -h --version -dumpversion -dumpfullversion -dumpmachine", bare, func(o *options, v string) error { return add(&o.queries, v) }},
	{"-print- --print-", joined, func(o *options, v string) error { return add(&o.queries, "-print-"+v) }},
	{"-B", joinedOrSeparate, func(o *options, v string) error { return add(&o.toolDirs, v) }},
	{"--sysroot=", joined, func(o *options, v string) error { return set(&o.source.Sysroot, v) }},
	{"--sysroot", separate, func(o *options, v string) error { return set(&o.source.Sysroot, v) }},

	// hone's own.
	{"--set=", joined, func(o *options, v string) error { return add(&o.settings, v) }},
	{"--set", separate, func(o *options, v string) error { return add(&o.settings, v) }},
	{"--verify", bare, func(o *options, _ string) error { return set(&o.code.Verify, true) }},
	{"--target=", joined, (*options).setTarget},
	{"--target -target", separate, (*options).setTarget},

	// The preprocessor.
	{"-D", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.Definitions, preprocess.Definition{Text: v}) }},
	{"-U", joinedOrSeparate, func(o *options, v string) error {
		return add(&o.source.Definitions, preprocess.Definition{Text: v, Undefine: true})
	}},
	{"-I", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.Dirs, v) }},
	{"-iquote", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.QuoteDirs, v) }},
	{"-isystem", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.SystemDirs, v) }},
	{"-idirafter", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.AfterDirs, v) }},
	{"-include", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.IncludeFiles, v) }},
	{"-imacros", joinedOrSeparate, func(o *options, v string) error { return add(&o.source.MacroFiles, v) }},
	{"-nostdinc", bare, func(o *options, _ string) error { return set(&o.source.NoStandard, true) }},
	{"-undef", bare, func(o *options, _ string) error { return set(&o.source.NoPredefined, true) }},
	{"-trigraphs", bare, func(o *options, _ string) error { return set(&o.source.Trigraphs, true) }},
	{"-P", bare, func(o *options, _ string) error { return set(&o.format.NoMarkers, true) }},
	{"-dD", bare, func(o *options, _ string) error { return set(&o.format.Definitions, true) }},
	{"-dM", bare, func(o *options, _ string) error { return set(&o.macros, true) }},
	{"-fmacro-prefix-map= -ffile-prefix-map=", joined, func(o *options, v string) error { return add(&o.prefixes, v) }},
	{"-Wp,", joined, ignore}, // parse reads what it holds
	{"-M -MM -MD -MMD", bare, (*options).setRule},
	{"-MF", joinedOrSeparate, func(o *options, v string) error { return set(&o.rule.path, v) }},
	{"-MT", joinedOrSeparate, func(o *options, v string) error { return add(&o.rule.targets, v) }},
	{"-MQ", joinedOrSeparate, func(o *options, v string) error { return add(&o.rule.targets, quoteForMake(v)) }},
	{"-MP", bare, func(o *options, _ string) error { return set(&o.rule.phony, true) }},
	{"-MG", bare, func(o *options, _ string) error { return set(&o.source.AllowMissing, true) }},

	// The language and its diagnostics.
	{"-std= --std=", joined, (*options).setStandard},
	{"-ansi", bare, func(o *options, _ string) error { return o.setStandard("c89") }},
	{"-w", bare, func(o *options, _ string) error { return set(&o.source.Diagnostics.NoWarnings, true) }},
	{"-W", joined, (*options).setWarning},
	{"-fmax-errors=", joined, (*options).setMaxErrors},

	// The code.
	{"-O", joined, (*options).setLevel},
	{"-g", joined, (*options).setDebug},
	{"-f", joined, (*options).setFeature},
	{"-m", joined, func(o *options, v string) error { return add(&o.machineFlags, v) }},
	{"-fPIC -fpic", bare, func(o *options, _ string) error { return set(&o.pic, forLibrary) }},
	{"-fPIE -fpie", bare, func(o *options, _ string) error { return set(&o.pic, forPIE) }},
	{"-fno-PIC -fno-pic -fno-PIE -fno-pie", bare, func(o *options, _ string) error { return set(&o.pic, forFixedAddress) }},
	{"-fvisibility=", joined, (*options).setVisibility},
	{"-ffp-contract=", joined, func(_ *options, v string) error { return choose(new(string), v, "off", "on", "fast") }},
	{"-fprofile-generate", bare, profileFlag(generateProfile, false)},
	{"-fprofile-generate=", joined, profileFlag(generateProfile, true)},
	{"-fprofile-use", bare, profileFlag(useProfile, false)},
	{"-fprofile-use=", joined, profileFlag(useProfile, true)},
	{"-fno-profile-generate -fno-profile-use", bare, profileFlag(noProfile, false)},
	{"-fprofile-correction -fprofile-partial-training", bare, ignore}, // hone always allows for both
	{"-pthread", bare, func(o *options, _ string) error { return set(&o.threads, true) }},
	{"-Wa,", joined, func(o *options, v string) error { return add(&o.assemblerFlags, strings.Split(v, ",")...) }},
	{"-Xassembler", separate, func(o *options, v string) error { return add(&o.assemblerFlags, v) }},

	// The linker.
	{"-l", joinedOrSeparate, func(o *options, v string) error { return add(&o.inputs, input{"-l" + v, linkerFlag}) }},
	{"-L", joinedOrSeparate, func(o *options, v string) error { return add(&o.link.dirs, v) }},
	{"-Wl,", joined, func(o *options, v string) error { return o.passToLinker(strings.Split(v, ",")...) }},
	{"-Xlinker", separate, func(o *options, v string) error { return o.passToLinker(v) }},
	{"-z", joinedOrSeparate, func(o *options, v string) error { return add(&o.link.flags, "-z", v) }},
	{"-T", joinedOrSeparate, func(o *options, v string) error { return add(&o.link.flags, "-T", v) }},
	{"-u", separate, func(o *options, v string) error { return add(&o.link.flags, "-u", v) }},
	{"-e", separate, func(o *options, v string) error { return add(&o.link.flags, "-e", v) }},
	{"-s", bare, func(o *options, v string) error { return add(&o.link.flags, v) }},
	{"-rdynamic", bare, func(o *options, _ string) error { return add(&o.link.flags, "-export-dynamic") }},
	{"-shared --shared", bare, func(o *options, _ string) error { return set(&o.link.shared, true) }},
	{"-static --static", bare, func(o *options, _ string) error { return set(&o.link.static, true) }},
	{"-static-pie", bare, func(o *options, _ string) error { return set(&o.link.staticPIE, true) }},
	{"-pie -no-pie", bare, func(o *options, v string) error { return set(&o.link.noPIE, v == "-no-pie") }},
	{"-r", bare, func(o *options, _ string) error { return set(&o.link.relocatable, true) }},
	{"-static-libgcc -shared-libgcc", bare, func(o *options, v string) error { return set(&o.link.staticGCC, v == "-static-libgcc") }},
	{"-nostartfiles -nodefaultlibs -nostdlib", bare, func(o *options, v string) error {
		o.link.noStart = o.link.noStart || v != "-nodefaultlibs"
		return set(&o.link.noLibraries, o.link.noLibraries || v != "-nostartfiles")
	}},
	{"-fuse-ld=", joined, func(o *options, v string) error { return choose(&o.link.flavor, v, "bfd", "gold", "lld", "mold") }},

	{"-pipe -pedantic --pedantic -no-canonical-prefixes", bare, ignore},
	{"--param=", joined, ignore},
	{"--param", separate, ignore},
	{"-p -pg --coverage -pedantic-errors -C -CC -I- -traditional -traditional-cpp -save-temps", bare, refuse},
	{"-specs= --specs=", joined, refuse},
}

// choose stores a value that must be among those allowed.
func choose(field *string, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return errors.New("expected one of: " + strings.Join(allowed, ", "))
	}
	return set(field, value)
}

func (o *options) stopAt(s stage) error { return set(&o.stage, min(o.stage, s)) }

func (o *options) passToLinker(args ...string) error {
	for _, arg := range args {
		o.inputs = append(o.inputs, input{arg, linkerFlag})
	}
	return nil
}

func (o *options) setLanguage(name string) error {
	l, ok := map[string]language{
		"none": bySuffix, "c": cSource, "c-header": cHeader, "cpp-output": preprocessedC,
		"assembler": assembly, "assembler-with-cpp": assemblyWithMacros,
	}[name]
	if !ok {
		return errors.New("only C and assembly can be compiled, not " + name)
	}
	return set(&o.language, l)
}

func (o *options) setStandard(name string) error {
	version, gnu := strings.CutPrefix(name, "gnu")
	if !gnu {
		version = strings.TrimPrefix(strings.TrimPrefix(name, "c"), "iso9899:")
	}
	year, ok := map[string]int{
		"89": 1989, "90": 1989, "1990": 1989, "199409": 1989, "99": 1999, "9x": 1999, "1999": 1999, "11": 2011, "1x": 2011, "2011": 2011,
		"17": 2017, "18": 2017, "2017": 2017, "2018": 2017, "23": 2023, "2x": 2023, "2024": 2023,
	}[version]
	if !ok || version == name {
		return errValue
	}
	return set(&o.source.Dialect, token.Dialect{Year: year, GNU: gnu})
}

// setWarning takes any name: most of gcc's warnings are ones that hone never gives.
func (o *options) setWarning(name string) error {
	d := &o.source.Diagnostics
	name, off := strings.CutPrefix(name, "no-")
	if name == "error-implicit-function-declaration" {
		name = strings.Replace(name, "-", "=", 1)
	}
	switch warning, isError := strings.CutPrefix(name, "error="); {
	case name == "error":
		d.WarningsAsErrors = !off
	case name == "fatal-errors" && !off:
		d.MaxErrors = 1
	case isError:
		if d.AsError[warning] = !off; !off {
			d.Enabled[warning] = true
		}
	default:
		d.Enabled[name] = !off
	}
	return nil
}

func (o *options) setMaxErrors(text string) error {
	const unlimited = 10000 // Past this, a list of errors serves nobody.
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return errValue
	}
	if n == 0 {
		n = unlimited
	}
	return set(&o.source.Diagnostics.MaxErrors, int(n))
}

func (o *options) setLevel(level string) error {
	if _, err := strconv.ParseUint(level, 10, 31); err != nil && !slices.Contains([]string{"", "s", "z", "g", "fast"}, level) {
		return errValue
	}
	return set(&o.level, level)
}

func (o *options) setDebug(kind string) error {
	switch kind = strings.TrimPrefix(kind, "gdb"); kind {
	case "", "0", "1", "2", "3", "dwarf", "dwarf-5", "line-tables-only":
		return set(&o.debug, kind != "0")
	case "z", "column-info", "no-column-info", "record-gcc-switches", "no-record-gcc-switches", "strict-dwarf", "no-strict-dwarf":
		return nil
	}
	return errors.New("debug information is always DWARF 5, in the object")
}

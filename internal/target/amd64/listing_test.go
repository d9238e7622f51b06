package amd64_test

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/target/amd64"
)

var (
	baseline = abi.Platform{Arch: abi.AMD64, Portable: true}
	modern   = abi.Platform{Arch: abi.AMD64, Features: abi.X86V3}
)

func TestEveryFormIsEncodedAsListed(t *testing.T) {
	for _, avx := range []bool{false, true} {
		t.Run(fmt.Sprint("avx=", avx), func(t *testing.T) {
			t.Parallel()
			checkTextAgainstBytes(t, amd64.SampleForms(avx))
		})
	}
}

type randomUnit struct{ *irgen.Program }

func (u randomUnit) NewTranslator() compile.Translator { return u.Build }

// listed is a function that was just compiled.
type listed struct {
	Symbol  ssa.Symbol
	Code    *codegen.Code
	Listing *codegen.Listing
}

// eachListing compiles a unit, and shows its functions one at a time.
func eachListing(t *testing.T, unit compile.Unit, options compile.Options, visit func(listed)) {
	t.Helper()
	inspector := compile.NewInspector(unit, options)
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		code, err := inspector.Compile(symbol)
		if err != nil {
			t.Fatal(err)
		}
		listing, err := inspector.List(true)
		if err != nil {
			t.Fatal(err)
		}
		visit(listed{symbol, code, listing})
	}
}

// function is a listing with the code that it is of.
type function struct {
	lines []codegen.Line
	code  []byte
}

func randomFunctions(t *testing.T, platform abi.Platform, programs uint64) (functions []function) {
	for seed := range programs {
		options := compile.Options{Platform: platform}
		if seed%4 == 3 {
			options.Level = compile.O0
		}
		eachListing(t, randomUnit{irgen.New(seed, irgen.Options{})}, options, func(r listed) {
			f := function{slices.Clone(r.Listing.Lines), bytes.Clone(r.Code.Bytes)}
			for i := range f.lines {
				f.lines[i].Bytes = bytes.Clone(f.lines[i].Bytes)
			}
			functions = append(functions, f)
		})
	}
	return functions
}

func instructions(functions []function) (lines []codegen.Line) {
	for _, f := range functions {
		for _, line := range f.lines {
			if line.Kind == codegen.InstLine {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestFunctionsAreEncodedAsListed(t *testing.T) {
	for _, platform := range []abi.Platform{baseline, modern} {
		t.Run(fmt.Sprintf("%+v", platform), func(t *testing.T) {
			t.Parallel()
			functions := randomFunctions(t, platform, 40)
			var code []byte
			for _, f := range functions {
				code = append(code, f.listedCode(t)...)
			}
			checkTextAgainstBytes(t, instructions(functions))
			insts, start := decode(t, code), 0
			for _, f := range functions {
				insts = f.checkReferences(t, insts, start)
				start += f.end()
			}
		})
	}
}

// end returns where the instructions end and the data begins.
func (f function) end() int {
	last := f.lines[len(f.lines)-1]
	return last.Offset + len(last.Bytes)
}

// listedCode checks that the lines cover the instructions exactly, and returns their bytes.
func (f function) listedCode(t *testing.T) (code []byte) {
	for _, line := range f.lines {
		if line.Offset != len(code) || (line.Kind == codegen.LabelLine) != (len(line.Bytes) == 0) {
			t.Fatalf("after %d bytes comes %+v", len(code), line)
		}
		if (line.Kind == codegen.InstLine) != (line.Cycles > 0) {
			t.Fatalf("wrong cycles in %+v", line)
		}
		code = append(code, line.Bytes...)
	}
	hasData := slices.ContainsFunc(f.lines, func(line codegen.Line) bool { return strings.Contains(line.Text, "rip + .L") })
	if !bytes.HasPrefix(f.code, code) || hasData != (len(f.code) > len(code)) {
		t.Fatalf("the lines hold\n% x\nand the code is\n% x", code, f.code)
	}
	return code
}

var (
	labelPattern       = regexp.MustCompile(`\.L\d+`)
	destinationPattern = regexp.MustCompile(`^j\w+ (0x\w+)|\[rip(?: ([-+] \d+))?\]`)
)

// checkReferences checks that padding does nothing, that branches land on their labels, and
// that all uses of a constant or a table agree on an aligned place in the data. The function's
// instructions are the first of insts, at the offset start. It returns the rest.
func (f function) checkReferences(t *testing.T, insts []decoded, start int) []decoded {
	places := map[string]int{}
	for _, line := range f.lines {
		if line.Kind == codegen.LabelLine {
			places[line.Label.String()] = line.Offset
		}
	}
	for _, line := range f.lines {
		end, label := line.Offset+len(line.Bytes), labelPattern.FindString(line.Text)
		for ; len(insts) > 0 && insts[0].offset < start+end; insts = insts[1:] {
			text := insts[0].text
			if line.Kind == codegen.PaddingLine && !strings.HasPrefix(text, "nop") {
				t.Fatalf("padding holds %q", text)
			}
			if label == "" {
				continue
			}
			match := destinationPattern.FindStringSubmatch(text)
			number, _ := strconv.ParseInt(match[1]+strings.ReplaceAll(match[2], " ", ""), 0, 0) // [rip] has none
			place := int(number) - start
			if match[1] == "" {
				place = end + int(number)
				if _, known := places[label]; !known && place >= f.end() && place < len(f.code) && place%4 == 0 {
					places[label] = place
				}
			}
			if want, known := places[label]; !known || place != want {
				t.Fatalf("%s at %#x refers to %#x, and the labels are %v", line.Text, line.Offset, place, places)
			}
		}
	}
	return insts
}

func TestBaselineCodeNeedsNoExtension(t *testing.T) {
	needsExtension := func(line codegen.Line) bool {
		isVEX := line.Bytes[0] == 0xC4 || line.Bytes[0] == 0xC5 // as is all of BMI but tzcnt
		return isVEX || strings.HasPrefix(line.Text, "lzcnt") || strings.HasPrefix(line.Text, "tzcnt") || strings.HasPrefix(line.Text, "movbe")
	}
	lines := instructions(randomFunctions(t, baseline, 150))
	if i := slices.IndexFunc(lines, needsExtension); i >= 0 {
		t.Errorf("x86-64-v2 has no %s", lines[i].Text)
	}
	if !slices.ContainsFunc(instructions(randomFunctions(t, modern, 10)), needsExtension) {
		t.Error("no extension was noticed in x86-64-v3 code either")
	}
}

func TestOmittingTextChangesNothingElse(t *testing.T) {
	unit := randomUnit{irgen.New(1, irgen.Options{})}
	inspector := compile.NewInspector(unit, compile.Options{Platform: modern})
	eachListing(t, unit, compile.Options{Platform: modern}, func(r listed) {
		if _, err := inspector.Compile(r.Symbol); err != nil {
			t.Fatal(err)
		}
		bare, err := inspector.List(false)
		if err != nil {
			t.Fatal(err)
		}
		for i := range r.Listing.Lines {
			r.Listing.Lines[i].Text = ""
		}
		if !reflect.DeepEqual(bare.Lines, r.Listing.Lines) {
			t.Errorf("without text the lines are\n%+v\nand with it\n%+v", bare.Lines, r.Listing.Lines)
		}
	})
}

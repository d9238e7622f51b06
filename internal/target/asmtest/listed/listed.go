// Package listed compiles functions for the tests of the back ends, and returns their listings.
// It is apart from asmtest because it imports every back end, so only their external tests can use it.
package listed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/ir"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
	"github.com/honejit/hone/internal/ssa/irtext"
	"github.com/honejit/hone/internal/target/asmtest"
)

func pointerOf(platform abi.Platform) ssa.Type { return ssa.IntOfSize(platform.Arch.PointerSize()) }

// Source returns the lines of all functions in some IR text.
func Source(t *testing.T, source string, platform abi.Platform, level compile.Level) (lines []codegen.Line) {
	t.Helper()
	unit, err := ir.ReadFor(source, pointerOf(platform))
	if err != nil {
		t.Fatal(err)
	}
	inspector := compile.NewInspector(unit, compile.Options{Platform: platform, Level: level, Verify: true})
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		if _, err := inspector.Compile(symbol); err != nil {
			t.Fatal(err)
		}
		listing, err := inspector.List(true)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, listing.Lines...)
	}
	return lines
}

// Random returns the instructions of some random programs that can be assembled alone.
// They show any operand that selection or emission lets past its field.
func Random(t *testing.T, platform abi.Platform, programs uint64) (lines []codegen.Line) {
	t.Helper()
	for seed := range programs {
		var source strings.Builder
		for _, f := range irgen.New(seed, irgen.Options{Pointer: pointerOf(platform)}).Funcs() {
			fmt.Fprintln(&source, irtext.Print(f))
		}
		for _, line := range Source(t, source.String(), platform, compile.Level(seed%2)) {
			if line.Kind == codegen.InstLine && !asmtest.RefersOutside(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// Package handmade has a few functions in machine code, so that the runtime can
// be tested apart from the compiler, and with code that no compiler should make.
//
// A line of a listing holds an instruction's bytes or a directive, and then a comment:
//
//	func NAME     starts a function
//	depth N       adds a frame step
//	faults TRAP   records the next instruction as a trap site
//	called TRAP   records the call before it as one
package handmade

import (
	"embed"
	"encoding/hex"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
)

//go:embed *.txt
var listings embed.FS

// Image returns the functions for this CPU and their names, or skips the test if there are none.
func Image(t testing.TB) (image *compile.Image, names []string) {
	t.Helper()
	listing, err := listings.ReadFile(runtime.GOARCH + ".txt")
	if err != nil {
		t.Skip("no machine code runs on " + runtime.GOARCH)
	}
	image = new(compile.Image)
	for line := range strings.Lines(string(listing)) {
		line, _, _ = strings.Cut(line, ";")
		word, operand, _ := strings.Cut(strings.TrimSpace(line), " ")
		if word == "func" {
			names = append(names, operand)
		}
		if err := assemble(image, word, operand); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
	}
	return image, names
}

func assemble(image *compile.Image, word, operand string) (err error) {
	here := uint32(len(image.Text))
	switch word {
	case "func":
		image.Funcs = append(image.Funcs, compile.Span{Start: here})
	case "depth":
		var depth int
		depth, err = strconv.Atoi(operand)
		image.Frames = append(image.Frames, codegen.FrameStep{Offset: here, Depth: uint32(depth)})
	case "faults":
		image.Traps = append(image.Traps, codegen.TrapSite{Offset: here, Code: trapNamed(operand)})
	case "called":
		image.Traps = append(image.Traps, codegen.TrapSite{Offset: here - 1, Code: trapNamed(operand)})
	default:
		image.Text, err = hex.AppendDecode(image.Text, []byte(word))
		image.Funcs[len(image.Funcs)-1].End = uint32(len(image.Text))
	}
	return err
}

func trapNamed(name string) (code ssa.TrapCode) {
	for code.String() != name {
		code++
	}
	return code
}

package compile

import "github.com/honejit/hone/internal/codegen"

// Image is the machine code of a unit, linked and position independent. Its
// tables hold no pointers, so that they can be mapped from a file.
type Image struct {
	Text  []byte // runs at any address that is a multiple of 64
	Funcs []Span // by symbol, which is also the order in Text

	// Offsets in these tables count from the start of Text, and ascend.
	Traps   []codegen.TrapSite
	Frames  []codegen.FrameStep
	Inlined []codegen.InlineStep
}

// Span is where a function lies in Text. Its entry point is Start.
type Span struct {
	Start, End uint32
}

package compile

import (
	"errors"
	"math"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/dense"
)

// codeStore keeps a worker's results in a few large blocks.
type codeStore struct {
	bytes   dense.Arena[byte]
	relocs  dense.Arena[codegen.Reloc]
	traps   dense.Arena[codegen.TrapSite]
	frames  dense.Arena[codegen.FrameStep]
	inlined dense.Arena[codegen.InlineStep]
	unwind  dense.Arena[codegen.UnwindStep]
}

func (s *codeStore) keep(code *codegen.Code) codegen.Code {
	return codegen.Code{
		Bytes: s.bytes.Clone(code.Bytes), Align: code.Align,
		Relocs: s.relocs.Clone(code.Relocs), Traps: s.traps.Clone(code.Traps), Frames: s.frames.Clone(code.Frames),
		Inlined: s.inlined.Clone(code.Inlined), Unwind: s.unwind.Clone(code.Unwind), DataOffset: code.DataOffset, HasAssembly: code.HasAssembly,
	}
}

// link places the functions in the order of their symbols, and completes their references to each other.
func link(functions []codegen.Code, encoding codegen.Encoding) (*Image, error) {
	if err := codegen.AddVeneers(functions, encoding); err != nil {
		return nil, err
	}
	image := &Image{Funcs: make([]Span, len(functions))}
	var size, traps, frames int
	for i := range functions {
		code := &functions[i]
		if len(code.Unwind) > 0 {
			return nil, errors.New("a function of the C convention can only be part of an object file")
		}
		start := size + -size&(code.Align-1)
		if size = start + len(code.Bytes); size > math.MaxInt32 {
			return nil, codegen.ErrTooLarge
		}
		image.Funcs[i] = Span{uint32(start), uint32(size)}
		traps, frames = traps+len(code.Traps), frames+len(code.Frames)
	}
	image.Text = make([]byte, size)
	image.Traps, image.Frames = make([]codegen.TrapSite, 0, traps), make([]codegen.FrameStep, 0, frames)
	for i := range functions {
		code, start := &functions[i], image.Funcs[i].Start
		copy(image.Text[start:], code.Bytes)
		for _, reloc := range code.Relocs {
			at := int(start + reloc.Offset)
			if !encoding.Patch(image.Text[at:], reloc.Kind, int(image.Funcs[reloc.Symbol].Start)-at) {
				return nil, codegen.ErrTooLarge
			}
		}
		for _, site := range code.Traps {
			site.Offset += start
			image.Traps = append(image.Traps, site)
		}
		for _, step := range code.Frames {
			step.Offset += start
			image.Frames = append(image.Frames, step)
		}
		for _, step := range code.Inlined {
			step.Offset += start
			image.Inlined = append(image.Inlined, step)
		}
	}
	return image, nil
}

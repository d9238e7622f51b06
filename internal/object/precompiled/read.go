package precompiled

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/abi"
)

// The reasons for refusing a file.
var (
	ErrNotPrecompiled = errors.New("not a precompiled file")
	ErrDamaged        = errors.New("damaged precompiled file")
)

// File is a precompiled file. Its slices are parts of the bytes that were parsed.
type File struct {
	Module []byte
	Code   *Code // nil if another build of the compiler wrote the file
}

// Code is a compile.Image as it lies in a file. The tables' rows have the
// layout that Go gives the image's on a little-endian machine.
type Code struct {
	Platform                            abi.Platform
	Funcs, Traps, Frames, Inlined, Text []byte
}

// HasMagic reports whether data starts as a precompiled file does. Eight bytes are enough to tell.
func HasMagic(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Parse checks that data is an intact precompiled file and finds its parts. The
// check is against accidents: whoever can write the file can make it run anything.
func Parse(data []byte) (*File, error) {
	if !HasMagic(data) {
		return nil, ErrNotPrecompiled
	}
	var start preamble
	if _, err := binary.Decode(data, byteOrder, &start); err != nil {
		return nil, fmt.Errorf("%w: it ends after %d bytes", ErrDamaged, len(data))
	}
	if start.Size != uint64(len(data)) {
		return nil, fmt.Errorf("%w: it has %d bytes rather than %d", ErrDamaged, len(data), start.Size)
	}
	if start.Checksum != checksum(0, data[checksumEnd:]) {
		return nil, fmt.Errorf("%w: wrong checksum", ErrDamaged)
	}

	p := parser{data: data}
	file := &File{Module: p.section(start.Module, 1)}
	if start.Version == version {
		file.Code = p.code()
	}
	if p.failed {
		return nil, fmt.Errorf("%w: a section is out of place", ErrDamaged)
	}
	return file, nil
}

type parser struct {
	data   []byte
	failed bool
}

func (p *parser) code() *Code {
	var h header
	if _, err := binary.Decode(p.data[preambleSize:], byteOrder, &h); err != nil {
		p.failed = true
		return nil
	}
	if h.Build != buildIdentity() {
		return nil
	}
	return &Code{
		Platform: abi.Platform{
			Arch:     abi.Arch(bytes.TrimRight(h.Arch[:], "\x00")),
			Features: abi.Features(h.Features),
			Portable: h.Portable != 0,
		},
		Funcs:   p.section(h.Funcs, recordSize),
		Traps:   p.section(h.Traps, recordSize),
		Frames:  p.section(h.Frames, recordSize),
		Inlined: p.section(h.Inlined, recordSize),
		Text:    p.section(h.Text, 1),
	}
}

// section returns the bytes of s, whose offset and size must be multiples of unit.
func (p *parser) section(s section, unit uint64) []byte {
	size := uint64(len(p.data))
	if s.Offset > size || s.Size > size-s.Offset || s.Offset%unit != 0 || s.Size%unit != 0 {
		p.failed = true
		return nil
	}
	end := s.Offset + s.Size
	return p.data[s.Offset:end:end]
}

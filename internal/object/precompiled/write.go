package precompiled

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
)

// Encode returns the file for an image that was compiled from module for platform.
func Encode(module []byte, platform abi.Platform, image *compile.Image) []byte {
	tables := recordSize * (len(image.Funcs) + len(image.Traps) + len(image.Frames) + len(image.Inlined))
	e := make(encoder, preambleSize+headerSize, 2*textAlign+len(module)+tables+len(image.Text))

	start := preamble{Magic: [len(magic)]byte([]byte(magic)), Version: version, Module: e.bytes(module, 1)}
	h := header{Build: buildIdentity(), Features: uint32(platform.Features)}
	copy(h.Arch[:], platform.Arch)
	if platform.Portable {
		h.Portable = 1
	}
	h.Funcs = e.table(len(image.Funcs), func(i int) (uint32, uint32) {
		return image.Funcs[i].Start, image.Funcs[i].End
	})
	h.Traps = e.table(len(image.Traps), func(i int) (uint32, uint32) {
		return image.Traps[i].Offset, uint32(image.Traps[i].Code)
	})
	h.Frames = e.table(len(image.Frames), func(i int) (uint32, uint32) {
		return image.Frames[i].Offset, image.Frames[i].Depth
	})
	h.Inlined = e.table(len(image.Inlined), func(i int) (uint32, uint32) {
		return image.Inlined[i].Offset, uint32(image.Inlined[i].Callee)
	})
	h.Text = e.bytes(image.Text, textAlign)
	start.Size = uint64(len(e))

	// Neither can fail: both types have fixed sizes, for which there is room.
	_, _ = binary.Encode(e, byteOrder, &start)
	_, _ = binary.Encode(e[preambleSize:], byteOrder, &h)
	seal(e)
	return e
}

func seal(file []byte) { byteOrder.PutUint32(file[len(magic):], checksum(0, file[checksumEnd:])) }

type encoder []byte

func (e *encoder) align(unit int) uint64 {
	*e = append(*e, make([]byte, -len(*e)&(unit-1))...)
	return uint64(len(*e))
}

func (e *encoder) bytes(data []byte, unit int) section {
	s := section{e.align(unit), uint64(len(data))}
	*e = append(*e, data...)
	return s
}

func (e *encoder) table(rows int, row func(int) (uint32, uint32)) section {
	s := section{e.align(recordSize), uint64(rows) * recordSize}
	for i := range rows {
		first, second := row(i)
		*e = byteOrder.AppendUint32(byteOrder.AppendUint32(*e, first), second)
	}
	return s
}

// WriteFile puts what Encode returned at path in one step, so that nobody sees
// half a file, and a process that has mapped the old one keeps its contents.
// A device or a pipe is written to rather than replaced.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	temporary := filepath.Join(filepath.Dir(path), ".hone-"+rand.Text())
	err := os.WriteFile(temporary, data, 0o666)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
		return &os.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}

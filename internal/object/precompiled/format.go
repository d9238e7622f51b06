// Package precompiled reads and writes the file that hone compile makes: machine
// code laid out to be mapped, with the module it came from. docs/runtime.md has the format.
package precompiled

import (
	"encoding/binary"
	"hash/crc32"
)

// magic cannot begin a WebAssembly module or a text, and shows damage by newline conversion.
const magic = "\x89hone\r\n\x1a"

// version numbers the layout of what follows the module.
const version = 1

// preamble starts the file. Every release must keep its layout and meaning, so
// that it can check any other release's file and find the module in it.
type preamble struct {
	Magic    [len(magic)]byte
	Checksum uint32 // CRC-32C of every byte after this field
	Version  uint32
	Size     uint64 // of the file
	Module   section
}

// header follows the preamble in files of this version.
type header struct {
	Build    [32]byte
	Arch     [16]byte // padded with zeros
	Features uint32
	Portable uint32

	Funcs, Traps, Frames, Inlined, Text section
}

type section struct{ Offset, Size uint64 }

const (
	checksumEnd  = len(magic) + 4
	preambleSize = 40
	headerSize   = 136

	// recordSize is the size and the alignment of a row of each table.
	recordSize = 8
	// textAlign is a multiple of the common page sizes.
	textAlign = 16 << 10
)

var byteOrder = binary.LittleEndian

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

package native

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
)

// Code is executable memory, which is never writable at the same address. Its owner calls Free.
type Code struct {
	text []byte
	file *File // that text is part of, if any

	writable []byte // the other view of a CodeHeap
}

// CanRun reports whether this process can run generated code: there are ways in
// and out for its CPU, and the system grants executable memory.
func CanRun() bool { return canRun() }

var canRun = sync.OnceValue(func() bool {
	if !canEnter || forbidsUnsignedCode() {
		return false
	}
	code, err := NewCode(nil)
	if err == nil {
		code.Free()
	}
	return err == nil
})

// NewCode returns an executable copy of text, aligned to a page.
func NewCode(text []byte) (*Code, error) {
	size := max(len(text), 1)
	pages, err := allocateResident(size)
	if err != nil {
		return nil, fmt.Errorf("allocate memory for code: %w", err)
	}
	copy(pages, text)
	if err := makeExecutable(pages); err != nil {
		release(pages)
		return nil, fmt.Errorf("make code executable: %w", err)
	}
	return &Code{text: pages}, nil
}

// Address returns the address of the first byte.
func (c *Code) Address() uint64 { return addressOf(c.text) }

// Free gives the memory back. None of the code may be running.
func (c *Code) Free() {
	if c.file == nil {
		release(c.text)
	}
	release(c.writable)
	*c = Code{}
}

// File is the contents of a file, mapped where the system allows. They are
// released once neither the File nor Code made from it is reachable.
type File struct {
	data   []byte
	mapped bool
}

// OpenFile maps or reads a file.
func OpenFile(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return MapFile(file)
}

// MapFile maps or reads a file that is open. It may be closed afterwards.
func MapFile(file *os.File) (*File, error) {
	if m := mapFile(file); m.pages != nil {
		m.count(1)
		f := &File{data: m.pages, mapped: true}
		runtime.AddCleanup(f, mapping.release, m)
		return f, nil
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return CopyFile(data), nil
}

// CopyFile returns a File with a copy of data.
func CopyFile(data []byte) *File {
	aligned := NewBlock(len(data)).Bytes()[:len(data)]
	copy(aligned, data)
	return &File{data: aligned}
}

// Bytes returns the contents, aligned to 8. They are read-only, and do not keep f reachable.
func (f *File) Bytes() []byte { return f.data }

// Code makes a part of Bytes executable: in place if it can, or else as a copy.
func (f *File) Code(text []byte) (*Code, error) {
	defer runtime.KeepAlive(f)
	if f.mapped && len(text) > 0 && runInPlace(text) {
		return &Code{text: text, file: f}, nil
	}
	return NewCode(text)
}

//go:build !linux && !darwin

package vfs

import (
	"context"
	"os"
	"time"
)

// MountHost opens a folder of the host.
func MountHost(path string, readOnly bool) (*Dir, error) { return MountRoot(path, readOnly) }

// borrow returns a File that uses file and leaves it open.
func borrow(file *os.File) File {
	var kind FileType
	if info, err := file.Stat(); err == nil {
		kind = typeOfMode(info.Mode())
	}
	if kind == RegularFile {
		return borrowedFile{osFile{fsFile: &fsFile{basicFile: basicFile{kind: kind}, file: file}, host: file}}
	}
	return borrowedStream{&reader{basicFile: basicFile{kind: kind}, source: file}, file}
}

type borrowedFile struct{ osFile }

func (borrowedFile) Close() Errno { return OK }

type borrowedStream struct {
	*reader
	host *os.File
}

func (s borrowedStream) Write(_ context.Context, buffers [][]byte) (int, Errno) {
	return eachBuffer(buffers, s.host.Write)
}

// hostPoll is always empty here: no file has a descriptor to poll.
type hostPoll struct{}

func (*hostPoll) add(int, int, bool)                        {}
func (*hostPoll) isEmpty() bool                             { return true }
func (*hostPoll) wait([]Watch, time.Duration) (bool, Errno) { return false, OK }

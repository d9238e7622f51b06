package vfs

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"
)

// Input returns a file that reads from r, or is empty if r is nil. Closing it leaves r open.
func Input(r io.Reader) File {
	switch r := r.(type) {
	case nil:
		return &reader{source: strings.NewReader(""), neverBlocks: true}
	case *os.File:
		return guardedFile{borrow(r), EPERM}
	case *bytes.Reader, *bytes.Buffer, *strings.Reader:
		return &reader{source: r, neverBlocks: true}
	}
	return &reader{source: r}
}

// Output returns a file that writes to w, or discards if w is nil. Closing it leaves w open.
func Output(w io.Writer) File {
	switch w := w.(type) {
	case nil:
		return &writer{sink: io.Discard}
	case *os.File:
		return guardedFile{borrow(w), EPERM}
	}
	return &writer{sink: w}
}

// writer is a stream that writes to an io.Writer.
type writer struct {
	basicFile
	sink io.Writer
}

func (w *writer) Write(_ context.Context, buffers [][]byte) (int, Errno) {
	return eachBuffer(buffers, w.sink.Write)
}

// reader is a stream that reads from an io.Reader.
//
// A Read can be neither interrupted nor asked whether it would block. Where
// that matters it runs on a goroutine, into a buffer of our own, since it may
// outlive the guest's memory.
type reader struct {
	basicFile
	source      io.Reader
	neverBlocks bool

	filled  chan struct{} // not nil from the start of a background read until its end is seen
	storage []byte        // these three belong to the goroutine while filled is not nil
	unread  []byte
	err     error // to report after unread
}

const (
	maxReadAhead  = 64 << 10
	pollReadAhead = 4 << 10
)

func (r *reader) Read(ctx context.Context, buffers [][]byte) (int, Errno) {
	if r.neverBlocks {
		return eachBuffer(buffers, r.source.Read)
	}
	if r.isIdle() {
		if ctx.Done() == nil && r.flags&Nonblock == 0 {
			n, err := readSome(r.source, buffers[0])
			return transferred(n, readErrno(err))
		}
		r.fill(min(totalSize(buffers), maxReadAhead))
	}
	if errno := await(ctx, r, false); errno != OK {
		return 0, errno
	}
	if len(r.unread) == 0 {
		errno := readErrno(r.err)
		r.err = nil
		return 0, errno
	}
	total := 0
	for _, buffer := range buffers {
		total += copy(buffer, r.unread[total:])
	}
	r.unread = r.unread[total:]
	return total, OK
}

func (r *reader) isIdle() bool { return r.filled == nil && len(r.unread) == 0 && r.err == nil }

// fill starts a background read.
func (r *reader) fill(size int) {
	filled := make(chan struct{})
	r.filled = filled
	r.storage = slices.Grow(r.storage[:0], size)[:size]
	go func() {
		defer close(filled)
		n, err := readSome(r.source, r.storage)
		r.unread, r.err = r.storage[:n], err
	}()
}

func (r *reader) readiness(write bool) readiness {
	if write || r.neverBlocks {
		return readiness{}
	}
	if r.isIdle() {
		r.fill(pollReadAhead)
	}
	if r.filled != nil {
		select {
		case <-r.filled:
			r.filled = nil
		default:
			return readiness{filled: r.filled}
		}
	}
	return readiness{hangup: r.err == io.EOF}
}

// readSome reads at least a byte, or fails: to a guest, no bytes means the end.
func readSome(r io.Reader, buffer []byte) (int, error) {
	const patience = 100
	for range patience {
		if n, err := r.Read(buffer); n > 0 || err != nil {
			return n, err
		}
	}
	return 0, io.ErrNoProgress
}

func readErrno(err error) Errno {
	if err == io.EOF {
		return OK
	}
	return errnoOf(err)
}

// eachBuffer reads or writes buffers in turn, until one falls short.
func eachBuffer(buffers [][]byte, transfer func([]byte) (int, error)) (int, Errno) {
	total := 0
	for _, buffer := range buffers {
		n, err := transfer(buffer)
		total += n
		if err != nil || n < len(buffer) {
			return transferred(total, readErrno(err))
		}
	}
	return total, OK
}

func totalSize(buffers [][]byte) int {
	total := 0
	for _, buffer := range buffers {
		total += len(buffer)
	}
	return total
}

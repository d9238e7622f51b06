// Package infile reads the files that users name, which may be huge, endless or stalled.
package infile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	maxFile   = 1 << 30
	maxStream = 512 << 20 // of a pipe or device, which may never end
)

var errLongStream = errors.New("more than 512 MiB, which is the limit for a pipe or device")

// Read reads a whole file. A pipe may stall, so it is read in the background until ctx ends.
func Read(ctx context.Context, path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if info.Size() > maxFile {
			return nil, fmt.Errorf("%d bytes, and the limit is %d", info.Size(), maxFile)
		}
		return os.ReadFile(path)
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readStream(path)
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readStream(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxStream+1))
	if len(data) > maxStream {
		return nil, errLongStream
	}
	return data, err
}

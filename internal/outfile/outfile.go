// Package outfile writes the files that commands produce.
package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write writes a file completely or not at all. It replaces the file
// rather than rewriting it, which also spares any process that has it mapped.
func Write(path string, data []byte) error {
	const mode = 0o666
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode) // a device or pipe must not be replaced
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Not os.CreateTemp, whose files only their owner can read.
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".hone-%x", rand.Uint64()))
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return errors.Unwrap(err) // without the draft's name
	}
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Close()); err == nil {
		err = os.Rename(name, path)
	}
	if err != nil {
		_ = os.Remove(name) // the first error says more
	}
	return cmp.Or(errors.Unwrap(err), err)
}

// Same reports whether two paths name one file that exists.
func Same(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

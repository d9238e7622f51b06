//go:build !linux && !darwin && !windows

package native

import "errors"

// Here pages come from Go's heap, and only the interpreter runs.

func reserve(size int) ([]byte, error) { return NewBlock(size).Bytes(), nil }

func commit([]byte) error { return nil }

func makeExecutable([]byte) error { return errors.ErrUnsupported }

func flushInstructions([]byte) {}

func release([]byte) {}

func trim(pages []byte, _, _ int) []byte { return pages }

func addressSpaceCapped() bool { return false }

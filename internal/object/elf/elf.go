// Package elf writes relocatable ELF objects.
package elf

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/object"
)

// ErrNeedsAssembler is the error for a file with assembly in it, which must go
// through package asmtext and the system's assembler instead.
var ErrNeedsAssembler = errors.New("the unit has assembly text")

// Compile compiles a file into the bytes of an object.
func Compile(ctx context.Context, file *object.File, options compile.Options) ([]byte, error) {
	return nil, errors.ErrUnsupported
}

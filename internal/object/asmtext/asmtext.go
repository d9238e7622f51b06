// Package asmtext writes an object as text for the GNU assembler.
package asmtext

import (
	"context"
	"errors"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/object"
)

// Compile compiles a file into assembly text.
func Compile(ctx context.Context, file *object.File, options compile.Options) ([]byte, error) {
	return nil, errors.ErrUnsupported
}

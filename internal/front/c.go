package front

import (
	"errors"
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/front/c"
	"github.com/honejit/hone/internal/front/c/lower"
	"github.com/honejit/hone/internal/front/c/token"
)

// cUnit is a C file that remembers where its functions were written.
type cUnit struct {
	*lower.Unit
	files *token.FileSet
}

// readC reads a source with the default flags, or one that is already preprocessed.
func readC(path string, source []byte, platform abi.Platform) (compile.Unit, error) {
	if !abi.HasC(platform.Arch) {
		return nil, errors.New("the only targets for C are amd64 and arm64")
	}
	var options c.Options
	options.Preprocess.Arch, options.Preprocess.Preprocessed = platform.Arch, extension(path) == ".i"
	t, err := c.Translate(path, string(source), options)
	if err != nil {
		return nil, errors.Join(err, errors.New(strings.TrimSpace(t.Diags.String())))
	}
	return cUnit{t.Object.Unit.(*lower.Unit), t.Files}, nil
}

// Locate makes the unit a [compile.Locator].
func (u cUnit) Locate(err error) error {
	if unsupported, ok := errors.AsType[*lower.Error](err); ok {
		return errors.New(u.files.Position(unsupported.Pos).String() + ": " + unsupported.Message)
	}
	return err
}

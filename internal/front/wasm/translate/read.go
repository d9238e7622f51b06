package translate

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/text"
)

// Read returns the unit of a module in the binary or the text format. The unit
// aliases a binary, which must not change.
func Read(source []byte, platform abi.Platform) (unit *Unit, err error) {
	binary, err := Binary(source)
	if err != nil {
		return nil, err
	}
	m, err := decode.Module(binary)
	if err == nil {
		unit, err = New(m, platform)
	}
	if err != nil {
		return nil, Locate(source, err)
	}
	unit.Binary = binary
	return unit, nil
}

// Binary returns a module in the binary format: source itself, unless that is text.
func Binary(source []byte) ([]byte, error) {
	if isText(source) {
		return text.Assemble(source)
	}
	return source, nil
}

// Locate gives an error from compiling source its line and column, if source is text.
func Locate(source []byte, err error) error {
	if isText(source) {
		return text.Locate(source, err)
	}
	return err
}

// isText leaves to the decoder whatever could be a binary that was cut short.
func isText(source []byte) bool { return len(source) > 0 && source[0] != 0 }

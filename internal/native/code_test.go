package native

import (
	"bytes"
	"testing"

	"github.com/honejit/hone/internal/testenv"
)

// Small programs may share a mapping, and there are enough here for several.
func TestFreeingCodeLeavesItsNeighbours(t *testing.T) {
	if !CanRun() {
		testenv.Missing(t, "executable memory")
	}
	textOf := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 1+i*i) }
	codes := make([]*Code, 80)
	for i := range codes {
		var err error
		if codes[i], err = NewCode(textOf(i)); err != nil {
			t.Fatal(err)
		}
	}
	for _, first := range []int{0, 1} {
		for i := first; i < len(codes); i += 2 {
			if !bytes.HasPrefix(codes[i].text, textOf(i)) {
				t.Errorf("program %d has changed", i)
			}
			codes[i].Free()
		}
	}
}

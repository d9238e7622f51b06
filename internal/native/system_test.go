//go:build linux && (amd64 || (arm64 && !android))

package native

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// mappingAt returns the line of the kernel's map that holds an address.
func mappingAt(t *testing.T, address uint64) string {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip(err)
	}
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= address && address < end {
			return line
		}
	}
	return ""
}

func TestCodeIsNeverWritable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(path, make([]byte, 2*page), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range []int{page, page + 64} { // the second cannot be run in place
		code, err := file.Code(file.Bytes()[offset:])
		if err != nil {
			t.Fatal(err)
		}
		mapping := mappingAt(t, code.Address()) // an emulator only reads it
		if !regexp.MustCompile(" r-.p ").MatchString(mapping) || strings.Contains(mapping, path) != (code.file != nil) {
			t.Errorf("the code is in %s", mapping)
		}
		code.Free()
	}
}

func TestAsyncPreemptionOff(t *testing.T) {
	for godebug, want := range map[string]bool{
		"":                                    false,
		"asyncpreemptoff=1":                   true,
		"gctrace=1,asyncpreemptoff=2":         true,
		"asyncpreemptoff=1,asyncpreemptoff=0": false,
		"xasyncpreemptoff=1":                  false,
	} {
		if got := asyncPreemptionOff(godebug); got != want {
			t.Errorf("%q: %t", godebug, got)
		}
	}
}

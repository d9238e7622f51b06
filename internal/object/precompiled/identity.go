package precompiled

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

const modulePath = "github.com/honejit/hone"

// buildIdentity tells builds of the compiler apart. Code is only run by the
// build that made it, since the runtime's contract may change with any edit.
var buildIdentity = sync.OnceValue(func() [sha256.Size]byte {
	name := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		name = sourceIdentity(info)
	}
	if name == "" {
		name = executableIdentity()
	}
	return sha256.Sum256([]byte(name))
})

// Build identifies the build of the compiler whose code this process writes and runs.
func Build() [sha256.Size]byte { return buildIdentity() }

// sourceIdentity names the compiler's source if a version pins it, and so is
// the same for the command and for every program built with the same library.
func sourceIdentity(info *debug.BuildInfo) string {
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path != modulePath {
			continue
		}
		if module.Replace != nil {
			module = module.Replace
		}
		return module.Sum // empty unless the module was downloaded
	}
	return ""
}

// executableIdentity changes whenever the running program does. Hashing all of
// it would add milliseconds to every start, but its head holds such a hash: Go's build ID.
func executableIdentity() string {
	head, info, err := readExecutableHead()
	if err != nil {
		return rand.Text()
	}
	identity := fmt.Sprint(info.Size(), head)
	const elfNote, otherFormats = "\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""
	if !strings.Contains(head, elfNote) && !strings.Contains(head, otherFormats) {
		identity += fmt.Sprint(info.ModTime().UnixNano())
	}
	return identity
}

func readExecutableHead() (string, os.FileInfo, error) {
	// Linux has this name for the running program even after it is replaced.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable() // if it fails, so does Open
		if file, err = os.Open(path); err != nil {
			return "", nil, err
		}
	}
	defer func() { _ = file.Close() }() // it was only read
	head := make([]byte, 16<<10)
	if _, err := io.ReadFull(file, head); err != nil {
		return "", nil, err
	}
	info, err := file.Stat()
	return string(head), info, err
}

package precompiled

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"runtime/debug"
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

// executableIdentity changes whenever the running program is rebuilt. Hashing
// the program would add milliseconds to every start.
func executableIdentity() string {
	// Linux has this name for the running program even after it is replaced.
	info, err := os.Stat("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable() // if it fails, so does Stat
		info, err = os.Stat(path)
	}
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

package ir

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
)

// Error is a misuse of the builder.
type Error struct {
	Call    string // such as "Func.Add"
	File    string // the Go source that made the call
	Line    int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: ir.%s: %s", e.File, e.Line, e.Call, e.Message)
}

// site is the innermost frames of a stack, which reach out of this package.
type site []uintptr

func here() site {
	const maxDepth = 12
	frames := make(site, maxDepth)
	return frames[:runtime.Callers(2, frames)]
}

// errorf blames the call by which the stack last entered this package.
func (s site) errorf(format string, args ...any) error {
	err := &Error{Message: fmt.Sprintf(format, args...)}
	prefix := reflect.TypeFor[Error]().PkgPath() + "."
	for frames := runtime.CallersFrames(s); ; {
		frame, _ := frames.Next()
		name, isOurs := strings.CutPrefix(frame.Function, prefix)
		if !isOurs {
			err.File, err.Line = frame.File, frame.Line
			return err
		}
		err.Call = strings.NewReplacer("(*", "", ")", "", "[...]", "", "-fm", "").Replace(name)
	}
}

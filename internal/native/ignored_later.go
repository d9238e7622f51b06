//go:build linux && (amd64 || (arm64 && !android)) && go1.27

package native

import (
	"os/signal"
	"syscall"
)

func signalIgnored(number uint32) bool { return signal.Ignored(syscall.Signal(number)) }

package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/honejit/hone/internal/engine"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	mode := engine.Choose(engine.GuardPages)
	_, err := fmt.Printf("hone %s %s %s/%s (%v)\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, mode)
	return err
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

//go:build wazy

package main

import (
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"
	"github.com/samyfodil/wazy/imports/wasi_snapshot_preview1"
)

type (
	apiModule = api.Module
	goFunc    = api.GoFunc
)

var (
	newRuntime, newModuleConfig, newFSConfig = wazy.NewRuntime, wazy.NewModuleConfig, wazy.NewFSConfig

	instantiateWASI = wasi_snapshot_preview1.Instantiate
	oneI32          = []api.ValueType{api.ValueTypeI32}
)

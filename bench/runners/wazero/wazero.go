//go:build !wazy

package main

import (
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

type (
	apiModule = api.Module
	goFunc    = api.GoFunc
)

var (
	newRuntime, newModuleConfig, newFSConfig = wazero.NewRuntime, wazero.NewModuleConfig, wazero.NewFSConfig

	instantiateWASI = wasi_snapshot_preview1.Instantiate
	oneI32          = []api.ValueType{api.ValueTypeI32}
)

module github.com/honejit/hone/bench

go 1.26.0

require (
	github.com/alecthomas/kong v1.17.0
	github.com/bytecodealliance/wasmtime-go/v39 v39.0.1
	github.com/honejit/hone v0.0.0
	github.com/samyfodil/wazy v0.8.0
	github.com/tetratelabs/wazero v1.12.0
)

require golang.org/x/sys v0.51.0 // indirect

replace github.com/honejit/hone => ..

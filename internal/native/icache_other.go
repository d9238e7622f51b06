//go:build (linux || darwin) && !arm && !arm64 && !riscv64 && !loong64

package native

// flushInstructions has nothing to do: amd64 keeps its caches coherent, and other CPUs run no generated code.
func flushInstructions([]byte) {}

//go:build !riscv64.rva22u64

package engine

const builtForRVA22 = false

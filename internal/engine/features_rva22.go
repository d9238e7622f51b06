//go:build riscv64.rva22u64

package engine

// builtForRVA22 says that GORISCV64 names a profile with Zba and Zbb. Linux reports them only from version 6.5 on.
const builtForRVA22 = true

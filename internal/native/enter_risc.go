//go:build riscv64 || loong64

package native

// The size of the poll routine's frame, and where it has the link register.
const pollFrame, pollLink = (16 + 32) * 8, 0

package native

import "golang.org/x/sys/unix"

// riscvFlushICache is the system call. Only the kernel can reach the other cores, to which a thread may move.
const riscvFlushICache = unix.SYS_ARCH_SPECIFIC_SYSCALL + 15

// flushInstructions makes instruction fetches see what was written to text.
func flushInstructions(text []byte) {
	start := uintptr(addressOf(text))
	_, _, _ = unix.Syscall(riscvFlushICache, start, start+uintptr(len(text)), 0) // it fails only for unknown flags
}

package native

import "golang.org/x/sys/unix"

// flushInstructions makes instruction fetches see what was written to text. Only the kernel may maintain the caches.
func flushInstructions(text []byte) {
	const cacheflush = 0xF0002
	start := uintptr(addressOf(text))
	_, _, _ = unix.Syscall(cacheflush, start, start+uintptr(len(text)), 0) // it fails only for pages that are not mapped
}

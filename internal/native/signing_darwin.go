package native

import (
	"os"
	"regexp"
	"syscall"
	"unsafe"
)

// forbidsUnsignedCode reports whether the process has the hardened runtime, but no entitlement
// to run code that is not signed. It would be granted executable pages, and killed for running them.
func forbidsUnsignedCode() bool {
	const (
		getStatus, getEntitlements = 0, 7 // operations of csops
		hardenedRuntime            = 0x10000
		entitled                   = `<key>com\.apple\.security\.cs\.(allow-unsigned-executable-memory|disable-executable-page-protection)</key>\s*<true`
	)
	var status uint32
	if !askOfSignature(getStatus, unsafe.Pointer(&status), unsafe.Sizeof(status)) || status&hardenedRuntime == 0 {
		return false
	}
	list := new([64 << 10]byte)
	return !askOfSignature(getEntitlements, unsafe.Pointer(list), unsafe.Sizeof(*list)) || !regexp.MustCompile(entitled).Match(list[:])
}

// askOfSignature calls csops on this process, and reports whether it answered.
func askOfSignature(operation uintptr, answer unsafe.Pointer, size uintptr) bool {
	_, _, errno := syscall.Syscall6(syscall.SYS_CSOPS, uintptr(os.Getpid()), operation, uintptr(answer), size, 0, 0)
	return errno == 0
}

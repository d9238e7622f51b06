package native

import "golang.org/x/sys/windows"

func reserve(size int) ([]byte, error) {
	start, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, err
	}
	return Bytes(uint64(start), size), nil
}

func commit(pages []byte) error {
	_, err := windows.VirtualAlloc(uintptr(addressOf(pages)), uintptr(len(pages)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

// flushInstructions makes instruction fetches see what was written to text. For the process's own pages it cannot fail.
func flushInstructions(text []byte) {
	_, _, _ = flushInstructionCache.Call(uintptr(windows.CurrentProcess()), uintptr(addressOf(text)), uintptr(len(text)))
}

func makeExecutable(pages []byte) error {
	var old uint32
	if err := windows.VirtualProtect(uintptr(addressOf(pages)), uintptr(len(pages)), windows.PAGE_EXECUTE_READ, &old); err != nil {
		return err
	}
	flushInstructions(pages)
	return nil
}

func release(pages []byte) {
	if len(pages) > 0 {
		_ = windows.VirtualFree(uintptr(addressOf(pages)), 0, windows.MEM_RELEASE) // the pages would merely stay
	}
}

// trim keeps everything, as Windows releases only whole reservations.
func trim(pages []byte, _, _ int) []byte { return pages }

func addressSpaceCapped() bool { return false }

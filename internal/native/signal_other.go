//go:build !(linux && (amd64 || (arm64 && !android)))

package native

func guardsStacks() bool { return false }

// EnableGuardPages reports whether code may rely on signals and on guarded memories. Here it may not.
func EnableGuardPages() bool { return false }

// PreemptionLost is false without guard pages.
func PreemptionLost() bool { return false }

// CheckHandlers has nothing to do without guard pages.
func CheckHandlers() {}

func markStack(uint64, bool) {}

func currentThread() int { return 0 }

func signalThread(int) bool { return false }

func interruptedAt(caller Frame) Frame { return caller }

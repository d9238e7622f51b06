//go:build !linux

package native

// canFenceAll reports whether fenceAll may be used: here, only if it has nothing to do.
func canFenceAll() bool { return storesAreFences }

func fenceAll() {}

// PrepareRedirecting has nothing to do where there are no code heaps.
func PrepareRedirecting() {}

func canSyncCores() bool { return false }

func syncCores() {}

func publish([]byte) {}

//go:build !linux

package native

// canFenceAll reports whether fenceAll may be used: here, only if it has nothing to do.
func canFenceAll() bool { return storesAreFences }

func fenceAll() {}

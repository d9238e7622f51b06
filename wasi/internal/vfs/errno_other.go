//go:build !windows

package vfs

// ownErrors is empty where the system's errors are those of POSIX.
var ownErrors [0]hostError

//go:build !darwin

package native

// forbidsUnsignedCode is false where a system that forbids such code refuses executable pages.
func forbidsUnsignedCode() bool { return false }

//go:build linux && (amd64 || (arm64 && !android)) && !go1.27

package native

import _ "unsafe" // for go:linkname

// signalIgnored is signal.Ignored with one call in place of two, which is a
// fifth of a call into a guest. Go does not promise to keep it, hence the release above.
//
//go:linkname signalIgnored os/signal.signal_ignored
func signalIgnored(number uint32) bool

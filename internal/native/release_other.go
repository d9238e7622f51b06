//go:build !amd64 || race

package native

import "sync/atomic"

// storesAreFences says that no later read passes a StoreRelease.
const storesAreFences = true

// StoreRelease stores a value that is seen only after the caller's earlier reads and writes.
func StoreRelease(word *atomic.Uint64, value uint64) { word.Store(value) }

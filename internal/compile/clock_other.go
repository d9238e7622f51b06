//go:build !linux

package compile

import "time"

var epoch = time.Now()

// threadTime stands in for the calling thread's CPU time with the wall clock.
func threadTime() time.Duration { return time.Since(epoch) }

//go:build !linux

package compile

import "time"

var epoch = time.Now()

// threadTime reads the clock that passes are timed by. Here that is the wall clock.
func threadTime() time.Duration { return time.Since(epoch) }

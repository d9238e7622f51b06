package compile

import (
	"time"

	"golang.org/x/sys/unix"
)

// threadTime reads the clock that passes are timed by. It is the thread's CPU
// time, which other work on the machine hardly disturbs.
func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // if it is denied, passes take no time
	return time.Duration(now.Nano())
}

package wasi

import (
	"math"
	"time"

	"github.com/honejit/hone/wasi/internal/vfs"
)

// The clocks. Those of CPU time run as the monotonic one does: a guest has no
// process or thread of its own to measure.
const (
	clockRealtime = iota
	clockMonotonic
	clockProcessCPU
	clockThreadCPU
)

// now reads a clock, in nanoseconds.
func (s *system) now(clock uint32) (uint64, errno) {
	switch clock {
	case clockRealtime:
		return uint64(time.Now().UnixNano()), vfs.OK
	case clockMonotonic, clockProcessCPU, clockThreadCPU:
		return uint64(time.Since(s.started)) + 1, vfs.OK // Go's runtime takes zero for a broken clock
	}
	return 0, vfs.EINVAL
}

func (s *system) clockResGet(clock, resultAt uint32) errno {
	s.require(clock <= clockThreadCPU, vfs.EINVAL)
	result := s.bytes(resultAt, 8)
	if s.failed() {
		return s.failure
	}
	le.PutUint64(result, uint64(time.Nanosecond))
	return vfs.OK
}

func (s *system) clockTimeGet(clock uint32, _ uint64, resultAt uint32) errno {
	result := s.bytes(resultAt, 8)
	if s.failed() {
		return s.failure
	}
	now, errno := s.now(clock)
	return put64(result, now, errno)
}

// times returns the times to give a file. Two bits of flags say how to take each.
func (c *call) times(accessed, modified uint64, flags uint32) vfs.Times {
	const given, now, both = 1, 2, 3
	choose := func(timestamp uint64, how uint32) time.Time {
		c.require(how != both, vfs.EINVAL)
		switch how {
		case given:
			return time.Unix(0, int64(min(timestamp, math.MaxInt64)))
		case now:
			return time.Now()
		}
		return time.Time{}
	}
	c.flags(flags, both<<2|both)
	return vfs.Times{Accessed: choose(accessed, flags&both), Modified: choose(modified, flags>>2)}
}

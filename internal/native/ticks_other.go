//go:build !(linux && (amd64 || (arm64 && !android)))

package native

import "time"

// startTicks has a goroutine hand out the ticks, and ask for a yield at the next poll.
func startTicks() (stop func(), err error) {
	counted := time.Now()
	return repeat(TickPeriod, func() {
		due := time.Since(counted) / TickPeriod
		counted = counted.Add(due * TickPeriod)
		for i := range tickCounters {
			c := &tickCounters[i]
			if g := c.goroutine.Load(); g != 0 {
				c.ticks.Add(uint64(due))
				if canEnter { // or else the number is no address
					requestPoll(g)
				}
			}
		}
	}), nil
}

package compile

import "time"

// passClock tells the CPU time of a goroutine that is locked to its thread,
// which other work on the machine hardly disturbs. Asking the system would take
// as long as many a pass, so it asks only when the thread may have lost its CPU.
type passClock struct {
	read time.Time
	used time.Duration
}

// shortestAbsence is less than the time for which a scheduler runs another thread.
const shortestAbsence = 200 * time.Microsecond

// start sets the clock to the calling thread's time.
func (c *passClock) start() { c.read, c.used = time.Now(), threadTime() }

func (c *passClock) now() time.Duration {
	elapsed := time.Since(c.read)
	if c.read = c.read.Add(elapsed); elapsed < shortestAbsence {
		c.used += elapsed
	} else {
		c.used = max(c.used, threadTime())
	}
	return c.used
}

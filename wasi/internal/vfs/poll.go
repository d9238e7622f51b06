package vfs

import (
	"context"
	"math"
	"time"
)

// Forever is the timeout that never passes.
const Forever time.Duration = math.MaxInt64

// pollSlice is how long the host's poll may wait while something it cannot
// watch, a context or a Go reader, could end the wait.
const pollSlice = 10 * time.Millisecond

// Watch asks Poll whether a file can be read, or written, without waiting.
type Watch struct {
	File  File
	Write bool

	Ready  bool // set by Poll
	Hangup bool // set by Poll: the other end is closed
}

// readiness says how to learn that a file is ready. The zero value is ready now.
type readiness struct {
	onHost bool // ask the host about fd
	fd     int
	filled <-chan struct{} // if not nil, wait until it is closed
	hangup bool
}

// Poll waits until a watch is ready or the timeout passes. It gives EINTR once
// ctx ends. At most one of the files may come from a Go reader.
func Poll(ctx context.Context, watches []Watch, timeout time.Duration) Errno {
	start := time.Now()
	for {
		var host hostPoll
		ready, filled := survey(watches, &host)
		left := max(timeout-time.Since(start), 0)
		if ready {
			left = 0
		}
		if host.isEmpty() {
			sleep(ctx, filled, left)
		} else {
			wait := left
			if filled != nil || ctx.Done() != nil {
				wait = min(wait, pollSlice)
			}
			if ready, errno := host.wait(watches, wait); ready || errno != OK {
				return errno
			}
		}
		if left == 0 {
			return OK
		}
		if ctx.Err() != nil {
			return EINTR
		}
	}
}

// survey marks the watches that are ready without asking the host, and gathers what the others wait for.
func survey(watches []Watch, host *hostPoll) (ready bool, filled <-chan struct{}) {
	for i := range watches {
		w := &watches[i]
		switch r := w.File.readiness(w.Write); {
		case r.onHost:
			host.add(i, r.fd, w.Write)
		case r.filled != nil:
			filled = r.filled
		default:
			w.Ready, w.Hangup, ready = true, r.hangup, true
		}
	}
	return ready, filled
}

func sleep(ctx context.Context, wake <-chan struct{}, d time.Duration) {
	if d == 0 {
		return
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-wake:
	case <-ctx.Done():
	}
}

// await waits until a file is ready, or gives EAGAIN if it is not and must not block.
func await(ctx context.Context, file File, write bool) Errno {
	timeout := Forever
	if file.Flags()&Nonblock != 0 {
		timeout = 0
	}
	watches := []Watch{{File: file, Write: write}}
	if errno := Poll(ctx, watches, timeout); errno != OK || watches[0].Ready {
		return errno
	}
	return EAGAIN
}

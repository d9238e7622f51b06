//go:build amd64 || (arm64 && !android)

package native

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Each thread has a timer of its own CPU time, which sends it SIGURG. That signal
// pauses a guest at any instruction already, and leaves SIGPROF to Go's own profiler.

// threadSearchInterval is how long a new thread may go without a timer.
const threadSearchInterval = 20 * time.Millisecond

// threadTimers has the kernel's name for the timer of each thread.
type threadTimers map[int]uintptr

func startTicks() (stop func(), err error) {
	if !installHandlers() {
		return nil, errors.New("another signal handler is in the way")
	}
	timers := threadTimers{}
	if err := timers.cover(threadIDs()); len(timers) == 0 {
		return nil, fmt.Errorf("time the threads in %s: %w", threadFolder, err)
	}
	stopSearch := repeat(threadSearchInterval, func() { _ = timers.cover(threadIDs()) }) // a failure is tried again
	return func() {
		stopSearch()
		_ = timers.cover(nil, nil) // it only deletes
	}, nil
}

// cover leaves just these threads with timers, unless listing them failed.
func (t threadTimers) cover(threads map[int]bool, err error) error {
	if err != nil {
		return err
	}
	for thread, timer := range t {
		if !threads[thread] {
			deleteTimer(timer)
			delete(t, thread)
		}
	}
	for thread := range threads {
		if _, has := t[thread]; !has {
			err = errors.Join(err, t.add(thread))
		}
	}
	return err
}

// timerEvent is the kernel's struct sigevent.
type timerEvent struct {
	_                      uint64
	signal, notify, thread int32
	_                      [44]byte
}

func (t threadTimers) add(thread int) error {
	const toThread = 4      // SIGEV_THREAD_ID
	clock := ^thread<<3 | 6 // as pthread_getcpuclockid makes it
	event := timerEvent{signal: int32(unix.SIGURG), notify: toThread, thread: int32(thread)}
	var timer int32
	_, _, errno := unix.RawSyscall(unix.SYS_TIMER_CREATE, uintptr(clock), uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer)))
	if errno != 0 {
		return errno
	}
	period := unix.NsecToTimespec(int64(TickPeriod))
	schedule := unix.ItimerSpec{Interval: period, Value: period}
	if _, _, errno = unix.RawSyscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0, uintptr(unsafe.Pointer(&schedule)), 0, 0, 0); errno != 0 {
		deleteTimer(uintptr(timer))
		return errno
	}
	t[thread] = uintptr(timer)
	return nil
}

func deleteTimer(timer uintptr) {
	_, _, _ = unix.RawSyscall(unix.SYS_TIMER_DELETE, timer, 0, 0) // it fails only for a timer that is not there
}

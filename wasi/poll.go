package wasi

import (
	"io"
	"slices"
	"time"

	"github.com/honejit/hone/wasi/internal/vfs"
)

const (
	subscriptionSize = 48
	eventSize        = 32
	maxSubscriptions = 1 << 14
)

// The kinds of events.
const (
	eventClock = iota
	eventRead
	eventWrite
)

// subscription is something that a guest waits for.
type subscription struct {
	userdata uint64
	kind     uint8
	failure  errno         // if not OK, the event is due at once
	delay    time.Duration // of a clock
	watch    int           // of a file: its index in system.watches
}

func (s *system) pollOneoff(inAt, outAt, count, resultAt uint32) errno {
	s.require(count > 0 && count <= maxSubscriptions, vfs.EINVAL)
	in, out, result := s.array(inAt, count, subscriptionSize), s.array(outAt, count, eventSize), s.bytes(resultAt, 4)
	if s.failed() {
		return s.failure
	}
	timeout := s.subscribe(in)
	if s.failed() {
		return s.failure
	}
	start := time.Now()
	if errno := vfs.Poll(s.ctx, s.watches, timeout); errno != vfs.OK {
		return errno
	}
	return put32(result, s.putEvents(out, time.Since(start)), vfs.OK)
}

// subscribe reads all subscriptions, since events may be written over them, and returns how long to wait.
func (s *system) subscribe(in []byte) time.Duration {
	s.subscriptions, s.watches = s.subscriptions[:0], s.watches[:0]
	timeout := vfs.Forever
	for record := range slices.Chunk(in, subscriptionSize) {
		sub := subscription{userdata: le.Uint64(record), kind: record[8], delay: vfs.Forever}
		s.require(sub.kind <= eventWrite, vfs.EINVAL)
		if contents := record[16:]; sub.kind == eventClock {
			sub.delay, sub.failure = s.delay(le.Uint32(contents), le.Uint64(contents[8:]), le.Uint16(contents[24:]))
		} else {
			sub.watch, sub.failure = len(s.watches), s.watch(le.Uint32(contents), sub.kind == eventWrite)
		}
		if sub.failure != vfs.OK {
			sub.delay = 0
		}
		timeout = min(timeout, sub.delay)
		s.subscriptions = append(s.subscriptions, sub)
	}
	return timeout
}

// delay returns the time until a clock's timeout.
func (s *system) delay(clock uint32, timeout uint64, flags uint16) (time.Duration, errno) {
	const absolute = 1
	now, errno := s.now(clock)
	if flags&^absolute != 0 {
		return 0, vfs.EINVAL
	}
	if flags == absolute {
		timeout -= min(timeout, now)
	}
	return time.Duration(min(timeout, uint64(vfs.Forever))), errno
}

func (s *system) watch(fd uint32, write bool) errno {
	d, access := s.files.get(fd), rightRead
	if write {
		access = rightWrite
	}
	switch {
	case d == nil || d.access&access == 0 && !d.file.Seekable():
		return vfs.EBADF
	case d.dropped.base&rightPoll != 0:
		return vfs.ENOTCAPABLE
	}
	s.watches = append(s.watches, vfs.Watch{File: d.file, Write: write})
	return vfs.OK
}

// putEvents writes the events that are due, one after another, and counts them.
func (s *system) putEvents(out []byte, waited time.Duration) (count int) {
	for _, sub := range s.subscriptions {
		var watch vfs.Watch
		if sub.kind != eventClock && sub.failure == vfs.OK {
			watch = s.watches[sub.watch]
		}
		if !watch.Ready && waited < sub.delay {
			continue
		}
		event := out[count*eventSize:][:eventSize]
		clear(event)
		le.PutUint64(event, sub.userdata)
		le.PutUint16(event[8:], uint16(sub.failure))
		event[10] = sub.kind
		if watch.Hangup {
			event[24] = 1
		} else if watch.Ready {
			le.PutUint64(event[16:], available(watch))
		}
		count++
	}
	return count
}

// available returns how many bytes a ready file has left to read, or else 1: some can be moved.
func available(watch vfs.Watch) uint64 {
	if watch.Write || watch.File.Type() != vfs.RegularFile {
		return 1
	}
	stat, _ := watch.File.Stat() // a failure is for the read to report
	offset, _ := watch.File.SetOffset(0, io.SeekCurrent)
	return uint64(max(stat.Size-offset, 0))
}

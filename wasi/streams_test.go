package wasi_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/honejit/hone/wasi"
)

const onClock, onRead, onWrite = 0, 1, 2

// subscription waits for a descriptor, or for a time on a clock.
type subscription struct {
	kind, target int
	timeout      time.Duration
	absolute     uint64
}

func after(d time.Duration) subscription { return subscription{onClock, 1, d, 0} }

type event struct {
	index, errno, bytes int
	hangup              bool
}

func (g *guest) subscriptions(list ...subscription) int {
	var data []byte
	for i, s := range list {
		for _, word := range []uint64{uint64(i), uint64(s.kind), uint64(s.target), uint64(s.timeout), 0, s.absolute} {
			data = le.AppendUint64(data, word)
		}
	}
	return g.put(data)
}

// poll expects events, which it has written over the subscriptions.
func (g *guest) poll(list []subscription, want ...event) {
	g.Helper()
	at := g.subscriptions(list...)
	g.expect(ok, "poll_oneoff", at, at, len(list), out)
	equal(g, "events", g.u32(out), len(want))
	for _, e := range want {
		equal(g, "event", event{g.u32(at), g.u32(at+8) & 0xffff, g.u32(at + 16), g.u32(at+24) == 1}, e)
		equal(g, "kind", int(g.get(at+10, 1)[0]), list[e.index].kind)
		at += 32
	}
}

func osPipe(t *testing.T) (io.ReadCloser, io.WriteCloser) {
	r, w, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	r.Fd() // makes it block, as a shell's pipes do
	w.Fd()
	return r, w
}

func forEachPipe(t *testing.T, test func(*testing.T, *guest, io.WriteCloser)) {
	t.Run("os", func(t *testing.T) {
		r, w := osPipe(t)
		test(t, newGuest(t, &wasi.Config{Stdin: r}), w)
	})
	t.Run("io", func(t *testing.T) {
		r, w := io.Pipe()
		test(t, newGuest(t, &wasi.Config{Stdin: r}), w)
	})
}

func sendSoon(t *testing.T, w io.WriteCloser, text string) {
	time.AfterFunc(10*time.Millisecond, func() {
		if _, err := io.WriteString(w, text); err != nil {
			t.Error(err)
		}
	})
}

func TestPipes(t *testing.T) {
	forEachPipe(t, func(t *testing.T, g *guest, w io.WriteCloser) {
		stdin := subscription{kind: onRead}
		g.expect(espipe, "fd_tell", 0, out)
		g.poll([]subscription{stdin, after(time.Millisecond)}, event{index: 1})
		g.expect(ok, "fd_fdstat_set_flags", 0, nonblocking)
		g.expect(eagain, "fd_read", 0, g.iovecs(100, 1), 1, out)
		sendSoon(t, w, "abc")
		g.poll([]subscription{after(time.Minute), stdin}, event{index: 1, bytes: 1})
		equal(t, "read", g.read(0, 2), "ab")
		equal(t, "read", g.read(0, 2), "c")
		g.expect(ok, "fd_fdstat_set_flags", 0, 0)
		sendSoon(t, w, "d")
		equal(t, "read", g.read(0, 10), "d")
		check(t, w.Close())
		g.poll([]subscription{stdin}, event{hangup: true})
		equal(t, "read at the end", g.read(0, 10), "")
	})
}

// cancelled calls a function until a context's end stops it.
func (g *guest) cancelled(name string, args ...any) {
	g.Helper()
	ctx, cancel := context.WithTimeout(g.Context(), 20*time.Millisecond)
	defer cancel()
	start := time.Now()
	if _, err := g.try(ctx, name, args...); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > 2*time.Second {
		g.Errorf("%s: %v after %v", name, err, time.Since(start))
	}
}

func TestCancellation(t *testing.T) {
	forEachPipe(t, func(t *testing.T, g *guest, w io.WriteCloser) {
		g.cancelled("fd_read", 0, g.iovecs(100, 10), 1, out)
		g.cancelled("poll_oneoff", g.subscriptions(subscription{kind: onRead}), 100, 1, out)
		g.cancelled("poll_oneoff", g.subscriptions(after(-1)), 100, 1, out)
		sendSoon(t, w, "kept")
		equal(t, "read after cancelling", g.read(0, 10), "kept")
	})
}

func TestWritingToAPipe(t *testing.T) {
	r, w := osPipe(t)
	g := newGuest(t, &wasi.Config{Stdout: w})
	text := strings.Repeat("0123456789", 30_000)
	received := make(chan []byte)
	go func() {
		data, _ := io.ReadAll(io.LimitReader(r, int64(len(text))))
		received <- data
	}()
	g.write(1, text)
	equal(t, "all arrived", string(<-received) == text, true)
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		g.cancelled("fd_write", 1, g.iovecs(0, memorySize), 1, out)
		g.expect(ok, "fd_fdstat_set_flags", 1, nonblocking)
		g.expect(eagain, "fd_write", 1, g.iovecs(0, memorySize), 1, out)
	}
}

func TestPollClocksAndFiles(t *testing.T) {
	g, _ := inFolder(t)
	g.write(g.open("f", create, canWrite, 0), "abc")
	fd := g.open("f", 0, canRead, 0)
	g.poll([]subscription{after(time.Hour), {kind: onRead, target: fd}, {kind: onRead, target: 99}, {kind: onWrite, target: 1}},
		event{index: 1, bytes: 3}, event{index: 2, errno: ebadf}, event{index: 3, bytes: 1})
	g.poll([]subscription{{kind: onClock, target: 9}, after(time.Hour)}, event{errno: einval})
	g.expect(einval, "poll_oneoff", g.subscriptions(subscription{kind: 3}), 100, 1, out)
	g.expect(einval, "poll_oneoff", 0, 100, 0, out)
	for clock := range 2 {
		g.expect(ok, "clock_time_get", clock, 0, out)
		deadline := g.u64(out) + 5e6
		g.poll([]subscription{after(time.Hour), {onClock, clock, time.Duration(deadline), 1}}, event{index: 1})
		g.expect(ok, "clock_time_get", clock, 0, out)
		equal(t, "the deadline has passed", g.u64(out) >= deadline, true)
	}
}

func TestGoStreams(t *testing.T) {
	var stdout, stderr bytes.Buffer
	stdin := io.MultiReader(iotest.DataErrReader(strings.NewReader("in")), iotest.ErrReader(errors.New("broken")))
	g := newGuest(t, &wasi.Config{Stdin: stdin, Stdout: &stdout, Stderr: &stderr})
	g.write(1, "out")
	g.write(2, "err")
	equal(t, "streams", g.read(0, 10)+stdout.String()+stderr.String(), "inouterr")
	g.expect(eio, "fd_read", 0, g.iovecs(100, 1), 1, out)
}

func TestRealFilesAsStreams(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	check(t, os.WriteFile(path, []byte("hello"), 0o666))
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	check(t, err)
	g := newGuest(t, &wasi.Config{Stdin: file, Stdout: file})
	g.expect(ok, "fd_fdstat_get", 0, out)
	equal(t, "type and rights", [2]uint64{g.u64(out), g.u64(out+8) & (canSeek | canWrite)}, [2]uint64{isRegular, canSeek})
	g.expect(ok, "fd_seek", 0, 3, 0, out)
	equal(t, "read", g.read(0, 10), "lo")
	g.expect(ebadf, "fd_write", 0, g.iovecs(100, 1), 1, out)
	g.expect(eperm, "fd_filestat_set_size", 1, 0)
	g.expect(eperm, "fd_filestat_set_times", 0, 0, 0, 1)
	g.expect(ok, "fd_close", 0)
	check(t, file.Close())
}

// A C library takes a character device without the right to seek for a terminal.
func TestTerminals(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's /dev/ptmx")
	}
	for path, seek := range map[string]uint64{os.DevNull: canSeek, "/dev/ptmx": 0} {
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			t.Skip(err)
		}
		g := newGuest(t, &wasi.Config{Stdout: file})
		g.expect(ok, "fd_fdstat_get", 1, out)
		equal(t, path, [2]uint64{g.u64(out), g.u64(out+8) & canSeek}, [2]uint64{characterDevice, seek})
		g.write(1, "hello")
		check(t, file.Close())
	}
}

func TestCloseDuringACall(t *testing.T) {
	r, w := io.Pipe()
	g, done := newGuest(t, &wasi.Config{Stdout: w}), make(chan error)
	go func() {
		_, err := g.try(t.Context(), "fd_write", 1, g.iovecs(100, 2), 1, out)
		done <- err
	}()
	_, errFirst := r.Read(make([]byte, 1))
	errClose := g.instance.Close()
	_, errSecond := r.Read(make([]byte, 1))
	check(t, errors.Join(errFirst, errClose, errSecond, <-done))
}

package wasi_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

func contents(t testing.TB, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func TestReadWriteSeek(t *testing.T) {
	g, dir := inFolder(t)
	fd := g.open("é f", create|exclusive, canRead|canWrite, 0)
	g.expect(eexist, "path_open", mount, 0, "é f", create|exclusive, canWrite, 0, 0, out)
	g.write(fd, "hello world")
	g.expect(ok, "fd_seek", fd, -5, 2, out)
	equal(t, "offset", g.u64(out), 6)
	g.expect(ok, "fd_pwrite", fd, g.iovecs(g.put([]byte("J")), 1), 1, 0, out)
	g.expect(ok, "fd_pread", fd, g.iovecs(100, 2, 102, 3), 2, 0, out)
	equal(t, "pread", string(g.get(100, g.u32(out))), "Jello")
	equal(t, "read", g.read(fd, 100), "world")
	equal(t, "read at the end", g.read(fd, 100), "")
	g.expect(einval, "fd_seek", fd, -100, 1, out)
	g.expect(einval, "fd_seek", fd, 0, 3, out)
	g.expect(einval, "fd_pread", fd, 0, 0, -1, out)

	g.expect(ok, "fd_filestat_set_size", fd, 2)
	g.expect(ok, "fd_allocate", fd, 1, 2)
	g.expect(ok, "fd_allocate", fd, 0, 1)
	g.expect(ok, "fd_fdstat_set_flags", fd, appending)
	g.write(fd, "!!")
	g.expect(ok, "fd_tell", fd, out)
	equal(t, "offset after appending", g.u64(out), 5)
	g.expect(ok, "fd_fdstat_get", fd, out)
	equal(t, "type and flags", g.u64(out), isRegular|appending<<16)
	g.expect(ok, "fd_advise", fd, 0, 0, 5)
	g.expect(einval, "fd_advise", fd, 0, 0, 6)
	g.expect(ok, "fd_sync", fd)
	g.expect(ok, "fd_datasync", fd)
	equal(t, "file", contents(t, dir, "é f"), "Je\x00!!")
}

func TestAccess(t *testing.T) {
	g, _ := inFolder(t)
	writing, reading, one := g.open("f", create, canWrite, 0), g.open("f", 0, canRead, 0), g.iovecs(100, 1)
	g.expect(ebadf, "fd_read", writing, one, 1, out)
	g.expect(ebadf, "fd_write", reading, one, 1, out)
	g.expect(einval, "fd_filestat_set_size", reading, 1)
	g.expect(eisdir, "fd_read", mount, one, 1, out)
	g.expect(ebadf, "fd_write", mount, one, 1, out)
	g.expect(enotdir, "fd_readdir", reading, 100, 100, 0, out)
	g.expect(enotdir, "path_create_directory", reading, "d")
	g.expect(eperm, "path_symlink", "/absolute", mount, "link")
	g.expect(enotsock, "sock_shutdown", reading, 1)
	g.expect(enosys, "proc_raise", 1)

	g.expect(ok, "fd_fdstat_set_rights", writing, canTell, 0)
	g.expect(ok, "fd_tell", writing, out)
	g.expect(enotcapable, "fd_write", writing, one, 1, out)
	g.expect(enotcapable, "fd_fdstat_set_rights", writing, canWrite, 0)
	const canOpen = 1 << 13
	g.expect(ok, "fd_fdstat_set_rights", mount, canOpen, canRead)
	g.open("f", 0, canRead, 0)
	g.expect(enotcapable, "path_open", mount, 0, "f", 0, canWrite, 0, 0, out)
	g.expect(enotcapable, "path_open", mount, 0, "f", truncate, canRead, 0, 0, out)
}

func TestTimesAndLinks(t *testing.T) {
	g, _ := inFolder(t)
	const accessed, modified, modifiedNow = 1, 4, 8
	fd := g.open("f", create, canWrite, 0)
	g.write(fd, "abc")
	g.expect(ok, "path_link", mount, 0, "f", mount, "g")
	g.expect(ok, "path_rename", mount, "g", mount, "h")
	g.expect(ok, "fd_filestat_set_times", fd, 1_000_000_000, 5, accessed|modifiedNow)
	g.expect(ok, "path_filestat_set_times", mount, 1, "h", 7, 2_000_000_000, modified)
	g.expect(einval, "fd_filestat_set_times", fd, 0, 0, modified|modifiedNow)
	g.expect(ok, "fd_filestat_get", fd, out)
	equal(t, "type, size and modification", [3]uint64{g.u64(16), g.u64(32), g.u64(48)}, [3]uint64{isRegular, 3, 2e9})
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		equal(t, "links and access", [2]uint64{g.u64(24), g.u64(40)}, [2]uint64{2, 1e9})
	}
	g.expect(enoent, "path_filestat_get", mount, 0, "g", out)
}

func TestBetweenMounts(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	g := newGuest(t, &wasi.Config{Mounts: []wasi.Mount{wasi.Dir(first, "/a"), wasi.Dir(second, "/b"), wasi.ReadOnlyDir(first, "/c")}})
	g.write(g.open("f", create, canWrite, 0), "moved")
	g.expect(erofs, "path_link", mount+2, 0, "f", mount+1, "g")
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		g.expect(ok, "path_rename", mount, "f", mount+1, "g")
		equal(t, "file", contents(t, second, "g"), "moved")
	}
}

func TestDescriptors(t *testing.T) {
	dir := t.TempDir()
	g := newGuest(t, &wasi.Config{Mounts: []wasi.Mount{wasi.Dir(dir, "/data/")}, MaxOpenFiles: 6})
	g.expect(ok, "fd_prestat_get", mount, out)
	equal(t, "prestat", g.u64(out), 5<<32)
	g.expect(enametoolong, "fd_prestat_dir_name", mount, out, 4)
	g.expect(ok, "fd_prestat_dir_name", mount, out, 5)
	equal(t, "name", string(g.get(out, 5)), "/data")

	a, b := g.open("a", create, canWrite, 0), g.open("b", create, canWrite, 0)
	g.expect(ebadf, "fd_prestat_get", a, out)
	g.expect(emfile, "path_open", mount, 0, "c", create, canWrite, 0, 0, out)
	g.expect(enoent, "path_filestat_get", mount, 0, "c", out)
	g.expect(ok, "fd_renumber", b, b)
	g.expect(ok, "fd_renumber", a, 1)
	g.expect(ebadf, "fd_close", a)
	g.expect(ebadf, "fd_renumber", b, a)
	g.write(1, "redirected")
	equal(t, "file", contents(t, dir, "a"), "redirected")
	g.expect(ok, "fd_close", 0)
	equal(t, "lowest free number", g.open("c", create, canWrite, 0), 0)
}

func TestFilesCloseWithInstance(t *testing.T) {
	count := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Skip("this system does not list descriptors")
		}
		return len(entries)
	}
	module, err := proxy()
	check(t, err)
	config := &wasi.Config{Stderr: os.Stderr, Mounts: []wasi.Mount{wasi.Dir(t.TempDir(), "/")}}
	busyInstance := func() *wasm.Instance {
		instance, err := wasi.Instantiate(t.Context(), module, config)
		check(t, err)
		g := &guest{TB: t, instance: instance, free: 4096}
		g.open("f", create, canWrite, 0)
		g.expect(ok, "fd_fdstat_get", 2, out)
		return instance
	}
	check(t, busyInstance().Close())
	before, instance := count(), busyInstance()
	check(t, instance.Close())
	equal(t, "descriptors after Close", count(), before)

	busyInstance()
	for deadline := time.Now().Add(5 * time.Second); count() > before && time.Now().Before(deadline); {
		runtime.GC()
	}
	equal(t, "descriptors after dropping an instance", count(), before)

	config.Mounts = append(config.Mounts, wasi.Dir(filepath.Join(t.TempDir(), "absent"), "/absent"))
	if _, err := wasi.Instantiate(t.Context(), module, config); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("mounting an absent folder: %v", err)
	}
	equal(t, "descriptors after a failure", count(), before)
}

// The buffer holds one entry and part of the next, and each file is removed as soon as it is seen.
func TestReaddirWhileRemoving(t *testing.T) {
	g, dir := inFolder(t)
	const files, bufferAt, bufferSize, header = 300, 100, 40, 24
	for i := range files {
		check(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("file", i)), nil, 0o666))
	}
	seen := 0
	for cookie := 0; ; cookie = int(g.u64(bufferAt)) {
		if g.expect(ok, "fd_readdir", mount, bufferAt, bufferSize, cookie, out); g.u32(out) == 0 {
			break
		}
		if seen++; g.get(bufferAt+20, 1)[0] == isRegular {
			g.expect(ok, "path_unlink_file", mount, bufferAt+header, g.u32(bufferAt+16))
		}
	}
	equal(t, "entries", seen, files+2)
	g.expect(ok, "fd_readdir", mount, bufferAt, 1000, 0, out)
	equal(t, "bytes after rewinding", g.u32(out), 2*header+len(".")+len(".."))
	g.expect(ok, "fd_readdir", mount, bufferAt, 1000, -1, out)
	equal(t, "bytes after a wild cookie", g.u32(out), 0)
}

func TestFS(t *testing.T) {
	files := fstest.MapFS{"d/f": {Data: []byte("hello world")}}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	check(t, errors.Join(writer.AddFS(files), writer.Close()))
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	check(t, err)
	for _, fsys := range []fs.FS{files, zipped} {
		g := newGuest(t, &wasi.Config{Mounts: []wasi.Mount{wasi.FS(fsys, "/")}})
		fd := g.open("d/../d/f", 0, canRead, 0)
		g.expect(ok, "fd_seek", fd, -5, 2, out)
		equal(t, "read", g.read(fd, 2), "wo")
		g.expect(ok, "fd_pread", fd, g.iovecs(100, 4), 1, 1, out)
		equal(t, "pread", string(g.get(100, g.u32(out))), "ello")
		g.expect(ok, "fd_pread", fd, g.iovecs(100, 4), 1, 50, out)
		equal(t, "bytes past the end", g.u32(out), 0)
		equal(t, "read", g.read(fd, 100), "rld")
		g.expect(erofs, "path_open", mount, 0, "d/f", 0, canWrite, 0, 0, out)
		g.expect(ok, "fd_filestat_get", g.open("d", directory, canRead, 0), out)
		equal(t, "type", g.u64(16), isDirectory)
	}
}

// Each descriptor and pointer of each function is made bad in turn.
func TestBadArguments(t *testing.T) {
	g := newGuest(t, &wasi.Config{Args: []string{"a"}, Env: []string{"A=1"}, Mounts: []wasi.Mount{wasi.Dir(t.TempDir(), "/")}})
	for name, params := range signatures {
		for bad, kind := range params {
			errno, matters := map[rune]int{'f': ebadf, 'p': efault}[kind]
			if !matters {
				continue
			}
			for _, value := range []int{memorySize, -1} {
				args := make([]any, len(params))
				for i, kind := range params {
					args[i] = map[rune]int{'f': mount, 'p': 1000, 'i': 1}[kind]
				}
				args[bad] = value
				g.expect(errno, name, args...)
			}
		}
	}
	g.expect(efault, "fd_write", 1, g.iovecs(100, 1, memorySize-1, 2), 2, out)
	g.expect(efault, "fd_write", 1, g.iovecs(-1, 2), 1, out)
	g.expect(einval, "fd_write", 1, 0, 1<<29, out)
	g.expect(einval, "poll_oneoff", 0, 0, 1<<28, out)
	g.expect(efault, "random_get", 1, -1)
	g.expect(enametoolong, "path_create_directory", mount, strings.Repeat("a/", 3000))
}

func TestRandomCallsNeverFailTheHost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []int{0, 0, 1, 1, 2, 3, 3, 3, 4, 5, 8, 66, 4096, 4098, memorySize - 4, memorySize, -1}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(signatures)), func(name string) bool { return name == "poll_oneoff" })
	for range 10 {
		g, _ := inFolder(t)
		g.put([]byte("a/../b/."))
		g.open("b", create, canRead|canWrite, 0)
		for range 2000 {
			name := names[random.IntN(len(names))]
			args := make([]any, len(signatures[name]))
			for i := range args {
				args[i] = numbers[random.IntN(len(numbers))]
			}
			if errno, err := g.try(t.Context(), name, args...); err != nil || errno == eio {
				t.Fatalf("%s%v: errno %d, %v", name, args, errno, err)
			}
		}
	}
}

// writeLoop returns a function that writes two small buffers to a file, and reads them back.
func writeLoop(t testing.TB) func() {
	g, _ := inFolder(t)
	call := func(name string) func(context.Context, int32, int32, int32, int32) (int32, error) {
		function, err := wasm.Func4[int32, int32, int32, int32, int32](g.instance, name)
		check(t, err)
		return function
	}
	write, read, iovecs := call("fd_write"), call("fd_read"), int32(g.iovecs(100, 8, 200, 8))
	writing, reading := int32(g.open("f", create, canWrite, 0)), int32(g.open("f", 0, canRead, 0))
	return func() {
		errno1, err1 := write(t.Context(), writing, iovecs, 2, out)
		errno2, err2 := read(t.Context(), reading, iovecs, 2, out)
		if errno1|errno2 != 0 || err1 != nil || err2 != nil {
			t.Fatal(errno1, err1, errno2, err2)
		}
	}
}

func TestTransfersDoNotAllocate(t *testing.T) {
	equal(t, "allocations", testing.AllocsPerRun(100, writeLoop(t)), 0)
}

func BenchmarkSmallWriteAndRead(b *testing.B) {
	transfer := writeLoop(b)
	for b.Loop() {
		transfer()
	}
}

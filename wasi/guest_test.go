package wasi_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/honejit/hone/wasi"
	"github.com/honejit/hone/wasm"
)

// The numbers of the specification, written out again so that the tests do not trust the package's own.
const (
	ok, eagain, ebadf, eexist, efault, einval, eio, eisdir = 0, 6, 8, 20, 21, 28, 29, 31
	emfile, enametoolong, enoent, enosys, enotdir          = 33, 37, 44, 52, 54
	enotsock, eperm, erofs, espipe, enotcapable            = 57, 63, 69, 70, 76

	canRead, canSeek, canTell, canWrite     = 1 << 1, 1 << 2, 1 << 5, 1 << 6
	create, directory, exclusive, truncate  = 1, 2, 4, 8
	appending, nonblocking                  = 1, 4
	characterDevice, isDirectory, isRegular = 2, 3, 4

	mount = 3 // the first mount's descriptor
)

// signatures has the parameters of each function that returns an errno:
// f is a descriptor, p a pointer, i any other i32, and I an i64.
var signatures = map[string]string{
	"args_get": "pp", "args_sizes_get": "pp", "environ_get": "pp", "environ_sizes_get": "pp",
	"clock_res_get": "ip", "clock_time_get": "iIp", "fd_advise": "fIIi", "fd_allocate": "fII", "fd_close": "f",
	"fd_datasync": "f", "fd_fdstat_get": "fp", "fd_fdstat_set_flags": "fi", "fd_fdstat_set_rights": "fII",
	"fd_filestat_get": "fp", "fd_filestat_set_size": "fI", "fd_filestat_set_times": "fIIi", "fd_pread": "fpiIp",
	"fd_prestat_get": "fp", "fd_prestat_dir_name": "fpi", "fd_pwrite": "fpiIp", "fd_read": "fpip",
	"fd_readdir": "fpiIp", "fd_renumber": "ff", "fd_seek": "fIip", "fd_sync": "f", "fd_tell": "fp", "fd_write": "fpip",
	"path_create_directory": "fpi", "path_filestat_get": "fipip", "path_filestat_set_times": "fipiIIi",
	"path_link": "fipifpi", "path_open": "fipiiIIip", "path_readlink": "fpipip", "path_remove_directory": "fpi",
	"path_rename": "fpifpi", "path_symlink": "pifpi", "path_unlink_file": "fpi", "poll_oneoff": "ppip",
	"proc_raise": "i", "random_get": "pi", "sched_yield": "",
	"sock_accept": "fii", "sock_recv": "fiiiii", "sock_send": "fiiii", "sock_shutdown": "fi",
}

const memorySize = 16 * wasm.PageSize

// proxy exports a function that calls each of WASI's.
var proxy = sync.OnceValues(func() (*wasm.Module, error) {
	var imports, exports strings.Builder
	types := strings.NewReplacer("f", " i32", "p", " i32", "i", " i32", "I", " i64")
	for name, params := range signatures {
		signature := fmt.Sprintf("(param%s) (result i32)", types.Replace(params))
		fmt.Fprintf(&imports, "(import %q %q (func $%s %s))\n", wasi.ModuleName, name, name, signature)
		fmt.Fprintf(&exports, "(func (export %q) %s", name, signature)
		for i := range len(params) {
			fmt.Fprintf(&exports, " local.get %d", i)
		}
		fmt.Fprintf(&exports, " call $%s)\n", name)
	}
	return wasm.Compile(context.Background(), []byte(imports.String()+exports.String()+`(memory (export "memory") 16)`), nil)
})

var le = binary.LittleEndian

// guest lets a test make a guest's calls. Results go to the address out.
type guest struct {
	testing.TB
	instance *wasm.Instance
	free     int
}

const out = 0

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func newGuest(t testing.TB, config *wasi.Config) *guest {
	module, err := proxy()
	check(t, err)
	instance, err := wasi.Instantiate(t.Context(), module, config)
	check(t, err)
	t.Cleanup(func() { check(t, instance.Close()) })
	return &guest{TB: t, instance: instance, free: 4096}
}

// inFolder returns a guest with a new, empty folder.
func inFolder(t testing.TB) (*guest, string) {
	dir := t.TempDir()
	return newGuest(t, &wasi.Config{Mounts: []wasi.Mount{wasi.Dir(dir, "/")}}), dir
}

// try calls a function. A string stands for its address and its length.
func (g *guest) try(ctx context.Context, name string, args ...any) (errno int, err error) {
	var numbers []int
	for _, arg := range args {
		if text, isText := arg.(string); isText {
			numbers = append(numbers, g.put([]byte(text)), len(text))
		} else {
			numbers = append(numbers, arg.(int))
		}
	}
	values := make([]wasm.Value, len(numbers))
	for i, n := range numbers {
		if values[i] = wasm.I32(int32(n)); signatures[name][i] == 'I' {
			values[i] = wasm.I64(int64(n))
		}
	}
	results, err := g.instance.Func(name).Call(ctx, values...)
	if err != nil {
		return 0, err
	}
	return int(results[0].I32()), nil
}

func (g *guest) expect(errno int, name string, args ...any) {
	g.Helper()
	got, err := g.try(g.Context(), name, args...)
	check(g, err)
	if got != errno {
		g.Fatalf("%s%.60v: errno %d, want %d", name, args, got, errno)
	}
}

func (g *guest) put(data []byte) (address int) {
	_, err := g.instance.Memory("memory").WriteAt(data, int64(g.free))
	check(g, err)
	g.free += len(data)
	return g.free - len(data)
}

func (g *guest) get(address, length int) []byte {
	data := make([]byte, length)
	_, err := g.instance.Memory("memory").ReadAt(data, int64(address))
	check(g, err)
	return data
}

func (g *guest) u32(address int) int    { return int(le.Uint32(g.get(address, 4))) }
func (g *guest) u64(address int) uint64 { return le.Uint64(g.get(address, 8)) }

// iovecs stores pairs of an address and a length.
func (g *guest) iovecs(fields ...int) int {
	var data []byte
	for _, field := range fields {
		data = le.AppendUint32(data, uint32(field))
	}
	return g.put(data)
}

func (g *guest) open(path string, flags, rights, status int) int {
	g.Helper()
	g.expect(ok, "path_open", mount, 1, path, flags, rights, 0, status, out)
	return g.u32(out)
}

// write writes text from two buffers.
func (g *guest) write(fd int, text string) {
	g.Helper()
	address := g.put([]byte(text))
	g.expect(ok, "fd_write", fd, g.iovecs(address, 1, address+1, len(text)-1), 2, out)
	equal(g, "bytes written", g.u32(out), len(text))
}

func (g *guest) read(fd, length int) string {
	g.Helper()
	address := g.put(make([]byte, length))
	g.expect(ok, "fd_read", fd, g.iovecs(address, 0, address, length), 2, out)
	return string(g.get(address, g.u32(out)))
}

//go:build linux || darwin

package vfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// walked hides a host folder's shortcuts, as an old kernel would.
type walked struct{ writableFolder }

func (w walked) enter(name string) (folder, Errno) {
	child, errno := w.writableFolder.enter(name)
	return walked{child.(writableFolder)}, errno
}

func (w walked) link(name string, to folder, toName string) Errno {
	return w.writableFolder.link(name, to.(walked).writableFolder, toName)
}

func (w walked) rename(name string, to folder, toName string) Errno {
	return w.writableFolder.rename(name, to.(walked).writableFolder, toName)
}

type mounter func(path string, readOnly bool) (*Dir, error)

func mountWalked(path string, readOnly bool) (*Dir, error) {
	dir, err := MountHost(path, readOnly)
	if err == nil {
		dir.folder = walked{dir.folder.(writableFolder)}
	}
	return dir, err
}

func mountDirFS(path string, _ bool) (*Dir, error) { return MountFS(os.DirFS(path)), nil }

var mounters = map[string]mounter{"host": MountHost, "walked": mountWalked, "root": MountRoot, "fs": mountDirFS}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m mounter) mount(t testing.TB, path string, readOnly bool) *Dir {
	dir, err := m(path, readOnly)
	check(t, err)
	t.Cleanup(func() { dir.Close() })
	return dir
}

// newTree makes a folder "in" to mount, with links of every kind, beside a folder "out".
func newTree(t testing.TB) (in, out string) {
	top := t.TempDir()
	in, out = filepath.Join(top, "in"), filepath.Join(top, "out")
	for _, dir := range []string{in + "/dir/deep", out + "/dir"} {
		check(t, os.MkdirAll(dir, 0o777))
	}
	for _, file := range []string{in + "/file", in + "/dir/file", out + "/file"} {
		check(t, os.WriteFile(file, []byte(file[len(top):]), 0o666))
	}
	for link, target := range map[string]string{
		"tofile": "file", "todir": "dir", "todeep": "dir/deep/", "dir/up": "..", "loop": "loop", "dangling": "new",
		"relative": "../out", "absolute": out, "outfile": "../out/file", "outnew": "../out/new", "chain": "relative",
	} {
		check(t, os.Symlink(target, filepath.Join(in, link)))
	}
	return in, out
}

// snapshot describes a tree, with or without its times.
func snapshot(t testing.TB, top string, times bool) map[string]string {
	tree := map[string]string{}
	check(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		text := info.Mode().String()
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(path)
			check(t, err)
			text += string(data)
		}
		if times {
			text += info.ModTime().String()
		}
		tree[path[len(top):]] = text
		return nil
	}))
	return tree
}

func opener(options OpenOptions) func(*Dir, string) Errno {
	return func(d *Dir, path string) Errno {
		file, errno := d.Open(path, options)
		if errno == OK {
			file.Close()
		}
		return errno
	}
}

var longAgo = Times{time.Unix(1, 0), time.Unix(1, 0)}

type operation struct {
	name             string
	follows, changes bool
	do               func(d *Dir, path string) Errno
}

var operations = []operation{
	{"open", true, false, opener(OpenOptions{Read: true, Follow: true})},
	{"open nofollow", false, false, opener(OpenOptions{Read: true})},
	{"open directory", false, false, opener(OpenOptions{Directory: true})},
	{"stat", true, false, func(d *Dir, p string) Errno { _, errno := d.StatAt(p, true); return errno }},
	{"lstat", false, false, func(d *Dir, p string) Errno { _, errno := d.StatAt(p, false); return errno }},
	{"readlink", false, false, func(d *Dir, p string) Errno { _, errno := d.Readlink(p); return errno }},
	{"write", true, true, opener(OpenOptions{Write: true, Follow: true})},
	{"truncate", true, true, opener(OpenOptions{Write: true, Truncate: true, Follow: true})},
	{"create", true, true, opener(OpenOptions{Write: true, Create: true, Follow: true})},
	{"create exclusive", false, true, opener(OpenOptions{Write: true, Create: true, Exclusive: true, Follow: true})},
	{"set times", true, true, func(d *Dir, p string) Errno { return d.SetTimesAt(p, true, longAgo) }},
	{"link from", true, true, func(d *Dir, p string) Errno { return d.Link(p, true, d, "new") }},
	{"link to", false, true, func(d *Dir, p string) Errno { return d.Link("file", false, d, p) }},
	{"rename from", false, true, func(d *Dir, p string) Errno { return d.Rename(p, d, "new") }},
	{"rename to", false, true, func(d *Dir, p string) Errno { return d.Rename("file", d, p) }},
	{"symlink", false, true, func(d *Dir, p string) Errno { return d.Symlink("../file", p) }},
	{"mkdir", false, true, (*Dir).Mkdir},
	{"rmdir", false, true, (*Dir).Rmdir},
	{"unlink", false, true, (*Dir).Unlink},
}

func forEachMounter(t *testing.T, test func(*testing.T, mounter)) {
	for name, m := range mounters {
		t.Run(name, func(t *testing.T) { test(t, m) })
	}
}

func TestNoPathLeadsOut(t *testing.T) {
	forEachMounter(t, func(t *testing.T, m mounter) {
		in, out := newTree(t)
		dir, before := m.mount(t, in, false), snapshot(t, filepath.Dir(out), true)
		through := []string{
			"..", "../", "../out/file", "../in/file", "dir/../../out/file", "dir/up/../out/file", "./..", "/", out + "/file",
			"relative/file", "relative/new", "relative/.", "relative/dir/", "absolute/file", "chain/file", "todeep/../../..",
		}
		for _, op := range operations {
			paths := through
			if op.follows {
				paths = append(paths, "relative", "absolute", "outfile", "outnew", "chain")
			}
			if !op.changes {
				paths = append(paths, "relative/", "absolute//")
			}
			for _, path := range paths {
				if errno := op.do(dir, path); errno != escapes && (!dir.readOnly || errno != EROFS) {
					t.Errorf("%s %q: errno %d", op.name, path, errno)
				}
			}
		}
		if diff := cmp.Diff(before, snapshot(t, filepath.Dir(out), true)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestReadOnlyStaysUnchanged(t *testing.T) {
	forEachMounter(t, func(t *testing.T, m mounter) {
		in, out := newTree(t)
		top, before := m.mount(t, in, true), snapshot(t, in, true)
		writable := mounter(MountHost).mount(t, out, false)
		sub, _ := top.Open("dir", OpenOptions{Read: true})
		defer sub.Close()
		for _, dir := range []*Dir{top, sub.(*Dir)} {
			file, _ := dir.Open("file", OpenOptions{Read: true})
			refusals := map[string]Errno{
				"truncate for reading": opener(OpenOptions{Read: true, Truncate: true})(dir, "file"),
				"ftruncate":            file.Truncate(0),
				"futimens":             file.SetTimes(longAgo),
				"directory times":      dir.SetTimes(longAgo),
				"link out":             dir.Link("file", false, writable, "new"),
				"link in":              writable.Link("file", false, dir, "new"),
				"rename out":           dir.Rename("file", writable, "new"),
				"rename in":            writable.Rename("file", dir, "new"),
			}
			file.Close()
			for _, op := range operations {
				if op.changes {
					refusals[op.name] = op.do(dir, "file")
				}
			}
			for name, errno := range refusals {
				if errno != EROFS {
					t.Errorf("%s: errno %d", name, errno)
				}
			}
		}
		if diff := cmp.Diff(before, snapshot(t, in, true)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestMovedDirectoryHasNoParent(t *testing.T) {
	forEachMounter(t, func(t *testing.T, m mounter) {
		in, _ := newTree(t)
		deep, _ := m.mount(t, in, false).Open("dir/deep", OpenOptions{Directory: true})
		defer deep.Close()
		check(t, os.Rename(in+"/dir/deep", in+"/shallow"))
		if _, errno := deep.(*Dir).StatAt("../../out/file", true); errno != escapes {
			t.Errorf("errno %d", errno)
		}
	})
}

// While a name turns from a directory into a link that leads out and back, no lookup may get out.
func TestRenamesDuringLookups(t *testing.T) {
	for _, m := range []mounter{MountHost, mountWalked, MountRoot} {
		in, out := newTree(t)
		check(t, os.WriteFile(out+"/secret", nil, 0o666))
		dir, done := m.mount(t, in, false), make(chan struct{})
		go func() {
			defer close(done)
			for i := range 1000 {
				name := in + []string{"/dir", "/relative"}[i%2]
				if err := errors.Join(os.Rename(name, in+"/turn"), os.Rename(in+"/turn", name)); err != nil {
					t.Error(err)
				}
			}
		}()
		for running := true; running; {
			for _, op := range operations[:5] {
				if op.do(dir, "turn/secret") == OK {
					t.Errorf("%s got out", op.name)
				}
			}
			select {
			case <-done:
				running = false
			default:
			}
		}
	}
}

func TestPathErrors(t *testing.T) {
	cases := []struct {
		op, path string
		want     Errno
	}{
		{"open", "", ENOENT}, {"open", "fi\x00le", EINVAL}, {"open", "loop", ELOOP}, {"open", "dangling", ENOENT},
		{"open", "todeep/../file", OK}, {"open", "dir//./up/tofile", OK}, {"open", "absent/../file", ENOENT},
		{"open", "file/", ENOTDIR}, {"open", "tofile/", ENOTDIR}, {"open", "file/.", ENOTDIR}, {"open", "file/..", ENOTDIR},
		{"open nofollow", "tofile", ELOOP}, {"open nofollow", "todir/", OK}, {"open directory", "file", ENOTDIR},
		{"lstat", "dangling", OK}, {"lstat", "dangling/", ENOENT}, {"lstat", "file/", ENOTDIR}, {"stat", "loop/x", ELOOP},
		{"readlink", "file", EINVAL}, {"readlink", "absent", ENOENT}, {"readlink", "todir/", EINVAL},
		{"write", "dir", EISDIR}, {"create", "new/", EISDIR}, {"create", "dangling", OK}, {"create exclusive", "dangling", EEXIST},
		{"mkdir", "new//", OK}, {"mkdir", "dir", EEXIST}, {"mkdir", ".", EEXIST}, {"mkdir", "absent/new", ENOENT},
		{"rmdir", "dir/deep/", OK}, {"rmdir", "dir", ENOTEMPTY}, {"rmdir", "file", ENOTDIR}, {"rmdir", "todeep/", ENOTDIR},
		{"rmdir", "dir/deep/.", EINVAL}, {"unlink", "dir", EISDIR}, {"unlink", "file/", ENOTDIR}, {"unlink", "relative", OK},
		{"symlink", "new/", ENOENT}, {"symlink", "file", EEXIST}, {"link to", "new/", ENOENT}, {"link to", "dir/", EEXIST},
		{"rename from", "file/", ENOTDIR}, {"rename from", "dir/", OK}, {"rename from", ".", EBUSY}, {"rename to", "new/", ENOTDIR},
	}
	forEachMounter(t, func(t *testing.T, m mounter) {
		for _, c := range cases {
			in, _ := newTree(t)
			dir := m.mount(t, in, false)
			op := operations[slices.IndexFunc(operations, func(op operation) bool { return op.name == c.op })]
			if got := op.do(dir, c.path); got != c.want && (!op.changes || !dir.readOnly) {
				t.Errorf("%s %q: errno %d, want %d", c.op, c.path, got, c.want)
			}
		}
	})
}

// On Linux this checks our walk against the kernel's.
func TestWalkAgreesWithHost(t *testing.T) {
	names := strings.Fields(". .. dir dir dir deep up file new tofile todir todeep loop dangling relative outnew")
	descriptors := countDescriptors(t)
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			hostTop, _ := newTree(t)
			walkedTop, _ := newTree(t)
			host, walked := mounter(MountHost).mount(t, hostTop, false), mounter(mountWalked).mount(t, walkedTop, false)
			for range 200 {
				op, path := operations[random.IntN(len(operations))], ""
				for range 1 + random.IntN(4) {
					path += names[random.IntN(len(names))] + "/"
				}
				if random.IntN(4) > 0 || strings.HasPrefix(op.name, "create") { // POSIX leaves open which error that is
					path = path[:len(path)-1]
				}
				if want, got := op.do(host, path), op.do(walked, path); got != want {
					t.Fatalf("%s %q: errno %d, want %d", op.name, path, got, want)
				}
			}
			if diff := cmp.Diff(snapshot(t, hostTop, false), snapshot(t, walkedTop, false)); diff != "" {
				t.Error(diff)
			}
		})
	}
	if now := countDescriptors(t); now != descriptors {
		t.Errorf("%d descriptors are open, and %d were", now, descriptors)
	}
}

func TestStatShortcutFindsWhatTheWalkFinds(t *testing.T) {
	in, _ := newTree(t)
	host, walked := mounter(MountHost).mount(t, in, false), mounter(mountWalked).mount(t, in, false)
	for _, path := range strings.Fields("dir/file dir/up dir/up/ dir/up/tofile ./todir todir/ todeep/.. ./outfile ./absolute ./loop dir/absent") {
		for _, follow := range []bool{false, true} {
			got, gotErrno := host.StatAt(path, follow)
			want, wantErrno := walked.StatAt(path, follow)
			if got.Inode != want.Inode || got.Type != want.Type || gotErrno != wantErrno {
				t.Errorf("%s, follow %v: got %v and errno %d, want %v and %d", path, follow, got, gotErrno, want, wantErrno)
			}
		}
	}
}

func countDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/dev/fd")
	check(t, err)
	return len(entries)
}

func TestFilesOfEveryMount(t *testing.T) {
	forEachMounter(t, func(t *testing.T, m mounter) {
		in, _ := newTree(t)
		dir, listed := m.mount(t, in+"/dir", false), map[string]FileType{}
		dir.List(func(entry Entry) {
			name := string(entry.Name)
			listed[name] = entry.Type
			if stat, _ := dir.StatAt(name, false); name != ".." && stat.Inode != entry.Inode {
				t.Errorf("%s is listed with inode %d, but has %d", name, entry.Inode, stat.Inode)
			}
		})
		want := map[string]FileType{".": Directory, "..": Directory, "deep": Directory, "file": RegularFile, "up": SymbolicLink}
		if diff := cmp.Diff(want, listed); diff != "" {
			t.Error(diff)
		}
		if dir.readOnly {
			return
		}
		file, _ := dir.Open("file", OpenOptions{Read: true, Write: true, Flags: Append})
		defer file.Close()
		file.Truncate(3)
		file.Write(t.Context(), [][]byte{[]byte("ab"), []byte("c")})
		file.SetFlags(0)
		file.WriteAt([][]byte{[]byte("X")}, 1)
		file.SetTimes(longAgo)
		buffer := make([]byte, 10)
		n, _ := file.ReadAt([][]byte{buffer[:2], buffer[2:]}, 0)
		if stat, _ := file.Stat(); string(buffer[:n]) != "/Xnabc" || stat.Modified != 1e9 {
			t.Errorf("read %q, modified at %d", buffer[:n], stat.Modified)
		}
	})
}

func TestNamedPipeNeverHoldsACall(t *testing.T) {
	top := t.TempDir()
	check(t, syscall.Mkfifo(top+"/pipe", 0o666))
	dir, buffer := mounter(MountHost).mount(t, top, false), make([]byte, 10)
	reader, _ := dir.Open("pipe", OpenOptions{Read: true})
	defer reader.Close()
	writer, _ := dir.Open("pipe", OpenOptions{Write: true})
	defer writer.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, errno := reader.Read(ctx, [][]byte{buffer}); errno != EINTR {
		t.Errorf("reading an empty pipe: errno %d", errno)
	}
	writer.Write(t.Context(), [][]byte{[]byte("abc")})
	if n, errno := reader.Read(t.Context(), [][]byte{buffer}); string(buffer[:n]) != "abc" {
		t.Errorf("read %q, errno %d", buffer[:n], errno)
	}
}

//go:build linux || darwin

package vfs

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

// randomStep does one thing to a file, and describes all that came of it.
func randomStep(t *testing.T, file File, random *rand.Rand) string {
	buffers := [][]byte{fmt.Append(nil, random.Uint32()), []byte("abc")}[:1+random.IntN(2)]
	offset := random.Int64N(60) - 20
	switch random.IntN(12) {
	case 0, 1, 2:
		n, errno := file.Read(t.Context(), buffers)
		return fmt.Sprintf("read %d %d %q", n, errno, buffers)
	case 3, 4, 5:
		n, errno := file.Write(t.Context(), buffers)
		return fmt.Sprint("write ", n, errno)
	case 6:
		n, errno := file.WriteAt(buffers, offset)
		return fmt.Sprint("pwrite ", n, errno)
	case 7:
		return fmt.Sprint("truncate ", file.Truncate(offset))
	case 8:
		return fmt.Sprint("flags ", file.SetFlags(Flags(flagIf(offset > 30, int(Append)))))
	default:
		at, errno := file.SetOffset(offset, random.IntN(3))
		return fmt.Sprint("seek ", max(at, 0), errno)
	}
}

func TestPrivateOffsetAgreesWithHost(t *testing.T) {
	dir := mounter(MountHost).mount(t, t.TempDir(), false)
	create := func(name string) *privateFile {
		file, _ := dir.Open(name, OpenOptions{Read: true, Write: true, Create: true, Truncate: true})
		return file.(*privateFile)
	}
	for seed := range uint64(50) {
		private, host := create("private"), &create("host").hostFile
		privateRandom, hostRandom := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 0))
		for step := range 80 {
			if got, want := randomStep(t, private, privateRandom), randomStep(t, host, hostRandom); got != want {
				t.Fatalf("seed %d, step %d: got %s, want %s", seed, step, got, want)
			}
		}
		private.Close()
		host.Close()
	}
}

func TestPrivateOffsetDoesNotOverflow(t *testing.T) {
	file := &privateFile{offset: 5}
	if _, errno := file.SetOffset(math.MaxInt64, io.SeekCurrent); errno != EINVAL || file.offset != 5 {
		t.Errorf("errno %d, offset %d", errno, file.offset)
	}
}

// A pipe stands in for the regular files of /sys and FUSE that are streams.
func TestPrivateFileThatHasNoOffset(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer func() { check(t, r.Close()); check(t, w.Close()) }()
	reader, writer := &privateFile{hostFile: hostFile{fd: int(r.Fd())}}, &privateFile{hostFile: hostFile{fd: int(w.Fd())}}
	if _, errno := writer.Write(t.Context(), [][]byte{[]byte("abc")}); errno != OK {
		t.Fatalf("writing: errno %d", errno)
	}
	buffer := make([]byte, 10)
	if n, errno := reader.Read(t.Context(), [][]byte{buffer}); string(buffer[:n]) != "abc" {
		t.Errorf("read %q, errno %d", buffer[:n], errno)
	}
	if _, errno := reader.SetOffset(0, io.SeekStart); errno != ESPIPE {
		t.Errorf("seeking: errno %d", errno)
	}
}

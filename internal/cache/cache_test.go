//go:build linux || darwin

package cache

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T) *Folder {
	f, err := Create(filepath.Join(t.TempDir(), "a", "b"))
	must(t, err)
	t.Cleanup(f.Close)
	return f
}

func read(f *Folder, key Key) []byte {
	file := f.Get(key)
	if file == nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(file)
	return data
}

func TestEvictsLeastRecentlyUsed(t *testing.T) {
	f := create(t)
	age := func(name string, hours int) {
		then := time.Now().Add(-time.Duration(hours) * time.Hour)
		must(t, f.root.Chtimes(name, then, then))
	}
	for i := range 3 {
		must(t, f.Put(Key{byte(i)}, make([]byte, 10), 30))
		age(Key{byte(i)}.name(), 9-i)
	}
	for _, name := range []string{"notes.code", draftPrefix + "dead"} {
		must(t, f.root.WriteFile(name, make([]byte, 99), 0o600))
		age(name, 99)
	}
	read(f, Key{0})
	must(t, f.Put(Key{3}, make([]byte, 10), 30))
	if f.Put(Key{4}, make([]byte, 31), 30) == nil {
		t.Error("stored more than the limit")
	}
	for name, want := range map[string]bool{
		Key{0}.name(): true, Key{1}.name(): false, Key{2}.name(): true, Key{3}.name(): true, "notes.code": true, draftPrefix + "dead": false,
	} {
		if _, err := f.root.Stat(name); (err == nil) != want {
			t.Errorf("%s: %v, want it kept: %v", name, err, want)
		}
	}
}

func TestDistrustsWhatOthersCouldWrite(t *testing.T) {
	f := create(t)
	must(t, f.Put(Key{}, []byte("code"), 99))
	must(t, f.root.Symlink(Key{}.name(), Key{1}.name()))
	if read(f, Key{}) == nil || read(f, Key{1}) != nil {
		t.Error("want the entry, and not the link to it")
	}
	for _, mode := range []os.FileMode{0o600, 0o644, 0o522} {
		if must(t, f.root.Chmod(Key{}.name(), mode)); read(f, Key{}) != nil {
			t.Errorf("trusted an entry of mode %v", mode)
		}
	}
	must(t, os.Chmod(f.root.Name(), 0o770))
	if _, err := Open(f.root.Name()); !errors.Is(err, ErrShared) {
		t.Errorf("opening a group's folder: %v", err)
	}
}

func TestReadersSeeWholeEntries(t *testing.T) {
	f := create(t)
	var group sync.WaitGroup
	for writer := range byte(4) {
		group.Go(func() {
			for range 25 {
				err := f.Put(Key{}, bytes.Repeat([]byte{writer}, 1<<14), 1<<20)
				if data := read(f, Key{}); err != nil || data != nil && bytes.Count(data, data[:1]) != 1<<14 {
					t.Errorf("read %d bytes, not all of one writer: %v", len(data), err)
				}
			}
		})
	}
	group.Wait()
}

func TestOneClaimAtATime(t *testing.T) {
	f := create(t)
	for range 2 {
		release, err := f.Claim()
		must(t, err)
		if _, err := f.Claim(); err == nil {
			t.Error("claimed twice")
		}
		release()
	}
}

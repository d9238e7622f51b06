// Package cache keeps files of machine code in a folder of bounded size, which processes may share.
//
// An entry appears by renaming and is never written to afterwards, so readers
// need no lock. Whoever can forge an entry can run anything, so only what this
// user alone could have written is handed out. Readers check the contents for damage.
package cache

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// Key names an entry.
type Key [sha256.Size]byte

func (k Key) name() string { return hex.EncodeToString(k[:]) + entrySuffix }

const (
	entrySuffix = ".code"
	draftPrefix = ".hone-draft-"
	lockName    = ".hone-lock"

	// entryMode is one that a WASI guest can neither give a file nor write through, even if it is handed the folder.
	entryMode fs.FileMode = 0o500

	// staleAge is when an entry's time of last use is worth renewing, and when a draft's writer must have died.
	staleAge = time.Hour
)

// ErrShared is the error for a folder that is not this user's alone.
var ErrShared = errors.New("others could write to the cache's folder")

// Folder is an open cache.
type Folder struct{ root *os.Root }

// Open opens a folder that exists. It holds on to it, so that it cannot be swapped once it is checked.
func Open(path string) (*Folder, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{root}
	if info, err := root.Stat("."); err != nil || !isOurs(info) || info.Mode().Perm()&0o022 != 0 {
		f.Close()
		return nil, cmp.Or(err, ErrShared)
	}
	return f, nil
}

// Create is [Open] of a folder that may have to be made first.
func Create(path string) (*Folder, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	return Open(path)
}

// Close releases the folder.
func (f *Folder) Close() { _ = f.root.Close() } // nothing is left to write

// Get opens an entry, or returns nil.
func (f *Folder) Get(key Key) *os.File {
	info, err := f.root.Lstat(key.name())
	if err != nil || info.Mode() != entryMode || !isOurs(info) {
		return nil
	}
	file, err := f.root.Open(key.name())
	if err != nil {
		return nil
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		_ = file.Close() // it was not even read
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > staleAge {
		_ = f.root.Chtimes(key.name(), now, now) // or else it is only evicted sooner
	}
	return file
}

// Put adds or replaces an entry, and evicts those least recently used until all fit in limit bytes.
func (f *Folder) Put(key Key, data []byte, limit int64) error {
	if int64(len(data)) > limit {
		return errors.New("the entry is larger than the cache")
	}
	draft := draftPrefix + rand.Text()
	err := f.root.WriteFile(draft, data, entryMode)
	if err == nil {
		err = f.root.Rename(draft, key.name())
	}
	if err != nil {
		f.remove(draft)
	}
	f.trim(limit)
	return err
}

// trim leaves alone the files that are not the cache's.
func (f *Folder) trim(limit int64) {
	files, _ := fs.ReadDir(f.root.FS(), ".") // what cannot be listed cannot be evicted
	var entries []fs.FileInfo
	for _, file := range files {
		switch info, err := file.Info(); {
		case err != nil:
		case len(info.Name()) == len(Key{}.name()) && strings.HasSuffix(info.Name(), entrySuffix):
			entries = append(entries, info)
		case strings.HasPrefix(info.Name(), draftPrefix) && time.Since(info.ModTime()) > staleAge:
			f.remove(info.Name())
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		if limit -= entry.Size(); limit < 0 {
			f.remove(entry.Name())
		}
	}
}

func (f *Folder) remove(name string) { _ = f.root.Remove(name) } // another process may have been first

// Claim makes this process the only one that fills the cache in the background, until it calls
// release or ends. It fails at once if another is, or if the folder cannot be written to.
func (f *Folder) Claim() (release func(), err error) {
	file, err := f.root.OpenFile(lockName, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	release = func() { _ = file.Close() } // nothing was written
	if err := cmp.Or(checkWritable(f.root.Name()), tryLock(file)); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

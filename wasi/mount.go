package wasi

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/honejit/hone/wasi/internal/vfs"
)

// Mount is a tree of files that a guest sees at a path of its own. That path is
// taken from "/", so "." and "/" are the same. A Mount can serve any number of instances.
type Mount struct {
	guest string
	open  func() (*vfs.Dir, error)
}

// Dir mounts a folder of the host for reading and writing.
func Dir(host, guest string) Mount {
	return Mount{guest, func() (*vfs.Dir, error) { return vfs.MountHost(host, false) }}
}

// ReadOnlyDir mounts a folder of the host for reading.
func ReadOnlyDir(host, guest string) Mount {
	return Mount{guest, func() (*vfs.Dir, error) { return vfs.MountHost(host, true) }}
}

// FS mounts a file system for reading. If it has symbolic links, it must
// implement [fs.ReadLinkFS] for them to be kept inside it.
func FS(fsys fs.FS, guest string) Mount {
	if fsys == nil {
		return Mount{guest: guest}
	}
	return Mount{guest, func() (*vfs.Dir, error) { return vfs.MountFS(fsys), nil }}
}

// descriptor opens the mount for one instance.
func (m Mount) descriptor() (*descriptor, error) {
	if m.open == nil {
		return nil, fmt.Errorf("mount at %q: nothing to mount", m.guest)
	}
	if m.guest == "" || strings.Contains(m.guest, "\x00") {
		return nil, fmt.Errorf("mount at %q: not a path", m.guest)
	}
	dir, err := m.open()
	if err != nil {
		return nil, fmt.Errorf("mount at %q: %w", m.guest, err)
	}
	return &descriptor{file: dir, mountedAt: m.name()}, nil
}

// name makes the mount's path absolute, since Go guests understand no other kind.
// One that starts with ".." stays as it is, which C guests can still match.
func (m Mount) name() string {
	name := path.Clean(m.guest)
	if strings.HasPrefix(name+"/", "../") {
		return name
	}
	return path.Join("/", name)
}

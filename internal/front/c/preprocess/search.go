package preprocess

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/honejit/hone/internal/front/c/headers"
	"github.com/honejit/hone/internal/front/c/token"
)

// A source is a file, which is read once however often it is included.
type source struct {
	path   string
	text   string
	info   fs.FileInfo // nil unless it is on disk
	err    error
	guard  token.Name // including it does nothing while this macro is defined
	listed bool       // it is among the dependencies
}

type directory struct {
	path   string
	system bool
}

// found is the result of a search for a header.
type found struct {
	source  *source
	nextDir int // where #include_next goes on, or zero if the search path was not used
	system  bool
}

// searchPath lists the directories for "name"; those from firstAngled on also
// serve <name>. As in gcc, naming a system directory with -I does not move it.
func searchPath(cfg *Config) (dirs []directory, firstAngled int) {
	system := slices.Clone(cfg.SystemDirs)
	if !cfg.NoStandard {
		system = append(system, headers.Dir)
		for _, dir := range []string{"/usr/local/include", "/usr/" + headers.Triple(cfg.Arch) + "/include", "/usr/include/" + headers.Triple(cfg.Arch), "/usr/include"} {
			system = append(system, filepath.Join(cfg.Sysroot, dir))
		}
	}
	system = append(system, cfg.AfterDirs...)
	for _, path := range cfg.QuoteDirs {
		dirs = append(dirs, directory{path: path})
	}
	isSystem, seen := map[string]bool{}, map[string]bool{}
	for _, path := range system {
		isSystem[filepath.Clean(path)] = true
	}
	for i, path := range slices.Concat(cfg.Dirs, system) {
		if clean := filepath.Clean(path); !seen[clean] && isSystem[clean] == (i >= len(cfg.Dirs)) {
			seen[clean] = true
			dirs = append(dirs, directory{path, isSystem[clean]})
		}
	}
	return dirs, len(cfg.QuoteDirs)
}

// SearchPath returns the directories searched only for "name", and those also searched for <name>.
func (cfg Config) SearchPath() (quoted, angled []string) {
	dirs, firstAngled := searchPath(&cfg)
	for _, d := range dirs[firstAngled:] {
		angled = append(angled, d.path)
	}
	return cfg.QuoteDirs, angled
}

// search finds a header, whose name still has its quotes or angle brackets.
// With next, it goes on from where the current file was found.
func (p *Preprocessor) search(header string, next bool) (found, bool) {
	name, from := header[1:len(header)-1], 0
	switch f := p.file; {
	case filepath.IsAbs(name):
		return p.try(directory{}, name, 0)
	case next && f.nextDir > 0:
		from = f.nextDir
	case header[0] == '<':
		from = p.firstAngled
	default:
		if result, ok := p.try(directory{f.dir, f.info.MarkAt(f.at).System}, name, 0); ok {
			return result, true
		}
	}
	for i := from; i < len(p.dirs); i++ {
		if result, ok := p.try(p.dirs[i], name, i+1); ok {
			return result, true
		}
	}
	return found{}, false
}

func (p *Preprocessor) try(dir directory, name string, nextDir int) (found, bool) {
	path := name
	if dir.path != "" { // Cleaning the path would be wrong where ".." follows a symbolic link.
		path = strings.TrimSuffix(dir.path, "/") + "/" + name
	}
	s, ok := p.sources[path]
	if !ok {
		s = p.load(path)
		p.sources[path] = s
	}
	return found{s, nextDir, dir.system}, s != nil
}

// load returns nil if there is no such file.
func (p *Preprocessor) load(path string) *source {
	s := &source{path: path}
	if name, ok := strings.CutPrefix(path, headers.Dir+"/"); ok {
		if s.text, ok = headers.Read(p.cfg.Arch, name); !ok {
			return nil
		}
		s.listed = true // Make could not find it.
		return s
	}
	s.text, s.info, s.err = p.cfg.read(path)
	if errors.Is(s.err, fs.ErrNotExist) || errors.Is(s.err, syscall.ENOTDIR) || errors.Is(s.err, syscall.EISDIR) {
		return nil
	}
	return s
}

// ReadFile returns the contents of a source file, which may be a pipe.
func ReadFile(path string) (string, error) {
	text, _, err := new(Config).read(path)
	return text, err
}

func (cfg *Config) read(path string) (text string, info fs.FileInfo, err error) {
	var f fs.File
	if cfg.Open != nil {
		f, err = cfg.Open(path)
	} else {
		f, err = os.Open(path)
	}
	if err != nil {
		return "", nil, err
	}
	defer func() { err = cmp.Or(err, f.Close()) }()
	if info, err = f.Stat(); err != nil {
		return "", nil, err
	}
	if info.Size() <= MaxFileSize {
		var b strings.Builder
		b.Grow(int(info.Size()))
		chunk := make([]byte, min(max(info.Size()+1, 4<<10), 64<<10))
		if n, err := io.CopyBuffer(&b, io.LimitReader(f, MaxFileSize+1), chunk); n <= MaxFileSize {
			return b.String(), info, err
		}
	}
	return "", nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("file is larger than %d MiB", MaxFileSize>>20)}
}

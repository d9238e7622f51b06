package cc

import (
	"context"
	_ "embed" // for the run-time part
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/infile"
	"github.com/honejit/hone/internal/object"
	"github.com/honejit/hone/internal/profile"
)

//go:embed runtime/profile.c
var profileRuntime string

// profileOptions are -fprofile-generate and -fprofile-use, of which the last wins.
type profileOptions struct {
	mode profileMode
	path string // a folder, or for -fprofile-use also a file; "" is the current folder
}

type profileMode uint8

const (
	noProfile profileMode = iota
	generateProfile
	useProfile
)

// profileFlag returns what obeys a flag, with or without a path.
func profileFlag(mode profileMode, withPath bool) func(*options, string) error {
	return func(o *options, path string) error {
		if !withPath {
			path = ""
		}
		return set(&o.profile, profileOptions{mode, path})
	}
}

// profilePath returns the file for a source's counts. Sources of one name in different folders get different files.
func (j *job) profilePath() (string, error) {
	if info, err := os.Stat(j.profile.path); j.profile.mode == useProfile && err == nil && !info.IsDir() {
		return j.profile.path, nil
	}
	source, err := filepath.Abs(j.input.path)
	if err != nil {
		return "", err
	}
	name := withSuffix(filepath.Base(source), fmt.Sprintf("-%08x.profile", crc32.ChecksumIEEE([]byte(source))))
	return filepath.Abs(filepath.Join(j.profile.path, name))
}

// codeOptions returns how to compile a file, to which it adds counters if they are wanted.
func (j *job) codeOptions(ctx context.Context, file *object.File) (compile.Options, error) {
	options := j.code
	if j.profile.mode == noProfile {
		return options, nil
	}
	path, err := j.profilePath()
	switch {
	case err != nil:
	case j.profile.mode == generateProfile:
		options.Counters = addCounters(file, path)
	default:
		options.Profile, err = j.readProfile(ctx, path)
	}
	return options, err
}

// readProfile lets a missing file pass with a warning: training may never have run the source's program.
func (j *job) readProfile(ctx context.Context, path string) (counts *profile.Profile, err error) {
	const warning = "missing-profile"
	data, err := infile.Read(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		d := &j.source.Diagnostics
		if enabled, named := d.Enabled[warning]; !d.NoWarnings && (enabled || !named) {
			say(&j.messages, "hone: warning: %s: there is no profile %s [-W%s]\n", j.name(), path, warning)
		}
		return nil, nil
	}
	if err == nil {
		counts, err = profile.Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return counts, nil
}

// profileObjects compiles the run-time part of -fprofile-generate, if the link needs it.
func (d *Driver) profileObjects(ctx context.Context) ([]string, error) {
	if d.profile.mode != generateProfile || d.link.relocatable {
		return nil, nil
	}
	path := filepath.Join(d.scratch, "profile.o")
	helper := Driver{Stdin: strings.NewReader(profileRuntime), Stdout: d.Stdout, Stderr: d.Stderr, Version: d.Version}
	return []string{path}, helper.Run(ctx, []string{"--sysroot=" + d.source.Sysroot, "-fPIC", "-c", "-o", path, "-xc", "-"})
}

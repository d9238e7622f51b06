package cc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

type linkOptions struct {
	shared, static, staticPIE, noPIE, relocatable bool
	noStart, noLibraries, staticGCC               bool

	flavor      string // -fuse-ld
	dirs, flags []string
}

// A linkKind is what differs between the kinds of linked file.
type linkKind struct {
	flags       string
	first, last string // the start files around the inputs
}

func (l *linkOptions) kind(dynamicLinker string) linkKind {
	switch {
	case l.relocatable:
		return linkKind{flags: "-r"}
	case l.shared:
		return linkKind{"-shared", "crti.o crtbeginS.o", "crtendS.o crtn.o"}
	case l.staticPIE:
		return linkKind{"-static -pie --no-dynamic-linker -z text", "rcrt1.o crti.o crtbeginS.o", "crtendS.o crtn.o"}
	case l.static:
		return linkKind{"-static", "crt1.o crti.o crtbeginT.o", "crtend.o crtn.o"}
	case l.noPIE:
		return linkKind{"-dynamic-linker " + dynamicLinker, "crt1.o crti.o crtbegin.o", "crtend.o crtn.o"}
	}
	return linkKind{"-dynamic-linker " + dynamicLinker + " -pie", "Scrt1.o crti.o crtbeginS.o", "crtendS.o crtn.o"}
}

// libraries returns the flags for the libraries that every program gets.
func (o *options) libraries() []string {
	l, libc := &o.link, "-lc"
	if o.threads {
		libc = "-lpthread -lc"
	}
	switch {
	case l.noLibraries || l.relocatable:
		return nil
	case l.static || l.staticPIE || l.staticGCC:
		return strings.Fields("--start-group -lgcc -lgcc_eh " + libc + " --end-group")
	}
	const libgcc = " -lgcc --push-state --as-needed -lgcc_s --pop-state "
	return strings.Fields(libgcc + libc + libgcc)
}

// startFiles finds the files named, unless they are not wanted.
func (o *options) startFiles(dirs []string, names string) ([]string, error) {
	if o.link.noStart {
		return nil, nil
	}
	var paths []string
	for name := range strings.FieldsSeq(names) {
		path, ok := findIn(dirs, name)
		if !ok {
			return nil, fmt.Errorf("cannot find %s; linking needs the development files of the C library and of libgcc", name)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// runLinker links inputs, which are files and flags in the user's order. The
// linker removes its output when it fails.
func (d *Driver) runLinker(ctx context.Context, inputs []string) error {
	kind, dirs := d.link.kind(d.machine().dynamicLinker), d.libraryDirs()
	first, errFirst := d.startFiles(dirs, kind.first)
	last, errLast := d.startFiles(dirs, kind.last)
	if err := cmp.Or(errFirst, errLast); err != nil {
		return err
	}
	args := strings.Fields(d.machine().linkerFlags + " " + kind.flags)
	if !d.link.relocatable {
		args = append(args, "--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed")
	}
	if d.source.Sysroot != "" {
		args = append(args, "--sysroot="+d.source.Sysroot)
	}
	args = slices.Concat(args, d.link.flags, []string{"-o", d.linkedPath()}, first)
	for _, dir := range slices.Concat(d.link.dirs, dirs) {
		args = append(args, "-L"+dir)
	}
	linker := strings.TrimSuffix("ld."+d.link.flavor, ".")
	return d.runTool(ctx, linker, slices.Concat(args, inputs, d.libraries(), last), nil, d.Stdout, d.Stderr)
}

func (o *options) linkedPath() string { return cmp.Or(o.output, "a.out") }

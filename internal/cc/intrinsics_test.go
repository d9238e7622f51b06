package cc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/headers"
	"github.com/honejit/hone/internal/testenv"
)

var (
	intrinsicPattern = regexp.MustCompile(`(?m)^__hone_intrinsic ([\w ]+) (_mm_\w+)\(([^)]*)\)`)
	// unrepeatable intrinsics are approximate, or have no result to compare.
	unrepeatable = regexp.MustCompile(`undefined|rcp|rsqrt|csr|clflush`)
)

// intrinsicCalls returns a statement of testdata/intrinsics.c for each function of the headers.
func intrinsicCalls() string {
	sse, _ := headers.Read(abi.AMD64, "xmmintrin.h")
	sse2, _ := headers.Read(abi.AMD64, "emmintrin.h")
	var calls strings.Builder
	for _, match := range intrinsicPattern.FindAllStringSubmatch(sse+sse2, -1) {
		result, name := match[1], match[2]
		if unrepeatable.MatchString(name) {
			continue
		}
		var args []string
		for i, param := range strings.Split(match[3], ",") {
			switch typ := param[:max(strings.LastIndex(param, "__"), 0)]; {
			case param == "void":
			case strings.Contains(typ, "*"):
				args = append(args, "(void *)memory")
			case strings.HasSuffix(param, "int __n") && strings.HasSuffix(name, "t_epi16"):
				args = append(args, "5") // a lane must be a constant
			default:
				args = append(args, fmt.Sprintf("INPUT(%s, %d)", typ, i))
			}
		}
		check := "RESULT"
		if result == "void" {
			check = "EFFECT"
		} else if strings.Contains(name, "comi") {
			check = "ORDERED" // gcc and Intel's manual differ on NaNs
		}
		fmt.Fprintf(&calls, "%s(%s, (%s))\n", check, name, strings.Join(args, ", "))
	}
	return calls.String()
}

func TestIntrinsicsAgreeWithGCC(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs x86-64 Linux")
	}
	gcc, dir := testenv.Tool(t, "gcc"), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "calls.h"), []byte(intrinsicCalls()), 0o666); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "program")
	args := []string{"-I", dir, "-o", program, "testdata/intrinsics.c"}
	run := func(path string, args ...string) []string {
		out, err := exec.Command(path, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", path, err, out)
		}
		return strings.Split(string(out), "\n")
	}
	run(gcc, args...)
	want := run(program)
	for _, level := range []string{"-O0", "-O2"} {
		d := Driver{Stdout: t.Output(), Stderr: t.Output()}
		if err := d.Run(t.Context(), append(args, level, "--verify")); err != nil {
			t.Fatal(err)
		}
		got := run(program)
		if len(got) != len(want) || len(got) < 300 {
			t.Fatalf("%s: got %d lines, gcc gives %d", level, len(got), len(want))
		}
		for i := range got {
			if got[i] != want[i] {
				t.Errorf("%s: got %s, gcc gives %s", level, got[i], want[i])
			}
		}
	}
}

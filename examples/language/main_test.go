package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/honejit/hone/ir"
)

//go:embed primes.txt
var primes string

func TestPrograms(t *testing.T) {
	for source, want := range map[string]string{
		primes: "1229\n6765\n",
		"fn main() { print(2 + 3 * -(4 - 1) - 1) }":                                                        "-8\n",
		"fn main() { let x = 1 if x { let x = 2 print(x) } else { print(0) } print(x) }":                   "2\n1\n",
		"fn main() { let i = 0 while 1 { i = i + 1 if i == 2 { continue } if i > 3 { break } print(i) } }": "1\n3\n",

		"fn f(x) { return 1 / x } fn main() { print(7) f(0) }": "7\ntrap: integer divide by zero\n\tin f\n\tin main",
		"fn main() { if 1 { let x = 1 } print(x) }":            "test:1:38: there is no variable x",
		"fn main() { print(1, 2) }":                            "test:1:13: there is no function print of 2 parameters",
		"fn main() { break }":                                  "test:1:13: break is not in a loop",
		"fn main() { let x == 1 }":                             `test:1:19: expected "="`,
		"fn f() {}":                                            `no function is named "main"`,
	} {
		var out strings.Builder
		if err := run(t.Context(), &out, "test", source); err != nil {
			fmt.Fprint(&out, err)
		}
		if out.String() != want {
			t.Errorf("%s: got %q, want %q", source, &out, want)
		}
	}
}

func TestDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := run(ctx, io.Discard, "test", "fn main() { while 1 {} }"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// FuzzTranslate checks that a program which is accepted makes no mistake with the builder.
func FuzzTranslate(f *testing.F) {
	f.Add(strings.ReplaceAll(primes, "print", "isPrime"))
	f.Fuzz(func(t *testing.T, source string) {
		var m ir.Module
		if translate(&m, "test", source, map[string]function{}) == nil && m.Finish() != nil {
			t.Error(m.Finish())
		}
	})
}

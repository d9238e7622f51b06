package validate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/honejit/hone/internal/front/wasm/decode"
	"github.com/honejit/hone/internal/front/wasm/validate"
	"github.com/honejit/hone/internal/testenv"
)

// BenchmarkFiles decodes and validates, on one goroutine, each binary that
// matches the pattern in HONE_BENCH_WASM.
func BenchmarkFiles(b *testing.B) {
	paths, err := filepath.Glob(os.Getenv("HONE_BENCH_WASM"))
	if err != nil || len(paths) == 0 {
		testenv.Missing(b, "modules to validate: set HONE_BENCH_WASM")
	}
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			binary, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(len(binary)))
			b.ReportAllocs()
			for b.Loop() {
				if err := check(binary, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// check decodes and validates a binary.
func check(binary []byte, workers int) error {
	m, err := decode.Module(binary)
	if err != nil {
		return err
	}
	c, err := validate.Declarations(m)
	if err != nil {
		return err
	}
	return c.Bodies(workers)
}

package translate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/verify"
)

// BenchmarkTranslate validates and translates the modules that the pattern HONE_BENCH_WASM matches.
func BenchmarkTranslate(b *testing.B) {
	paths, err := filepath.Glob(os.Getenv("HONE_BENCH_WASM"))
	if err != nil || len(paths) == 0 {
		b.Skip("set HONE_BENCH_WASM")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			translateAll(b, source, verify.Func)
			for b.Loop() {
				translateAll(b, source, func(*ssa.Func) error { return nil })
			}
		})
	}
}

func translateAll(b *testing.B, source []byte, check func(*ssa.Func) error) {
	unit, err := Read(source, abi.Platform{})
	if err != nil {
		b.Fatal(err)
	}
	translate, f := unit.NewTranslator(), new(ssa.Func)
	for symbol := range ssa.Symbol(unit.NumFuncs()) {
		if err = translate(symbol, f); err == nil {
			err = check(f)
		}
		if err != nil {
			b.Fatal(unit.Name(symbol), err)
		}
	}
}

package compile_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irgen"
)

// mixedUnit has the first function of many random programs, none of which is run.
type mixedUnit struct {
	count int
	// spoil, if set, is called after each function is built.
	spoil   compile.Translator
	pointer ssa.Type
}

func (u mixedUnit) NumFuncs() int                 { return u.count }
func (u mixedUnit) Name(symbol ssa.Symbol) string { return fmt.Sprint("f", symbol) }
func (u mixedUnit) Size(symbol ssa.Symbol) int    { return int(symbol % 7) }

func (u mixedUnit) NewTranslator() compile.Translator {
	return func(symbol ssa.Symbol, f *ssa.Func) error {
		err := irgen.New(uint64(symbol), irgen.Options{Pointer: u.pointer}).Build(0, f)
		if err != nil || u.spoil == nil {
			return err
		}
		return u.spoil(symbol, f)
	}
}

// A worker reuses its storage, so this also finds state that leaks from one function into the next.
func TestOutputIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	for _, target := range targets {
		platform := must(abi.ParseTarget(target))
		platform.Portable = true
		var first *compile.Image
		for _, workers := range []int{1, 2, 7} {
			image, err := compile.Compile(t.Context(), mixedUnit{count: 60, pointer: ssa.IntOfSize(platform.Arch.PointerSize())}, compile.Options{Platform: platform, Workers: workers})
			if err != nil {
				t.Fatal(err)
			}
			if first == nil {
				first = image
			} else if !reflect.DeepEqual(image, first) {
				t.Errorf("%+v: %d workers made another image than one did", platform, workers)
			}
		}
	}
}

var anyPlatform = compile.Options{Platform: abi.Platform{Arch: abi.AMD64, Portable: true}, Workers: 4}

func TestTheLowestSymbolsErrorWins(t *testing.T) {
	unit := mixedUnit{count: 40, spoil: func(symbol ssa.Symbol, _ *ssa.Func) error {
		if symbol%9 == 8 {
			return fmt.Errorf("bad %d", symbol)
		}
		return nil
	}}
	if _, err := compile.Compile(t.Context(), unit, anyPlatform); err == nil || err.Error() != "bad 8" {
		t.Errorf("got %v, want bad 8", err)
	}
}

func TestAFaultInTheCompilerIsAnError(t *testing.T) {
	unit := mixedUnit{count: 10, spoil: func(symbol ssa.Symbol, f *ssa.Func) error {
		if symbol == 3 {
			f.Block(ssa.Entry).Insts[0] = ssa.Value(len(f.Insts) + 1000)
		}
		return nil
	}}
	for _, verify := range []bool{false, true} {
		options := anyPlatform
		options.Verify = verify
		_, err := compile.Compile(t.Context(), unit, options)
		if _, ok := errors.AsType[*compile.InternalError](err); !ok || !strings.Contains(err.Error(), "f3") {
			t.Errorf("verify %v: got %v, want an internal error in f3", verify, err)
		}
	}
}

func TestCancellingStopsCompiling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	built := 0
	unit := mixedUnit{count: 1000, spoil: func(ssa.Symbol, *ssa.Func) error {
		built++
		cancel()
		return nil
	}}
	options := anyPlatform
	options.Workers = 1
	if _, err := compile.Compile(ctx, unit, options); !errors.Is(err, context.Canceled) || built != 1 {
		t.Errorf("got %v after %d functions, want it cancelled after one", err, built)
	}
}

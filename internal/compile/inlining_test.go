package compile_test

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/wasm"
)

func TestBacktracesNameInlinedCalls(t *testing.T) {
	if !compile.HasBackEnd(abi.Arch(runtime.GOARCH)) {
		t.Skip("the interpreter inlines nothing")
	}
	ctx, source := t.Context(), must(os.ReadFile("testdata/inlining.wat"))
	modules := map[string]*wasm.Module{
		"eager":       must(wasm.Compile(ctx, source, &wasm.Options{Eager: true, Verify: true})),
		"portable":    must(wasm.Compile(ctx, source, &wasm.Options{Eager: true, Portable: true})),
		"tiered":      must(wasm.Compile(ctx, source, &wasm.Options{Settings: []string{"tiers.threshold=0", "tiers.background=false"}})),
		"precompiled": must(wasm.LoadPrecompiled(ctx, must(wasm.Precompile(ctx, source, "", nil)), nil)),
	}
	for name, module := range modules {
		instance := must(module.Instantiate(ctx, nil))
		chain := must(wasm.Func4[int32, int32, int32, int32, int32](instance, "chain"))
		for args, want := range map[[4]int32]string{
			{-1, 2, 0, 0}: "peek peek_more chain",
			{0, 0, 0, 0}:  "divide divide_more chain",
			{0, 2, 1, 0}:  "refuse refuse_more chain",
			{0, 2, 0, 1}:  "dispatch chain",
			{0, 1, 0, 0}:  "chain",
		} {
			_, err := chain(ctx, args[0], args[1], args[2], args[3])
			if trap, ok := errors.AsType[*wasm.Trap](err); !ok || strings.Join(trap.Backtrace, " ") != want {
				t.Errorf("%s: chain%v gave %+v, want a trap in %s", name, args, trap, want)
			}
		}
		early := must(wasm.Func2[int32, int32, int32](instance, "early"))
		for _, divisor := range []int32{0, 7} {
			_, err := early(ctx, divisor, 2)
			if trap, ok := errors.AsType[*wasm.Trap](err); !ok || strings.Join(trap.Backtrace, " ") != "divide late early" {
				t.Errorf("%s: early(%d) gave %+v", name, divisor, trap)
			}
		}
		must(0, instance.Close())
	}
}

package compile_test

import (
	"strings"
	"testing"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/compile"
	"github.com/honejit/hone/internal/target/asmtest/listed"
)

// The latch is copied into each arm of the branch. Its store needs p + i in the
// scratch register, and nothing else in the loop touches that or the operands.
const sharedLatch = `
func f(p: ptr, i: i32, n: i32, flag: ptr) {
	jump loop(n)
loop(k: i32):
	way: i32 = load [flag] !volatile
	branch way, left, right
left:
	store.i32 [p], k
	jump latch
right:
	store.i8 [p + 1], k
	jump latch
latch:
	store.i32 [p + i + 8], k
	next: i32 = sub k, 1
	branch next, loop(next), done
done:
	return
}`

// Other ways lead to a label, so each copy of a block must fill the scratch register itself.
func TestCopiedTailsComputeTheirOwnAddresses(t *testing.T) {
	for _, c := range []struct {
		arch             abi.Arch
		pointer, scratch string
	}{{abi.ARM64, "i64", "x16"}, {abi.ARM, "i32", "r12"}} {
		source := strings.ReplaceAll(sharedLatch, "ptr", c.pointer)
		filled, copies := false, 0
		for _, line := range listed.Source(t, source, abi.Platform{Arch: c.arch, Portable: true}, compile.O2) {
			switch text := strings.Join(strings.Fields(line.Text), " "); {
			case line.Kind == codegen.LabelLine:
				filled = false
			case strings.HasPrefix(text, "add "+c.scratch):
				filled = true
			case strings.Contains(text, "["+c.scratch):
				if copies++; !filled {
					t.Errorf("%v: %q relies on an address from before its label", c.arch, text)
				}
			}
		}
		if copies < 2 {
			t.Errorf("%v: the store through %s was emitted %d times, so the latch was not copied", c.arch, c.scratch, copies)
		}
	}
}

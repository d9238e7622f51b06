package lower

import (
	"strings"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/front/c/ast"
)

// constraints is the letters of one instruction set's inline assembly, by what they allow.
type constraints struct {
	general, vector, memory, immediate string
	// fixed has a letter for each of fixedRegisters.
	fixed string
	// limits says which constants are taken as immediates even if a register or memory would do.
	limits []immediateLimit
	// fromFlags is the instructions that make 0 or 1 of a condition, given that and an operand's number.
	fromFlags string
}

type immediateLimit struct {
	letters   string
	low, high int64
}

// flagsPrefix starts the constraint of an output that is a condition.
const flagsPrefix = "@cc"

var fixedRegisters = [...]string{"rax", "rbx", "rcx", "rdx", "rsi", "rdi", ""}

var (
	amd64Constraints = constraints{
		general: "rqRlpgX", vector: "xv", memory: "moVgX", immediate: "insIJKLMNeZgX", fixed: "abcdSDQ",
		limits:    []immediateLimit{{"insgXe", -1 << 31, 1<<31 - 1}, {"Z", 0, 1<<32 - 1}, {"I", 0, 31}, {"J", 0, 63}, {"K", -128, 127}, {"M", 0, 3}, {"N", 0, 255}},
		fromFlags: "\n\tset%[1]s %%b%[2]d\n\tmovzbl %%b%[2]d, %%k%[2]d",
	}
	arm64Constraints = constraints{
		general: "rpgX", vector: "wxy", memory: "moQVgX", immediate: "inIJKLMNZgX",
		limits:    []immediateLimit{{"ingX", -1 << 63, 1<<63 - 1}, {"I", 0, 4095}, {"J", -4095, 0}},
		fromFlags: "\n\tcset %%w%[2]d, %[1]s",
	}
)

func constraintsOf(arch abi.Arch) *constraints {
	if arch == abi.ARM64 {
		return &arm64Constraints
	}
	return &amd64Constraints
}

func (c *constraints) fitsImmediate(e *ast.Expr, allowed string) bool {
	for _, limit := range c.limits {
		if e.Op == ast.Const && strings.ContainsAny(allowed, limit.letters) && limit.low <= int64(e.Int) && int64(e.Int) <= limit.high {
			return true
		}
	}
	return false
}

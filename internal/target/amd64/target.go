// Package amd64 is the x86-64 back end: selection, encoding and the calling convention.
//
// It needs x86-64-v2. With [abi.X86V3] it uses the three-operand AVX forms of all
// vector instructions, and BMI.
package amd64

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/legalize"
)

// The general registers, by their encodings.
const (
	rax mach.Reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
)

const (
	// goroutine holds Go's g in portable mode.
	goroutine = r14
	// spare is never allocated. Moves between places on the stack go through it.
	spare = mach.FirstVector + 15
)

// registers is hone's own convention. No argument is passed in rax, so prologues may use it.
var registers = mach.Registers{
	Order:       [...][]mach.Reg{{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, rbp, r12, r13}, mach.Vector.Regs(0, 15)},
	CalleeSaved: mach.SetOf(r11, rbx, rbp, r12, r13),
	Args:        [...][]mach.Reg{{rdi, rsi, rdx, rcx, r8, r9}, mach.Vector.Regs(0, 8)},
	Results:     [...][]mach.Reg{{rax, rdx, rcx, rsi}, mach.Vector.Regs(0, 4)},
	Pinned:      []mach.Reg{r15, r14},
}

// portableRegisters has another home for pinned register 1, since polls need r14.
var portableRegisters = mach.Registers{
	Order:       [...][]mach.Reg{{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, rbp, r12}, registers.Order[mach.Vector]},
	CalleeSaved: mach.SetOf(r11, rbx, rbp, r12),
	Args:        registers.Args,
	Results:     registers.Results,
	Pinned:      []mach.Reg{r15, r13},
}

// target implements [codegen.Target].
type target struct {
	selector
	emitter
}

// New returns the back end for one worker.
func New(platform abi.Platform) codegen.Target {
	v3 := platform.Features&abi.X86V3 != 0
	return &target{selector{v3: v3}, emitter{assembler: assembler{avx: v3}, portable: platform.Portable}}
}

// Registers implements [codegen.Target].
func (t *target) Registers() *mach.Registers {
	if t.portable {
		return &portableRegisters
	}
	return &registers
}

// Lacks implements [codegen.Target].
func (*target) Lacks() legalize.Lacks { return 0 }

// cond is a condition code, as instructions encode it.
type cond uint8

const (
	overflow cond = iota
	noOverflow
	below
	aboveOrEqual
	equal
	notEqual
	belowOrEqual
	above
	sign
	noSign
	parity
	noParity
	less
	greaterOrEqual
	lessOrEqual
	greater
	// Float equality takes two flags, so only a branch can test these.
	equalAndOrdered
	notEqualOrUnordered
	always
)

var condNames = [...]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g", always: "mp"}

func (c cond) negated() cond { return c ^ 1 }

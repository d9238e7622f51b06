package amd64

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

func TestClassesAreWellFormed(t *testing.T) {
	for _, c := range slices.Concat(integerClasses, vectorClasses) {
		for _, pattern := range strings.Fields(string(c.names)) {
			if _, err := path.Match(pattern, ""); err != nil || c.cost.MicroOps == 0 {
				t.Errorf("%s: %+v, %v", pattern, c.cost, err)
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	type work = codegen.Work
	const flags, x0, x1 = codegen.Flags, mach.FirstVector, mach.FirstVector + 1
	set, at := mach.SetOf, mem(rsi, 8)
	for _, c := range []struct {
		op      mach.Opcode
		args    []arg
		want    work // apart from its cost
		latency uint8
	}{
		{mov, []arg{reg(rax), reg(rbx)}, work{Reads: set(rbx), Writes: set(rax)}, 0},
		{mov, []arg{reg(rax), at}, work{Loads: true, Address: set(rsi), Writes: set(rax)}, 0},
		{movStore, []arg{at, reg(rax)}, work{Stores: true, Reads: set(rax)}, 0},
		{add.imm, []arg{at, imm(1)}, work{Loads: true, Stores: true, Address: set(rsi), Writes: set(flags)}, 1},
		{cmp.toMem, []arg{at, reg(rax)}, work{Loads: true, Address: set(rsi), Reads: set(rax), Writes: set(flags)}, 1},
		{lea, []arg{reg(rax), at}, work{Reads: set(rsi), Writes: set(rax)}, 1},
		{xor.toReg, []arg{reg(rax), reg(rax)}, work{Writes: set(rax, flags)}, 0},
		{cmov.when(less), []arg{reg(rax), reg(rbx)}, work{Reads: set(rax, rbx, flags), Writes: set(rax)}, 1},
		{imulImm, []arg{reg(rax), reg(rbx), imm(3)}, work{Reads: set(rbx), Writes: set(rax, flags)}, 3},
		{imulWide, []arg{reg(rbx)}, work{Reads: set(rax, rbx), Writes: set(rax, rdx, flags)}, 4},
		{fmul.sd, []arg{reg(x0), reg(x1), at}, work{Loads: true, Address: set(rsi), Reads: set(x1), Writes: set(x0)}, 3},
		{ucomi.sd, []arg{reg(x0), reg(x1)}, work{Reads: set(x0, x1), Writes: set(flags)}, 5},
		{pextrb, []arg{at, reg(x0), imm(1)}, work{Stores: true, Reads: set(x0)}, 3},
	} {
		got := describe(c.op, c.args)
		if c.want.Cost = got.Cost; got != c.want || got.Latency != c.latency {
			t.Errorf("%s %v: got %+v, want %+v with a latency of %d", forms[c.op].name, c.args, got, c.want, c.latency)
		}
	}
}

package arm64

import (
	"slices"
	"strings"
	"sync"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

// class is a set of forms that the perf score does not tell apart.
type class struct {
	names   codegen.Names
	latency uint8
	unit    codegen.Unit
	busy    float32
	effects codegen.Effects
}

// The classes have round figures for Arm's Neoverse N1, which has three integer and two vector pipes.
// A form is in the first class that matches its name.
var (
	commonClasses = []class{
		{"ld*", 0, codegen.NoUnit, 0, codegen.LoadsMemory},
		{"st* prfm dmb", 0, codegen.NoUnit, 0, codegen.Inspects | codegen.StoresMemory},
		{"b.*", 1, codegen.BranchUnit, 1, codegen.TestsFlags},
		{"b bl br blr ret brk cb*z tb*z", 1, codegen.BranchUnit, 1, codegen.Inspects},
	}
	integerClasses = []class{
		{"cmp cmn tst", 1, codegen.IntUnit, 1.0 / 3, codegen.Inspects | codegen.SetsFlags},
		{"adds subs", 1, codegen.IntUnit, 1.0 / 3, codegen.SetsFlags},
		{"ccmp", 1, codegen.IntUnit, 1.0 / 3, codegen.Inspects | codegen.SetsFlags | codegen.TestsFlags},
		{"cs* adc sbc", 1, codegen.IntUnit, 1.0 / 3, codegen.TestsFlags},
		{"movk", 1, codegen.IntUnit, 1.0 / 3, codegen.Updates},
		{"?mulh", 5, codegen.MultiplyUnit, 4, 0},
		{"*mul* madd msub", 3, codegen.MultiplyUnit, 2, 0},
		{"?div", 12, codegen.DivideUnit, 12, 0},
		{"*", 1, codegen.IntUnit, 1.0 / 3, 0},
	}
	vectorClasses = []class{
		{"fcmp", 2, codegen.VectorUnit, 1, codegen.Inspects | codegen.SetsFlags},
		{"fcsel", 2, codegen.VectorUnit, 0.5, codegen.TestsFlags},
		{"fmul", 3, codegen.VectorUnit, 0.5, 0},
		{"fdiv fsqrt", 12, codegen.DivideUnit, 7, 0},
		{"fcvt* ?cvtf frint? addv ?addlp", 4, codegen.VectorUnit, 1, 0},
		{"?mlal* ml[as] ?adalp ?sra *xt*n2", 4, codegen.VectorUnit, 1, codegen.Updates},
		{"*mul* ?qxt*", 4, codegen.VectorUnit, 1, 0},
		{"bsl tbx sli", 2, codegen.VectorUnit, 0.5, codegen.Updates},
		{"*sh[lr] ?xtl* ?mov", 2, codegen.VectorUnit, 1, 0},
		{"*", 2, codegen.VectorUnit, 0.5, 0},
	}
)

// classes is indexed by opcode, and then by whether the instruction names a vector register.
// It is worked out when the first listing needs it.
var classes = sync.OnceValue(func() [][mach.NumClasses]class {
	byOpcode := make([][mach.NumClasses]class, len(forms))
	for kind, table := range [...][]class{slices.Concat(commonClasses, integerClasses), slices.Concat(commonClasses, vectorClasses)} {
		for op := range forms {
			byOpcode[op][kind] = table[slices.IndexFunc(table, func(c class) bool { return c.names.Match(forms[op].name) })]
		}
	}
	byOpcode[ins][mach.Vector].effects, byOpcode[insLane][mach.Vector].effects = codegen.Updates, codegen.Updates
	return byOpcode
})

// describe returns the work of an instruction.
func describe(in inst, regs []mach.Reg) codegen.Work {
	var first, others, address mach.RegSet
	for field, r := range in.form().fields.With(regs) {
		switch {
		case r == sp: // or zero; the number stands for the flags in a Work
		case field == openBase || field == closedBase || field == indexRm:
			address |= r.Set()
		case field.Place == rd || field.Place == ra && strings.HasPrefix(in.form().name, "ldp"):
			first |= r.Set()
		default:
			others |= r.Set()
		}
	}
	kind := mach.General
	if (first|others)&mach.Vector.Set() != 0 {
		kind = mach.Vector
	}
	c := &classes()[in.Op][kind]
	return c.effects.Work(codegen.Cost{MicroOps: 1, Latency: c.latency, Unit: c.unit, Busy: c.busy}, first, address, others)
}

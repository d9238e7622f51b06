package amd64

import (
	"slices"
	"sync"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
)

func cost(microOps, latency uint8, unit codegen.Unit, busy float32) codegen.Cost {
	return codegen.Cost{MicroOps: microOps, Latency: latency, Unit: unit, Busy: busy}
}

// Costs that several classes have. All costs are round figures for a core like AMD's Zen 4.
var (
	renamed      = cost(1, 0, codegen.NoUnit, 0)
	simpleInt    = cost(1, 1, codegen.IntUnit, 0.25)
	halfRateInt  = cost(1, 1, codegen.IntUnit, 0.5)
	simpleVector = cost(1, 1, codegen.VectorUnit, 0.25)
	branching    = cost(1, 1, codegen.BranchUnit, 0.5)
	calling      = cost(2, 1, codegen.BranchUnit, 2)
)

// effects say how an instruction treats its operands. With none it reads them all and writes the first.
type effects uint16

const (
	overwrites effects = 1 << iota // does not read its first operand
	inspects                       // does not write it
	exchanges                      // writes the second too
	cancels                        // of a register with itself, the result is known without it
	copies                         // is only a renaming, or only a memory access
	setsFlags                      // the rest concern what no operand names
	testsFlags
	readsRAX
	readsRDX
	writesRAX
	writesRDX
	pushes
	pops
	writesTwo // its second operand too, without reading it

	widens = inspects | setsFlags | readsRAX | writesRAX | writesRDX
)

// class is a set of forms that the perf score does not tell apart.
type class struct {
	names   codegen.Names
	cost    codegen.Cost
	effects effects
}

// A form is in the first class that matches its name. The last of each table takes in all that is left.
var (
	integerClasses = []class{
		{"mov", simpleInt, overwrites | copies},
		{"mov[sz]x* lea", simpleInt, overwrites},
		{"xchg", cost(2, 0, codegen.NoUnit, 0), exchanges},
		{"cmp test bt", simpleInt, inspects | setsFlags},
		{"sub xor", simpleInt, setsFlags | cancels},
		{"adc sbb", simpleInt, setsFlags | testsFlags},
		{"not bswap", simpleInt, 0},
		{"cmov*", halfRateInt, testsFlags},
		{"set*", halfRateInt, testsFlags},
		{"s[ah][lr] ro[lr]", halfRateInt, setsFlags},
		{"s[ah][lr]x rorx", halfRateInt, overwrites},
		{"andn bls* bzhi popcnt lzcnt tzcnt", simpleInt, overwrites | setsFlags},
		{"bs[fr]", cost(1, 3, codegen.MultiplyUnit, 1), setsFlags},
		{"imul", cost(1, 3, codegen.MultiplyUnit, 1), setsFlags},
		{"mul", cost(2, 4, codegen.MultiplyUnit, 2), widens},
		{"mulx", cost(2, 4, codegen.MultiplyUnit, 1), readsRDX | writesTwo},
		{"div idiv", cost(2, 14, codegen.DivideUnit, 8), widens | readsRDX},
		{"cdq cqo", simpleInt, readsRAX | writesRDX},
		{"push", renamed, inspects | pushes},
		{"pop", renamed, overwrites | pops},
		{"jmp", branching, inspects},
		{"call", calling, inspects | pushes},
		{"ret", calling, pops},
		{"*", simpleInt, setsFlags},
	}
	// A vector form that reads its destination names it again, as its kH operand.
	vectorClasses = []class{
		{"mov[au]p[sd] movdq[au] movs[sd]", simpleVector, copies},
		{"vzeroupper", simpleVector, inspects},
		{"vperm* vextract*", cost(1, 3, codegen.VectorUnit, 1), 0},
		{"mov[dq] *movmsk*", cost(1, 3, codegen.VectorUnit, 1), 0},
		{"pinsr? pextr?", cost(2, 3, codegen.VectorUnit, 1), 0},
		{"*comis[sd] ptest", cost(2, 5, codegen.VectorUnit, 1), inspects | setsFlags},
		{"xorp[sd] pxor psub[bwdq] pcmp*", simpleVector, cancels},
		{"add[sp][sd] sub[sp][sd] mul[sp][sd] pmul* pmadd* round*", cost(1, 3, codegen.VectorUnit, 0.5), 0},
		{"min* max* cmp*", cost(1, 2, codegen.VectorUnit, 0.5), 0},
		{"div?s", cost(1, 11, codegen.DivideUnit, 3), 0},
		{"div?d", cost(1, 13, codegen.DivideUnit, 5), 0},
		{"sqrt?s", cost(1, 15, codegen.DivideUnit, 5), 0},
		{"sqrt?d", cost(1, 21, codegen.DivideUnit, 9), 0},
		{"cvt*si*", cost(2, 5, codegen.VectorUnit, 1), 0},
		{"cvt* *fm[as]*", cost(1, 4, codegen.VectorUnit, 0.5), 0},
		{"ps[lr][la]* *shuf* p*pck* pack* pmov* palignr insertps *broadcast*", cost(1, 1, codegen.VectorUnit, 0.5), 0},
		{"*", simpleVector, 0},
	}
)

// classes is indexed by opcode. It is worked out when the first listing needs it.
var classes = sync.OnceValue(func() []class {
	byOpcode := make([]class, len(forms))
	for op := range forms {
		byOpcode[op] = classify(&forms[op])
	}
	return byOpcode
})

func classify(f *form) class {
	switch {
	case f.traits&vector != 0 || slices.Contains(f.operands[:], kV) || f.name == "vzeroupper":
		c := findClass(vectorClasses, f.name)
		if c.effects&inspects == 0 {
			c.effects |= overwrites
		}
		return c
	case f.name == "imul" && f.operands[1] == none:
		return findClass(integerClasses, "mul")
	}
	c := findClass(integerClasses, f.name)
	if f.operands[2] != none {
		c.effects |= overwrites
	}
	return c
}

func findClass(table []class, name string) class {
	return table[slices.IndexFunc(table, func(c class) bool { return c.names.Match(name) })]
}

// regsIf returns the set of r if e includes the effect, and otherwise the empty set.
func (e effects) regsIf(effect effects, r mach.Reg) mach.RegSet {
	if e&effect == 0 {
		return 0
	}
	return r.Set()
}

// describe returns the work of an instruction.
func describe(op mach.Opcode, args []arg) codegen.Work {
	c := &classes()[op]
	e := c.effects
	w := codegen.Work{
		Cost:   c.cost,
		Loads:  e&pops != 0,
		Stores: e&pushes != 0,
		Reads:  e.regsIf(testsFlags, codegen.Flags) | e.regsIf(readsRAX, rax) | e.regsIf(readsRDX, rdx),
		Writes: e.regsIf(setsFlags, codegen.Flags) | e.regsIf(writesRAX, rax) | e.regsIf(writesRDX, rdx),
	}
	for i, operand := range args {
		reads, writes := i > 0 || e&overwrites == 0, i == 0 && e&inspects == 0 || e&exchanges != 0
		if i == 1 && e&writesTwo != 0 {
			reads, writes = false, true
		}
		addOperand(&w, forms[op].operands[i], operand, reads, writes)
	}
	switch n := len(args); {
	case e&copies != 0 && (args[n-1].kind != immArg || w.Stores):
		w.Cost = renamed
	case e&cancels != 0 && args[n-1] == args[n-2]:
		w.Cost, w.Reads = renamed, 0
	}
	return w
}

func addOperand(w *codegen.Work, kind operandKind, operand arg, reads, writes bool) {
	var address mach.RegSet
	if operand.kind == memArg {
		address = mach.SetOf(operand.reg, operand.index)
	}
	switch {
	case operand.kind == immArg:
	case operand.kind == regArg:
		if reads {
			w.Reads |= operand.reg.Set()
		}
		if writes {
			w.Writes |= operand.reg.Set()
		}
	case kind == kM:
		w.Reads |= address
		if operand.scale != 0 || address.Len() == 2 && operand.value != 0 {
			w.Latency++
		}
	default:
		w.Stores = w.Stores || writes
		if reads {
			w.Loads, w.Address = true, address
		}
	}
}

// describeJump returns the work of a direct branch.
func describeJump(cc cond) codegen.Work {
	if cc == always {
		return codegen.Work{Cost: branching}
	}
	return codegen.Work{Cost: branching, Reads: codegen.Flags.Set()}
}

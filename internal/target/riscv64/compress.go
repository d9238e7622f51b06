package riscv64

import (
	"sync"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/risc"
)

// An instruction of the C extension is a shorter encoding of an ordinary one,
// for some registers and immediates. Listings show the ordinary one, which assemblers compress in the same way.

// slot says which registers a short form takes as one operand, and encodes one.
type slot func(r, first mach.Reg) (bits uint16, ok bool)

func anyAt(bit int) slot {
	return func(r, _ mach.Reg) (uint16, bool) { return uint16(r.Number()) << bit, true }
}

func nonzeroAt(bit int) slot {
	return func(r, _ mach.Reg) (uint16, bool) { return uint16(r.Number()) << bit, r != risc.Zero }
}

// popularAt takes the registers from 8 to 15.
func popularAt(bit int) slot {
	return func(r, _ mach.Reg) (uint16, bool) { return uint16(r&7) << bit, r.Number()>>3 == 1 }
}

func sameAsFirst(r, first mach.Reg) (uint16, bool) { return 0, r == first }
func isSP(r, _ mach.Reg) (uint16, bool)            { return 0, r == sp }
func isZero(r, _ mach.Reg) (uint16, bool)          { return 0, r == risc.Zero }
func notSPAt7(r, _ mach.Reg) (uint16, bool)        { return uint16(r) << 7, r != risc.Zero && r != sp }

// immediate is the values that a short form holds, and where it has their bits.
type immediate struct {
	*risc.Layout
	runs    []risc.Run
	nonzero bool
}

func signed(bits int, step int64, runs ...risc.Run) immediate {
	return immediate{Layout: risc.Operands().Signed(bits, step), runs: runs}
}

func unsigned(bits int, step int64, runs ...risc.Run) immediate {
	return immediate{Layout: &risc.Layout{Max: step<<bits - step, Step: step}, runs: runs}
}

func (i immediate) exceptZero() immediate {
	i.nonzero = true
	return i
}

// shortForm is a row of the table.
type shortForm struct {
	sizes uint8 // of the instructions that it serves, each of which is one bit
	bits  uint16
	imm   immediate
	slots []slot
}

func (f *shortForm) encode(in risc.Inst, regs codegen.RegList) (uint16, bool) {
	if in.Size&f.sizes == 0 || !f.imm.Holds(in.Imm) || in.Imm&(f.imm.Step-1) != 0 || in.Imm == 0 && f.imm.nonzero {
		return 0, false
	}
	short := f.bits
	for i, slot := range f.slots {
		bits, ok := slot(regs[i], regs[0])
		if !ok {
			return 0, false
		}
		short |= bits
	}
	return short | uint16(risc.Scatter(in.Imm, f.imm.runs)), true
}

// shortTable lists the short forms of each operation. The first that serves is taken.
type shortTable [risc.NumOps][]shortForm

func (t *shortTable) add(op risc.Op, sizes uint8, bits uint16, imm immediate, slots ...slot) {
	t[op] = append(t[op], shortForm{sizes, bits, imm, slots})
}

var shortForms = sync.OnceValue(func() *shortTable {
	t := new(shortTable)
	t.addArithmetic()
	t.addImmediates()
	t.addAccesses()
	t.addBranches()
	return t
})

func compress(in risc.Inst, regs codegen.RegList) (uint16, bool) {
	forms := shortForms()[in.Op]
	for i := range forms {
		if short, ok := forms[i].encode(in, regs); ok {
			return short, true
		}
	}
	return 0, false
}

const either = 4 | 8

func (t *shortTable) addArithmetic() {
	none := unsigned(0, 1)
	commuting := func(op risc.Op, sizes uint8, bits uint16, d, source slot) {
		t.add(op, sizes, bits, none, d, sameAsFirst, source)
		t.add(op, sizes, bits, none, d, source, sameAsFirst)
	}
	t.add(risc.Move, either, 0x8002, none, nonzeroAt(7), nonzeroAt(2))
	t.add(risc.Move, either, 0x4001, none, nonzeroAt(7), isZero)
	t.add(risc.Add, 8, 0x8002, none, nonzeroAt(7), isZero, nonzeroAt(2))
	t.add(risc.Add, 8, 0x8002, none, nonzeroAt(7), nonzeroAt(2), isZero)
	commuting(risc.Add, 8, 0x9002, nonzeroAt(7), nonzeroAt(2))
	commuting(risc.Add, 4, 0x9C21, popularAt(7), popularAt(2))
	commuting(risc.Xor, either, 0x8C21, popularAt(7), popularAt(2))
	commuting(risc.Or, either, 0x8C41, popularAt(7), popularAt(2))
	commuting(risc.And, either, 0x8C61, popularAt(7), popularAt(2))
	t.add(risc.Sub, 8, 0x8C01, none, popularAt(7), sameAsFirst, popularAt(2))
	t.add(risc.Sub, 4, 0x9C01, none, popularAt(7), sameAsFirst, popularAt(2))
	t.add(risc.SignExtend, 4, 0x2001, none, nonzeroAt(7), sameAsFirst)
	t.add(risc.SignExtend, 4, 0x4001, none, nonzeroAt(7), isZero)
}

func (t *shortTable) addImmediates() {
	small := signed(6, 1, run(0, 5, 2), run(5, 1, 12))
	count := unsigned(6, 1, small.runs...).exceptZero()
	t.add(risc.LoadImm, either, 0x4001, small, nonzeroAt(7))
	t.add(risc.LoadUpper, either, 0x6001, small.exceptZero(), notSPAt7)
	t.add(risc.AddImm, 8, 0x0001, small.exceptZero(), nonzeroAt(7), sameAsFirst)
	t.add(risc.AddImm, 4, 0x2001, small, nonzeroAt(7), sameAsFirst)
	t.add(risc.AddImm, either, 0x4001, small, nonzeroAt(7), isZero)
	t.add(risc.AddImm, 8, 0x8002, unsigned(0, 1), nonzeroAt(7), nonzeroAt(2))
	t.add(risc.AddImm, 8, 0x6101, signed(6, 16, run(5, 1, 2), run(7, 2, 3), run(6, 1, 5), run(4, 1, 6), run(9, 1, 12)).exceptZero(), isSP, isSP)
	t.add(risc.AddImm, 8, 0x0000, unsigned(8, 4, run(3, 1, 5), run(2, 1, 6), run(6, 4, 7), run(4, 2, 11)).exceptZero(), popularAt(2), isSP)
	t.add(risc.AndImm, either, 0x8801, small, popularAt(7), sameAsFirst)
	t.add(risc.ShiftLeftImm, 8, 0x0002, count, nonzeroAt(7), sameAsFirst)
	t.add(risc.ShiftRightImm, 8, 0x8001, count, popularAt(7), sameAsFirst)
	t.add(risc.ShiftRightSignedImm, 8, 0x8401, count, popularAt(7), sameAsFirst)
}

func (t *shortTable) addAccesses() {
	word, double := unsigned(5, 4, run(6, 1, 5), run(2, 1, 6), run(3, 3, 10)), unsigned(5, 8, run(6, 2, 5), run(3, 3, 10))
	t.add(risc.LoadFloat, 8, 0x2000, double, popularAt(2), popularAt(7))
	t.add(risc.LoadSigned, 4, 0x4000, word, popularAt(2), popularAt(7))
	t.add(risc.Load, 8, 0x6000, double, popularAt(2), popularAt(7))
	t.add(risc.StoreFloat, 8, 0xA000, double, popularAt(2), popularAt(7))
	t.add(risc.Store, 4, 0xC000, word, popularAt(2), popularAt(7))
	t.add(risc.Store, 8, 0xE000, double, popularAt(2), popularAt(7))

	reload, spill := unsigned(6, 8, run(6, 3, 2), run(3, 2, 5), run(5, 1, 12)), unsigned(6, 8, run(6, 3, 7), run(3, 3, 10))
	t.add(risc.LoadFloat, 8, 0x2002, reload, anyAt(7), isSP)
	t.add(risc.LoadSigned, 4, 0x4002, unsigned(6, 4, run(6, 2, 2), run(2, 3, 4), run(5, 1, 12)), nonzeroAt(7), isSP)
	t.add(risc.Load, 8, 0x6002, reload, nonzeroAt(7), isSP)
	t.add(risc.StoreFloat, 8, 0xA002, spill, anyAt(2), isSP)
	t.add(risc.Store, 4, 0xC002, unsigned(6, 4, run(6, 2, 7), run(2, 4, 9)), anyAt(2), isSP)
	t.add(risc.Store, 8, 0xE002, spill, anyAt(2), isSP)
}

func (t *shortTable) addBranches() {
	none, near := unsigned(0, 1), signed(8, 2, run(5, 1, 2), run(1, 2, 3), run(6, 2, 5), run(3, 2, 10), run(8, 1, 12))
	t.add(risc.BranchEqual, either, 0xC001, near, popularAt(7), isZero)
	t.add(risc.BranchEqual, either, 0xC001, near, isZero, popularAt(7))
	t.add(risc.BranchNotEqual, either, 0xE001, near, popularAt(7), isZero)
	t.add(risc.BranchNotEqual, either, 0xE001, near, isZero, popularAt(7))
	t.add(risc.Jump, either, 0xA001, signed(11, 2,
		run(5, 1, 2), run(1, 3, 3), run(7, 1, 6), run(6, 1, 7), run(10, 1, 8), run(8, 2, 9), run(4, 1, 11), run(11, 1, 12)))
	t.add(risc.JumpReg, either, 0x8002, none, nonzeroAt(7))
	t.add(risc.CallReg, either, 0x9002, none, nonzeroAt(7))
	t.add(risc.Return, either, 0x8082, none)
	t.add(risc.Padding, either, 0x0001, none)
}

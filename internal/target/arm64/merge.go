package arm64

import (
	"slices"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
)

// Selection pairs the accesses that it can see. Once registers and the frame are
// known, more instructions may fold into one shortly before them, spills above all:
//
//	ldr x1, [x0, #8]         ldp x1, x2, [x0, #8]
//	ldr x2, [x0, #16]
//	str w3, [x4]             str w3, [x4], #4
//	add x4, x4, #4
//
// That moves its work up, past whatever lies between. It is sound if the code runs
// straight, nothing between writes a register that it reads or names one that it
// writes, no store passes another access, and no load passes a store. Loads that fault all trap
// alike, but a store that may fault is never paired: a fault in its partner could undo it.
// Only the last few accesses are kept, so the cost for each instruction is constant.

// transfer is a load or store at an offset from a base register.
type transfer struct {
	*access
	data, base mach.Reg
	offset     int64
	faults     bool
}

func (t transfer) written() mach.Reg {
	if t.stores {
		return mach.NoReg
	}
	return t.data
}

// recentTransfer is a transfer that has been emitted, and what has happened since.
type recentTransfer struct {
	transfer
	mark           codegen.Mark
	named, written mach.RegSet
	// passed says that an access has followed which its partner must not pass.
	passed bool
}

// recentCompare is the last instruction that set the flags, while they and its operands stay as they are.
type recentCompare struct {
	word  uint32
	mark  codegen.Mark
	reads mach.RegSet
}

// recentStep is an addition of a constant to a register, in place.
type recentStep struct {
	mark    codegen.Mark
	pointer mach.Reg
	by      int64
}

// window is what the emitter remembers of the last instructions.
type window struct {
	transfers [4]recentTransfer
	next      uint8
	compare   recentCompare
	step      recentStep
	sum       recentSum
}

// observe notes an instruction that follows all in the window.
func (w *window) observe(in inst, regs []mach.Reg) {
	f, named := in.form(), mach.SetOf(regs...)
	written := mach.RegSet(0)
	if len(regs) > 0 && f.effects&codegen.Inspects == 0 {
		written = regs[0].Set()
	}
	if f.effects&codegen.SetsFlags != 0 || w.compare.reads&written != 0 {
		w.compare = recentCompare{}
	}
	if f.effects&codegen.SetsFlags != 0 || in.Traits&mach.ReadsFlags != 0 || w.sum.named&written != 0 {
		w.sum = recentSum{}
	}
	for i := range w.transfers {
		if t := &w.transfers[i]; t.access != nil {
			t.named, t.written = t.named|named, t.written|written
			t.passed = t.passed || f.effects&codegen.StoresMemory != 0 || f.effects&codegen.LoadsMemory != 0 && t.stores
		}
	}
	if f.effects&fences != 0 {
		*w = window{}
	}
}

func (w *window) loadsThrough(pointer mach.Reg) bool {
	return slices.ContainsFunc(w.transfers[:], func(t recentTransfer) bool { return t.access != nil && !t.stores && t.base == pointer })
}

// transferAt emits a transfer whose offset fits the instruction in.
func (e *emitter) transferAt(t transfer, in inst) {
	if e.Merges && (e.mergePair(t) || e.mergeIntoStep(t)) {
		return
	}
	if t.faults {
		e.MayFault()
	}
	mark := e.Mark()
	if e.emit(in, t.data, t.base); e.Merges && t.data != t.base {
		w := &e.window
		w.transfers[w.next], w.next = recentTransfer{transfer: t, mark: mark}, (w.next+1)%uint8(len(w.transfers))
	}
}

func (e *emitter) mergePair(t transfer) bool {
	if t.paired == 0 || t.faults && t.stores {
		return false
	}
	i := slices.IndexFunc(e.window.transfers[:], func(first recentTransfer) bool { return first.pairsWith(t) && e.RunsStraightFrom(first.mark) })
	if i < 0 {
		return false
	}
	first := e.window.transfers[i]
	low, high := first.transfer, t
	if high.offset < low.offset {
		low, high = high, low
	}
	e.replace(first.mark, t.written(), t.in(t.paired).with(low.offset), low.data, high.data, t.base)
	e.window.transfers[i] = recentTransfer{}
	e.noteEffects(t.in(t.scaled), []mach.Reg{t.data, t.base})
	return true
}

func (first *recentTransfer) pairsWith(t transfer) bool {
	size := int64(t.size)
	if first.access != t.access || first.base != t.base || first.faults != t.faults || first.passed || first.written.Has(t.base) ||
		first.offset != t.offset-size && first.offset != t.offset+size {
		return false
	}
	if !t.pairReaches(min(first.offset, t.offset)) {
		return false
	}
	if t.stores {
		return t.data == zr || !first.written.Has(t.data)
	}
	return first.data != t.data && !first.named.Has(t.data)
}

// mergeStep folds pointer += step into the last access through that pointer.
func (e *emitter) mergeStep(pointer mach.Reg, step int64) bool {
	for i := range e.window.transfers {
		t := &e.window.transfers[i]
		if t.access == nil || t.base != pointer || t.named.Has(pointer) || t.offset != 0 && t.offset != step || !e.RunsStraightFrom(t.mark) {
			continue
		}
		if t.stores && e.window.loadsThrough(pointer) { // the next load might have to wait for the data
			return false
		}
		op := t.after
		if t.offset != 0 {
			op = t.before
		}
		e.replace(t.mark, pointer, t.in(op).with(step), t.data, pointer)
		*t = recentTransfer{}
		return true
	}
	return false
}

// mergeIntoStep folds an access into the step of its pointer, if that is the last instruction.
func (e *emitter) mergeIntoStep(t transfer) bool {
	step := e.window.step
	if step.by == 0 || step.pointer != t.base || t.data == t.base || t.faults || t.offset != 0 && t.offset != -step.by ||
		step.mark.Offset != e.Mark().Offset-instSize || !e.RunsStraightFrom(step.mark) {
		return false
	}
	op := t.before
	if t.offset != 0 {
		op = t.after
	}
	e.replace(step.mark, t.written(), t.in(op).with(step.by), t.data, t.base)
	e.window.step, e.window.sum = recentStep{}, recentSum{}
	e.noteEffects(t.in(t.scaled), []mach.Reg{t.data, t.base})
	return true
}

// replace puts another instruction at a mark. It writes one more register, or NoReg.
func (e *emitter) replace(mark codegen.Mark, written mach.Reg, in inst, regs ...mach.Reg) {
	if e.Listing != nil {
		e.Relist(mark, describe(in, regs), func() string { return format(in, regs, "") })
	}
	appendInst(e.Bytes[:mark.Offset], in, regs...)
	e.NoteMerged(mark, written)
}

// stepOf returns what an instruction adds to a register in place, if an access could, and otherwise 0.
func stepOf(in inst, regs []mach.Reg) int64 {
	op, by := opcode(in.Op), in.Imm
	if op == sub.imm {
		by = -by
	}
	if op != add.imm && op != sub.imm || in.Size != wordSize || regs[0] != regs[1] || regs[0] == sp || !fixed.FitsSigned(by, 9) {
		return 0
	}
	return by
}

// emitMerged is emit for an instruction that selection chose. It also leaves out a compare whose result the flags have.
func (e *emitter) emitMerged(in inst, regs []mach.Reg) {
	switch by := stepOf(in, regs); {
	case by != 0 && e.mergeStep(regs[0], by):
		e.noteEffects(in, regs)
	case by != 0:
		step := recentStep{e.Mark(), regs[0], by}
		e.emitNoted(in, regs)
		e.window.step = step
	case in.form().effects&(codegen.SetsFlags|codegen.TestsFlags) == codegen.SetsFlags:
		compare := recentCompare{encode(in, regs), e.Mark(), mach.SetOf(regs...)}
		if last := e.window.compare; last.word == compare.word && e.RunsStraightFrom(last.mark) {
			e.NoteMerged(last.mark, mach.NoReg)
			return
		}
		if !e.mergeCompare(in, regs, compare.word) {
			e.emit(in, regs...)
			e.window.compare = compare
		}
	default:
		e.emitNoted(in, regs)
	}
}

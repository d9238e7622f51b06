package regalloc

import (
	"math"
	"math/bits"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/tuning"
)

// Local allocation is for code that has to be ready soon rather than run fast. It
// goes forward once, and starts each block with no value in a register. A value
// that outlasts its block is stored when it is defined, and any other only if
// it loses its register. There is no liveness analysis, and the cost is linear.
type localAllocator struct {
	locals      []localValue // by VReg
	holder      [mach.NumRegs]mach.VReg
	held        mach.RegSet // the registers that have a holder
	allocatable mach.RegSet
	inst        int32
}

type localValue struct {
	defined, lastUse int32    // instructions
	stack            mach.Loc // where it has been stored, or its home
	reg              mach.Reg
	borrowed         bool // stack is to be used again once the value is dead
}

// outlastsBlock is the last use of a value that another block or an edge reads.
const outlastsBlock = math.MaxInt32

// AllocateLocally is [Allocator.Allocate] at a fraction of the cost, and of the quality.
// The function must not call one that returns twice.
func (a *Allocator) AllocateLocally(f *mach.Func, record *tuning.Record) {
	a.f, a.record, a.allocatable, a.cycleBreaker = f, record, f.Registers.Allocatable(), mach.NoLoc
	a.forgetVacant()
	a.findLastUses()
	for b := range f.Blocks {
		block := &f.Blocks[b]
		block.Moves.Start = int32(len(f.Moves))
		for a.inst = block.Insts.Start; a.inst < block.Insts.End; a.inst++ {
			a.allocateInst(&f.Insts[a.inst])
		}
		block.Moves.End = int32(len(f.Moves))
		for e := block.Succs.Start; e < block.Succs.End; e++ {
			a.passOnStack(&f.Edges[e])
		}
		a.vacate(a.held)
	}
}

func (a *Allocator) findLastUses() {
	f := a.f
	a.locals = dense.Sized(a.locals, len(f.VRegs))
	for v := range a.locals {
		a.locals[v] = localValue{defined: -1, stack: f.VRegs[v].Home, reg: mach.NoReg}
	}
	for b := range f.Blocks {
		insts := f.Blocks[b].Insts
		for i := insts.Start; i < insts.End; i++ {
			for _, o := range f.OperandsOf(&f.Insts[i]) {
				switch value := &a.locals[o.VReg]; {
				case o.Mode.IsDef():
					value.defined, value.lastUse = i, i
				case value.defined < insts.Start:
					value.lastUse = outlastsBlock
				default:
					value.lastUse = i
				}
			}
		}
	}
	for _, passed := range f.Copies {
		a.locals[passed.Arg].lastUse = outlastsBlock
		if param := &a.locals[passed.Param]; param.stack == mach.NoLoc {
			param.stack = a.newSpill(mach.SpillSize(f.VRegs[passed.Param].Type))
		}
	}
}

// demands are the registers that an instruction names itself.
type demands struct {
	read, scratch, written mach.RegSet
	copies                 bool // it has a fixed or a tied use
}

func demandsOf(operands []mach.Operand) (d demands) {
	for _, o := range operands {
		d.copies = d.copies || o.Mode == mach.UseFixed || o.Mode == mach.UseTied
		switch {
		case !o.Loc.IsReg():
		case o.Mode == mach.UseFixed:
			d.read |= o.Loc.Reg().Set()
		case o.Mode == mach.Scratch:
			d.scratch |= o.Loc.Reg().Set()
		case o.Mode == mach.DefFixed:
			d.written |= o.Loc.Reg().Set()
		}
	}
	return d
}

func (a *Allocator) allocateInst(in *mach.Inst) {
	operands := a.f.OperandsOf(in)
	d := demandsOf(operands)
	named := d.read | d.scratch | d.written
	a.f.Used |= named & a.allocatable
	destroyed := named
	if in.Traits&mach.Calls != 0 {
		destroyed |= ^a.f.Registers.CalleeSaved | a.f.Registers.HalfSaved
	}

	inUse := a.placeUses(operands, d.read|d.scratch)
	defined := a.placeEarlyDefs(operands, inUse|named)
	for r := range ((destroyed | defined) & a.held).All {
		if v := a.holder[r]; a.locals[v].lastUse > a.inst {
			a.store(v, r.Loc(), a.inst)
		}
	}
	if d.copies {
		a.copyUses(operands)
	}
	for _, o := range operands {
		if value := &a.locals[o.VReg]; o.Mode <= mach.UseTied && value.lastUse == a.inst {
			destroyed |= value.reg.Set()
		}
	}
	a.vacate(destroyed | defined)
	a.placeDefs(operands, defined|d.scratch|d.written)
	a.finishInst(operands)
}

// placeUses places the operands that may be in any register but some, and returns those that it chose.
func (a *Allocator) placeUses(operands []mach.Operand, barred mach.RegSet) (chosen mach.RegSet) {
	for k := range operands {
		o := &operands[k]
		if o.Mode > mach.UseAny {
			continue
		}
		switch from := a.whereIs(o.VReg); {
		case from.IsReg() && !barred.Has(from.Reg()), !from.IsReg() && o.Mode == mach.UseAny:
			o.Loc = from
		default:
			r := a.takeReg(o.VReg, barred|chosen)
			a.emit(mach.Move{Before: a.inst, From: from, To: r.Loc(), Type: a.f.VRegs[o.VReg].Type})
			a.vacate(a.locals[o.VReg].reg.Set())
			a.hold(o.VReg, r)
			o.Loc = r.Loc()
		}
		if o.Loc.IsReg() {
			chosen |= o.Loc.Reg().Set()
		}
	}
	return chosen
}

// placeEarlyDefs returns the registers that it chose. A tied use that dies gives up its own.
func (a *Allocator) placeEarlyDefs(operands []mach.Operand, barred mach.RegSet) (chosen mach.RegSet) {
	for k := range operands {
		o := &operands[k]
		if o.Mode != mach.DefEarly {
			continue
		}
		r := mach.NoReg
		if k == 0 && len(operands) > 1 && operands[1].Mode == mach.UseTied {
			if tied := &a.locals[operands[1].VReg]; tied.lastUse == a.inst && !barred.Has(tied.reg) {
				r = tied.reg
			}
		}
		if r == mach.NoReg {
			r = a.takeReg(o.VReg, barred|chosen)
		}
		o.Loc, chosen = r.Loc(), chosen|r.Set()
	}
	return chosen
}

// copyUses copies the fixed and tied uses to their places, all at once.
func (a *Allocator) copyUses(operands []mach.Operand) {
	a.listed = append(a.listed[:0], listedMove{})
	for k := range operands {
		switch o := &operands[k]; o.Mode {
		case mach.UseTied:
			o.Loc = operands[0].Loc
			fallthrough
		case mach.UseFixed:
			a.listLocally(o.VReg, o.Loc)
		}
	}
	a.sequenceLocally(a.inst)
}

func (a *Allocator) placeDefs(operands []mach.Operand, barred mach.RegSet) {
	for k := range operands {
		if o := &operands[k]; o.Mode == mach.Def {
			r := a.takeReg(o.VReg, barred)
			o.Loc, barred = r.Loc(), barred|r.Set()
		}
	}
}

// finishInst frees the stack places of values that have died, and settles the new values.
func (a *Allocator) finishInst(operands []mach.Operand) {
	for _, o := range operands {
		switch value := &a.locals[o.VReg]; {
		case o.Mode == mach.Scratch:
		case value.lastUse == a.inst && value.borrowed:
			vacant := &a.vacant[mach.SpillSize(a.f.VRegs[o.VReg].Type)/16]
			*vacant, value.borrowed = append(*vacant, value.stack), false
		case value.lastUse > a.inst && o.Mode.IsDef():
			inReg := o.Loc.IsReg() && a.allocatable.Has(o.Loc.Reg())
			if inReg {
				a.hold(o.VReg, o.Loc.Reg())
			}
			if !inReg || value.lastUse == outlastsBlock {
				a.store(o.VReg, o.Loc, a.inst+1)
			}
		}
	}
}

// passOnStack copies an edge's arguments to the places of its parameters.
func (a *Allocator) passOnStack(edge *mach.Edge) {
	a.listed = append(a.listed[:0], listedMove{})
	for _, passed := range mach.Of(a.f.Copies, edge.Copies) {
		a.listLocally(passed.Arg, a.locals[passed.Param].stack)
	}
	edge.Moves.Start = int32(len(a.f.Moves))
	a.sequenceLocally(0)
	edge.Moves.End = int32(len(a.f.Moves))
}

func (a *Allocator) listLocally(v mach.VReg, to mach.Loc) {
	if from := a.whereIs(v); from != to {
		a.listed = append(a.listed, listedMove{from, to, v, int32(len(a.listed) - 1)})
	}
}

func (a *Allocator) sequenceLocally(before int32) {
	if last := int32(len(a.listed) - 1); last > 0 {
		a.sequenceListed(last, before)
	}
}

func (a *Allocator) whereIs(v mach.VReg) mach.Loc {
	if r := a.locals[v].reg; r != mach.NoReg {
		return r.Loc()
	}
	return a.locals[v].stack
}

// takeReg returns a register for v that has no holder, if need be by storing the one that is needed longest.
func (a *Allocator) takeReg(v mach.VReg, barred mach.RegSet) mach.Reg {
	candidates := a.allocatable & mach.ClassOf(a.f.VRegs[v].Type).Set() &^ barred
	free := candidates &^ a.held
	if cheap := free &^ a.f.Registers.CalleeSaved; cheap != 0 {
		free = cheap
	}
	if free != 0 {
		r := mach.Reg(bits.TrailingZeros64(uint64(free)))
		a.f.Used |= r.Set()
		return r
	}
	victim := mach.NoVReg
	for r := range candidates.All {
		if other := a.holder[r]; victim == mach.NoVReg || a.locals[other].lastUse > a.locals[victim].lastUse {
			victim = other
		}
	}
	r := a.locals[victim].reg
	a.store(victim, r.Loc(), a.inst)
	a.vacate(r.Set())
	return r
}

// store gives v a place on the stack, unless it has one.
func (a *Allocator) store(v mach.VReg, from mach.Loc, before int32) {
	value, t := &a.locals[v], a.f.VRegs[v].Type
	if value.stack != mach.NoLoc {
		return
	}
	value.borrowed = value.lastUse != outlastsBlock
	if vacant := &a.vacant[mach.SpillSize(t)/16]; value.borrowed && len(*vacant) > 0 {
		value.stack = dense.Pop(vacant)
	} else {
		value.stack = a.newSpill(mach.SpillSize(t))
	}
	a.emit(mach.Move{Before: before, From: from, To: value.stack, Type: t})
}

func (a *Allocator) hold(v mach.VReg, r mach.Reg) {
	a.holder[r], a.locals[v].reg, a.held = v, r, a.held|r.Set()
}

func (a *Allocator) vacate(regs mach.RegSet) {
	for r := range (regs & a.held).All {
		a.locals[a.holder[r]].reg = mach.NoReg
	}
	a.held &^= regs
}

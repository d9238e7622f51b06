package arm

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/armbase"
)

func (a *access) holds(offset int64) bool { return max(offset, -offset)&^a.reach == 0 }

// indexedBase is a base, plus a shifted index, plus the part of an offset that is out of
// reach. The sum goes to ip, where the next access of the block may find it.
type indexedBase struct {
	stretch     int32
	base, index mach.Reg
	shift       armbase.Shift
	count, far  int32
}

func (s *indexedBase) involves(r mach.Reg) bool { return r == ip || r == s.base || r == s.index }

// accessAnywhere expands a load or store of regs[0], at regs[1] plus Imm plus
// perhaps the shifted regs[2]. An offset from SP counts from the stack slots.
func (e *emitter) accessAnywhere(a *access, in inst, regs codegen.RegList) {
	data, base, index, offset := regs[0], regs[1], regs[2], in.Imm
	if base == sp {
		offset += int64(e.Frame.Slots)
	}
	switch shift := armbase.Shift(in.Scale); {
	case index == mach.NoReg && a.holds(offset):
		e.emit(a.offset.with(offset), data, base)
	case offset == 0 && a.indexed != 0 && (in.Disp == 0 || a.scales):
		e.emit(a.indexed.plain().by(shift, int64(in.Disp)), data, base, index)
	default:
		near := a.near(offset)
		e.makeSum(indexedBase{e.Stretch(), base, index, shift, in.Disp, int32(offset - near)})
		e.emit(a.offset.with(near), data, ip)
	}
}

// near returns the part of an offset that the access holds itself.
func (a *access) near(offset int64) int64 {
	if a.holds(offset) {
		return offset
	}
	return offset & a.reach
}

func (e *emitter) makeSum(sum indexedBase) {
	if e.sum == sum {
		return
	}
	from := sum.base
	if sum.far != 0 {
		e.addConstant(ip, from, sum.far)
		from = ip
	}
	if sum.index != mach.NoReg {
		e.emit(add.shifted.plain().by(sum.shift, int64(sum.count)), ip, from, sum.index)
	}
	e.sum = sum
}

// access loads or stores at any offset from a base. For a far one it uses ip, which the base must then not be.
func (e *emitter) access(a *access, data, base mach.Reg, offset int64) {
	near := a.near(offset)
	if near != offset {
		e.addConstant(ip, base, int32(offset-near))
		base = ip
	}
	e.emit(a.offset.with(near), data, base)
}

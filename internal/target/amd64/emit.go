package amd64

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// The roles of operands.
const (
	roleHidden = iota // the instruction does not name it
	roleBase
	roleIndex
	roleFirst // and on: the form's operands in order
)

// emitter turns allocated instructions into real ones.
type emitter struct {
	assembler
	portable bool

	zeroFlagOf zeroFlag
	upper      upperHalves
}

// zeroFlag says that the zero flag is set as by a test of a register, if the code still ends where it did.
type zeroFlag struct {
	end  int
	reg  mach.Reg
	size uint8
	in   *mach.Block
}

// Inst implements [codegen.Target].
func (e *emitter) Inst(_ *codegen.Emitter, in *mach.Inst) {
	f := &forms[in.Op]
	if e.Func.Widest == ssa.V256 {
		e.clearUpperHalves()
	}
	if f.expand != nil {
		f.expand(e, in)
		return
	}
	var buffer [4]arg
	args := e.argsOf(in, f, &buffer)
	if in.Traits&mach.MayFault != 0 {
		e.MayFault()
	}
	start := len(e.Bytes)
	e.emit(in.Op, in.Size, args...)
	if f.traits&setsZero != 0 && args[0].kind == regArg {
		e.noteZeroFlag(args[0].reg, in.Size)
	} else if in.Op == movStore && args[0].kind != regArg && e.zeroFlagOf.end == start {
		e.zeroFlagOf.end = len(e.Bytes) // a store changes neither the flag nor the register
	}
}

func (e *emitter) noteZeroFlag(r mach.Reg, size uint8) {
	e.zeroFlagOf = zeroFlag{len(e.Bytes), r, size, e.Block()}
}

// argsOf arranges an instruction's operands as its form lists them.
func (e *emitter) argsOf(in *mach.Inst, f *form, args *[4]arg) []arg {
	n := 0
	for ; n < len(args) && f.operands[n] != none; n++ {
		if kind := f.operands[n]; kind.isImm() {
			args[n] = imm(in.Imm)
		} else if kind.isRM() { // unless an operand takes its place below
			args[n] = e.addressOf(in)
		}
	}
	for _, o := range e.Func.OperandsOf(in) {
		if o.Role >= roleFirst {
			args[o.Role-roleFirst] = e.place(o.Loc)
		}
	}
	return args[:n]
}

func (e *emitter) addressOf(in *mach.Inst) arg {
	address := e.originOf(in)
	address.scale, address.value = in.Scale, address.value+int64(in.Disp)
	for _, o := range e.Func.OperandsOf(in) {
		switch o.Role {
		case roleBase:
			address.reg = o.Loc.Reg()
		case roleIndex:
			address.index = o.Loc.Reg()
		}
	}
	return address
}

func (e *emitter) originOf(in *mach.Inst) arg {
	switch from := origin(in.Origin); from {
	case noOrigin:
		return mem(mach.NoReg, 0)
	case frameOrigin + origin(codegen.SlotArea):
		return e.frameAt(e.Frame.Slots)
	case frameOrigin + origin(codegen.IncomingArea):
		return e.frameAt(e.Frame.Size)
	case frameOrigin + origin(codegen.OutgoingArea):
		return mem(rsp, 0)
	default:
		return arg{kind: symbolArg + argKind(from-symbolOrigin), symbol: in.Symbol}
	}
}

func (e *emitter) place(loc mach.Loc) arg {
	switch loc.Kind() {
	case mach.InReg:
		return reg(loc.Reg())
	case mach.InConst:
		return atLabel(e.ConstLabel(loc))
	case mach.InOutgoing:
		return mem(rsp, loc.Index())
	}
	return e.frameAt(e.Frame.Offset(loc))
}

func (e *emitter) operand(in *mach.Inst, i int) arg { return e.place(e.Func.OperandsOf(in)[i].Loc) }

// Move implements [codegen.Target].
func (e *emitter) Move(_ *codegen.Emitter, m mach.Move, keepFlags bool) {
	to := e.place(m.To)
	switch {
	case m.From.Kind() == mach.InConst:
		e.loadConstant(to, m.From, keepFlags)
	case m.Swap && m.Type.IsInt():
		e.emit(xchg, 8, to, e.place(m.From))
	case m.Swap:
		whole := max(m.Type, ssa.V128)
		e.copy(whole, reg(spare), to)
		e.copy(whole, to, e.place(m.From))
		e.copy(whole, e.place(m.From), reg(spare))
	default:
		e.copy(m.Type, to, e.place(m.From))
	}
}

// copy moves a value between any two places, and keeps the flags.
func (e *emitter) copy(t ssa.Type, to, from arg) {
	switch {
	case to.kind != regArg && from.kind != regArg:
		if t.IsInt() {
			t = ssa.F64
		}
		e.copy(t, reg(spare), from)
		e.copy(t, to, reg(spare))
	case to.kind != regArg && t.IsInt():
		e.emit(movStore, 8, to, from) // all of it, since it may be read as zero-extended
	case to.kind != regArg:
		e.emit(vectorStores[t], vectorSize(t), to, from)
	case t.IsInt():
		e.emit(mov, sizeOf(t), to, from)
	case from.kind == regArg:
		e.emit(movaps, vectorSize(t), to, from)
	default:
		e.emit(vectorLoads[t], vectorSize(t), to, from)
	}
}

func (e *emitter) loadConstant(to arg, loc mach.Loc, keepFlags bool) {
	constant := &e.Func.Consts[loc.Index()]
	value := int64(binary.LittleEndian.Uint64(constant.Bits[:]))
	isZero := constant.Bits == ssa.Vector{}
	switch t := constant.Type; {
	case to.kind != regArg && !t.IsVector() && fitsInt32(value):
		e.emit(movImm, 8, to, imm(value))
	case to.kind == regArg && !t.IsInt() && isZero:
		e.emit(xorps, 0, to, to, to)
	case to.kind == regArg && t.IsVector() && value == -1 && [8]byte(constant.Bits[:8]) == [8]byte(constant.Bits[8:]):
		e.emit(pcmpeq.of(ssa.I32), vectorSize(t), to, to, to)
	case to.kind != regArg || !t.IsInt():
		e.copy(t, to, e.place(loc))
	case isZero && !keepFlags:
		e.emit(xor.toReg, 4, to, to)
	case value>>32 == 0:
		e.emit(movFull, 4, to, imm(value))
	case fitsInt32(value):
		e.emit(movImm, 8, to, imm(value))
	default:
		e.emit(movFull, 8, to, imm(value))
	}
}

// Jump implements [codegen.Target].
func (e *emitter) Jump(_ *codegen.Emitter, to codegen.Label) { e.jump(always, to) }

// Branch implements [codegen.Target].
func (e *emitter) Branch(_ *codegen.Emitter, in *mach.Inst, wanted bool, to codegen.Label) {
	cc := cond(in.Cond)
	if !wanted {
		cc = cc.negated()
	}
	e.jumpIf(cc, to)
}

func (e *emitter) jumpIf(cc cond, to codegen.Label) {
	switch cc {
	case equalAndOrdered:
		unordered := e.NewLabel()
		e.jump(parity, unordered)
		e.jump(equal, to)
		e.Bind(unordered)
	case notEqualOrUnordered:
		e.jump(notEqual, to)
		e.jump(parity, to)
	default:
		e.jump(cc, to)
	}
}

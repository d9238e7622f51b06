package amd64

import (
	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// rawInst is an instruction without operands to encode.
type rawInst struct{ text, bytes string }

func (a *assembler) raw(in rawInst) {
	if a.Listing != nil {
		a.List(codegen.Work{Cost: simpleInt}, func() string { return in.text })
	}
	a.Bytes = append(a.Bytes, in.bytes...)
}

// verbatim defines a pseudo-instruction that is always the same.
func verbatim(insts ...rawInst) mach.Opcode {
	return pseudo(insts[0].text, func(e *emitter, _ *mach.Inst) {
		for _, in := range insts {
			e.raw(in)
		}
	})
}

// locked defines an atomic update of memory with the register in operand 0.
func locked(op mach.Opcode) mach.Opcode {
	return pseudo("lock", func(e *emitter, in *mach.Inst) {
		if op != xchgMemory { // which is locked anyway
			e.raw(rawInst{"lock", "\xF0"})
		}
		e.emit(op, in.Size, e.addressOf(in), e.operand(in, 0))
	})
}

var (
	illegal = rawInst{"ud2", "\x0F\x0B"}

	xchgMemory            = define("xchg", 0x87, operands{kE, kG}, hasByte)
	atomicExchange        = locked(xchgMemory)
	atomicAdd             = locked(define("xadd", map0F|0xC1, operands{kE, kG}, hasByte))
	atomicCompareExchange = locked(define("cmpxchg", map0F|0xB1, operands{kE, kG}, hasByte))
	mfence                = verbatim(rawInst{"mfence", "\x0F\xAE\xF0"})
	prefetch              = define("prefetcht0 byte ptr", map0F|0x18|digit(1), operands{kM}, 0)

	allocate = pseudo("allocate", (*emitter).allocate)
	readSP   = pseudo("read_sp", func(e *emitter, in *mach.Inst) { e.emit(mov, 8, e.operand(in, 0), reg(rsp)) })
	writeSP  = pseudo("write_sp", func(e *emitter, in *mach.Inst) { e.emit(mov, 8, reg(rsp), e.operand(in, 0)) })
)

func (s *selector) intrinsic(in ssa.Inst) mach.VReg {
	args := s.Func.Args(s.Current())
	switch which := in.Intrinsic(); which {
	case ssa.Fence:
		s.emit(mfence, 0)
	case ssa.Prefetch:
		s.emit(prefetch, 0, s.pointedTo(args[0]))
	case ssa.StackAllocate:
		return s.allocateOnStack(args[0])
	case ssa.StackSave:
		return s.define(readSP, ssa.I64, 8)
	case ssa.StackRestore:
		s.emit(writeSP, 8, useAny(s.Any(args[0])))
	case ssa.FrameAddress:
		return s.unary(lea, ssa.I64, s.inFrame(codegen.FramePlace{Area: codegen.IncomingArea, Offset: -linkSize}))
	case ssa.ReturnAddress:
		return s.unary(mov, ssa.I64, s.inFrame(codegen.FramePlace{Area: codegen.IncomingArea, Offset: -wordSize}))
	case ssa.VaStart:
		return s.vaStart(args)
	case ssa.InlineAsm:
		s.InlineAsm(s, assemblyText)
	default:
		if which <= ssa.AtomicCompareExchange {
			return s.atomic(which, in.Part, args)
		}
		return s.long(which, args)
	}
	return mach.NoVReg
}

func (s *selector) allocateOnStack(size ssa.Value) mach.VReg {
	result := s.Temp(ssa.I64)
	s.emit(allocate, 8, early(result), useAny(s.Any(size)), immediate(s.AllocationAlign()))
	return result
}

// atomic relies on x86 ordering all accesses but a store and a later load, which a locked instruction orders too.
func (s *selector) atomic(which ssa.Intrinsic, part ssa.Type, args []ssa.Value) mach.VReg {
	t, address := max(part, ssa.I32), s.pointedTo(args[0])
	update := mach.Inst{Op: atomicExchange, Size: sizeOf(part)}
	var old mach.VReg
	switch which {
	case ssa.AtomicLoad:
		return s.zeroExtend(part, t, address)
	case ssa.AtomicStoreRelease:
		s.storeWhole(address, part, s.Reg(args[1]))
		return mach.NoVReg
	case ssa.AtomicCompareExchange:
		old = s.Temp(t)
		s.emit(atomicCompareExchange, update.Size, use(s.Reg(args[2])), address,
			fixed(mach.UseFixed, s.Copyable(args[1]), rax), fixed(mach.DefFixed, old, rax))
	case ssa.AtomicAdd:
		update.Op = atomicAdd
		fallthrough
	default:
		old = s.overwriteWith(update, t, s.Copyable(args[1]), address)
	}
	if part >= ssa.I32 || which == ssa.AtomicStore {
		return old
	}
	return s.zeroExtend(part, t, useAny(old))
}

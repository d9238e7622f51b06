package codegen

import (
	"encoding/binary"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// A constant is loaded right before each instruction that needs it in a
// register, except in a small inner loop, which has it loaded once in front. Either
// way the constant is its register's home, so an allocator that is short of
// registers loads it again where it is used, and never spills it. A few addresses
// of symbols go in front too, unless the loop calls. Where registers are many, nearby
// instructions share a constant, unless a call lies between them.
type constants struct {
	of         []constant // by Value
	physical   [mach.NumRegs]mach.VReg
	hoisted    []hoistedConstant
	late       []mach.VReg // of hoisted addresses
	symbolsIn  []uint8     // by Loop: the addresses hoisted from it
	sharedFrom int32       // the first operand since the last call or the end of the block
	firstInto  []int32     // by Block: the head of its list in hoisted
}

type constant struct {
	ambient mach.VReg
	hoisted mach.VReg
	loop    analysis.Loop // that hoisted serves
	nearest nearCopy
}

// nearCopy is the register that a constant was last loaded into, for the instructions that follow.
type nearCopy struct {
	vreg    mach.VReg
	root    ssa.Value
	operand int32 // that defines it
}

type hoistedConstant struct {
	vreg   mach.VReg
	symbol ssa.Value // if it is an address; vreg then only names its register
	next   int32
}

// maxHoistingLoop is the most blocks that a loop may have for its constants to
// be hoisted. In a larger one they would mostly be live where they are not used.
const maxHoistingLoop = 12

const maxHoistedSymbols = 4

func (s *Selector) resetConstants() {
	s.of = dense.Zeroed(s.of, len(s.Func.Insts))
	s.hoisted = append(s.hoisted[:0], hoistedConstant{})
	s.firstInto = dense.Zeroed(s.firstInto, len(s.Func.Blocks))
	s.symbolsIn = dense.Zeroed(s.symbolsIn, len(s.loops.Data))
	s.late = s.late[:0]
	clear(s.physical[:])
}

func (s *Selector) isConstant(v ssa.Value) bool {
	op := s.Func.Inst(v).Op
	return op == ssa.OpConst || op == ssa.OpSymbolAddr && s.Out.Registers.AddressConstants
}

// Copyable returns a virtual register with the value of v, for an operand that is only copied from: UseFixed or UseTied.
func (s *Selector) Copyable(v ssa.Value) mach.VReg {
	if s.isConstant(v) {
		return s.constant(v).ambient
	}
	return s.Reg(v)
}

// Any returns a virtual register with the value of v, for a UseAny operand.
func (s *Selector) Any(v ssa.Value) mach.VReg {
	if s.Func.Inst(v).Op == ssa.OpConst {
		if hoisted := s.hoist(v); hoisted != mach.NoVReg {
			return hoisted
		}
	}
	return s.Copyable(v)
}

// constant returns the state of v, which the target may have only just made.
func (s *Selector) constant(v ssa.Value) *constant {
	for int(v) >= len(s.of) {
		s.of = append(s.of, constant{})
	}
	state := &s.of[v]
	if state.ambient == mach.NoVReg {
		in := s.Func.Inst(v)
		value := mach.Const{Type: in.Type}
		switch {
		case in.Op == ssa.OpSymbolAddr:
			value.IsAddress, value.Symbol = true, in.Symbol()
		case in.Type.IsVector():
			value.Bits = s.Func.Vectors[in.Imm]
		default:
			binary.LittleEndian.PutUint64(value.Bits[:], in.Imm)
		}
		state.ambient = s.Out.NewVReg(mach.VRegData{Type: in.Type, Home: mach.InConst.At(len(s.Out.Consts)), Ambient: true})
		s.Out.Consts = append(s.Out.Consts, value)
	}
	return state
}

func (s *Selector) constantInReg(v ssa.Value) mach.VReg {
	if hoisted := s.hoist(v); hoisted != mach.NoVReg {
		return hoisted
	}
	near := &s.constant(v).nearest
	switch {
	case !s.canShare(near):
		near.vreg = s.newCopyOf(v)
	case near.root == s.root:
		return near.vreg
	default: // The definition moves up, and leaves behind one that nothing uses.
		s.Out.Operands[near.operand].VReg = s.newCopyOf(v)
	}
	near.root, near.operand = s.root, int32(len(s.Out.Operands))
	s.define(near.vreg)
	return near.vreg
}

// canShare reports whether the current root should load a constant for a later one too.
func (s *Selector) canShare(near *nearCopy) bool {
	const fewRegisters, farOperands = 16, 120
	return near.vreg != mach.NoVReg && len(s.Out.Registers.Order[mach.General]) > fewRegisters &&
		near.operand >= max(s.sharedFrom, int32(len(s.Out.Operands))-farOperands)
}

func (s *Selector) newCopyOf(v ssa.Value) mach.VReg {
	data := s.Out.VRegs[s.constant(v).ambient]
	data.Ambient = false
	return s.Out.NewVReg(data)
}

func (s *Selector) define(vreg mach.VReg) {
	s.Emit(mach.Inst{}, mach.Operand{VReg: vreg, Mode: mach.DefFixed, Loc: s.Out.VRegs[vreg].Home})
}

// frontOfLoop returns the block to which the current one may hoist, or NoBlock.
func (s *Selector) frontOfLoop() ssa.Block {
	f, data := s.Func, &s.loops.Data[s.loops.Of(s.block)]
	if data.Depth == 0 || data.HasInner || data.Irreducible || data.End-data.Start > maxHoistingLoop {
		return ssa.NoBlock
	}
	if front := f.Dominators().Idom(data.Header); f.Blocks[front].Weight*2 <= f.Blocks[s.block].Weight {
		return front
	}
	return ssa.NoBlock
}

// HoistsConstants reports whether the current block finds its constants loaded in front of its loop.
func (s *Selector) HoistsConstants() bool { return s.frontOfLoop() != ssa.NoBlock }

// hoist returns the register that holds v throughout the current loop, if one should.
func (s *Selector) hoist(v ssa.Value) mach.VReg {
	front, loop := s.frontOfLoop(), s.loops.Of(s.block)
	if front == ssa.NoBlock {
		return mach.NoVReg
	}
	state := s.constant(v)
	if state.loop != loop {
		state.loop, state.hoisted = loop, s.newCopyOf(v)
		s.addHoisted(front, state.hoisted, ssa.NoValue)
	}
	return state.hoisted
}

func (s *Selector) addHoisted(front ssa.Block, vreg mach.VReg, symbol ssa.Value) {
	s.hoisted = append(s.hoisted, hoistedConstant{vreg, symbol, s.firstInto[front]})
	s.firstInto[front] = int32(len(s.hoisted) - 1)
}

// HoistedAddress returns a register with the address of a symbol or a slot. A small inner loop has a few of those set in front of it.
func (s *Selector) HoistedAddress(v ssa.Value) mach.VReg {
	front, loop := s.frontOfLoop(), s.loops.Of(s.block)
	if front == ssa.NoBlock || int(v) >= len(s.of) {
		return s.selectAddress(v)
	}
	state := &s.of[v]
	if state.loop != loop {
		if s.symbolsIn[loop] == 0 && s.loops.MakesCalls(loop) {
			s.symbolsIn[loop] = maxHoistedSymbols
		}
		if s.symbolsIn[loop] == maxHoistedSymbols {
			return s.selectAddress(v)
		}
		s.symbolsIn[loop]++
		s.late = append(s.late, mach.NoVReg)
		state.loop, state.hoisted = loop, -mach.VReg(len(s.values)+len(s.late)-1)
		s.addHoisted(front, state.hoisted, v)
	}
	return state.hoisted
}

// lateVReg returns the place of the register that a hoisted address has been named by, which lies past the names of values.
func (s *Selector) lateVReg(name mach.VReg) *mach.VReg { return &s.late[int(-name)-len(s.values)] }

// defineHoisted loads the constants of the loops that b stands in front of.
func (s *Selector) defineHoisted(b ssa.Block) {
	for i := s.firstInto[b]; i != 0; i = s.hoisted[i].next {
		if h := s.hoisted[i]; h.symbol == ssa.NoValue {
			s.define(h.vreg)
		} else {
			*s.lateVReg(h.vreg) = s.selectAddress(h.symbol)
		}
	}
}

// Splat returns the vector constant with the same bits in every lane.
func (s *Selector) Splat(lane ssa.Type, bits uint64) ssa.Value {
	var bytes ssa.Vector
	for i := range bytes {
		bytes[i] = byte(bits >> (i % lane.Size() * 8))
	}
	return s.Func.VectorConst(s.VectorType(), bytes)
}

// VectorType returns the type of the vectors that the current root computes with. A select only moves its own.
func (s *Selector) VectorType() ssa.Type {
	if in := s.Func.Inst(s.root); in.Type == ssa.V256 && in.Op != ssa.OpSelect {
		return ssa.V256
	}
	return ssa.V128
}

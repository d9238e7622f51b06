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
// registers loads it again where it is used, and never spills it.
type constants struct {
	of        []constant // by Value
	physical  [mach.NumRegs]mach.VReg
	hoisted   []hoistedConstant
	firstInto []int32 // by Block: the head of its list in hoisted
}

type constant struct {
	ambient mach.VReg
	hoisted mach.VReg
	loop    analysis.Loop // that hoisted serves
}

type hoistedConstant struct {
	vreg mach.VReg
	next int32
}

// maxHoistingLoop is the most blocks that a loop may have for its constants to
// be hoisted. In a larger one they would mostly be live where they are not used.
const maxHoistingLoop = 12

func (s *Selector) resetConstants() {
	s.of = dense.Zeroed(s.of, len(s.Func.Insts))
	s.hoisted = append(s.hoisted[:0], hoistedConstant{})
	s.firstInto = dense.Zeroed(s.firstInto, len(s.Func.Blocks))
	clear(s.physical[:])
}

// Copyable returns a virtual register with the value of v, for an operand that is only copied from: UseFixed or UseTied.
func (s *Selector) Copyable(v ssa.Value) mach.VReg {
	if s.Func.Inst(v).Op == ssa.OpConst {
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
		if in.Type.IsVector() {
			value.Bits = s.Func.Vectors[in.Imm]
		} else {
			binary.LittleEndian.PutUint64(value.Bits[:], in.Imm)
		}
		state.ambient = s.Out.NewVReg(mach.VRegData{Type: in.Type, Home: mach.InConst.At(len(s.Out.Consts)), Ambient: true})
		s.Out.Consts = append(s.Out.Consts, value)
	}
	return state
}

func (s *Selector) constantInReg(v ssa.Value) mach.VReg {
	vreg := s.hoist(v)
	if vreg == mach.NoVReg {
		vreg = s.newCopyOf(v)
		s.define(vreg)
	}
	return vreg
}

func (s *Selector) newCopyOf(v ssa.Value) mach.VReg {
	data := s.Out.VRegs[s.constant(v).ambient]
	data.Ambient = false
	return s.Out.NewVReg(data)
}

func (s *Selector) define(vreg mach.VReg) {
	s.Emit(mach.Inst{}, mach.Operand{VReg: vreg, Mode: mach.DefFixed, Loc: s.Out.VRegs[vreg].Home})
}

// hoist returns the register that holds v throughout the current loop, if one should.
func (s *Selector) hoist(v ssa.Value) mach.VReg {
	f, loop := s.Func, s.loops.Of(s.block)
	data := &s.loops.Data[loop]
	if data.Depth == 0 || data.HasInner || data.Irreducible || data.End-data.Start > maxHoistingLoop {
		return mach.NoVReg
	}
	front := f.Dominators().Idom(data.Header)
	if f.Blocks[front].Weight*2 > f.Blocks[s.block].Weight {
		return mach.NoVReg
	}
	state := s.constant(v)
	if state.loop != loop {
		state.loop, state.hoisted = loop, s.newCopyOf(v)
		s.hoisted = append(s.hoisted, hoistedConstant{state.hoisted, s.firstInto[front]})
		s.firstInto[front] = int32(len(s.hoisted) - 1)
	}
	return state.hoisted
}

// defineHoisted loads the constants of the loops that b stands in front of.
func (s *Selector) defineHoisted(b ssa.Block) {
	for i := s.firstInto[b]; i != 0; i = s.hoisted[i].next {
		s.define(s.hoisted[i].vreg)
	}
}

// Splat returns the vector constant with the same bits in every lane.
func (s *Selector) Splat(lane ssa.Type, bits uint64) ssa.Value {
	var bytes ssa.Vector
	for i := range bytes {
		bytes[i] = byte(bits >> (i % lane.Size() * 8))
	}
	return s.Func.VectorConst(ssa.V128, bytes)
}

package interp

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/eval"
)

// lowByteJunk fills the bits of a compare that ssa.FlagLowByte says nobody reads.
const lowByteJunk = 0xa5c396 << 8

// run continues until only floor frames are left. The results are then in m.moving.
func (m *Machine) run(floor int) error {
	for len(m.frames) > floor {
		fr := m.top()
		v, err := m.straightLine(fr)
		if err == nil {
			err = m.transfer(fr, v, floor)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// straightLine runs instructions up to the next one that transfers control, and returns that one.
func (m *Machine) straightLine(fr *frame) (ssa.Value, error) {
	f, cells := fr.f, fr.cells
	insts := f.Blocks[fr.block].Insts
	for i := fr.next; ; i++ {
		var err error
		v := insts[i]
		switch in := &f.Insts[v]; in.Op {
		case ssa.OpGetVar:
			if cells[v] = *fr.variable(in.Imm); in.Type == ssa.V256 {
				*fr.upperCell(int(v)) = *fr.upperCell(len(f.Insts) + int(in.Imm))
			}
		case ssa.OpSetVar:
			if *fr.variable(in.Imm) = fr.value(in.Args[0]); f.Vars[in.Imm] == ssa.V256 {
				*fr.upperCell(len(f.Insts) + int(in.Imm)) = fr.half(in.Args[0], 1)
			}
		case ssa.OpReadPinned:
			cells[v] = Value{Lo: m.Pinned[in.Imm] & in.Type.Mask()}
		case ssa.OpWritePinned:
			m.Pinned[in.Imm] = fr.value(in.Args[0]).Lo
		case ssa.OpResult: // nothing has touched m.moving, as it directly follows its call
			cells[v] = m.moving[in.Imm]
		case ssa.OpSelect:
			chosen := in.Args[2]
			if fr.value(in.Args[0]).Lo != 0 {
				chosen = in.Args[1]
			}
			if cells[v] = fr.value(chosen); in.Type == ssa.V256 {
				*fr.upperCell(int(v)) = fr.half(chosen, 1)
			}
		case ssa.OpVRest:
		case ssa.OpVJoin:
			cells[v], *fr.upperCell(int(v)) = fr.value(in.Args[0]), fr.value(in.Args[1])
		case ssa.OpVHalf:
			cells[v] = fr.half(in.Args[0], int(in.Imm))
		case ssa.OpLoad, ssa.OpLoadSigned, ssa.OpStore:
			err = m.access(fr, v)
		case ssa.OpThreadAddr, ssa.OpIntrinsic:
			err = fmt.Errorf("interpreting %v: %w", in.Op, errors.ErrUnsupported)
		case ssa.OpTrapIf:
			if fr.value(in.Args[0]).Lo != 0 {
				err = m.trapAt(fr, v, in.TrapCode())
			}
		case ssa.OpCall, ssa.OpCallIndirect, ssa.OpCallHost, ssa.OpPoll,
			ssa.OpJump, ssa.OpBranch, ssa.OpSwitch, ssa.OpReturn, ssa.OpTrap:
			fr.next = i + 1
			return v, nil
		default:
			if eval.IsVector(in.Op) {
				fr.vector(v)
			} else {
				err = m.scalar(fr, v)
			}
		}
		if err != nil {
			return v, err
		}
	}
}

func (m *Machine) scalar(fr *frame, v ssa.Value) error {
	in := fr.f.Inst(v)
	x, y := fr.value(in.Args[0]).Lo, fr.value(in.Args[1]).Lo
	bits, code, trapped := eval.Scalar(in, fr.f.Type(in.Args[0]), x, y)
	if trapped {
		return m.trapAt(fr, v, code)
	}
	if in.Flags != 0 {
		if eval.Wraps(in, x, y)&in.Flags != 0 {
			return &BrokenPromise{fr.f, v, "cannot wrap, but did"}
		}
		if in.Flags&ssa.FlagLowByte != 0 {
			bits |= lowByteJunk
		}
	}
	fr.cells[v] = Value{Lo: bits}
	return nil
}

func (m *Machine) access(fr *frame, v ssa.Value) error {
	in := fr.f.Inst(v)
	address := fr.value(in.Args[0]).Lo + fr.value(in.Args[1]).Lo + uint64(in.Offset())
	size := in.Part.Size()
	if fr.f.Memory.NeedsCheck(in) && fr.value(in.Args[1]).Lo+uint64(in.Offset())+uint64(size) > m.memoryLength(fr.f) {
		return m.trapAt(fr, v, ssa.TrapMemoryBounds)
	}
	memory := m.Host.Bytes(address&fr.f.Pointer.Mask(), size)
	if memory == nil {
		return m.trapAt(fr, v, ssa.TrapMemoryBounds)
	}
	if in.Part == ssa.V256 {
		fr.accessHalves(v, memory)
		return nil
	}
	if in.Op == ssa.OpStore {
		bytes := fr.value(in.Args[2]).Vector()
		copy(memory, bytes[:size])
		return nil
	}
	var bytes ssa.Vector
	copy(bytes[:size], memory)
	loaded := VectorValue(bytes)
	if in.Op == ssa.OpLoadSigned {
		loaded.Lo = uint64(in.Part.Signed(loaded.Lo)) & in.Type.Mask()
	}
	fr.cells[v] = loaded
	return nil
}

// memoryLength returns the present length of a function's [ssa.Memory].
func (m *Machine) memoryLength(f *ssa.Func) uint64 {
	promise := &f.Memory
	if promise.IsFixed() {
		return promise.LeastLength
	}
	word := func(base uint64, offset int32) uint64 {
		return binary.LittleEndian.Uint64(m.Host.Bytes((base+uint64(offset))&f.Pointer.Mask(), ssa.I64.Size()))
	}
	holder := m.Pinned[promise.Context]
	if promise.HolderRegion != ssa.AnyRegion {
		holder = word(holder, promise.HolderOffset)
	}
	return word(holder, promise.LengthOffset)
}

// transfer runs a call or a terminator. It may move the frames, and so fr.
func (m *Machine) transfer(fr *frame, v ssa.Value, floor int) error {
	in, args := fr.f.Inst(v), fr.f.Args(v)
	switch in.Op {
	case ssa.OpCall:
		return m.call(fr, v, fr.base+uint64(in.Symbol()), args)
	case ssa.OpCallIndirect:
		return m.call(fr, v, fr.value(args[0]).Lo, args[1:])
	case ssa.OpCallHost:
		pointer := fr.f.Pointer
		result, err := m.Host.CallHost(m, fr.value(args[0]).Lo, fr.value(args[1]).Lo, fr.value(args[2]).Lo)
		m.moving = append(m.moving[:0], Value{Lo: result & pointer.Mask()})
		return err
	case ssa.OpPoll:
		return m.Host.Poll()
	case ssa.OpTrap:
		return m.trapAt(fr, v, in.TrapCode())
	case ssa.OpReturn:
		if moves := fr.f.Memory.BaseRegister; moves != 0 {
			fr.pinned[moves] = m.Pinned[moves]
		}
		if len(m.frames) > floor+1 && m.Pinned != fr.pinned {
			return &BrokenPromise{fr.f, v, "leaves a pinned register changed"}
		}
		m.gather(fr, args)
		dense.Pop(&m.frames)
		return nil
	}
	edge := fr.f.Edge(fr.f.Block(fr.block).Succs[fr.successor(v)])
	m.gather(fr, edge.Args)
	return m.enter(fr, edge.To)
}

// successor returns the number of the edge that a jump, branch or switch takes.
func (fr *frame) successor(v ssa.Value) uint32 {
	switch in := fr.f.Inst(v); in.Op {
	case ssa.OpBranch:
		if fr.value(in.Args[0]).Lo == 0 {
			return 1
		}
	case ssa.OpSwitch:
		if cases, index := fr.f.Cases(v), fr.value(in.Args[0]).Lo; index < uint64(len(cases)) {
			return cases[index]
		}
	}
	return 0
}

func (m *Machine) call(fr *frame, v ssa.Value, address uint64, args []ssa.Value) error {
	caller := fr.f
	callee, base, err := m.Host.Func(address)
	if err != nil {
		return err
	}
	if callee == nil {
		return &BrokenPromise{caller, v, "of an address that holds no function"}
	}
	if expected := caller.CallSignature(v); expected != callee.Signature && !expected.Equal(callee.Signature) {
		return &BrokenPromise{caller, v, "expects " + expected.String() + ", but " + callee.Name + " is " + callee.Signature.String()}
	}
	if len(callee.Signature.Passing) > 0 {
		return fmt.Errorf("interpreting arguments in memory: %w", errors.ErrUnsupported)
	}
	m.gather(fr, args)
	return m.push(callee, address, base)
}

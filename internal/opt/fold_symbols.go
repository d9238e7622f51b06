package opt

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file holds the rules that use what a module says about its symbols.

var (
	constantsLoaded = tuning.NewMetric("constant_loads_folded", "loads replaced by the contents of read-only data")
	callsMadeDirect = tuning.NewMetric("calls_made_direct", "indirect calls whose target turned out to be known")
)

// globalAt returns what v is the address of, or nil.
func (p *folder) globalAt(v ssa.Value) *ssa.Global {
	if in := p.f.Inst(v); in.Op == ssa.OpSymbolAddr && p.f.Module != nil {
		return p.f.Module.Global(in.Symbol())
	}
	return nil
}

// isNeverNull reports whether v is the address of a slot or a symbol that is sure to have one.
func (p *folder) isNeverNull(v ssa.Value) bool {
	g := p.globalAt(v)
	return g != nil && !g.MayBeNull() || p.f.Inst(v).Op == ssa.OpSlotAddr
}

// foldConstantLoad returns what a load reads from read-only data, or NoValue. It marks the load if it reads any.
func (p *folder) foldConstantLoad(load *ssa.Inst) ssa.Value {
	if p.f.Module == nil {
		return ssa.NoValue
	}
	g := p.globalAt(load.Args[0])
	direct := g != nil && load.Args[1] == ssa.NoValue
	if g == nil {
		g = p.globalAt(p.operandOf(load.Args[0], ssa.OpAdd))
	}
	if g == nil || isVolatile(load) || !g.ReadOnly || g.IsAlias || !p.f.Module.IsFinal(g) {
		return ssa.NoValue
	}
	load.Flags |= ssa.FlagReadOnly
	start, size := int64(load.Offset()), int64(load.Part.Size())
	if !direct || start < 0 || start+size > g.Size {
		return ssa.NoValue
	}
	next, _ := slices.BinarySearchFunc(g.Pointers, start, func(at ssa.Pointer, start int64) int {
		return cmp.Compare(at.Offset+int64(p.f.Pointer.Size())-1, start)
	})
	if next < len(g.Pointers) && g.Pointers[next].Offset < start+size {
		return p.loadedPointer(load, g.Pointers[next])
	}
	p.record.Count(constantsLoaded)
	var bytes ssa.Vector
	copy(bytes[:size], g.Bytes[min(start, int64(len(g.Bytes))):])
	switch bits := binary.LittleEndian.Uint64(bytes[:]); {
	case load.Type.IsVector():
		return p.f.VectorConst(load.Type, bytes)
	case load.Op == ssa.OpLoadSigned:
		return p.f.Const(load.Type, uint64(load.Part.Signed(bits)))
	default:
		return p.f.Const(load.Type, bits)
	}
}

// loadedPointer returns the address that a load reads, or NoValue if it reads only some of it.
func (p *folder) loadedPointer(load *ssa.Inst, pointer ssa.Pointer) ssa.Value {
	if pointer.Offset != int64(load.Offset()) || load.Part != p.f.Pointer {
		return ssa.NoValue
	}
	p.record.Count(constantsLoaded)
	return p.binaryConst(ssa.OpAdd, p.f.Floating(ssa.OpSymbolAddr, p.f.Pointer, uint64(pointer.Symbol)), uint64(pointer.Addend))
}

// foldCall makes a call of a known function direct, and notes what other passes can now do with it.
func (p *folder) foldCall(v ssa.Value) {
	f := p.f
	if in := f.Inst(v); in.Op == ssa.OpCallIndirect {
		args := f.Args(v)
		if g := p.globalAt(args[0]); g != nil && g.Kind == ssa.GlobalFunc {
			in.Op, in.Imm = ssa.OpCall, f.CallImm(f.Inst(args[0]).Symbol(), f.CallSignature(v))
			in.Args = f.NewList(args[1:])
			p.madeDirect = append(p.madeDirect, v)
			p.record.Count(callsMadeDirect)
		}
	}
	p.sawCopy = p.sawCopy || movesBytes(f, v)
}

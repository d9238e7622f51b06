package arm

import (
	"encoding/binary"
	"strconv"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/target/armbase"
)

// Whatever refers to a label is a branch to the shared code, be it adr or a
// literal load. Out of reach it grows, and stays one line of the listing:
//
//	beq far          movweq r12, #low
//	                 movteq r12, #high
//	                 addeq pc, pc, r12
//
//	vldr d0, data    add r12, pc, #high      or    movw r12, #low
//	                 vldr d0, [r12, #low]          movt r12, #high
//	                                               add r12, pc, r12
//	                                               vldr d0, [r12]

const (
	ahead      = 2 * fixed.Size // how far pc is past the instruction that reads it
	farSize    = 3 * fixed.Size
	branchBits = 26    // of a distance in bytes
	nearData   = 0x3FC // the bits of a distance that both vldr and add can hold
	middleData = nearData<<8 | nearData
)

// The kinds of reference.
const (
	refCall = codegen.RefTableEntry + 1 + iota // bl
	refFar                                     // what appendFar makes
)

// refer appends a branch, or else an addition or a load that takes a label's address for its base and offset, and writes r.
func (e *emitter) refer(in inst, r mach.Reg, to codegen.Label) {
	if e.Listing != nil {
		e.listReference(in, r, to.String)
	}
	if e.AddBranch(pack(in, r), to); opcode(in.Op) != jump {
		e.sum = indexedBase{}
	}
}

// referToSymbol is like refer for a function's address, but leaves the bytes to its caller.
func (e *emitter) referToSymbol(kind codegen.RefKind, in inst, r mach.Reg, symbol ssa.Symbol) {
	if e.Listing != nil {
		e.listReference(in, r, func() string { return strconv.Quote(e.Listing.FuncName(symbol)) })
	}
	e.Relocate(kind, symbol)
	e.sum = indexedBase{}
}

func (e *emitter) listReference(in inst, r mach.Reg, to func() string) {
	e.List(describe(in, []mach.Reg{r, pc}), func() string {
		switch f := &forms[in.Op]; f.class {
		case branching:
			return in.text(nil, to())
		case loading:
			return f.fields[:1].Format(f.name, in, []mach.Reg{r}, to())
		}
		return "adr " + generalName(r) + ", " + to()
	})
}

func pack(in inst, r mach.Reg) codegen.BranchKind {
	return codegen.BranchKind(in.Op)<<16 | codegen.BranchKind(in.condition())<<8 | codegen.BranchKind(r)
}

func unpack(kind codegen.BranchKind) (opcode, armbase.Cond, mach.Reg) {
	return opcode(kind >> 16), armbase.Cond(kind >> 8), mach.Reg(kind)
}

func branchReaches(distance int) bool { return fixed.FitsSigned(int64(distance)-ahead, branchBits) }

// BranchSize implements [codegen.Encoding]. Data always lies ahead.
func (*target) BranchSize(kind codegen.BranchKind, distance int) int {
	switch op, _, _ := unpack(kind); {
	case op == jump && !branchReaches(distance):
		return farSize
	case op == jump || distance-ahead <= nearData:
		return fixed.Size
	case distance-ahead <= middleData:
		return 2 * fixed.Size
	}
	return farSize + fixed.Size
}

// AppendBranch implements [codegen.Encoding].
func (*target) AppendBranch(code []byte, kind codegen.BranchKind, size, distance int) []byte {
	op, cc, r := unpack(kind)
	switch rest := int64(distance - ahead); {
	case op == jump && size == farSize:
		return appendFar(code, cc, pc, distance)
	case op == jump:
		return appendNear(code, op.plain().when(cc), distance)
	case size == fixed.Size:
		return op.with(rest).appendTo(code, r, pc)
	case size == 2*fixed.Size:
		return op.with(rest&nearData).appendTo(add.imm.with(rest&^nearData).appendTo(code, ip, pc), r, ip)
	}
	return op.plain().appendTo(appendFar(code, always, ip, distance), r, ip)
}

// appendNear appends b or bl.
func appendNear(code []byte, in inst, distance int) []byte {
	words := uint32(distance-ahead) % (1 << branchBits) / fixed.Size
	return binary.LittleEndian.AppendUint32(code, in.encode(nil)|words)
}

// appendFar sets a register, which may be pc, to the address at any distance.
func appendFar(code []byte, cc armbase.Cond, to mach.Reg, distance int) []byte {
	return add.shifted.plain().when(cc).appendTo(appendDistance(code, cc, distance), to, pc, ip)
}

func appendDistance(code []byte, cc armbase.Cond, distance int) []byte {
	rest := uint32(distance - (farSize - fixed.Size) - ahead)
	code = movw.with(int64(uint16(rest))).when(cc).appendTo(code, ip)
	return movt.with(int64(rest>>16)).when(cc).appendTo(code, ip)
}

// Patch implements [codegen.Encoding].
func (*target) Patch(code []byte, kind codegen.RefKind, distance int) bool {
	switch kind {
	case refCall:
		appendNear(code[:0], bl.plain(), distance)
		return branchReaches(distance)
	case refFar:
		appendDistance(code[:0], always, distance)
	default:
		binary.LittleEndian.PutUint32(code, uint32(distance))
	}
	return true
}

// Veneer implements [codegen.ShortCaller].
func (*target) Veneer() codegen.Veneer {
	return codegen.Veneer{Call: refCall, Reach: 1<<(branchBits-1) - ahead, Bytes: appendFar(nil, always, pc, 0), Kind: refFar}
}

// AppendPadding implements [codegen.Encoding].
func (*target) AppendPadding(code []byte, n int) []byte {
	for ; n > 0; n -= fixed.Size {
		code = nop.plain().appendTo(code)
	}
	return code
}

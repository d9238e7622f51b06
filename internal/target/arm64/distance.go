package arm64

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/honejit/hone/internal/codegen"
	"github.com/honejit/hone/internal/codegen/fixed"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/ssa"
)

// Whatever refers to a label is a branch to the shared code, be it adr or a
// literal load. Out of reach it grows, and stays one line of the listing:
//
//	tbz x0, #3, far       tbnz x0, #3, #8
//	                      b far
//
//	ldr q0, far           adr x16, #0
//	                      movz w17, #low
//	                      movk w17, #high, lsl #16
//	                      ldr q0, [x16, w17, sxtw]

const (
	instSize = 4
	farSize  = 4 * instSize // of the second example
)

// The kinds of reference.
const (
	RefCall       = codegen.RefTableEntry + 1 + iota // bl
	refFarAddress                                    // the long form of adr
	// Only a linker completes the rest: b, adrp, and the low 12 bits in an addition or in an access of each size.
	RefJump
	RefPage
	RefAdd
	RefAccess8
	RefAccess16
	RefAccess32
	RefAccess64
	RefAccess128
	NumRefs
)

// refer appends an instruction that holds the distance to a label. It has at most one register.
func (e *emitter) refer(in inst, r mach.Reg, to codegen.Label) {
	if e.Listing != nil {
		e.list(in, []mach.Reg{r}, to.String)
	}
	e.AddBranch(pack(in, r), to)
}

func pack(in inst, r mach.Reg) codegen.BranchKind {
	return codegen.BranchKind(uint32(in.Op)<<16 | uint32(r.Number())<<11 | uint32(in.Imm)<<5 | uint32(in.Size))
}

func unpack(kind codegen.BranchKind) (inst, mach.Reg) {
	return inst{Op: mach.Opcode(kind >> 16), Imm: int64(kind >> 5 & 63), Size: uint8(kind & 31)}, mach.Reg(kind >> 11 & 31)
}

// referToSymbol notes that the bytes appended next are an instruction on r with a function's address.
func (e *emitter) referToSymbol(kind codegen.RefKind, in inst, r mach.Reg) {
	if e.Listing != nil {
		e.list(in, []mach.Reg{r}, func() string { return e.quoted(ssa.Symbol(in.Imm)) })
	}
	e.Relocate(kind, ssa.Symbol(in.Imm))
	e.forget()
}

func (f *form) reaches(distance int) bool { return fixed.FitsSigned(int64(distance/instSize), f.reach) }

// isConditional reports whether a form with a reach is a conditional branch.
func (f *form) isConditional() bool { return forms[f.other].reach != 0 }

// BranchSize implements [codegen.Encoding].
func (t *target) BranchSize(kind codegen.BranchKind, distance int) int {
	switch in, _ := unpack(kind); {
	case in.form().reaches(distance):
		return instSize
	case in.form().isConditional():
		return instSize + t.BranchSize(pack(jump.plain(), 0), distance-instSize)
	case opcode(in.Op) == jump:
		return farSize + instSize
	}
	return farSize
}

// AppendBranch implements [codegen.Encoding].
func (t *target) AppendBranch(code []byte, kind codegen.BranchKind, size, distance int) []byte {
	switch in, r := unpack(kind); {
	case size == instSize:
		return appendNear(code, in, r, distance)
	case in.form().isConditional():
		code = appendNear(code, in.as(in.form().other), r, size)
		return t.AppendBranch(code, pack(jump.plain(), 0), size-instSize, distance-instSize)
	case opcode(in.Op) == jump:
		return appendFarJump(code, distance)
	default:
		return appendFar(code, in, r, distance)
	}
}

func appendNear(code []byte, in inst, r mach.Reg, distance int) []byte {
	reach := in.form().reach
	words := uint32(distance/instSize) & (1<<reach - 1)
	if reach != jumpReach {
		words <<= 5
	}
	return binary.LittleEndian.AppendUint32(code, encode(in, []mach.Reg{r})|words)
}

func appendFar(code []byte, in inst, r mach.Reg, distance int) []byte {
	code = appendDistance(code, distance)
	return appendInst(code, in.as(in.form().other).by(sxtw, 0), r, x16, x17)
}

func appendFarJump(code []byte, distance int) []byte {
	return appendInst(appendFar(code, adr.of(ssa.I64), x16, distance), br.plain(), x16)
}

// appendDistance leaves its own address in x16, and a distance in w17.
func appendDistance(code []byte, distance int) []byte {
	code = appendNear(code, adr.of(ssa.I64), x16, 0)
	code = appendInst(code, movz.of(ssa.I32).with(int64(uint16(distance))), x17)
	return appendInst(code, movk.of(ssa.I32).with(int64(uint16(distance>>16))).and(16), x17)
}

// Patch implements [codegen.Encoding].
func (*target) Patch(code []byte, kind codegen.RefKind, distance int) bool {
	switch kind {
	case RefCall:
		return PatchCall(code, distance)
	case refFarAddress:
		appendDistance(code[:0], distance)
	default:
		binary.LittleEndian.PutUint32(code, uint32(distance))
	}
	return fixed.FitsSigned(int64(distance), 32)
}

// PatchCall completes the bl at the start of code, if that reaches.
func PatchCall(code []byte, distance int) bool {
	reaches := forms[bl].reaches(distance)
	if reaches {
		appendNear(code[:0], bl.plain(), mach.NoReg, distance)
	}
	return reaches
}

// Veneer implements [codegen.ShortCaller].
func (*target) Veneer() codegen.Veneer {
	return codegen.Veneer{Call: RefCall, Reach: instSize<<(jumpReach-1) - instSize, Bytes: appendFarJump(nil, 0), Kind: refFarAddress}
}

// FullText returns the instructions that a line of a listing stands for, which are several if it has grown.
func FullText(line *codegen.Line) string {
	at, n := strings.Index(line.Text, ".L"), len(line.Bytes)
	if at < 0 || n == instSize {
		return line.Text
	}
	label, word := line.Text[at:], func(offset int) string {
		return fmt.Sprintf(".inst %#x", binary.LittleEndian.Uint32(line.Bytes[offset:]))
	}
	// The far forms take the distance from x16 in w17, and end in one instruction, or two for a jump.
	far := fmt.Sprintf("adrp x16, %s; add x16, x16, :lo12:%[1]s; movz w17, #0; ", label)
	switch n {
	case 2 * instSize:
		return word(0) + "; b " + label
	case farSize:
		return far + word(n-instSize)
	case farSize + instSize:
		return far + word(n-2*instSize) + "; br x16"
	}
	return word(0) + "; " + far + word(n-2*instSize) + "; br x16"
}

// AppendPadding implements [codegen.Encoding].
func (*target) AppendPadding(code []byte, n int) []byte {
	for range n / instSize {
		code = appendInst(code, nop.plain())
	}
	return code
}

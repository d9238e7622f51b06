package riscv64

import (
	"fmt"

	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/risc"
)

// run is so many bits of an immediate, from a bit up, and where they go in the instruction.
func run(from, width, to uint8) risc.Run { return risc.Run{From: from, Width: width, To: to} }

// fields are the operands that the forms are made of, named as in the specification.
type fields struct {
	rd, rs1, rs2, fd, fs1, fs2 *risc.Field
	imm                        *risc.Field
	loadAddress, storeAddress  *risc.Field
}

// address is the field of a base in rs1, and an offset.
func address(offset *risc.Field) *risc.Field {
	return &risc.Field{Place: 1 << 15, Encode: offset.Encode, Format: func(in risc.Inst, r mach.Reg) string {
		return fmt.Sprintf("%d(%s)", in.Imm, generalNames[r])
	}}
}

func addForms(table *risc.Table) {
	f := fields{
		rd: risc.Register(&generalNames, 7), rs1: risc.Register(&generalNames, 15), rs2: risc.Register(&generalNames, 20),
		fd: risc.Register(&floatNames, 7), fs1: risc.Register(&floatNames, 15), fs2: risc.Register(&floatNames, 20),
		imm: risc.Immediate(run(0, 12, 20)),
	}
	f.loadAddress, f.storeAddress = address(f.imm), address(risc.Immediate(run(0, 5, 7), run(5, 7, 25)))
	base := risc.Rows{Table: table}
	f.addIntegers(base)
	f.addAccesses(base)
	f.addBranches(base)
	f.addFloats(base)
	f.addZba(risc.Rows{Table: table, Needs: abi.Zba})
	f.addZbb(risc.Rows{Table: table, Needs: abi.Zbb})
}

// narrow turns the opcode of an integer instruction into that of its 32-bit form.
const narrow = 0x08

// withWord adds an instruction and its 32-bit form.
func withWord(t risc.Rows, op risc.Op, name string, bits uint32, layout *risc.Layout) {
	t.Pair(op, name+"w", bits|narrow, name, bits, layout)
}

func (f *fields) addShift(t risc.Rows, op risc.Op, name string, bits uint32) {
	t.Sized(op, 4, name+"w", bits|narrow, risc.Operands(f.rd, f.rs1, f.imm).Unsigned(5))
	t.Sized(op, 8, name, bits, risc.Operands(f.rd, f.rs1, f.imm).Unsigned(6))
}

func (f *fields) addIntegers(t risc.Rows) {
	two, three := risc.Operands(f.rd, f.rs1), risc.Operands(f.rd, f.rs1, f.rs2)
	withImm := risc.Operands(f.rd, f.rs1, f.imm).Signed(12, 1)
	upperImm := risc.Immediate(run(0, 20, 12))
	upperImm.Format = func(in risc.Inst, _ mach.Reg) string { return fmt.Sprintf("%#x", in.Imm&0xFFFFF) }
	upper := risc.Operands(f.rd, upperImm).Signed(20, 1)

	t.One(risc.Move, "mv", 0x0013, two)
	t.One(risc.LoadImm, "li", 0x0013, risc.Operands(f.rd, f.imm).Signed(12, 1))
	t.One(risc.LoadUpper, "lui", 0x37, upper)
	t.One(risc.AddUpperPC, "auipc", 0x17, upper)
	t.Sized(risc.SignExtend, 4, "sext.w", 0x001B, two)
	withWord(t, risc.Add, "add", 0x0033, three)
	withWord(t, risc.AddImm, "addi", 0x0013, withImm)
	withWord(t, risc.Sub, "sub", 0x40000033, three)

	withWord(t, risc.ShiftLeft, "sll", 0x1033, three)
	withWord(t, risc.ShiftRight, "srl", 0x5033, three)
	withWord(t, risc.ShiftRightSigned, "sra", 0x40005033, three)
	f.addShift(t, risc.ShiftLeftImm, "slli", 0x1013)
	f.addShift(t, risc.ShiftRightImm, "srli", 0x5013)
	f.addShift(t, risc.ShiftRightSignedImm, "srai", 0x40005013)

	t.One(risc.And, "and", 0x7033, three)
	t.One(risc.AndImm, "andi", 0x7013, withImm)
	t.One(risc.Or, "or", 0x6033, three)
	t.One(risc.OrImm, "ori", 0x6013, withImm)
	t.One(risc.Xor, "xor", 0x4033, three)
	t.One(risc.XorImm, "xori", 0x4013, withImm)
	t.One(risc.Less, "slt", 0x2033, three)
	t.One(risc.LessImm, "slti", 0x2013, withImm)
	t.One(risc.LessUnsigned, "sltu", 0x3033, three)
	t.One(risc.LessUnsignedImm, "sltiu", 0x3013, withImm)

	withWord(t, risc.Mul, "mul", 0x02000033, three)
	t.Sized(risc.MulHigh, 8, "mulh", 0x02001033, three)
	t.Sized(risc.MulHighUnsigned, 8, "mulhu", 0x02003033, three)
	withWord(t, risc.Div, "div", 0x02004033, three)
	withWord(t, risc.DivUnsigned, "divu", 0x02005033, three)
	withWord(t, risc.Rem, "rem", 0x02006033, three)
	withWord(t, risc.RemUnsigned, "remu", 0x02007033, three)
}

func (f *fields) addAccesses(t risc.Rows) {
	load, store := risc.Operands(f.rd, f.loadAddress).Signed(12, 1), risc.Operands(f.rs2, f.storeAddress).Signed(12, 1)
	for log2, letter := range [...]string{"b", "h", "w"} {
		width := uint32(log2) << 12
		t.Sized(risc.Load, 1<<log2, "l"+letter+"u", 0x4003|width, load)
		t.Sized(risc.LoadSigned, 1<<log2, "l"+letter, 0x0003|width, load)
		t.Sized(risc.Store, 1<<log2, "s"+letter, 0x0023|width, store)
	}
	t.Sized(risc.Load, 8, "ld", 0x3003, load)
	t.Sized(risc.Store, 8, "sd", 0x3023, store)
	t.Pair(risc.LoadFloat, "flw", 0x2007, "fld", 0x3007, risc.Operands(f.fd, f.loadAddress).Signed(12, 1))
	t.Pair(risc.StoreFloat, "fsw", 0x2027, "fsd", 0x3027, risc.Operands(f.fs2, f.storeAddress).Signed(12, 1))
}

func (f *fields) addBranches(t risc.Rows) {
	compare := risc.Operands(f.rs1, f.rs2, risc.Immediate(run(11, 1, 7), run(1, 4, 8), run(5, 6, 25), run(12, 1, 31))).Signed(12, 2)
	t.One(risc.BranchEqual, "beq", 0x0063, compare)
	t.One(risc.BranchNotEqual, "bne", 0x1063, compare)
	t.One(risc.BranchLess, "blt", 0x4063, compare)
	t.One(risc.BranchNotLess, "bge", 0x5063, compare)
	t.One(risc.BranchLessUnsigned, "bltu", 0x6063, compare)
	t.One(risc.BranchNotLessUnsigned, "bgeu", 0x7063, compare)
	t.One(risc.Jump, "j", 0x6F, risc.Operands(risc.Immediate(run(12, 8, 12), run(11, 1, 20), run(1, 10, 21), run(20, 1, 31))).Signed(20, 2))
	t.One(risc.JumpReg, "jr", 0x67, risc.Operands(f.loadAddress).Signed(12, 1))
	t.One(risc.CallReg, "jalr", 0xE7, risc.Operands(f.loadAddress).Signed(12, 1))
	t.One(risc.Return, "ret", 0x8067, risc.Operands())
	t.One(risc.Padding, "nop", 0x13, risc.Operands())
}

// The rounding modes. Go leaves the dynamic one at nearest even.
const towardZero, dynamic = 0x1000, 0x7000

func (f *fields) addFloats(t risc.Rows) {
	const double = 1 << 25
	both := func(op risc.Op, name string, bits uint32, layout *risc.Layout) {
		t.Pair(op, fmt.Sprintf(name, "s"), bits, fmt.Sprintf(name, "d"), bits|double, layout)
	}
	twice := &risc.Field{Place: f.fs1.Place | f.fs2.Place, Format: f.fs1.Format}
	three, ofSign, compare := risc.Operands(f.fd, f.fs1, f.fs2), risc.Operands(f.fd, twice), risc.Operands(f.rd, f.fs1, f.fs2)
	both(risc.FloatAdd, "fadd.%s", 0x00000053|dynamic, three)
	both(risc.FloatSub, "fsub.%s", 0x08000053|dynamic, three)
	both(risc.FloatMul, "fmul.%s", 0x10000053|dynamic, three)
	both(risc.FloatDiv, "fdiv.%s", 0x18000053|dynamic, three)
	both(risc.FloatSqrt, "fsqrt.%s", 0x58000053|dynamic, risc.Operands(f.fd, f.fs1))
	both(risc.FloatCopySign, "fsgnj.%s", 0x20000053, three)
	both(risc.FloatMove, "fmv.%s", 0x20000053, ofSign)
	both(risc.FloatNeg, "fneg.%s", 0x20001053, ofSign)
	both(risc.FloatAbs, "fabs.%s", 0x20002053, ofSign)
	both(risc.FloatEqual, "feq.%s", 0xA0002053, compare)
	both(risc.FloatLess, "flt.%s", 0xA0001053, compare)
	both(risc.FloatLessOrEqual, "fle.%s", 0xA0000053, compare)

	in, out, truncating := risc.Operands(f.fd, f.rs1), risc.Operands(f.rd, f.fs1), risc.Operands(f.rd, f.fs1, risc.Text("rtz"))
	t.Pair(risc.FloatResize, "fcvt.s.d", 0x40100053|dynamic, "fcvt.d.s", 0x42000053, risc.Operands(f.fd, f.fs1))
	t.Pair(risc.FloatFromBits, "fmv.w.x", 0xF0000053, "fmv.d.x", 0xF2000053, in)
	t.Pair(risc.FloatToBits, "fmv.x.w", 0xE0000053, "fmv.x.d", 0xE2000053, out)
	t.Pair(risc.FromInt32, "fcvt.s.w", 0xD0000053|dynamic, "fcvt.d.w", 0xD2000053, in)
	t.Pair(risc.FromUint32, "fcvt.s.wu", 0xD0100053|dynamic, "fcvt.d.wu", 0xD2100053, in)
	both(risc.FromInt64, "fcvt.%s.l", 0xD0200053|dynamic, in)
	both(risc.FromUint64, "fcvt.%s.lu", 0xD0300053|dynamic, in)
	both(risc.ToInt32, "fcvt.w.%s", 0xC0000053|towardZero, truncating)
	both(risc.ToUint32, "fcvt.wu.%s", 0xC0100053|towardZero, truncating)
	both(risc.ToInt64, "fcvt.l.%s", 0xC0200053|towardZero, truncating)
	both(risc.ToUint64, "fcvt.lu.%s", 0xC0300053|towardZero, truncating)
}

func (f *fields) addZba(t risc.Rows) {
	three := risc.Operands(f.rd, f.rs1, f.rs2)
	t.Sized(risc.ZeroExtend, 4, "zext.w", 0x0800003B, risc.Operands(f.rd, f.rs1))
	t.Sized(risc.ShiftAdd1, 8, "sh1add", 0x20002033, three)
	t.Sized(risc.ShiftAdd2, 8, "sh2add", 0x20004033, three)
	t.Sized(risc.ShiftAdd3, 8, "sh3add", 0x20006033, three)
	t.Sized(risc.AddUnsigned, 8, "add.uw", 0x0800003B, three)
	t.Sized(risc.ShiftAddUnsigned1, 8, "sh1add.uw", 0x2000203B, three)
	t.Sized(risc.ShiftAddUnsigned2, 8, "sh2add.uw", 0x2000403B, three)
	t.Sized(risc.ShiftAddUnsigned3, 8, "sh3add.uw", 0x2000603B, three)
}

func (f *fields) addZbb(t risc.Rows) {
	two, three := risc.Operands(f.rd, f.rs1), risc.Operands(f.rd, f.rs1, f.rs2)
	withWord(t, risc.RotateLeft, "rol", 0x60001033, three)
	withWord(t, risc.RotateRight, "ror", 0x60005033, three)
	f.addShift(t, risc.RotateRightImm, "rori", 0x60005013)
	withWord(t, risc.LeadingZeros, "clz", 0x60001013, two)
	withWord(t, risc.TrailingZeros, "ctz", 0x60101013, two)
	withWord(t, risc.Popcount, "cpop", 0x60201013, two)
	t.Sized(risc.ByteSwap, 8, "rev8", 0x6B805013, two)
	t.Sized(risc.SignExtend, 1, "sext.b", 0x60401013, two)
	t.Sized(risc.SignExtend, 2, "sext.h", 0x60501013, two)
	t.Sized(risc.ZeroExtend, 2, "zext.h", 0x0800403B, two)
	t.One(risc.AndNot, "andn", 0x40007033, three)
	t.One(risc.OrNot, "orn", 0x40006033, three)
	t.One(risc.Min, "min", 0x0A004033, three)
	t.One(risc.MinUnsigned, "minu", 0x0A005033, three)
	t.One(risc.Max, "max", 0x0A006033, three)
	t.One(risc.MaxUnsigned, "maxu", 0x0A007033, three)
}

package loong64

import (
	"fmt"
	"strconv"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/target/risc"
)

// fields are the operands that the forms are made of, named as in the manual.
type fields struct {
	rd, rj, rk, fd, fj, fk *risc.Field
	imm, zero, flag        *risc.Field
}

func addForms(t risc.Rows) {
	f := fields{
		rd: risc.Register(&generalNames, 0), rj: risc.Register(&generalNames, 5), rk: risc.Register(&generalNames, 10),
		fd: risc.Register(&floatNames, 0), fj: risc.Register(&floatNames, 5), fk: risc.Register(&floatNames, 10),
		imm: risc.Immediate(risc.Run{Width: 12, To: 10}), zero: risc.Text(generalNames[risc.Zero]), flag: risc.Text("$fcc0"),
	}
	f.addArithmetic(t)
	f.addShifts(t)
	f.addLogic(t)
	f.addAccesses(t)
	f.addBranches(t)
	f.addFloats(t)
}

// integers adds an instruction for words and for doublewords. Its name has a %s for the letter that tells them apart.
func integers(t risc.Rows, op risc.Op, name string, word, doubleword uint32, layout *risc.Layout) {
	t.Pair(op, fmt.Sprintf(name, "w"), word, fmt.Sprintf(name, "d"), doubleword, layout)
}

// floats is integers for singles and doubles.
func floats(t risc.Rows, op risc.Op, name string, single, double uint32, layout *risc.Layout) {
	t.Pair(op, fmt.Sprintf(name, "s"), single, fmt.Sprintf(name, "d"), double, layout)
}

func (f *fields) addArithmetic(t risc.Rows) {
	three := risc.Operands(f.rd, f.rj, f.rk)
	upper := risc.Operands(f.rd, risc.Immediate(risc.Run{Width: 20, To: 5})).Signed(20, 1)
	t.One(risc.Move, "move", 0x00150000, risc.Operands(f.rd, f.rj))
	t.One(risc.LoadImm, "addi.w", 0x02800000, risc.Operands(f.rd, f.zero, f.imm).Signed(12, 1))
	t.One(risc.LoadUpper, "lu12i.w", 0x14000000, upper)
	t.One(risc.AddUpperPC, "pcaddu12i", 0x1C000000, upper)
	integers(t, risc.Add, "add.%s", 0x00100000, 0x00108000, three)
	integers(t, risc.AddImm, "addi.%s", 0x02800000, 0x02C00000, risc.Operands(f.rd, f.rj, f.imm).Signed(12, 1))
	integers(t, risc.Sub, "sub.%s", 0x00110000, 0x00118000, three)
	for i, op := range [...]risc.Op{risc.ShiftAdd1, risc.ShiftAdd2, risc.ShiftAdd3} {
		count := uint32(i) << 15
		integers(t, op, "alsl.%s", 0x00040000|count, 0x002C0000|count, risc.Operands(f.rd, f.rj, f.rk, risc.Text(strconv.Itoa(i+1))))
	}
	integers(t, risc.Mul, "mul.%s", 0x001C0000, 0x001D8000, three)
	integers(t, risc.MulHigh, "mulh.%s", 0x001C8000, 0x001E0000, three)
	integers(t, risc.MulHighUnsigned, "mulh.%su", 0x001D0000, 0x001E8000, three)
	integers(t, risc.Div, "div.%s", 0x00200000, 0x00220000, three)
	integers(t, risc.Rem, "mod.%s", 0x00208000, 0x00228000, three)
	integers(t, risc.DivUnsigned, "div.%su", 0x00210000, 0x00230000, three)
	integers(t, risc.RemUnsigned, "mod.%su", 0x00218000, 0x00238000, three)
}

func (f *fields) addShifts(t risc.Rows) {
	three, withCount := risc.Operands(f.rd, f.rj, f.rk), risc.Operands(f.rd, f.rj, f.imm)
	byImm := func(op risc.Op, name string, word, doubleword uint32) {
		t.Sized(op, 4, name+".w", word, withCount.Unsigned(5))
		t.Sized(op, 8, name+".d", doubleword, withCount.Unsigned(6))
	}
	integers(t, risc.ShiftLeft, "sll.%s", 0x00170000, 0x00188000, three)
	integers(t, risc.ShiftRight, "srl.%s", 0x00178000, 0x00190000, three)
	integers(t, risc.ShiftRightSigned, "sra.%s", 0x00180000, 0x00198000, three)
	integers(t, risc.RotateRight, "rotr.%s", 0x001B0000, 0x001B8000, three)
	byImm(risc.ShiftLeftImm, "slli", 0x00408000, 0x00410000)
	byImm(risc.ShiftRightImm, "srli", 0x00448000, 0x00450000)
	byImm(risc.ShiftRightSignedImm, "srai", 0x00488000, 0x00490000)
	byImm(risc.RotateRightImm, "rotri", 0x004C8000, 0x004D0000)

	highestBit := &risc.Field{
		Encode: func(in risc.Inst) uint32 { return uint32(in.Imm+int64(in.Disp)-1) << 16 },
		Format: func(in risc.Inst, _ mach.Reg) string { return strconv.FormatInt(in.Imm+int64(in.Disp)-1, 10) },
	}
	t.Sized(risc.ExtractBits, 8, "bstrpick.d", 0x00C00000, risc.Operands(f.rd, f.rj, highestBit, f.imm).Unsigned(6))
	t.Sized(risc.ZeroExtend, 4, "bstrpick.d", 0x00DF0000, risc.Operands(f.rd, f.rj, risc.Text("31, 0")))
}

func (f *fields) addLogic(t risc.Rows) {
	two, three, withImm := risc.Operands(f.rd, f.rj), risc.Operands(f.rd, f.rj, f.rk), risc.Operands(f.rd, f.rj, f.imm)
	t.One(risc.And, "and", 0x00148000, three)
	t.One(risc.AndImm, "andi", 0x03400000, withImm.Unsigned(12))
	t.One(risc.Or, "or", 0x00150000, three)
	t.One(risc.OrImm, "ori", 0x03800000, withImm.Unsigned(12))
	t.One(risc.Xor, "xor", 0x00158000, three)
	t.One(risc.XorImm, "xori", 0x03C00000, withImm.Unsigned(12))
	t.One(risc.AndNot, "andn", 0x00168000, three)
	t.One(risc.OrNot, "orn", 0x00160000, three)
	t.One(risc.Less, "slt", 0x00120000, three)
	t.One(risc.LessImm, "slti", 0x02000000, withImm.Signed(12, 1))
	t.One(risc.LessUnsigned, "sltu", 0x00128000, three)
	t.One(risc.LessUnsignedImm, "sltui", 0x02400000, withImm.Signed(12, 1))
	t.One(risc.KeepIf, "maskeqz", 0x00130000, three)
	t.One(risc.KeepUnless, "masknez", 0x00138000, three)
	integers(t, risc.LeadingZeros, "clz.%s", 0x00001400, 0x00002400, two)
	integers(t, risc.TrailingZeros, "ctz.%s", 0x00001C00, 0x00002C00, two)
	t.Sized(risc.ByteSwap, 8, "revb.d", 0x00003C00, two)
	t.Sized(risc.SignExtend, 1, "ext.w.b", 0x00005C00, two)
	t.Sized(risc.SignExtend, 2, "ext.w.h", 0x00005800, two)
	t.Sized(risc.SignExtend, 4, "addi.w", 0x02800000, risc.Operands(f.rd, f.rj, risc.Text("0")))
}

func (f *fields) addAccesses(t risc.Rows) {
	// One number picks the access in both its forms.
	add := func(op, indexed risc.Op, size uint8, name, suffix string, kind uint32, data *risc.Field) {
		t.Sized(op, size, name+suffix, 0x28000000|kind<<22, risc.Operands(data, f.rj, f.imm).Signed(12, 1))
		if data == f.fd { // the indexed forms have both loads before both stores
			kind = kind&^3 | kind&1<<1 | kind>>1&1
		}
		t.Sized(indexed, size, name+"x"+suffix, 0x38000000|kind<<18, risc.Operands(data, f.rj, f.rk))
	}
	for log2, suffix := range [...]string{".b", ".h", ".w"} {
		add(risc.LoadSigned, risc.LoadSignedIndexed, 1<<log2, "ld", suffix, uint32(log2), f.rd)
		add(risc.Store, risc.StoreIndexed, 1<<log2, "st", suffix, 4+uint32(log2), f.rd)
		add(risc.Load, risc.LoadIndexed, 1<<log2, "ld", suffix+"u", 8+uint32(log2), f.rd)
	}
	add(risc.Load, risc.LoadIndexed, 8, "ld", ".d", 3, f.rd)
	add(risc.Store, risc.StoreIndexed, 8, "st", ".d", 7, f.rd)
	add(risc.LoadFloat, risc.LoadFloatIndexed, 4, "fld", ".s", 12, f.fd)
	add(risc.StoreFloat, risc.StoreFloatIndexed, 4, "fst", ".s", 13, f.fd)
	add(risc.LoadFloat, risc.LoadFloatIndexed, 8, "fld", ".d", 14, f.fd)
	add(risc.StoreFloat, risc.StoreFloatIndexed, 8, "fst", ".d", 15, f.fd)
}

// distance is the field of a distance in words: 16 bits, and so many more at the bottom of the instruction.
func distance(more uint8) *risc.Field {
	return risc.Immediate(risc.Run{From: 2, Width: 16, To: 10}, risc.Run{From: 18, Width: more})
}

func (f *fields) addBranches(t risc.Rows) {
	compare, onFlag := risc.Operands(f.rj, f.rd, distance(0)).Signed(16, 4), risc.Operands(f.flag, distance(5)).Signed(21, 4)
	t.One(risc.BranchEqual, "beq", 0x58000000, compare)
	t.One(risc.BranchNotEqual, "bne", 0x5C000000, compare)
	t.One(risc.BranchLess, "blt", 0x60000000, compare)
	t.One(risc.BranchNotLess, "bge", 0x64000000, compare)
	t.One(risc.BranchLessUnsigned, "bltu", 0x68000000, compare)
	t.One(risc.BranchNotLessUnsigned, "bgeu", 0x6C000000, compare)
	t.One(risc.BranchFlag, "bcnez", 0x48000100, onFlag)
	t.One(risc.BranchNoFlag, "bceqz", 0x48000000, onFlag)
	t.One(risc.Jump, "b", 0x50000000, risc.Operands(distance(10)).Signed(26, 4))
	t.One(risc.JumpReg, "jirl", 0x4C000000, risc.Operands(f.zero, f.rj, distance(0)).Signed(16, 4))
	t.One(risc.CallReg, "jirl", 0x4C000001, risc.Operands(risc.Text(generalNames[risc.Link]), f.rj, distance(0)).Signed(16, 4))
	t.One(risc.Return, "ret", 0x4C000020, risc.Operands())
	t.One(risc.Padding, "nop", 0x03400000, risc.Operands())
}

func (f *fields) addFloats(t risc.Rows) {
	two, three, compare := risc.Operands(f.fd, f.fj), risc.Operands(f.fd, f.fj, f.fk), risc.Operands(f.flag, f.fj, f.fk)
	floats(t, risc.FloatAdd, "fadd.%s", 0x01008000, 0x01010000, three)
	floats(t, risc.FloatSub, "fsub.%s", 0x01028000, 0x01030000, three)
	floats(t, risc.FloatMul, "fmul.%s", 0x01048000, 0x01050000, three)
	floats(t, risc.FloatDiv, "fdiv.%s", 0x01068000, 0x01070000, three)
	floats(t, risc.FloatCopySign, "fcopysign.%s", 0x01128000, 0x01130000, three)
	floats(t, risc.FloatAbs, "fabs.%s", 0x01140400, 0x01140800, two)
	floats(t, risc.FloatNeg, "fneg.%s", 0x01141400, 0x01141800, two)
	floats(t, risc.FloatSqrt, "fsqrt.%s", 0x01144400, 0x01144800, two)
	floats(t, risc.FloatMove, "fmov.%s", 0x01149400, 0x01149800, two)
	floats(t, risc.FloatEqual, "fcmp.ceq.%s", 0x0C120000, 0x0C220000, compare)
	floats(t, risc.FloatLess, "fcmp.clt.%s", 0x0C110000, 0x0C210000, compare)
	floats(t, risc.FloatLessOrEqual, "fcmp.cle.%s", 0x0C130000, 0x0C230000, compare)
	t.One(risc.ReadFlag, "movcf2gr", 0x0114DC00, risc.Operands(f.rd, f.flag))

	t.Pair(risc.FloatResize, "fcvt.s.d", 0x01191800, "fcvt.d.s", 0x01192400, two)
	integers(t, risc.FloatFromBits, "movgr2fr.%s", 0x0114A400, 0x0114A800, risc.Operands(f.fd, f.rj))
	floats(t, risc.FloatToBits, "movfr2gr.%s", 0x0114B400, 0x0114B800, risc.Operands(f.rd, f.fj))
	floats(t, risc.FromInt32, "ffint.%s.w", 0x011D1000, 0x011D2000, two)
	floats(t, risc.FromInt64, "ffint.%s.l", 0x011D1800, 0x011D2800, two)
	floats(t, risc.ToInt32, "ftintrz.w.%s", 0x011A8400, 0x011A8800, two)
	floats(t, risc.ToInt64, "ftintrz.l.%s", 0x011AA400, 0x011AA800, two)
}

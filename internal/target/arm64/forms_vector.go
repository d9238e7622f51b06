package arm64

// The instructions on floats and vectors. One that changes the width of its lanes has the size of the narrow ones.

var (
	floatSizes = &sizes{4 | 8, [9]uint32{3: 1 << 22}}
	laneSizes  = &sizes{1 | 2 | 4 | 8, [9]uint32{0, 1 << 22, 2 << 22, 3 << 22}}
	// The lowest bit that is set says the size, and those above it hold a lane's number.
	elementSizes = &sizes{1 | 2 | 4 | 8, [9]uint32{1 << 16, 2 << 16, 4 << 16, 8 << 16}}

	scalarD, scalarN, scalarM = scalar.at(rd), scalar.at(rn), scalar.at(rm)
	wholeD, wholeN, wholeM    = whole.at(rd), whole.at(rn), whole.at(rm)
	bytesD, bytesN, bytesM    = bytewise.at(rd), bytewise.at(rn), bytewise.at(rm)

	twoVectors    = laneSizes.of(wholeD, wholeN)
	threeVectors  = laneSizes.of(wholeD, wholeN, wholeM)
	threeSubWords = threeVectors.only(subWords)
	threeBytewise = unsized.of(bytesD, bytesN, bytesM)
	againstZero   = laneSizes.of(wholeD, wholeN, fixedText("#0"))
	pairwiseLong  = laneSizes.of(widened.at(rd), wholeN).only(subWords)
	lookup        = unsized.of(bytesD, byteTable.at(rn), bytesM)
)

// subWords are the sizes of lanes that have a wider kind.
const subWords = 1 | 2 | 4

// floatOp is an operation's forms for a scalar and for a vector.
type floatOp struct{ scalar, vector opcode }

func floatBinary(name string, scalarBits, vectorBits uint32) floatOp {
	return floatOp{row(name, scalarBits, floatSizes.of(scalarD, scalarN, scalarM)), floatLanes(name, vectorBits, wholeM)}
}

func floatUnary(name string, scalarBits, vectorBits uint32) floatOp {
	return floatOp{row(name, scalarBits, floatSizes.of(scalarD, scalarN)), floatLanes(name, vectorBits)}
}

func floatLanes(name string, bits uint32, more ...*field) opcode {
	return row(name, bits, floatSizes.of(append([]*field{wholeD, wholeN}, more...)...))
}

// conversion is the forms between floats of the instruction's size and i32, i64, or lanes of that size.
type conversion struct{ narrow, wide, vector opcode }

func fromInteger(name string, bits, vectorBits uint32) conversion {
	return conversion{
		row(name, bits, floatSizes.of(scalarD, gp32.at(rn))), row(name, bits|1<<31, floatSizes.of(scalarD, gp64.at(rn))),
		floatLanes(name, vectorBits),
	}
}

func toInteger(name string, bits, vectorBits uint32) conversion {
	return conversion{
		row(name, bits, floatSizes.of(gp32.at(rd), scalarN)), row(name, bits|1<<31, floatSizes.of(gp64.at(rd), scalarN)),
		floatLanes(name, vectorBits),
	}
}

// maxFractionBits is what a conversion to either kind of integer can have.
const maxFractionBits = 32

func toFixedPoint(name string, bits uint32) conversion {
	return conversion{
		narrow: row(name, bits, floatSizes.of(gp32.at(rd), scalarN, fractionBits)),
		wide:   row(name, bits|1<<31, floatSizes.of(gp64.at(rd), scalarN, fractionBits)),
	}
}

var (
	fadd   = floatBinary("fadd", 0x1E202800, 0x4E20D400)
	fsub   = floatBinary("fsub", 0x1E203800, 0x4EA0D400)
	fmul   = floatBinary("fmul", 0x1E200800, 0x6E20DC00)
	fdiv   = floatBinary("fdiv", 0x1E201800, 0x6E20FC00)
	fmin   = floatBinary("fmin", 0x1E205800, 0x4EA0F400)
	fmax   = floatBinary("fmax", 0x1E204800, 0x4E20F400)
	fabs   = floatUnary("fabs", 0x1E20C000, 0x4EA0F800)
	fneg   = floatUnary("fneg", 0x1E214000, 0x6EA0F800)
	fsqrt  = floatUnary("fsqrt", 0x1E21C000, 0x6EA1F800)
	frintn = floatUnary("frintn", 0x1E244000, 0x4E218800)
	frintp = floatUnary("frintp", 0x1E24C000, 0x4EA18800)
	frintm = floatUnary("frintm", 0x1E254000, 0x4E219800)
	frintz = floatUnary("frintz", 0x1E25C000, 0x4EA19800)

	scvtf  = fromInteger("scvtf", 0x1E220000, 0x4E21D800)
	ucvtf  = fromInteger("ucvtf", 0x1E230000, 0x6E21D800)
	fcvtzs = toInteger("fcvtzs", 0x1E380000, 0x4EA1B800)
	fcvtzu = toInteger("fcvtzu", 0x1E390000, 0x6EA1B800)
	// These multiply by 2^Imm first.
	fcvtzsFixed, fcvtzuFixed = toFixedPoint("fcvtzs", 0x1E180000), toFixedPoint("fcvtzu", 0x1E190000)

	fcvtPromote = row("fcvt", 0x1E22C000, unsized.of(double.at(rd), single.at(rn)))
	fcvtDemote  = row("fcvt", 0x1E624000, unsized.of(single.at(rd), double.at(rn)))
	fcvtl       = row("fcvtl", 0x0E617800, unsized.of(spelled("v", ".2d").at(rd), spelled("v", ".2s").at(rn)))
	fcvtn       = row("fcvtn", 0x0E616800, unsized.of(spelled("v", ".2s").at(rd), spelled("v", ".2d").at(rn)))

	// A scalar instruction zeroes the rest of the register that it writes.
	fmov    = row("fmov", 0x1E204000, floatSizes.of(scalarD, scalarN))
	fmovImm = row("fmov", 0x1E201000, floatSizes.of(scalarD, floatImm))
	fmovIn  = row("fmov", 0x1E270000, wOrXTwice.of(scalarD, gpN))
	fmovOut = row("fmov", 0x1E260000, wOrXTwice.of(gpD, scalarN))

	fcmp     = row("fcmp", 0x1E202000, floatSizes.of(scalarN, scalarM)).having(compares)
	fcmpZero = row("fcmp", 0x1E202008, floatSizes.of(scalarN, fixedText("#0.0"))).having(compares)
	fcsel    = row("fcsel", 0x1E200C00, floatSizes.of(scalarD, scalarN, scalarM, whenCond))
	fcmeq    = floatLanes("fcmeq", 0x4E20E400, wholeM)
	fcmge    = floatLanes("fcmge", 0x6E20E400, wholeM)
	fcmgt    = floatLanes("fcmgt", 0x6EA0E400, wholeM)
)

// halves is the forms that find their narrow lanes in the low and in the high half of a register.
type halves struct{ low, high opcode }

func halfForms(name string, bits uint32, with func(narrow syntax) layout) halves {
	return halves{row(name, bits, with(half).only(subWords)), row(name+"2", bits|1<<30, with(whole).only(subWords))}
}

func narrowing(narrow syntax) layout { return laneSizes.of(narrow.at(rd), widened.at(rn)) }

func longProduct(narrow syntax) layout {
	return laneSizes.of(widened.at(rd), narrow.at(rn), narrow.at(rm))
}

func wideSum(narrow syntax) layout {
	return laneSizes.of(widened.at(rd), widened.at(rn), narrow.at(rm))
}

func lengthening(narrow syntax) layout {
	return (&sizes{subWords, [9]uint32{8 << 16, 16 << 16, 32 << 16}}).of(widened.at(rd), narrow.at(rn))
}

var (
	vmov = row("mov", 0x4EA01C00, unsized.of(bytesD, bytewise.at(rnm)))
	movi = row("movi", 0x4F000400, (&sizes{subWords, [9]uint32{0xE << 12, 0x8 << 12}}).of(wholeD, laneByteImm))
	// CPUs recognize this way to clear a register.
	fmovLanes = row("fmov", 0x4F00F400, (&sizes{4 | 8, [9]uint32{3: 1 << 29}}).of(wholeD, laneFloatImm))
	moviZero  = row("movi", 0x6F00E400, unsized.of(spelled("v", ".2d").at(rd), fixedText("#0")))

	vand = row("and", 0x4E201C00, threeBytewise)
	vbic = row("bic", 0x4E601C00, threeBytewise)
	vorr = row("orr", 0x4EA01C00, threeBytewise)
	veor = row("eor", 0x6E201C00, threeBytewise)
	bsl  = row("bsl", 0x6E601C00, threeBytewise)
	vmvn = row("mvn", 0x6E205800, unsized.of(bytesD, bytesN))

	vadd     = row("add", 0x4E208400, threeVectors)
	vsub     = row("sub", 0x6E208400, threeVectors)
	vmul     = row("mul", 0x4E209C00, threeSubWords)
	mla      = row("mla", 0x4E209400, threeSubWords)
	mls      = row("mls", 0x6E209400, threeSubWords)
	sabd     = row("sabd", 0x4E207400, threeSubWords)
	uabd     = row("uabd", 0x6E207400, threeSubWords)
	sqadd    = row("sqadd", 0x4E200C00, threeVectors)
	uqadd    = row("uqadd", 0x6E200C00, threeVectors)
	sqsub    = row("sqsub", 0x4E202C00, threeVectors)
	uqsub    = row("uqsub", 0x6E202C00, threeVectors)
	smin     = row("smin", 0x4E206C00, threeSubWords)
	umin     = row("umin", 0x6E206C00, threeSubWords)
	smax     = row("smax", 0x4E206400, threeSubWords)
	umax     = row("umax", 0x6E206400, threeSubWords)
	urhadd   = row("urhadd", 0x6E201400, threeSubWords)
	sqrdmulh = row("sqrdmulh", 0x6E20B400, threeVectors.only(2|4))
	vneg     = row("neg", 0x6E20B800, twoVectors)
	vabs     = row("abs", 0x4E20B800, twoVectors)
	cnt      = row("cnt", 0x4E205800, twoVectors.only(1))

	addp   = row("addp", 0x4E20BC00, threeVectors)
	umaxp  = row("umaxp", 0x6E20A400, threeSubWords)
	saddlp = row("saddlp", 0x4E202800, pairwiseLong)
	uaddlp = row("uaddlp", 0x6E202800, pairwiseLong)
	sadalp = row("sadalp", 0x4E206800, pairwiseLong)
	uadalp = row("uadalp", 0x6E206800, pairwiseLong)
	addv   = row("addv", 0x4E31B800, laneSizes.of(scalarD, wholeN).only(subWords))

	cmeq     = row("cmeq", 0x6E208C00, threeVectors)
	cmgt     = row("cmgt", 0x4E203400, threeVectors)
	cmge     = row("cmge", 0x4E203C00, threeVectors)
	cmhi     = row("cmhi", 0x6E203400, threeVectors)
	cmhs     = row("cmhs", 0x6E203C00, threeVectors)
	cmeqZero = row("cmeq", 0x4E209800, againstZero)
	cmltZero = row("cmlt", 0x4E20A800, againstZero)

	sshl = row("sshl", 0x4E204400, threeVectors)
	ushl = row("ushl", 0x6E204400, threeVectors)
	shl  = row("shl", 0x4F005400, anySize.of(wholeD, wholeN, laneLeftCount))
	sli  = row("sli", 0x6F005400, anySize.of(wholeD, wholeN, laneLeftCount))
	sshr = row("sshr", 0x4F000400, anySize.of(wholeD, wholeN, laneRightCount))
	ushr = row("ushr", 0x6F000400, anySize.of(wholeD, wholeN, laneRightCount))
	ssra = row("ssra", 0x4F001400, anySize.of(wholeD, wholeN, laneRightCount))
	usra = row("usra", 0x6F001400, anySize.of(wholeD, wholeN, laneRightCount))

	sxtl   = halfForms("sxtl", 0x0F00A400, lengthening)
	uxtl   = halfForms("uxtl", 0x2F00A400, lengthening)
	xtn    = halfForms("xtn", 0x0E212800, narrowing)
	sqxtn  = halfForms("sqxtn", 0x0E214800, narrowing)
	uqxtn  = halfForms("uqxtn", 0x2E214800, narrowing)
	sqxtun = halfForms("sqxtun", 0x2E212800, narrowing)
	vsmull = halfForms("smull", 0x0E20C000, longProduct)
	vumull = halfForms("umull", 0x2E20C000, longProduct)
	smlal  = halfForms("smlal", 0x0E208000, longProduct)
	saddl  = halfForms("saddl", 0x0E200000, longProduct)
	uaddl  = halfForms("uaddl", 0x2E200000, longProduct)
	ssubl  = halfForms("ssubl", 0x0E202000, longProduct)
	usubl  = halfForms("usubl", 0x2E202000, longProduct)
	saddw  = halfForms("saddw", 0x0E201000, wideSum)
	uaddw  = halfForms("uaddw", 0x2E201000, wideSum)
	ssubw  = halfForms("ssubw", 0x0E203000, wideSum)
	usubw  = halfForms("usubw", 0x2E203000, wideSum)
	umlal  = halfForms("umlal", 0x2E208000, longProduct)

	dup       = row("dup", 0x4E000C00, elementSizes.of(wholeD, gpN))
	dupLane   = row("dup", 0x4E000400, elementSizes.of(wholeD, laneRn))
	dupScalar = row("mov", 0x5E000400, elementSizes.of(scalarD, laneRn))
	ins       = row("mov", 0x4E001C00, elementSizes.of(laneRd, gpN))
	insLane   = row("mov", 0x6E000400, elementSizes.of(laneRd, secondLaneRn))
	smov      = row("smov", 0x0E002C00, elementSizes.of(gpD, laneRn).only(1|2))
	umov      = row("umov", 0x0E003C00, (&sizes{1 | 2 | 4 | 8, [9]uint32{1 << 16, 2 << 16, 4 << 16, 8<<16 | 1<<30}}).of(gpD, laneRn))

	uzp   = [...]opcode{row("uzp1", 0x4E001800, threeVectors), row("uzp2", 0x4E005800, threeVectors)}
	trn   = [...]opcode{row("trn1", 0x4E002800, threeVectors), row("trn2", 0x4E006800, threeVectors)}
	zip   = [...]opcode{row("zip1", 0x4E003800, threeVectors), row("zip2", 0x4E007800, threeVectors)}
	rev16 = row("rev16", 0x4E201800, twoVectors.only(1))
	rev32 = row("rev32", 0x6E200800, twoVectors.only(1|2))
	rev64 = row("rev64", 0x4E200800, twoVectors.only(subWords))
	ext   = row("ext", 0x6E000000, unsized.of(bytesD, bytesN, bytesM, firstByte))
	tbl   = row("tbl", 0x4E000000, lookup)
	tbx   = row("tbx", 0x4E001000, lookup)
)

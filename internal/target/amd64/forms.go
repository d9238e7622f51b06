package amd64

// Integer instructions.
var (
	add = defineALU("add", 0, commutes|setsZero)
	or  = defineALU("or", 1, commutes|setsZero)
	adc = defineALU("adc", 2, setsZero)
	sbb = defineALU("sbb", 3, setsZero)
	and = defineALU("and", 4, commutes|setsZero)
	sub = defineALU("sub", 5, setsZero)
	xor = defineALU("xor", 6, commutes|setsZero)
	cmp = defineALU("cmp", 7, 0)

	rol = defineShift("rol", 0, 0)
	ror = defineShift("ror", 1, 0)
	shl = defineShift("shl", 4, p66)
	shr = defineShift("shr", 5, pF2)
	sar = defineShift("sar", 7, pF3)

	mov      = define("mov", 0x8B, operands{kG, kE}, 0)
	movStore = define("mov", 0x89, operands{kE, kG}, hasByte)
	movImm   = define("mov", 0xC7, operands{kE, kIz}, hasByte)
	movFull  = define("mov", 0xB8, operands{kO, kIv}, 0)
	movzxb   = define("movzx", map0F|0xB6, operands{kG, kEb}, 0)
	movzxw   = define("movzx", map0F|0xB7, operands{kG, kEw}, 0)
	movsxb   = define("movsx", map0F|0xBE, operands{kG, kEb}, 0)
	movsxw   = define("movsx", map0F|0xBF, operands{kG, kEw}, 0)
	movsxd   = define("movsxd", 0x63, operands{kG, kEd}, 0)
	lea      = define("lea", 0x8D, operands{kG, kM}, 0)
	xchg     = define("xchg", 0x87, operands{kE, kG}, 0)
	cmov     = defineConditional("cmov", map0F|0x40, operands{kG, kE})
	setcc    = defineConditional("set", map0F|0x90, operands{kEb})

	test     = define("test", 0x85, operands{kE, kG}, hasByte)
	testImm  = define("test", 0xF7, operands{kE, kIz}, hasByte)
	not      = define("not", 0xF7|digit(2), operands{kE}, 0)
	neg      = define("neg", 0xF7|digit(3), operands{kE}, setsZero)
	mulWide  = define("mul", 0xF7|digit(4), operands{kE}, 0)
	imulWide = define("imul", 0xF7|digit(5), operands{kE}, 0)
	div      = define("div", 0xF7|digit(6), operands{kE}, 0)
	idiv     = define("idiv", 0xF7|digit(7), operands{kE}, 0)
	imul     = define("imul", map0F|0xAF, operands{kG, kE}, commutes)
	imulImm  = define("imul", 0x69, operands{kG, kE, kIs}, 0)
	cdq      = define("cdq", 0x99, operands{}, 0)
	cqo      = define("cqo", 0x99, operands{}, 0)

	bsf    = define("bsf", map0F|0xBC, operands{kG, kE}, 0)
	bsr    = define("bsr", map0F|0xBD, operands{kG, kE}, 0)
	tzcnt  = define("tzcnt", pF3|map0F|0xBC, operands{kG, kE}, 0)
	lzcnt  = define("lzcnt", pF3|map0F|0xBD, operands{kG, kE}, 0)
	popcnt = define("popcnt", pF3|map0F|0xB8, operands{kG, kE}, 0)
	bswap  = define("bswap", map0F|0xC8, operands{kO}, 0)
	andn   = define("andn", map0F38|0xF2, operands{kG, kB, kE}, onlyVEX)
	blsr   = define("blsr", map0F38|0xF3|digit(1), operands{kB, kE}, onlyVEX|setsZero)
	blsi   = define("blsi", map0F38|0xF3|digit(3), operands{kB, kE}, onlyVEX|setsZero)
	bzhi   = define("bzhi", map0F38|0xF5, operands{kG, kE, kB}, onlyVEX|setsZero)
	mulx   = define("mulx", pF2|map0F38|0xF6, operands{kG, kB, kE}, onlyVEX)
	rorx   = define("rorx", pF2|map0F3A|0xF0, operands{kG, kE, kIb}, onlyVEX)

	push   = define("push", 0x50, operands{kO}, always64)
	pop    = define("pop", 0x58, operands{kO}, always64)
	callTo = define("call", 0xFF|digit(2), operands{kE}, always64)
	jumpTo = define("jmp", 0xFF|digit(4), operands{kE}, always64)
	ret    = define("ret", 0xC3, operands{}, 0)
)

// Moves of floats and vectors, and of their lanes.
var (
	movaps      = sse("movaps", map0F|0x28, kV, kW)
	movups      = sse("movups", map0F|0x10, kV, kW)
	movupsStore = sse("movups", map0F|0x11, kW, kV)
	movss       = sse("movss", pF3|map0F|0x10, kV, kWd) // these four only with memory
	movssStore  = sse("movss", pF3|map0F|0x11, kWd, kV)
	movsd       = sse("movsd", pF2|map0F|0x10, kV, kWq)
	movsdStore  = sse("movsd", pF2|map0F|0x11, kWq, kV)
	movd        = sse("movd", p66|map0F|0x6E, kV, kE)
	movq        = sse("movq", p66|map0F|0x6E, kV, kE)
	movdOut     = sse("movd", p66|map0F|0x7E, kE, kV)
	movqOut     = sse("movq", p66|map0F|0x7E, kE, kV)
	movqLow     = sse("movq", pF3|map0F|0x7E, kV, kWq)
	movddup     = sse("movddup", pF2|map0F|0x12, kV, kWq)

	pinsrb   = sse("pinsrb", p66|map0F3A|0x20, kV, kH, kRb, kIb)
	pinsrw   = sse("pinsrw", p66|map0F|0xC4, kV, kH, kRw, kIb)
	pinsrd   = sse("pinsrd", p66|map0F3A|0x22, kV, kH, kE, kIb)
	pinsrq   = sse("pinsrq", p66|map0F3A|0x22, kV, kH, kE, kIb)
	insertps = sse("insertps", p66|map0F3A|0x21, kV, kH, kWd, kIb)
	pextrb   = sse("pextrb", p66|map0F3A|0x14, kRb, kV, kIb)
	pextrw   = sse("pextrw", p66|map0F3A|0x15, kRw, kV, kIb)
	pextrd   = sse("pextrd", p66|map0F3A|0x16, kE, kV, kIb)
	pextrq   = sse("pextrq", p66|map0F3A|0x16, kE, kV, kIb)
	pmovmskb = sse("pmovmskb", p66|map0F|0xD7, kG, kW) // these three only with a register
	movmskps = sse("movmskps", map0F|0x50, kG, kW)
	movmskpd = sse("movmskpd", p66|map0F|0x50, kG, kW)

	vpbroadcastb = define("vpbroadcastb", p66|map0F38|0x78, operands{kV, kWb}, onlyVEX)
	vpbroadcastw = define("vpbroadcastw", p66|map0F38|0x79, operands{kV, kWw}, onlyVEX)
	vpbroadcastd = define("vpbroadcastd", p66|map0F38|0x58, operands{kV, kWd}, onlyVEX)
	vpbroadcastq = define("vpbroadcastq", p66|map0F38|0x59, operands{kV, kWq}, onlyVEX)

	vinserti128  = define("vinserti128", p66|map0F3A|0x38, operands{kV, kH, kWx, kIb}, onlyVEX) // these four only with 256 bits
	vextracti128 = define("vextracti128", p66|map0F3A|0x39, operands{kWx, kV, kIb}, onlyVEX)
	vperm2i128   = define("vperm2i128", p66|map0F3A|0x46, operands{kV, kH, kW, kIb}, onlyVEX)
	vpermq       = define("vpermq", p66|map0F3A, operands{kV, kW, kIb}, onlyVEX|always64) // opcode 0
	vzeroupper   = define("vzeroupper", map0F|0x77, operands{}, onlyVEX)

	pshufb  = packed("pshufb", map0F38, 0) // opcode 0
	pshufd  = sse("pshufd", p66|map0F|0x70, kV, kW, kIb)
	shufps  = sse("shufps", map0F|0xC6, kV, kH, kW, kIb)
	shufpd  = sse("shufpd", p66|map0F|0xC6, kV, kH, kW, kIb)
	palignr = sse("palignr", p66|map0F3A|0x0F, kV, kH, kW, kIb)
	pblendw = sse("pblendw", p66|map0F3A|0x0E, kV, kH, kW, kIb)

	punpcklbw  = packed("punpcklbw", map0F|0x60, 0)
	punpcklwd  = packed("punpcklwd", map0F|0x61, 0)
	punpckldq  = packed("punpckldq", map0F|0x62, 0)
	punpcklqdq = packed("punpcklqdq", map0F|0x6C, 0)
	punpckhbw  = packed("punpckhbw", map0F|0x68, 0)
	punpckhwd  = packed("punpckhwd", map0F|0x69, 0)
	punpckhdq  = packed("punpckhdq", map0F|0x6A, 0)
	punpckhqdq = packed("punpckhqdq", map0F|0x6D, 0)
	packsswb   = packed("packsswb", map0F|0x63, 0)
	packssdw   = packed("packssdw", map0F|0x6B, 0)
	packuswb   = packed("packuswb", map0F|0x67, 0)
	packusdw   = packed("packusdw", map0F38|0x2B, 0)
	pmovsxbw   = sse("pmovsxbw", p66|map0F38|0x20, kV, kWq)
	pmovsxwd   = sse("pmovsxwd", p66|map0F38|0x23, kV, kWq)
	pmovsxdq   = sse("pmovsxdq", p66|map0F38|0x25, kV, kWq)
	pmovzxbw   = sse("pmovzxbw", p66|map0F38|0x30, kV, kWq)
	pmovzxwd   = sse("pmovzxwd", p66|map0F38|0x33, kV, kWq)
	pmovzxdq   = sse("pmovzxdq", p66|map0F38|0x35, kV, kWq)
)

// Float arithmetic and conversions.
var (
	fadd = defineFloat("add", 0x58, none, commutes)
	fmul = defineFloat("mul", 0x59, none, commutes)
	fsub = defineFloat("sub", 0x5C, none, 0)
	fmin = defineFloat("min", 0x5D, none, 0)
	fdiv = defineFloat("div", 0x5E, none, 0)
	fmax = defineFloat("max", 0x5F, none, 0)
	fcmp = defineFloat("cmp", 0xC2, kIb, 0)

	fsqrt = floatOp{
		sse("sqrtss", pF3|map0F|0x51, kV, kH, kWd), sse("sqrtsd", pF2|map0F|0x51, kV, kH, kWq),
		sse("sqrtps", map0F|0x51, kV, kW), sse("sqrtpd", p66|map0F|0x51, kV, kW),
	}
	fround = floatOp{
		sse("roundss", p66|map0F3A|0x0A, kV, kH, kWd, kIb), sse("roundsd", p66|map0F3A|0x0B, kV, kH, kWq, kIb),
		sse("roundps", p66|map0F3A|0x08, kV, kW, kIb), sse("roundpd", p66|map0F3A|0x09, kV, kW, kIb),
	}
	ucomi   = floatOp{ss: sse("ucomiss", map0F|0x2E, kV, kWd), sd: sse("ucomisd", p66|map0F|0x2E, kV, kWq)}
	fromInt = floatOp{
		sse("cvtsi2ss", pF3|map0F|0x2A, kV, kH, kE), sse("cvtsi2sd", pF2|map0F|0x2A, kV, kH, kE),
		sse("cvtdq2ps", map0F|0x5B, kV, kW), sse("cvtdq2pd", pF3|map0F|0xE6, kV, kWq),
	}
	toInt = floatOp{
		sse("cvttss2si", pF3|map0F|0x2C, kG, kWd), sse("cvttsd2si", pF2|map0F|0x2C, kG, kWq),
		sse("cvttps2dq", pF3|map0F|0x5B, kV, kW), sse("cvttpd2dq", p66|map0F|0xE6, kVx, kW),
	}
	cvtss2sd = sse("cvtss2sd", pF3|map0F|0x5A, kV, kH, kWd)
	cvtsd2ss = sse("cvtsd2ss", pF2|map0F|0x5A, kV, kH, kWq)
	cvtps2pd = sse("cvtps2pd", map0F|0x5A, kV, kWq)
	cvtpd2ps = sse("cvtpd2ps", p66|map0F|0x5A, kVx, kW)

	andps  = define("andps", map0F|0x54, operands{kV, kH, kW}, vector|commutes)
	andnps = define("andnps", map0F|0x55, operands{kV, kH, kW}, vector)
	orps   = define("orps", map0F|0x56, operands{kV, kH, kW}, vector|commutes)
	xorps  = define("xorps", map0F|0x57, operands{kV, kH, kW}, vector|commutes)
)

// Integer vector arithmetic.
var (
	pand  = packed("pand", map0F|0xDB, commutes)
	pandn = packed("pandn", map0F|0xDF, 0)
	por   = packed("por", map0F|0xEB, commutes)
	pxor  = packed("pxor", map0F|0xEF, commutes)
	ptest = sse("ptest", p66|map0F38|0x17, kV, kW)

	padd   = byLane{packed("paddb", map0F|0xFC, commutes), packed("paddw", map0F|0xFD, commutes), packed("paddd", map0F|0xFE, commutes), packed("paddq", map0F|0xD4, commutes)}
	psub   = byLane{packed("psubb", map0F|0xF8, 0), packed("psubw", map0F|0xF9, 0), packed("psubd", map0F|0xFA, 0), packed("psubq", map0F|0xFB, 0)}
	pcmpeq = byLane{packed("pcmpeqb", map0F|0x74, commutes), packed("pcmpeqw", map0F|0x75, commutes), packed("pcmpeqd", map0F|0x76, commutes), packed("pcmpeqq", map0F38|0x29, commutes)}
	pcmpgt = byLane{packed("pcmpgtb", map0F|0x64, 0), packed("pcmpgtw", map0F|0x65, 0), packed("pcmpgtd", map0F|0x66, 0), packed("pcmpgtq", map0F38|0x37, 0)}
	padds  = byLane{packed("paddsb", map0F|0xEC, commutes), packed("paddsw", map0F|0xED, commutes)}
	paddus = byLane{packed("paddusb", map0F|0xDC, commutes), packed("paddusw", map0F|0xDD, commutes)}
	psubs  = byLane{packed("psubsb", map0F|0xE8, 0), packed("psubsw", map0F|0xE9, 0)}
	psubus = byLane{packed("psubusb", map0F|0xD8, 0), packed("psubusw", map0F|0xD9, 0)}
	pavg   = byLane{packed("pavgb", map0F|0xE0, commutes), packed("pavgw", map0F|0xE3, commutes)}
	pmins  = byLane{packed("pminsb", map0F38|0x38, commutes), packed("pminsw", map0F|0xEA, commutes), packed("pminsd", map0F38|0x39, commutes)}
	pminu  = byLane{packed("pminub", map0F|0xDA, commutes), packed("pminuw", map0F38|0x3A, commutes), packed("pminud", map0F38|0x3B, commutes)}
	pmaxs  = byLane{packed("pmaxsb", map0F38|0x3C, commutes), packed("pmaxsw", map0F|0xEE, commutes), packed("pmaxsd", map0F38|0x3D, commutes)}
	pmaxu  = byLane{packed("pmaxub", map0F|0xDE, commutes), packed("pmaxuw", map0F38|0x3E, commutes), packed("pmaxud", map0F38|0x3F, commutes)}
	pabs   = byLane{sse("pabsb", p66|map0F38|0x1C, kV, kW), sse("pabsw", p66|map0F38|0x1D, kV, kW), sse("pabsd", p66|map0F38|0x1E, kV, kW)}
	pmull  = byLane{1: packed("pmullw", map0F|0xD5, commutes), 2: packed("pmulld", map0F38|0x40, commutes)}

	pmuludq   = packed("pmuludq", map0F|0xF4, commutes)
	pmuldq    = packed("pmuldq", map0F38|0x28, commutes)
	pmulhrsw  = packed("pmulhrsw", map0F38|0x0B, commutes)
	pmaddwd   = packed("pmaddwd", map0F|0xF5, commutes)
	pmaddubsw = packed("pmaddubsw", map0F38|0x04, 0)

	psllw = defineVectorShift("psllw", 0x71|digit(6), 0xF1)
	pslld = defineVectorShift("pslld", 0x72|digit(6), 0xF2)
	psllq = defineVectorShift("psllq", 0x73|digit(6), 0xF3)
	psrlw = defineVectorShift("psrlw", 0x71|digit(2), 0xD1)
	psrld = defineVectorShift("psrld", 0x72|digit(2), 0xD2)
	psrlq = defineVectorShift("psrlq", 0x73|digit(2), 0xD3)
	psraw = defineVectorShift("psraw", 0x71|digit(4), 0xE1)
	psrad = defineVectorShift("psrad", 0x72|digit(4), 0xE2)
)

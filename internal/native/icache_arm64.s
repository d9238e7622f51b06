//go:build linux || darwin

#include "textflag.h"

// func cacheType() uint64
TEXT ·cacheType(SB), NOSPLIT, $0-8
	MRS  CTR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

// func flushLines(start, end, line uint64)
TEXT ·flushLines(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2
	MOVD R0, R3

clean:
	DC   CVAU, R3
	ADD  R2, R3
	CMP  R1, R3
	BLO  clean
	DSB  $11 // inner shareable

invalidate:
	WORD $0xd50b7520 // ic ivau, x0
	ADD  R2, R0
	CMP  R1, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET

#include "go_asm.h"
#include "textflag.h"

#define SAVE(move, register, offset) move register, (offset)(SP)
#define RESTORE(move, register, offset) move (offset)(SP), register

#define ARGUMENTS(do) \
	do(MOVQ, DI, 0); do(MOVQ, SI, 8); do(MOVQ, DX, 16); do(MOVQ, CX, 24); do(MOVQ, R8, 32); do(MOVQ, R9, 40) \
	do(MOVUPS, X0, 48); do(MOVUPS, X1, 64); do(MOVUPS, X2, 80); do(MOVUPS, X3, 96) \
	do(MOVUPS, X4, 112); do(MOVUPS, X5, 128); do(MOVUPS, X6, 144); do(MOVUPS, X7, 160)

#define FRAME 176

// resolve is called by a stub that is not linked. It has Go link it, and runs it again.
TEXT resolve<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUBQ $const_branchSize, (SP)
	SUBQ $FRAME, SP
	ARGUMENTS(SAVE)
	MOVQ $const_resolveRequest, DI
	MOVQ FRAME(SP), SI
	LEAQ (FRAME+8)(SP), DX
	MOVQ ·routines+24(SB), AX // the host routine
	CALL AX
	ARGUMENTS(RESTORE)
	ADDQ $FRAME, SP
	RET

DATA  ·resolveAddress(SB)/8, $resolve<>(SB)
GLOBL ·resolveAddress(SB), RODATA, $8

//go:build !race && !go1.28

#include "go_asm.h"
#include "textflag.h"

#define CALLEE(field) (Gate_Callee+field)(R12)
#define SLOT(i) (Gate_words+8*i)(R12)

// RUN calls a field of the callee on the guest stack whose top is in AX, as enter does. But it comes
// back to the SP that it left, which is quicker. Only a detour can have moved Go's stack meanwhile.
#define RUN(field) \
	MOVQ SP, stackTop_GoSP(AX) \
	MOVQ BP, stackTop_GoFP(AX) \
	MOVQ CALLEE(field), R10    \
	MOVQ SP, BX                \
	MOVQ AX, SP                \
	CALL R10                   \
	MOVQ BX, SP

// LEAVE is Permit.Leave for both permits, but for its result.
#define LEAVE \
	MOVQ (TLS), R14               \
	MOVQ R14, Permit_outside(R13) \
	MOVQ R14, Permit_outside(R11)

// pass does what its namesake in gate_other.go does. The usual way through it takes no branch.
//
// By Go's convention for func values the gate is in DX, ctx in AX and BX, the arguments in CX, DI, SI and R8 to R11,
// and the results in AX, BX, CX and DI; R14 is g, and X15 zero. The gate stays in R12, and its permits in R11 and R13.
TEXT pass<>(SB), NOSPLIT|NOFRAME, $0
	PCALIGN $64
	CMPB R11, $0
	JNE  refused
	MOVQ DX, R12
	MOVQ (Gate_Permits+0)(R12), R11
	MOVQ (Gate_Permits+8)(R12), R13
	CMPQ R14, Permit_outside(R11)
	JNE  refused
	CMPQ R14, Permit_outside(R13)
	JNE  refused
	MOVQ CALLEE(Callee_Version), DX
	MOVL (DX), DX
	CMPL DX, CALLEE(Callee_Current)
	JNE  refused

	// Addresses are loaded before the first store, as a CPU may let no load pass a store whose address it does not know.
	MOVQ Gate_Activation(R12), DX
	MOVQ Gate_SP(R12), R15
	MOVQ CALLEE(Callee_Pinned+8), R14
	MOVQ $0, Permit_outside(R11)
	MOVQ $0, Permit_outside(R13)
	CMPL Permit_revoked(R11), $0
	JNE  revoked
	CMPL Permit_revoked(R13), $0
	JNE  revoked

	MOVQ R12, Activation_gate(DX)
	MOVQ AX, (Activation_ctx+0)(DX)
	MOVQ BX, (Activation_ctx+8)(DX)
	MOVQ DX, stackTop_Activation(R15)
	MOVQ R15, AX
	MOVQ CALLEE(Callee_Pinned+0), R15
	CMPB CALLEE(Callee_Direct), $0
	JEQ  thunk
	MOVQ SI, DX
	MOVQ DI, SI
	MOVQ CX, DI
	MOVQ R8, CX
	MOVQ R9, R8
	MOVQ R10, R9
	RUN(Callee_Code)
	MOVQ DX, BX

returned:
	MOVQ  Gate_Activation(R12), R8
	CMPB  Activation_Detoured(R8), $0
	JNE   detoured
	LEAVE
	MOVL  Permit_revoked(R11), DI // Passed or Recalled
	XORPS X15, X15
	RET

thunk:
	MOVQ CX, SLOT(0)
	MOVQ DI, SLOT(1)
	MOVQ SI, SLOT(2)
	MOVQ R8, SLOT(3)
	MOVQ R9, SLOT(4)
	MOVQ R10, SLOT(5)
	MOVQ R15, DI
	MOVQ CALLEE(Callee_Code), SI
	LEAQ SLOT(0), DX
	MOVQ (TLS), R14
	RUN(Callee_Thunk)
	MOVQ (Gate_Permits+8)(R12), R13 // portable code pins it
	MOVQ SLOT(0), AX
	MOVQ SLOT(1), BX
	MOVQ SLOT(2), CX
	JMP  returned

detoured:
	MOVQ Gate_SP(R12), R10
	MOVQ stackTop_GoSP(R10), SP
	MOVQ stackTop_GoFP(R10), BP
	MOVQ $const_Returned, Activation_exit(R8)
	JMP  ·leave(SB)

revoked:
	LEAVE

refused:
	MOVL $const_Refused, DI
	RET

DATA  ·passRoutine(SB)/8, $pass<>(SB)
GLOBL ·passRoutine(SB), RODATA, $8

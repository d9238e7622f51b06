// The ways into and out of generated code; enter.go has the plan.
//
// SIGURG may send any instruction that runs on a guest stack through Go and back,
// which rewrites the stack's top and the activation. So both are read and written
// only while on Go's stack, or by the one instruction that switches to it.

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// TOP addresses a field of stackTop, given the address of the stack's last byte.
#define TOP(field, last) (field+1-stackTop__size)(last)

#ifdef GOOS_windows
// These are explained at stackTop.GoLow. R11 and X0 are free wherever they are used.
#define WIDEN_BOUNDS(last) \
	MOVQ (TLS), R11                    \
	MOVQ 0(R11), X0                    \
	MOVQ X0, TOP(stackTop_GoLow, last) \
	MOVQ $0, 0(R11)                    \
	BTSQ $62, 8(R11)
#define RESTORE_BOUNDS(last) \
	MOVQ (TLS), R11                    \
	MOVQ TOP(stackTop_GoLow, last), X0 \
	MOVQ X0, 0(R11)                    \
	BTRQ $62, 8(R11)
#else
#define WIDEN_BOUNDS(last)
#define RESTORE_BOUNDS(last)
#endif

// TO_GO switches to Go's stack, and leaves the activation in R8.
#define TO_GO \
	MOVQ SP, R8                           \
	ORQ  $const_stackMask, R8             \
	MOVQ TOP(stackTop_GoSP, R8), SP       \
	MOVQ TOP(stackTop_GoFP, R8), BP       \
	RESTORE_BOUNDS(R8)                    \
	MOVQ TOP(stackTop_Activation, R8), R8

// TO_GUEST switches to the SP in R9, for the activation in R8.
#define TO_GUEST \
	MOVQ R9, R10                           \
	ORQ  $const_stackMask, R10             \
	MOVQ SP, TOP(stackTop_GoSP, R10)       \
	MOVQ BP, TOP(stackTop_GoFP, R10)       \
	MOVQ R8, TOP(stackTop_Activation, R10) \
	WIDEN_BOUNDS(R10)                      \
	MOVQ R9, SP

// EXIT switches to Go's stack from a routine that has put size bytes on the
// guest's, and records where the guest stopped.
#define EXIT(size) \
	MOVQ (size)(SP), R10       \
	LEAQ (size+8)(SP), R9      \
	TO_GO                      \
	MOVQ R10, Activation_PC(R8) \
	MOVQ R9, Activation_SP(R8)

#define SAVE(move, register, offset) move register, (offset)(SP)
#define RESTORE(move, register, offset) move (offset)(SP), register

// KEPT lists the registers that a callee keeps.
#define KEPT(do) \
	do(MOVQ, BX, 0);   do(MOVQ, BP, 8);   do(MOVQ, R10, 16); do(MOVQ, R11, 24) \
	do(MOVQ, R12, 32); do(MOVQ, R13, 40); do(MOVQ, R14, 48); do(MOVQ, R15, 56)

// func Goroutine() uint64
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET

// func enter(a *Activation, sp, code, a0, a1, a2, a3 uint64) (result uint64)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-64
	MOVQ (TLS), R14
	MOVQ a+0(FP), R8
	MOVQ sp+8(FP), R9
	MOVQ code+16(FP), AX
	MOVQ a0+24(FP), DI
	MOVQ a1+32(FP), SI
	MOVQ a2+40(FP), DX
	MOVQ a3+48(FP), CX
	TO_GUEST
	CALL AX
	TO_GO
	MOVQ $const_Returned, Activation_exit(R8)
	MOVQ AX, result+56(FP)
	RET

// leave returns from enter, or from a gate with the passage Detoured. SP is Go's already.
TEXT ·leave(SB), NOSPLIT|NOFRAME, $0-0
	MOVL  $const_Detoured, DI
	MOVQ  (TLS), R14
	XORPS X15, X15
	RET

TEXT trap<>(SB), NOSPLIT|NOFRAME, $0
	EXIT(0)
	MOVQ $const_Trapped, Activation_exit(R8)
	JMP  ·leave(SB)

TEXT host<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	XORL AX, AX
	JMP  suspend<>(SB)

// suspend saves the registers that a callee keeps. AX says whether this is a poll.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $64, SP
	KEPT(SAVE)
	EXIT(64)
	JMP  callOut<>(SB)

TEXT callOut<>(SB), NOSPLIT, $64-0
	NO_LOCAL_POINTERS
	MOVQ R8, 56(SP) // Enter keeps the activation alive, and the heap does not move
	MOVQ R8, 0(SP)
	MOVQ DI, 8(SP)
	MOVQ SI, 16(SP)
	MOVQ DX, 24(SP)
	MOVB AX, 32(SP)
	CALL ·dispatch(SB)
	MOVQ 56(SP), R8
	MOVQ 40(SP), AX
	CMPB 48(SP), $0
	JEQ  abandon
	RET  resume<>(SB)

abandon:
	MOVQ $const_Abandoned, Activation_exit(R8)
	RET  ·leave(SB)

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ Activation_SP(R8), R9
	SUBQ $(64+8), R9
	TO_GUEST
	KEPT(RESTORE)
	ADDQ $64, SP
	RET

#define UNITE_UPPER(move, register, offset) VPOR (offset+16)(SP), X0, X0

#define INTEGERS(do) \
	do(MOVQ, CX, 512); do(MOVQ, DX, 520); do(MOVQ, SI, 528); do(MOVQ, DI, 536) \
	do(MOVQ, R8, 544); do(MOVQ, R9, 552)

#define SSE(do) \
	do(MOVUPS, X0, 0); do(MOVUPS, X1, 32); do(MOVUPS, X2, 64); do(MOVUPS, X3, 96) \
	do(MOVUPS, X4, 128); do(MOVUPS, X5, 160); do(MOVUPS, X6, 192); do(MOVUPS, X7, 224) \
	do(MOVUPS, X8, 256); do(MOVUPS, X9, 288); do(MOVUPS, X10, 320); do(MOVUPS, X11, 352) \
	do(MOVUPS, X12, 384); do(MOVUPS, X13, 416); do(MOVUPS, X14, 448); do(MOVUPS, X15, 480)

#define AVX(do) \
	do(VMOVUPS, Y0, 0); do(VMOVUPS, Y1, 32); do(VMOVUPS, Y2, 64); do(VMOVUPS, Y3, 96) \
	do(VMOVUPS, Y4, 128); do(VMOVUPS, Y5, 160); do(VMOVUPS, Y6, 192); do(VMOVUPS, Y7, 224) \
	do(VMOVUPS, Y8, 256); do(VMOVUPS, Y9, 288); do(VMOVUPS, Y10, 320); do(VMOVUPS, Y11, 352) \
	do(VMOVUPS, Y12, 384); do(VMOVUPS, Y13, 416); do(VMOVUPS, Y14, 448); do(VMOVUPS, Y15, 480)

// POLL calls suspend indirectly, or the linker would charge the caller's frame to Go's stack.
#define POLL \
	MOVL $1, AX            \
	LEAQ suspend<>(SB), CX \
	CALL CX

TEXT pollSSE<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $const_pollFrame, SP
	INTEGERS(SAVE)
	SSE(SAVE)
	POLL
	SSE(RESTORE)
	INTEGERS(RESTORE)
	ADDQ $const_pollFrame, SP
	RET

TEXT pollAVX<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $const_pollFrame, SP
	INTEGERS(SAVE)
	AVX(SAVE)
	VZEROUPPER // Go's SSE code is slow while upper halves are in use
	POLL

	// Loading whole registers would slow a guest's SSE code too, so it is done only if needed.
	VZEROUPPER
	VPXOR X0, X0, X0
	AVX(UNITE_UPPER)
	VPTEST X0, X0
	JNE  wide
	SSE(RESTORE)
	JMP  done

wide:
	AVX(RESTORE)

done:
	INTEGERS(RESTORE)
	ADDQ $const_pollFrame, SP
	RET

DATA  ·routines+0(SB)/8, $trap<>(SB)
DATA  ·routines+8(SB)/8, $pollSSE<>(SB)
DATA  ·routines+16(SB)/8, $pollAVX<>(SB)
DATA  ·routines+24(SB)/8, $host<>(SB)
GLOBL ·routines(SB), RODATA, $32

// The ways into and out of generated code; enter.go has the plan. Generated code
// leaves R18 and g alone. R27 is the assembler's own temporary, which nothing here needs.

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// FIND_TOP turns an address in a guest stack into that of its stackTop.
#define FIND_TOP(from, to) \
	ORR $const_stackMask, from, to \
	SUB $(stackTop__size-1), to

#ifdef GOOS_windows
// These are explained at stackTop.GoLow. R13 and R14 are free wherever they are used.
#define WIDEN_BOUNDS(top) \
	LDP  0(g), (R13, R14)         \
	MOVD R13, stackTop_GoLow(top) \
	ORR  $(1<<62), R14            \
	STP  (ZR, R14), 0(g)
#define FETCH_BOUNDS(top) MOVD stackTop_GoLow(top), R13
#define RESTORE_BOUNDS \
	MOVD 8(g), R14     \
	BIC  $(1<<62), R14 \
	STP  (R13, R14), 0(g)
#else
#define WIDEN_BOUNDS(top)
#define FETCH_BOUNDS(top)
#define RESTORE_BOUNDS
#endif

// TO_GO switches to Go's stack, and leaves the activation in R8. SIGURG may send the guest
// through Go, which rewrites the top, but its handler knows not to between the load and the switch.
#define TO_GO \
	MOVD RSP, R8                        \
	FIND_TOP(R8, R8)                    \
	FETCH_BOUNDS(R8)                    \
	MOVD stackTop_GoSP(R8), R10         \
	MOVD R10, RSP                       \
	MOVD stackTop_GoFP(R8), R29         \
	LDP  stackTop_GoLR(R8), (R30, R8)   \
	RESTORE_BOUNDS

// TO_GUEST switches to the SP in R9, for the activation in R8.
#define TO_GUEST \
	FIND_TOP(R9, R10)                   \
	MOVD RSP, R11                       \
	STP  (R11, R29), stackTop_GoSP(R10) \
	STP  (R30, R8), stackTop_GoLR(R10)  \
	WIDEN_BOUNDS(R10)                   \
	MOVD R9, RSP

// EXIT switches to Go's stack from a routine that has put size bytes on the
// guest's, and records where the guest stopped.
#define EXIT(size) \
	MOVD R30, R11                     \
	ADD  $(size), RSP, R9             \
	TO_GO                             \
	STP  (R11, R9), Activation_PC(R8)

#define SAVE(first, second, slot) STP (first, second), (slot*16)(RSP)
#define RESTORE(first, second, slot) LDP (slot*16)(RSP), (first, second)

// KEPT lists the registers that a callee keeps.
#define KEPT(do) do(R19, R20, 0); do(R21, R22, 1); do(R23, R24, 2); do(R25, R26, 3); do(R27, R29, 4)

// func Goroutine() uint64
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET

// func enter(a *Activation, sp, code, a0, a1, a2, a3 uint64) (result uint64)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-64
	MOVD a+0(FP), R8
	MOVD sp+8(FP), R9
	MOVD code+16(FP), R16
	MOVD a0+24(FP), R0
	MOVD a1+32(FP), R1
	MOVD a2+40(FP), R2
	MOVD a3+48(FP), R3
	TO_GUEST
	CALL (R16)
	TO_GO
	MOVD $const_Returned, R1
	MOVD R1, Activation_exit(R8)
	MOVD R0, result+56(FP)
	RET

TEXT trap<>(SB), NOSPLIT|NOFRAME, $0
	EXIT(0)
	MOVD $const_Trapped, R1
	MOVD R1, Activation_exit(R8)
	RET

TEXT host<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVD $0, R16
	JMP  suspend<>(SB)

// suspend saves the registers that a callee keeps. R16 says whether this is a poll.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	SUB $const_hostFrame, RSP
	KEPT(SAVE)
	EXIT(const_hostFrame)
	JMP callOut<>(SB)

TEXT callOut<>(SB), NOSPLIT, $64-0
	NO_LOCAL_POINTERS
	MOVD  R8, 64(RSP) // Enter keeps the activation alive, and the heap does not move
	STP   (R8, R0), 8(RSP)
	STP   (R1, R2), 24(RSP)
	MOVB  R16, 40(RSP)
	CALL  ·dispatch(SB)
	MOVD  64(RSP), R8
	MOVD  48(RSP), R0
	MOVBU 56(RSP), R1
	CBZ   R1, abandon
	RET   resume<>(SB)

abandon:
	MOVD $const_Abandoned, R1
	MOVD R1, Activation_exit(R8)
	RET

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	LDP  Activation_PC(R8), (R12, R9)
	SUB  $const_hostFrame, R9
	TO_GUEST
	KEPT(RESTORE)
	ADD  $const_hostFrame, RSP
	MOVD R12, R30
	RET

#define INTEGERS(do) \
	do(R0, R1, 0); do(R2, R3, 1);   do(R4, R5, 2);   do(R6, R7, 3)   \
	do(R8, R9, 4); do(R10, R11, 5); do(R12, R13, 6); do(R14, R15, 7) \
	do(R30, R17, 8)

#define SAVE_FOUR(a, b, c, d) VST1.P [a.B16, b.B16, c.B16, d.B16], 64(R16)
#define RESTORE_FOUR(a, b, c, d) VLD1.P 64(R16), [a.B16, b.B16, c.B16, d.B16]

#define VECTORS(do) \
	ADD $(9*16), RSP, R16                          \
	do(V0, V1, V2, V3);     do(V4, V5, V6, V7)     \
	do(V8, V9, V10, V11);   do(V12, V13, V14, V15) \
	do(V16, V17, V18, V19); do(V20, V21, V22, V23) \
	do(V24, V25, V26, V27); do(V28, V29, V30, V31)

TEXT poll<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $const_pollFrame, RSP
	INTEGERS(SAVE)
	VECTORS(SAVE_FOUR)
	MOVD $1, R16
	MOVD $suspend<>(SB), R17
	CALL (R17) // indirectly, or the linker would charge this frame to Go's stack
	VECTORS(RESTORE_FOUR)
	INTEGERS(RESTORE)
	ADD  $const_pollFrame, RSP
	RET

#define ARGUMENTS(do) do(R0, R1, 8); do(R2, R3, 9); do(R4, R5, 10); do(R6, R7, 11); do(R17, R30, 12)
#define FLOAT_ARGUMENTS(do) MOVD RSP, R16; do(V0, V1, V2, V3); do(V4, V5, V6, V7)

// resolve is reached from a stub that is not linked, whose address is in R17. It has Go link it, and runs it again.
TEXT resolve<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUB  $(13*16), RSP
	ARGUMENTS(SAVE)
	FLOAT_ARGUMENTS(SAVE_FOUR)
	MOVD $const_resolveRequest, R0
	MOVD R17, R1
	ADD  $(13*16-8), RSP, R2
	MOVD $host<>(SB), R17
	CALL (R17)
	FLOAT_ARGUMENTS(RESTORE_FOUR)
	ARGUMENTS(RESTORE)
	ADD  $(13*16), RSP
	ISB  $15 // another core may have compiled it
	JMP  (R17)

DATA  ·routines+0(SB)/8, $trap<>(SB)
DATA  ·routines+8(SB)/8, $poll<>(SB)
DATA  ·routines+16(SB)/8, $host<>(SB)
DATA  ·routines+24(SB)/8, $resolve<>(SB)
GLOBL ·routines(SB), RODATA, $32

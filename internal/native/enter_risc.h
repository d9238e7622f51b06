// The ways into and out of generated code on RISC-V and LoongArch; enter.go has the plan.
// The file that includes this one names what differs:
//
//	MOVE, SUM, UNION  the instructions for whole registers
//	STACK, LINK, ZERO SP, the link register and the one that is always 0
//	A0 to A7          the argument registers
//	STUB              where stubCode leaves its address
//	CALL_A7           a call of the address in that register
//	KEPT(do)          the registers that a callee keeps, each with a slot
//	INTEGERS(do)      the link register in slot 0, and the other allocated ones in slots below 16
//
// Generated code leaves g alone. The assembler's own temporary is needed only by
// FIND_TOP, and holds nothing of the guest's wherever that runs.

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// FIND_TOP turns an address in a guest stack into that of its stackTop.
#define FIND_TOP(from, to) \
	UNION $const_stackMask, from, to \
	SUM   $(1-stackTop__size), to

// TO_GO switches to Go's stack, and leaves the activation in A4.
#define TO_GO \
	FIND_TOP(STACK, A4)              \
	MOVE stackTop_GoSP(A4), STACK    \
	MOVE stackTop_GoLR(A4), LINK     \
	MOVE stackTop_Activation(A4), A4

// TO_GUEST switches to the SP in A5, for the activation in A4.
#define TO_GUEST \
	FIND_TOP(A5, A6)                 \
	MOVE STACK, stackTop_GoSP(A6)    \
	MOVE LINK, stackTop_GoLR(A6)     \
	MOVE A4, stackTop_Activation(A6) \
	MOVE A5, STACK

// EXIT switches to Go's stack from a routine that has put size bytes on the
// guest's, and records where the guest stopped.
#define EXIT(size) \
	MOVE LINK, A6              \
	SUM  $(size), STACK, A5    \
	TO_GO                      \
	MOVE A6, Activation_PC(A4) \
	MOVE A5, Activation_SP(A4)

// END returns from enter.
#define END(how) \
	MOVE $(how), A1              \
	MOVE A1, Activation_exit(A4) \
	RET

#define SAVE(r, slot) MOVE r, (slot*8)(STACK)
#define RESTORE(r, slot) MOVE (slot*8)(STACK), r

// func Goroutine() uint64
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVE g, ret+0(FP)
	RET

// func enter(a *Activation, sp, code, a0, a1, a2, a3 uint64) (result uint64)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-64
	MOVE a+0(FP), A4
	MOVE sp+8(FP), A5
	MOVE code+16(FP), A7
	MOVE a0+24(FP), A0
	MOVE a1+32(FP), A1
	MOVE a2+40(FP), A2
	MOVE a3+48(FP), A3
	TO_GUEST
	CALL_A7
	TO_GO
	MOVE A0, result+56(FP)
	END(const_Returned)

TEXT trap<>(SB), NOSPLIT|NOFRAME, $0
	EXIT(0)
	END(const_Trapped)

TEXT host<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVE $0, A3
	JMP  suspend<>(SB)

// suspend saves the registers that a callee keeps. A3 says whether this is a poll.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	SUM $-const_hostFrame, STACK
	KEPT(SAVE)
	EXIT(const_hostFrame)
	JMP callOut<>(SB)

TEXT callOut<>(SB), NOSPLIT, $64-0
	NO_LOCAL_POINTERS
	MOVE  A4, 64(STACK) // Enter keeps the activation alive, and the heap does not move
	MOVE  A4, 8(STACK)
	MOVE  A0, 16(STACK)
	MOVE  A1, 24(STACK)
	MOVE  A2, 32(STACK)
	MOVB  A3, 40(STACK)
	CALL  ·dispatch(SB)
	MOVE  64(STACK), A4
	MOVE  48(STACK), A0
	MOVBU 56(STACK), A1
	BEQ   A1, ZERO, abandon
	RET   resume<>(SB)

abandon:
	END(const_Abandoned)

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVE Activation_SP(A4), A5
	SUM  $-const_hostFrame, A5
	TO_GUEST
	KEPT(RESTORE)
	SUM  $const_hostFrame, STACK
	MOVE Activation_PC(A4), LINK
	RET

#define SAVE_FLOAT(r, slot) MOVD r, (128+slot*8)(STACK)
#define RESTORE_FLOAT(r, slot) MOVD (128+slot*8)(STACK), r

#define FLOATS(do) \
	do(F0, 0);   do(F1, 1);   do(F2, 2);   do(F3, 3);   do(F4, 4);   do(F5, 5);   do(F6, 6);   do(F7, 7)   \
	do(F8, 8);   do(F9, 9);   do(F10, 10); do(F11, 11); do(F12, 12); do(F13, 13); do(F14, 14); do(F15, 15) \
	do(F16, 16); do(F17, 17); do(F18, 18); do(F19, 19); do(F20, 20); do(F21, 21); do(F22, 22); do(F23, 23) \
	do(F24, 24); do(F25, 25); do(F26, 26); do(F27, 27); do(F28, 28); do(F29, 29); do(F30, 30)

TEXT poll<>(SB), NOSPLIT|NOFRAME, $0
	SUM  $-const_pollFrame, STACK
	INTEGERS(SAVE)
	FLOATS(SAVE_FLOAT)
	MOVE $1, A3
	MOVE $suspend<>(SB), A7
	CALL_A7 // indirectly, or the linker would charge this frame to Go's stack
	FLOATS(RESTORE_FLOAT)
	INTEGERS(RESTORE)
	SUM  $const_pollFrame, STACK
	RET

#define ARGUMENTS(do) \
	do(A0, 0); do(A1, 1); do(A2, 2); do(A3, 3); do(A4, 4); do(A5, 5); do(A6, 6); do(A7, 7) \
	do(STUB, 8); do(LINK, 47)

// resolve is reached from a stub that is not linked. It has Go link it, and runs it again.
TEXT resolve<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	SUM  $-(48*8), STACK
	ARGUMENTS(SAVE)
	FLOATS(SAVE_FLOAT)
	MOVE $const_resolveRequest, A0
	MOVE STUB, A1
	SUM  $(47*8), STACK, A2
	MOVE $host<>(SB), A7
	CALL_A7
	FLOATS(RESTORE_FLOAT)
	ARGUMENTS(RESTORE)
	SUM  $(48*8), STACK
	JMP  (STUB)

DATA  ·routines+0(SB)/8, $trap<>(SB)
DATA  ·routines+8(SB)/8, $poll<>(SB)
DATA  ·routines+16(SB)/8, $host<>(SB)
DATA  ·routines+24(SB)/8, $resolve<>(SB)
GLOBL ·routines(SB), RODATA, $32

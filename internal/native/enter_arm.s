// The ways into and out of generated code; enter.go has the plan. Generated code
// leaves g alone. R11 is the assembler's own temporary, which nothing here needs.
// Of each uint64 that holds an address only the low half is ever written.

#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// FIND_TOP turns an address in a guest stack into that of its stackTop.
#define FIND_TOP(from, to) \
	MVN from>>const_stackBits, to \
	MVN to<<const_stackBits, to   \
	SUB $(stackTop__size-1), to

// TO_GO switches to Go's stack, and leaves the activation in R4.
#define TO_GO \
	FIND_TOP(R13, R4)                \
	MOVW stackTop_GoSP(R4), R13      \
	MOVW stackTop_GoLR(R4), R14      \
	MOVW stackTop_Activation(R4), R4

// TO_GUEST switches to the SP in R5, for the activation in R4.
#define TO_GUEST \
	FIND_TOP(R5, R6)                  \
	MOVW R13, stackTop_GoSP(R6)       \
	MOVW R14, stackTop_GoLR(R6)       \
	MOVW R4, stackTop_Activation(R6)  \
	MOVW R5, R13

// EXIT switches to Go's stack from a routine that has put size bytes on the
// guest's, and records where the guest stopped.
#define EXIT(size) \
	MOVW R14, R6               \
	ADD  $(size), R13, R5      \
	TO_GO                      \
	MOVW R6, Activation_PC(R4) \
	MOVW R5, Activation_SP(R4)

#define SET_EXIT(exit) \
	MOVW $exit, R1 \
	MOVW R1, Activation_exit(R4)

// KEPT lists the registers that a callee keeps.
#define KEPT [R4-R9, R11]

// func Goroutine() uint64
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVW g, ret_lo+0(FP)
	MOVW $0, R0
	MOVW R0, ret_hi+4(FP)
	RET

// func enter(a *Activation, sp, code, a0, a1, a2, a3 uint64) (result uint64)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-60
	MOVW a+0(FP), R4
	MOVW sp_lo+4(FP), R5
	MOVW code_lo+12(FP), R12
	MOVW a0_lo+20(FP), R0
	MOVW a1_lo+28(FP), R1
	MOVW a2_lo+36(FP), R2
	MOVW a3_lo+44(FP), R3
	TO_GUEST
	BL   (R12)
	TO_GO
	MOVW R0, result_lo+52(FP)
	MOVW $0, R0
	MOVW R0, result_hi+56(FP)
	SET_EXIT(const_Returned)
	RET

TEXT trap<>(SB), NOSPLIT|NOFRAME, $0
	EXIT(0)
	SET_EXIT(const_Trapped)
	RET

TEXT host<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVW $0, R12
	B    suspend<>(SB)

// suspend saves the registers that a callee keeps. R12 says whether this is a poll.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	SUB     $const_hostFrame, R13
	MOVM.IA KEPT, (R13)
	EXIT(const_hostFrame)
	B       callOut<>(SB)

TEXT callOut<>(SB), NOSPLIT, $48-0
	NO_LOCAL_POINTERS
	MOVW  R4, 48(R13) // Enter keeps the activation alive, and the heap does not move
	MOVW  R4, 4(R13)
	MOVW  $0, R3
	MOVW  R0, 8(R13)
	MOVW  R3, 12(R13)
	MOVW  R1, 16(R13)
	MOVW  R3, 20(R13)
	MOVW  R2, 24(R13)
	MOVW  R3, 28(R13)
	MOVB  R12, 32(R13)
	BL    ·dispatch(SB)
	MOVW  48(R13), R4
	MOVW  36(R13), R0
	MOVBU 44(R13), R1
	CMP   $0, R1
	BEQ   abandon
	RET   resume<>(SB)

abandon:
	SET_EXIT(const_Abandoned)
	RET

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVW    Activation_PC(R4), R12
	MOVW    Activation_SP(R4), R5
	SUB     $const_hostFrame, R5
	TO_GUEST
	MOVM.IA (R13), KEPT
	ADD     $const_hostFrame, R13
	MOVW    R12, R14
	RET

TEXT poll<>(SB), NOSPLIT|NOFRAME, $0
	MOVM.DB.W [R0-R3, R14], (R13)
	WORD      $0xed2d0b20         // vpush {d0-d15}
	MOVW      $1, R12
	MOVW      $suspend<>(SB), R0
	BL        (R0)                // indirectly, or the linker would charge this frame to Go's stack
	WORD      $0xecbd0b20         // vpop {d0-d15}
	MOVM.IA.W (R13), [R0-R3, R14]
	RET

// resolve is reached from a stub that is not linked, whose address is in R12. It has Go link it, and runs it again.
TEXT resolve<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVM.DB.W [R0-R3, R12, R14], (R13)
	ADD       $(6*4-8), R13, R2
	WORD      $0xed2d0b10              // vpush {d0-d7}
	MOVW      $const_resolveRequest, R0
	MOVW      R12, R1
	MOVW      $host<>(SB), R12
	BL        (R12)
	WORD      $0xecbd0b10              // vpop {d0-d7}
	MOVM.IA.W (R13), [R0-R3, R12, R14]
	WORD      $0xf57ff06f              // isb, as another core may have compiled it
	B         (R12)

DATA  ·routines+0(SB)/4, $trap<>(SB)
DATA  ·routines+8(SB)/4, $poll<>(SB)
DATA  ·routines+16(SB)/4, $host<>(SB)
DATA  ·routines+24(SB)/4, $resolve<>(SB)
GLOBL ·routines(SB), RODATA, $32

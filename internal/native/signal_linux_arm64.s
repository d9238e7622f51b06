// The signal handler that stands in front of Go's, as on amd64. A signal is a guest's if SP is in a guest stack.

//go:build !android

#include "go_asm.h"
#include "textflag.h"

// Offsets in the kernel's siginfo and ucontext.
#define INFO_CODE 8
#define INFO_ADDRESS 16
#define INFO_OVERRUN 20
#define CONTEXT_G 408
#define CONTEXT_FP 416
#define CONTEXT_LR 424
#define CONTEXT_SP 432
#define CONTEXT_PC 440

#define SIGBUS 7
#define SIGSEGV 11
#define SIGURG 23
#define SI_TIMER -2

// The instruction of TO_GO that switches stacks, with a value that a pause would make stale: mov sp, x10.
#define SWITCH_TO_GO 0x9100015F

// handler has the signal in R0, its siginfo in R1 and the ucontext in R2.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVWU R0, R0
	MOVW  INFO_CODE(R1), R3
	CMP   $SIGURG, R0
	BNE   find
	CMP   $SI_TIMER, R3
	BNE   find

	// Give this tick, and those that the kernel folded into it, to the goroutine's counter if it has one.
	MOVD CONTEXT_G(R2), R4
	CBZ  R4, find
	MOVD $·tickCounters(SB), R5
	MOVD $const_numTickCounters, R6

search:
	MOVD TickCounter_goroutine(R5), R7
	CMP  R4, R7
	BEQ  tick
	ADD  $TickCounter__size, R5
	SUB  $1, R6
	CBNZ R6, search
	JMP  find

tick:
	MOVWU INFO_OVERRUN(R1), R4
	ADD   $1, R4
	ADD   $TickCounter_ticks, R5

add:
	LDXR (R5), R6
	ADD  R4, R6
	STXR R6, (R5), R7
	CBNZ R7, add

find:
	LDP  CONTEXT_SP(R2), (R9, R10)
	LSR  $const_stackShift, R9, R4
	MOVD $const_stackPlaces, R5
	CMP  R5, R4
	BHS  chain
	LSR  $6, R4, R5
	MOVD $·guestStacks(SB), R6
	MOVD (R6)(R5<<3), R5
	LSR  R4, R5
	TBZ  $0, R5, chain

	CMP  $SIGURG, R0
	BEQ  preempt
	CMP  $0, R3
	BLE  chain // a process sent it
	MOVD INFO_ADDRESS(R1), R11
	MOVD $const_AccessFault, R12
	CMP  $SIGSEGV, R0
	BEQ  stop
	CMP  $SIGBUS, R0
	BEQ  stop
	MOVD $const_InstructionFault, R12

stop:
	// Make enter return, with the exit in R12 and the address in R11.
	ORR  $const_stackMask, R9, R4
	SUB  $(stackTop__size-1), R4
	MOVD stackTop_Activation(R4), R8
	MOVD R12, Activation_exit(R8)
	MOVD R11, Activation_FaultAddress(R8)
	STP  (R10, R9), Activation_PC(R8)
	MOVD CONTEXT_LR(R2), R5
	MOVD R5, Activation_Link(R8)
	LDP  stackTop_GoSP(R4), (R5, R6)
	MOVD stackTop_GoLR(R4), R7
	STP  (R6, R7), CONTEXT_FP(R2)
	MOVD $leave<>(SB), R6
	STP  (R5, R6), CONTEXT_SP(R2)
	CMP  $SIGURG, R0
	BEQ  chain
	RET

preempt:
	// In these two places a pause is left to the next signal.
	MOVD  $preempted<>(SB), R8
	SUB   R8, R10, R4
	CMP   $const_preemptedSize, R4
	BLO   chain
	MOVWU (R10), R4
	MOVD  $SWITCH_TO_GO, R5
	CMP   R5, R4
	BEQ   chain

	// A guest without room to save its registers has overflowed its stack.
	AND  $const_stackMask, R9, R4
	MOVD R9, R11
	MOVD $const_AccessFault, R12
	MOVD $(const_stackGuard+const_routineFrame), R5
	CMP  R5, R4
	BLO  stop

	// Make the guest run preempted, with its PC and link register pushed. It keeps nothing below SP.
	MOVD  CONTEXT_LR(R2), R5
	STP.W (R10, R5), -16(R9)
	STP   (R9, R8), CONTEXT_SP(R2)

	// Go must see every SIGURG: it sends no other until it has acknowledged this one.
chain:
	MOVD $·nextHandlers(SB), R4
	MOVD (R4)(R0<<3), R16
	JMP  (R16)

TEXT leave<>(SB), NOSPLIT|NOFRAME, $0
	RET

// preempted is the poll routine for a guest that did not expect it. Function interruptedAt knows
// its size and frame. The way back takes a register: R18, which neither Go nor generated code uses.
TEXT preempted<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	STP.W (R16, R17), -32(RSP)
	MRS   NZCV, R16
	MOVD  R16, 16(RSP)
	MOVD  $·routines(SB), R16
	MOVD  8(R16), R16         // the poll routine
	CALL  (R16)
	MOVD  16(RSP), R16
	MSR   R16, NZCV
	LDP.P 32(RSP), (R16, R17)
	LDP.P 16(RSP), (R18_PLATFORM, R30)
	JMP   (R18_PLATFORM)

DATA  ·preemptedAddress(SB)/8, $preempted<>(SB)
GLOBL ·preemptedAddress(SB), RODATA, $8
DATA  ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), RODATA, $8

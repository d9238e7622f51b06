// The signal handler that stands in front of Go's. It follows the C convention,
// calls nothing, and takes no lock. A signal is a guest's if SP is in a guest stack.

#include "go_asm.h"
#include "textflag.h"

// Offsets in the kernel's siginfo and ucontext.
#define INFO_CODE 8
#define INFO_ADDRESS 16
#define INFO_OVERRUN 20
#define CONTEXT_BP 120
#define CONTEXT_SP 160
#define CONTEXT_PC 168

#define SIGBUS 7
#define SIGSEGV 11
#define SIGURG 23
#define SI_TIMER -2

// handler has the signal in DI, its siginfo in SI and the ucontext in DX.
TEXT handler<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	MOVL DI, DI
	CMPL DI, $SIGURG
	JNE  find
	CMPL INFO_CODE(SI), $SI_TIMER
	JNE  find

	// Give this tick, and those that the kernel folded into it, to the goroutine's counter if it has one.
	MOVQ  (TLS), AX
	TESTQ AX, AX
	JEQ   find
	LEAQ  ·tickCounters(SB), R8
	MOVL  $const_numTickCounters, CX

search:
	CMPQ AX, TickCounter_goroutine(R8)
	JEQ  tick
	ADDQ $TickCounter__size, R8
	DECL CX
	JNE  search
	JMP  find

tick:
	MOVL INFO_OVERRUN(SI), AX
	INCQ AX
	LOCK
	ADDQ AX, TickCounter_ticks(R8)

find:
	MOVQ CONTEXT_SP(DX), R9
	MOVQ R9, CX
	SHRQ $const_stackShift, CX
	CMPQ CX, $const_stackPlaces
	JCC  chain
	MOVQ CX, AX
	SHRQ $6, AX
	LEAQ ·guestStacks(SB), R8
	MOVQ (R8)(AX*8), AX
	BTQ  CX, AX
	JCC  chain

	CMPL DI, $SIGURG
	JEQ  preempt
	CMPL INFO_CODE(SI), $0
	JLE  chain // a process sent it
	MOVQ INFO_ADDRESS(SI), R11
	MOVL $const_AccessFault, CX
	CMPL DI, $SIGSEGV
	JEQ  stop
	CMPL DI, $SIGBUS
	JEQ  stop
	MOVL $const_InstructionFault, CX

stop:
	// Make enter return, with the exit in CX and the address in R11.
	MOVQ R9, R10
	ORQ  $const_stackMask, R10
	SUBQ $(stackTop__size-1), R10
	MOVQ stackTop_Activation(R10), R8
	MOVQ CX, Activation_exit(R8)
	MOVQ R11, Activation_FaultAddress(R8)
	MOVQ R9, Activation_SP(R8)
	MOVQ CONTEXT_PC(DX), AX
	MOVQ AX, Activation_PC(R8)
	MOVQ stackTop_GoSP(R10), AX
	MOVQ AX, CONTEXT_SP(DX)
	MOVQ stackTop_GoFP(R10), AX
	MOVQ AX, CONTEXT_BP(DX)
	LEAQ ·leave(SB), AX
	MOVQ AX, CONTEXT_PC(DX)
	CMPL DI, $SIGURG
	JEQ  chain
	RET

preempt:
	LEAQ preempted<>(SB), R8
	MOVQ CONTEXT_PC(DX), R10
	CMPQ R10, R8
	JEQ  chain // already on its way

	// A guest without room to save its registers has overflowed its stack.
	MOVQ R9, AX
	ANDQ $const_stackMask, AX
	MOVQ R9, R11
	MOVL $const_AccessFault, CX
	CMPQ AX, $(const_stackGuard+const_routineFrame)
	JCS  stop

	// Make the guest call preempted. It keeps nothing below SP.
	SUBQ $8, R9
	MOVQ R10, (R9)
	MOVQ R9, CONTEXT_SP(DX)
	MOVQ R8, CONTEXT_PC(DX)

	// Go must see every SIGURG: it sends no other until it has acknowledged this one.
chain:
	LEAQ ·nextHandlers(SB), AX
	MOVQ (AX)(DI*8), AX
	JMP  AX

// preempted is the poll routine for a guest that did not expect it. Function interruptedAt knows its frame.
TEXT preempted<>(SB), NOSPLIT|NOFRAME|TOPFRAME, $0
	PUSHFQ
	PUSHQ AX
	MOVQ  SP, AX
	ANDQ  $~const_stackMask, AX
	MOVQ  const_pollOffset(AX), AX
	CALL  AX
	POPQ  AX
	POPFQ
	RET

DATA  ·preemptedAddress(SB)/8, $preempted<>(SB)
GLOBL ·preemptedAddress(SB), RODATA, $8
DATA  ·handlerAddress(SB)/8, $handler<>(SB)
GLOBL ·handlerAddress(SB), RODATA, $8

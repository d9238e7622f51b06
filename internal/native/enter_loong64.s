#define MOVE MOVV
#define SUM ADDV
#define UNION OR
#define STACK R3
#define LINK R1
#define ZERO R0
#define A0 R4
#define A1 R5
#define A2 R6
#define A3 R7
#define A4 R8
#define A5 R9
#define A6 R10
#define A7 R11
#define STUB R13
#define CALL_A7 JAL (A7)

#define KEPT(do) \
	do(R23, 0); do(R24, 1); do(R25, 2); do(R26, 3); do(R27, 4); do(R28, 5); do(R29, 6); do(R30, 7); do(R31, 8)

#define INTEGERS(do) \
	do(R1, 0);  do(R4, 1);  do(R5, 2);   do(R6, 3);   do(R7, 4);   do(R8, 5);   do(R9, 6);   do(R10, 7) \
	do(R11, 8); do(R12, 9); do(R13, 10); do(R14, 11); do(R15, 12); do(R16, 13); do(R17, 14); do(R18, 15)

#include "enter_risc.h"

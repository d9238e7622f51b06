// The assembler already knows ZERO and the argument registers by those names.

#define MOVE MOV
#define SUM ADD
#define UNION OR
#define STACK X2
#define LINK X1
#define STUB X7
#define CALL_A7 JALR RA, (A7)

#define KEPT(do) \
	do(X8, 0);  do(X9, 1);  do(X18, 2); do(X19, 3); do(X20, 4); do(X21, 5) \
	do(X22, 6); do(X23, 7); do(X24, 8); do(X25, 9); do(X26, 10)

#define INTEGERS(do) \
	do(X1, 0);  do(X6, 1);  do(X7, 2);  do(X10, 3);  do(X11, 4);  do(X12, 5);  do(X13, 6) \
	do(X14, 7); do(X15, 8); do(X16, 9); do(X17, 10); do(X28, 11); do(X29, 12); do(X30, 13)

#include "enter_risc.h"

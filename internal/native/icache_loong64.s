#include "textflag.h"

// func flushInstructions([]byte)
TEXT ·flushInstructions(SB), NOSPLIT, $0-24
	WORD $0x38728000 // ibar 0
	RET

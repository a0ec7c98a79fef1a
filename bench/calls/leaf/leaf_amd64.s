#include "textflag.h"

TEXT ·Empty(SB), NOSPLIT, $0-0
	RET

TEXT ·Add(SB), NOSPLIT, $0-24
	MOVQ a+0(FP), AX
	ADDQ b+8(FP), AX
	MOVQ AX, ret+16(FP)
	RET

#include "textflag.h"

TEXT ·storeTyped(SB), NOSPLIT, $0-16
	MOVQ at+0(FP), AX
	MOVQ v+8(FP), BX
	MOVQ BX, (AX)
	MOVQ $0, at+0(FP)
	RET

TEXT ·storeAddress(SB), NOSPLIT, $0-16
	JMP ·storeTyped(SB)

TEXT ·storeRaw(SB), NOSPLIT, $0-24
	MOVQ at+0(FP), AX
	ADDQ offset+8(FP), AX
	MOVQ v+16(FP), BX
	MOVQ BX, (AX)
	RET

TEXT ·storeElement(SB), NOSPLIT, $0-40
	MOVQ index+24(FP), AX
	SHLQ $4, AX
	ADDQ cells_base+0(FP), AX
	MOVQ v+32(FP), BX
	MOVQ BX, (AX)
	RET

TEXT ·storeInner(SB), NOSPLIT, $0-16
	MOVQ at+0(FP), AX
	MOVQ (AX), AX
	MOVQ v+8(FP), BX
	MOVQ BX, (AX)
	RET

TEXT inTable<>(SB), NOSPLIT, $0-16
	LEAQ ·table(SB), AX
	MOVQ index+0(FP), CX
	MOVQ v+8(FP), BX
	MOVQ BX, (AX)(CX*8)
	RET

TEXT ·storeGlobal(SB), NOSPLIT, $0-16
	JMP inTable<>(SB)

TEXT ·storeThroughGlobal(SB), NOSPLIT, $0-16
	MOVQ ·shared(SB), AX
	MOVQ index+0(FP), CX
	MOVQ v+8(FP), BX
	MOVQ BX, (AX)(CX*8)
	RET

TEXT ·echo(SB), NOSPLIT, $0-16
	MOVQ anything+0(FP), AX
	MOVQ AX, ret+8(FP)
	RET

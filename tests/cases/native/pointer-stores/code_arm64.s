#include "textflag.h"

TEXT ·storeTyped(SB), NOSPLIT, $0-16
	MOVD at+0(FP), R0
	MOVD v+8(FP), R1
	MOVD R1, (R0)
	MOVD ZR, at+0(FP)
	RET

TEXT ·storeAddress(SB), NOSPLIT, $0-16
	JMP ·storeTyped(SB)

TEXT ·storeRaw(SB), NOSPLIT, $0-24
	MOVD at+0(FP), R0
	MOVD offset+8(FP), R2
	MOVD v+16(FP), R1
	MOVD R1, (R0)(R2)
	RET

TEXT ·storeElement(SB), NOSPLIT, $0-40
	MOVD cells_base+0(FP), R0
	MOVD index+24(FP), R2
	ADD  R2<<4, R0
	MOVD v+32(FP), R1
	MOVD R1, (R0)
	RET

TEXT ·storeInner(SB), NOSPLIT, $0-16
	MOVD at+0(FP), R0
	MOVD (R0), R0
	MOVD v+8(FP), R1
	MOVD R1, (R0)
	RET

TEXT inTable<>(SB), NOSPLIT, $0-16
	MOVD $·table(SB), R0
	MOVD index+0(FP), R2
	MOVD v+8(FP), R1
	MOVD R1, (R0)(R2<<3)
	RET

TEXT ·storeGlobal(SB), NOSPLIT, $0-16
	JMP inTable<>(SB)

TEXT ·storeThroughGlobal(SB), NOSPLIT, $0-16
	MOVD ·shared(SB), R0
	MOVD index+0(FP), R2
	MOVD v+8(FP), R1
	MOVD R1, (R0)(R2<<3)
	RET

TEXT ·echo(SB), NOSPLIT, $0-16
	MOVD anything+0(FP), R0
	MOVD R0, ret+8(FP)
	RET

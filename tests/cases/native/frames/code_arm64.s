#include "textflag.h"

DATA ·table+8(SB)/8, $(6*7)
GLOBL ·table(SB), NOPTR, $16

TEXT ·echo(SB), NOSPLIT, $0-669
	MOVD $small+0(FP), R0
	MOVD $ret+336(FP), R1
	MOVD $333, R2

again:
	MOVBU.P 1(R0), R3
	MOVB.P  R3, 1(R1)
	SUB     $1, R2
	CBNZ    R2, again
	RET

TEXT ·roomy(SB), $1048576-16
	MOVD n+0(FP), R0
	MOVD R0, 8(RSP)
	MOVD 8(RSP), R1
	MOVD R1, ret+8(FP)
	RET

TEXT ·forward(SB), NOSPLIT, $0-16
	B ·double(SB)

TEXT ·spoil(SB), NOSPLIT, $8-16
	MOVD $1, R29
	MOVD p+0(FP), R19
	MOVD (R19), R0
	MOVD R0, ret+8(FP)
	RET

TEXT ·goroutineID(SB), NOSPLIT, $0-8
	MOVD 152(g), R0
	MOVD R0, ret+0(FP)
	RET

#include "textflag.h"

DATA ·table+8(SB)/8, $(6*7)
GLOBL ·table(SB), NOPTR, $16

TEXT ·echo(SB), NOSPLIT, $0-669
	LEAQ small+0(FP), SI
	LEAQ ret+336(FP), DI
	MOVQ $333, CX
	REP; MOVSB
	RET

TEXT ·roomy(SB), $1048576-16
	MOVQ n+0(FP), AX
	MOVQ AX, 0(SP)
	MOVQ 0(SP), BX
	MOVQ BX, ret+8(FP)
	RET

TEXT ·forward(SB), NOSPLIT, $0-16
	XORL R14, R14
	JMP  ·double(SB)

TEXT ·spoil(SB), NOSPLIT, $8-16
	MOVQ  $1, BP
	PUSHQ BP
	MOVQ  p+0(FP), R12
	MOVQ  (R12), AX
	POPQ  BP
	MOVQ  AX, ret+8(FP)
	RET

TEXT ·goroutineID(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ 152(AX), AX
	MOVQ AX, ret+0(FP)
	RET

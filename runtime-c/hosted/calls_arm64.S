// Calls from C into Go. host.c declares them.
#include "asm.h"

// The registers that a callee must keep in C.
.macro each_kept op
	\op	x19, x20, [sp, #16]
	\op	x21, x22, [sp, #32]
	\op	x23, x24, [sp, #48]
	\op	x25, x26, [sp, #64]
	\op	x27, x28, [sp, #80]
	\op	d8, d9, [sp, #96]
	\op	d10, d11, [sp, #112]
	\op	d12, d13, [sp, #128]
	\op	d14, d15, [sp, #144]
.endm

.macro keep_for_c
	stp	x29, x30, [sp, #-160]!
	each_kept stp
	mov	x28, x0
.endm

.macro return_to_c
	each_kept ldp
	ldp	x29, x30, [sp], #160
	ret
.endm

	.text

FUNCTION(fv_call_go)
	keep_for_c
	mov	x16, x1
	mov	x0, x2
	mov	x1, x3
	mov	x2, x4
	mov	x29, #0
	blr	x16
	return_to_c
END(fv_call_go)

FUNCTION(fv_call_back)
	keep_for_c
	mov	x0, x1
	mov	x1, x2
	mov	x2, sp
	mov	x19, sp
	ldr	x16, [x28, #G_SP]
	mov	sp, x16
	ldr	x29, [x28, #G_CALL+CALL_RECORD_FP]
	bl	runtime.callback
	mov	sp, x19
	return_to_c
END(fv_call_back)

FUNCTION(runtime.schedulerEntry)
	bl	runtime.scheduleForever
	brk	#0
END(runtime.schedulerEntry)

	.section .note.GNU-stack, "", %progbits

// The copies that compiled code makes. They have C's convention, but a long one is handed to Go, which may yield.
// Compiled code keeps no float in a register across C.
#include "asm.h"

// The kinds are those of copyInSteps.
.macro COPY name, short, kind
FUNCTION(\name)
	cmp	x2, #COPY_STEP
	b.hi	1f
	b	\short
1:	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	stp	x26, x27, [sp, #-16]!
	mov	x3, #\kind
	bl	runtime.copyInSteps
	ldp	x26, x27, [sp], #16
	ldp	x29, x30, [sp], #16
	ret
END(\name)
.endm

	.text
	COPY	fv_copy, fv_memmove, 0
	COPY	fv_copy_pointers, fv_move_pointers, 1
	COPY	fv_fill, fv_memset, 2

	.section .note.GNU-stack, "", %progbits

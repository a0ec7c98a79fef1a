// Each fv_race_NAME calls race.c's fv_race_NAME_now on the thread's own stack, since the detector needs much room. That gets
// four arguments as they came, then the return address and g.
#include "asm.h"

	.text

.irp name, enter, exit, read, write, atomic, access_from, sync, allocated, start, event
FUNCTION(fv_race_\name)
.ifc \name, enter
	ldr	x0, [x29, #8]
.endif
	mov	x4, x30
	mov	x5, x28
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	// Only goroutines have a context, and the others are on a large stack already.
	ldr	x16, [x28, #G_RACE]
	cbz	x16, 1f
	ldr	x16, [x28, #G_M]
	ldr	x16, [x16, #M_SYSTEM]
	ldr	x16, [x16, #G_SP]
	and	sp, x16, #-16
1:	bl	fv_race_\name\()_now
	mov	sp, x29
	ldp	x29, x30, [sp], #16
	ret
END(fv_race_\name)
.endr

	.section .note.GNU-stack, "", %progbits

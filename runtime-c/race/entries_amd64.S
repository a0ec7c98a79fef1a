// Each fv_race_NAME calls race.c's fv_race_NAME_now on the thread's own stack, since the detector needs much room. That gets
// four arguments as they came, then the return address and g.
#include "asm.h"

	.text

.irp name, enter, exit, read, write, atomic, access_from, sync, allocated, start, event
FUNCTION(fv_race_\name)
.ifc \name, enter
	mov	8(%rbp), %rdi
.endif
	mov	(%rsp), %r8
	mov	%r14, %r9
	push	%rbp
	mov	%rsp, %rbp
	// Only goroutines have a context, and the others are on a large stack already.
	cmpq	$0, G_RACE(%r14)
	je	1f
	mov	G_M(%r14), %rax
	mov	M_SYSTEM(%rax), %rax
	mov	G_SP(%rax), %rsp
	and	$-16, %rsp
1:	call	fv_race_\name\()_now
	leave
	ret
END(fv_race_\name)
.endr

	.section .note.GNU-stack, "", %progbits

// The copies that compiled code makes. They have C's convention, but a long one is handed to Go, which may yield.
#include "asm.h"

// The kinds are those of copyInSteps.
.macro COPY name, short, kind
FUNCTION(\name)
	cmp	$COPY_STEP, %rdx
	jbe	\short
	push	%rbp
	mov	%rsp, %rbp
	push	%rbx
	push	%rbx
	mov	%rdi, %rax
	mov	%rsi, %rbx
	mov	%rdx, %rcx
	mov	$\kind, %edi
	call	runtime.copyInSteps
	pop	%rbx
	leave
	ret
END(\name)
.endm

	.text
	COPY	fv_copy, fv_memmove, 0
	COPY	fv_copy_pointers, fv_move_pointers, 1
	COPY	fv_fill, fv_memset, 2

	.section .note.GNU-stack, "", %progbits

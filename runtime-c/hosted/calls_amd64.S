// Calls from C into Go. host.c declares them.
#include "asm.h"

.macro keep_for_c
	push	%rbp
	push	%rbx
	push	%r12
	push	%r13
	push	%r14
	push	%r15
	push	%rax
	mov	%rdi, %r14
.endm

.macro return_to_c
	pop	%rcx
	pop	%r15
	pop	%r14
	pop	%r13
	pop	%r12
	pop	%rbx
	pop	%rbp
	ret
.endm

	.text

FUNCTION(fv_call_go)
	keep_for_c
	mov	%rdx, %rax
	mov	%rcx, %rbx
	mov	%r8, %rcx
	xor	%ebp, %ebp
	call	*%rsi
	return_to_c
END(fv_call_go)

FUNCTION(fv_call_back)
	keep_for_c
	mov	%rsi, %rax
	mov	%rdx, %rbx
	mov	%rsp, %rcx
	mov	%rsp, %r12
	mov	G_SP(%r14), %rsp
	and	$-16, %rsp
	mov	G_CALL+CALL_RECORD_FP(%r14), %rbp
	call	runtime.callback
	mov	%r12, %rsp
	return_to_c
END(fv_call_back)

FUNCTION(runtime.schedulerEntry)
	call	runtime.scheduleForever
	ud2
END(runtime.schedulerEntry)

	.section .note.GNU-stack, "", %progbits

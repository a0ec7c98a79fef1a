// Where the kernel enters a program that has no libc, and the few names of libc's that a C compiler may call by itself.
#include "asm.h"

	.text

FUNCTION(_start)
	mov	%rsp, %rax
	xor	%ebp, %ebp
	lea	runtime.firstSystemG(%rip), %r14
	call	runtime.boot
	ud2
END(_start)

FUNCTION(memcpy)
FUNCTION(memmove)
	jmp	fv_memmove
FUNCTION(memset)
	jmp	fv_memset
FUNCTION(memcmp)
	jmp	fv_memcmp

// The only variable of a thread's own, so it lies just below FS. See setThreadPointer.
	.section .tbss, "awT", %nobits
	.globl	fv_thread
	.type	fv_thread, %object
	.balign	8
fv_thread:
	.zero	8
// Delve looks here for the running goroutine, which is the next word of the thread's record.
	.globl	runtime.tlsg
runtime.tlsg:

	.section .note.GNU-stack, "", %progbits

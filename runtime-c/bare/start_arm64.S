// Where the kernel enters a program that has no libc, and the few names of libc's that a C compiler may call by itself.
#include "asm.h"

	.text

FUNCTION(_start)
	mov	x0, sp
	mov	x29, #0
	adrp	x28, runtime.firstSystemG
	add	x28, x28, :lo12:runtime.firstSystemG
	bl	runtime.boot
	brk	#0
END(_start)

FUNCTION(memcpy)
FUNCTION(memmove)
	b	fv_memmove
FUNCTION(memset)
	b	fv_memset
FUNCTION(memcmp)
	b	fv_memcmp

	.section .note.GNU-stack, "", %progbits

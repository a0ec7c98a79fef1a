// Moves between goroutines and between stack segments. The Go declarations, in runtime-go/scheduler/context.go, say
// what each function does. A suspended goroutine's registers are on its stack, where the collector sees them.
#include "asm.h"
#include "records.h"

// Mirrored by savedContext in runtime-go/system/arch_amd64.go.
.macro suspend
	push	%rbp
	push	%r12
	push	%r13
	push	%r15
	mov	%rsp, G_SP(%r14)
.endm

.macro resume
	mov	G_SP(%r14), %rsp
	pop	%r15
	pop	%r13
	pop	%r12
	pop	%rbp
	ret
.endm

// The registers that a call may change take this much, at the bottom of a frame.
#define VOLATILE_SIZE 336

.macro each_volatile integer, vector, base, bias
	.set	.Loffset, \bias
	.irp	register, rax, rbx, rcx, rdx, rdi, rsi, r8, r9, r10, r11
	\integer %\register, .Loffset, \base
	.set	.Loffset, .Loffset + 8
	.endr
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	\vector	%xmm\n, .Loffset, \base
	.set	.Loffset, .Loffset + 16
	.endr
.endm

.macro store_integer register, offset, base
	mov	\register, \offset(\base)
.endm
.macro store_vector register, offset, base
	movups	\register, \offset(\base)
.endm
.macro load_integer register, offset, base
	mov	\offset(\base), \register
.endm
.macro load_vector register, offset, base
	movups	\offset(\base), \register
.endm

.macro save_volatile base, bias
	each_volatile store_integer, store_vector, \base, \bias
.endm
.macro restore_volatile base, bias
	each_volatile load_integer, load_vector, \base, \bias
.endm

// Copies rcx bytes, a multiple of 8, from rsi to rdi.
.macro copy_words
	jmp	2f
1:	mov	(%rsi,%rcx), %rax
	mov	%rax, (%rdi,%rcx)
2:	sub	$8, %rcx
	jae	1b
.endm

#define SCRUBBED_SIZE 2048

	.text

FUNCTION(runtime.switchContext)
	suspend
	movl	$0, G_ON_THREAD(%r14)
	mov	%rax, %r14
	resume
END(runtime.switchContext)

	.cfi_sections .debug_frame
FUNCTION(runtime.suspended)
	.cfi_startproc
	.cfi_def_cfa_offset 40
	.cfi_offset %rbp, -16
	.fill	8, 1, 0xcc
	.cfi_endproc
END(runtime.suspended)

FUNCTION(runtime.callOnStackOf)
	suspend
	mov	%r14, %r12
	mov	%rax, %r14
	mov	G_SP(%r14), %rsp
	and	$-16, %rsp
	xor	%ebp, %ebp
	mov	%rbx, %rdx
	call	*(%rdx)
	mov	%r12, %r14
	resume
END(runtime.callOnStackOf)

// What it calls may be assembly that was written for gc, which keeps no register.
FUNCTION(runtime.callOnThreadStack)
	suspend
	mov	%rsp, %rdx
	mov	%rcx, %rsp
	and	$-16, %rsp
	push	%rdx
	push	%r14
	mov	%rbx, %rdi
	call	*%rax
	pop	%r14
	pop	%rsp
	pop	%r15
	pop	%r13
	pop	%r12
	pop	%rbp
	ret
END(runtime.callOnThreadStack)

FUNCTION(runtime.scrub)
	sub	$SCRUBBED_SIZE, %rsp
	mov	%rsp, %rdi
	mov	$SCRUBBED_SIZE, %ecx
	xor	%eax, %eax
	rep stosb
	restore_volatile %rsp, 0
	add	$SCRUBBED_SIZE, %rsp
	ret
END(runtime.scrub)

FUNCTION(runtime.goroutineEntry)
	call	runtime.goexit
	ud2
END(runtime.goroutineEntry)

FUNCTION(runtime.jumpToFrame)
	mov	%rax, %rbp
	jmp	*%rbx
END(runtime.jumpToFrame)

// The frame takes the place of the interrupted function's own: the return address into that function's
// stub becomes the saved frame pointer, so the stack arguments are at 16(%rbp).
#define TARGET -8
#define ARGUMENT_SIZE -16
#define FRAME (16 + VOLATILE_SIZE)

FUNCTION(fv_morestack)
	sub	$FRAME, %rsp
	save_volatile %rsp, 0
	mov	FRAME(%rsp), %rdx
	mov	%rbp, FRAME(%rsp)
	lea	FRAME(%rsp), %rbp
	mov	(%rdx), %eax
	mov	4(%rdx), %ebx
	add	$7, %rbx
	and	$-8, %rbx
	add	$8, %rdx
	mov	%rdx, TARGET(%rbp)
	mov	%rbx, ARGUMENT_SIZE(%rbp)
	mov	%rsp, %rcx
	and	$-16, %rsp	// assembly keeps no alignment
	call	runtime.stackCheckFailed
	test	%rax, %rax
	jnz	.Lnew_segment

	lea	-FRAME(%rbp), %rsp
	mov	TARGET(%rbp), %rax
	mov	(%rbp), %rbp
	mov	%rax, FRAME(%rsp)
	restore_volatile %rsp, 0
	add	$FRAME, %rsp
	ret

.Lnew_segment:
	mov	%rax, %rsp
	mov	%rax, %rdi
	lea	16(%rbp), %rsi
	mov	ARGUMENT_SIZE(%rbp), %rcx
	copy_words
	restore_volatile %rbp, -FRAME
	call	*TARGET(%rbp)
	save_volatile %rbp, -FRAME
	mov	%rsp, %rsi
	lea	16(%rbp), %rdi
	mov	ARGUMENT_SIZE(%rbp), %rcx
	copy_words
	lea	-FRAME(%rbp), %rsp
	call	runtime.leaveSegment
	restore_volatile %rsp, 0
	leave
	ret
END(fv_morestack)

// All of the first 16 vector registers, and the masks.
.macro wide_state instruction
	mov	$0x66, %eax
	xor	%edx, %edx
	\instruction (%rsp)
.endm

// A signal handler has pushed the address of the interrupted instruction.
FUNCTION(runtime.preemptEntry)
	push	%rbp
	mov	%rsp, %rbp
	pushfq
	push	%r12	// these three for yieldWhenInterrupted to look at
	push	%r13
	push	%r15
	sub	$VOLATILE_SIZE, %rsp
	and	$-16, %rsp
	save_volatile %rsp, 0
	cld
	mov	runtime.wideStateSize(%rip), %ecx
	jrcxz	1f
	// xrstor also leaves the upper parts unused if they were, which keeps code without AVX fast.
	mov	%rsp, %r12
	sub	%rcx, %rsp
	and	$-64, %rsp
	mov	%rsp, %rdi
	xor	%eax, %eax
	rep stosb
	wide_state xsave
	vzeroupper
	call	runtime.yieldWhenInterrupted
	wide_state xrstor
	mov	%r12, %rsp
	mov	-16(%rbp), %r12
	jmp	2f
1:	call	runtime.yieldWhenInterrupted
2:	restore_volatile %rsp, 0
	lea	-8(%rbp), %rsp
	popfq
	pop	%rbp
	ret
END(runtime.preemptEntry)

// Takes an object from the processor's run, and changes no register but the result and r8 and r9. The caller can
// then keep its values where they are. A signal does not preempt it, so the run stays the processor's meanwhile.
	.globl	runtime.alloc
	.hidden	runtime.alloc
	.type	runtime.alloc, %function
	.p2align 5
runtime.alloc:
#ifndef RACE
	mov	LAYOUT_HANDLE(%rax), %r8
	add	G_CACHE(%r14), %r8
	mov	RUN_NEXT(%r8), %r9
	cmp	RUN_LIMIT(%r8), %r9
	je	1f
	mov	%r9, %rax
	add	RUN_SIZE(%r8), %r9
	mov	%r9, RUN_NEXT(%r8)
	ret
#endif
1:	push	%rbp
	mov	%rsp, %rbp
	sub	$VOLATILE_SIZE, %rsp
	save_volatile %rsp, 0
	call	runtime.allocSlowly
	mov	%rax, (%rsp)
	restore_volatile %rsp, 0
	leave
	ret
	END_WRAPPER runtime.alloc, SCOPE_IS_NO_SPLIT

	.section .note.GNU-stack, "", %progbits

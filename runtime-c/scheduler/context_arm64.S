// Moves between goroutines and between stack segments. The Go declarations, in runtime-go/scheduler/context.go, say
// what each function does. A suspended goroutine's registers are on its stack, where the collector sees them.
#include "asm.h"
#include "records.h"

// Mirrored by savedContext in runtime-go/system/arch_arm64.go.
.macro suspend
	stp	x19, x20, [sp, #-80]!
	stp	x21, x22, [sp, #16]
	stp	x23, x24, [sp, #32]
	stp	x25, x27, [sp, #48]
	stp	x29, x30, [sp, #64]
	mov	x16, sp
	str	x16, [x28, #G_SP]
.endm

.macro resume
	ldr	x16, [x28, #G_SP]
	mov	sp, x16
	ldp	x21, x22, [sp, #16]
	ldp	x23, x24, [sp, #32]
	ldp	x25, x27, [sp, #48]
	ldp	x29, x30, [sp, #64]
	ldp	x19, x20, [sp], #80
	ret
.endm

// Applies stp or ldp to the registers that carry arguments and results.
#define ARGUMENTS_SIZE 400

.macro each_argument op, base
	\op	x0, x1, [\base, #0]
	\op	x2, x3, [\base, #16]
	\op	x4, x5, [\base, #32]
	\op	x6, x7, [\base, #48]
	\op	x8, x9, [\base, #64]
	\op	x10, x11, [\base, #80]
	\op	x12, x13, [\base, #96]
	\op	x14, x15, [\base, #112]
	\op	x26, x27, [\base, #128]
	\op	q0, q1, [\base, #144]
	\op	q2, q3, [\base, #176]
	\op	q4, q5, [\base, #208]
	\op	q6, q7, [\base, #240]
	\op	q8, q9, [\base, #272]
	\op	q10, q11, [\base, #304]
	\op	q12, q13, [\base, #336]
	\op	q14, q15, [\base, #368]
.endm

// The same for every register that a call may change, apart from x18, x30 and the flags.
#define VOLATILE_SIZE 672

.macro each_volatile op
	each_argument \op, sp
	\op	x16, x17, [sp, #400]
	\op	q16, q17, [sp, #416]
	\op	q18, q19, [sp, #448]
	\op	q20, q21, [sp, #480]
	\op	q22, q23, [sp, #512]
	\op	q24, q25, [sp, #544]
	\op	q26, q27, [sp, #576]
	\op	q28, q29, [sp, #608]
	\op	q30, q31, [sp, #640]
.endm

// Copies x2 bytes, a multiple of 8, from x1 to x0.
.macro copy_words
	b	2f
1:	ldr	x3, [x1, x2]
	str	x3, [x0, x2]
2:	subs	x2, x2, #8
	b.hs	1b
.endm

#define SCRUBBED_SIZE 2048

	.text

FUNCTION(runtime.switchContext)
	suspend
	add	x16, x28, #G_ON_THREAD
	stlr	wzr, [x16]
	mov	x28, x0
	resume
END(runtime.switchContext)

	.cfi_sections .debug_frame
FUNCTION(runtime.suspended)
	.cfi_startproc
	.cfi_def_cfa_offset 80
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	brk	#0
	brk	#0
	.cfi_endproc
END(runtime.suspended)

FUNCTION(runtime.callOnStackOf)
	suspend
	mov	x19, x28
	mov	x28, x0
	ldr	x16, [x28, #G_SP]
	mov	sp, x16
	mov	x29, #0
	mov	x26, x1
	ldr	x16, [x26]
	blr	x16
	mov	x28, x19
	resume
END(runtime.callOnStackOf)

// What it calls may be assembly that was written for gc, which keeps no register, and may write the word at sp.
FUNCTION(runtime.callOnThreadStack)
	suspend
	sub	sp, x2, #32
	stp	x16, x28, [sp, #16]
	mov	x16, x0
	mov	x0, x1
	blr	x16
	ldp	x16, x28, [sp, #16]
	str	x16, [x28, #G_SP]
	resume
END(runtime.callOnThreadStack)

FUNCTION(runtime.scrub)
	mov	x16, sp
	sub	sp, sp, #SCRUBBED_SIZE
1:	stp	xzr, xzr, [x16, #-16]!
	cmp	sp, x16
	b.ne	1b
	str	x27, [sp, #136]	// which a call must keep
	each_volatile ldp
	add	sp, sp, #SCRUBBED_SIZE
	ret
END(runtime.scrub)

FUNCTION(runtime.goroutineEntry)
	bl	runtime.goexit
	brk	#0
END(runtime.goroutineEntry)

FUNCTION(runtime.jumpToFrame)
	mov	x29, x0
	br	x1
END(runtime.jumpToFrame)

// The frame takes the place of the interrupted function's own, so the stack arguments are at x29 + 16.
#define TARGET -8
#define ARGUMENT_SIZE -16
#define FRAME (16 + ARGUMENTS_SIZE)

.macro morestack name, link
FUNCTION(\name)
	stp	x29, x17, [sp, #-\link]!
	mov	x29, sp
	sub	sp, sp, #FRAME
	each_argument stp, sp
	ldp	w0, w1, [x30], #8
	add	x1, x1, #7
	and	x1, x1, #-8
	stp	x1, x30, [x29, #ARGUMENT_SIZE]
	mov	x2, sp
	bl	runtime.stackCheckFailed
	cbnz	x0, .Lnew_segment\@

	each_argument ldp, sp
	ldr	x16, [x29, #TARGET]
	mov	sp, x29
	ldp	x29, x30, [sp], #\link
	br	x16

.Lnew_segment\@:
	mov	sp, x0
	add	x1, x29, #\link
	ldr	x2, [x29, #ARGUMENT_SIZE]
	copy_words
	sub	x16, x29, #FRAME
	each_argument ldp, x16
	ldr	x16, [x29, #TARGET]
	blr	x16
	sub	x16, x29, #FRAME
	each_argument stp, x16
	add	x0, x29, #\link
	mov	x1, sp
	ldr	x2, [x29, #ARGUMENT_SIZE]
	copy_words
	mov	sp, x16
	bl	runtime.leaveSegment
	each_argument ldp, sp
	mov	sp, x29
	ldp	x29, x30, [sp], #\link
	ret
END(\name)
.endm

	morestack fv_morestack, 16
// Assembly has a word in use below the stack pointer.
	morestack fv_morestack_abi0, 32

// A signal handler has put the address of the interrupted instruction in x18, which compiled code leaves alone.
FUNCTION(runtime.preemptEntry)
	stp	x29, x18, [sp, #-16]!
	mov	x29, sp
	mrs	x18, nzcv
	stp	x18, x30, [sp, #-16]!
	stp	x19, x20, [sp, #-64]!	// these seven only for yieldWhenInterrupted to look at
	stp	x21, x22, [sp, #16]
	stp	x23, x24, [sp, #32]
	stp	x25, xzr, [sp, #48]
	sub	sp, sp, #VOLATILE_SIZE
	each_volatile stp
	bl	runtime.yieldWhenInterrupted
	each_volatile ldp
	add	sp, sp, #VOLATILE_SIZE + 64
	ldp	x18, x30, [sp], #16
	msr	nzcv, x18
	ldp	x29, x18, [sp], #16
	br	x18
END(runtime.preemptEntry)

// Takes an object from the processor's run, and changes no register but the result and x15 to x17. The caller can
// then keep its values where they are. A signal does not preempt it, so the run stays the processor's meanwhile.
FUNCTION(runtime.alloc)
#ifndef RACE
	ldr	x15, [x0, #LAYOUT_HANDLE]
	ldr	x16, [x28, #G_CACHE]
	add	x15, x15, x16
	ldp	x16, x17, [x15, #RUN_NEXT]
	cmp	x16, x17
	b.eq	1f
	ldr	x17, [x15, #RUN_SIZE]
	mov	x0, x16
	add	x16, x16, x17
	str	x16, [x15, #RUN_NEXT]
	ret
#endif
1:	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	sub	sp, sp, #VOLATILE_SIZE
	each_volatile stp
	bl	runtime.allocSlowly
	str	x0, [sp]
	each_volatile ldp
	mov	sp, x29
	ldp	x29, x30, [sp], #16
	ret
	END_WRAPPER runtime.alloc, SCOPE_IS_NO_SPLIT

	.section .note.GNU-stack, "", %progbits

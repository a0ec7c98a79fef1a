// Where Go code enters the kernel, and where signals enter Go. The Go declarations, in
// runtime-go/system/os.go, say what each function does.
#include "asm.h"

	.text

FUNCTION(runtime.syscall6)
	mov	x8, x0
	mov	x0, x1
	mov	x1, x2
	mov	x2, x3
	mov	x3, x4
	mov	x4, x5
	mov	x5, x6
	svc	#0
	ret
END(runtime.syscall6)

// func(trap, a1, a2, a3 uintptr) (r1 uintptr, err Errno). The child runs first, on this stack, so nothing
// is kept there.
FUNCTION(syscall.rawVforkSyscall)
	mov	x8, x0
	mov	x0, x1
	mov	x1, x2
	mov	x2, x3
	mov	x3, #0
	mov	x4, #0
	svc	#0
	cmn	x0, #4095
	csneg	x1, xzr, x0, lo
	csinv	x0, x0, xzr, lo
	ret
END(syscall.rawVforkSyscall)

FUNCTION(runtime.entersyscall)
	mov	x0, sp
	str	x0, [x28, #G_SP]
	str	x29, [x28, #G_CALL+CALL_RECORD_FP]
	stp	x19, x20, [x28, #G_CALL+CALL_RECORD_REGISTERS]
	stp	x21, x22, [x28, #G_CALL+CALL_RECORD_REGISTERS+16]
	stp	x23, x24, [x28, #G_CALL+CALL_RECORD_REGISTERS+32]
	str	x25, [x28, #G_CALL+CALL_RECORD_REGISTERS+48]
	b	runtime.finishEntering
END(runtime.entersyscall)

FUNCTION(runtime.entersyscallblock)
	b	runtime.entersyscall
END(runtime.entersyscallblock)

FUNCTION(runtime.cloneThread)
	mov	x9, x0
	mov	x0, #(THREAD_FLAGS & 0xffff)
	movk	x0, #(THREAD_FLAGS >> 16), lsl #16
	mov	x3, #0
	mov	x4, x2
	mov	x8, #220	// clone
	svc	#0
	cbz	x0, 1f
	ret
1:	mov	x28, x9
	mov	x29, #0
	bl	runtime.threadMain
	brk	#0
END(runtime.cloneThread)

FUNCTION(runtime.exitThread)
	mov	x8, #215	// munmap, whose failure would only leave the stack behind
	svc	#0
	mov	x0, #0
	mov	x8, #93	// exit
	svc	#0
	brk	#0
END(runtime.exitThread)

FUNCTION(runtime.trap)
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	brk	#0
	ldp	x29, x30, [sp], #16
	ret
END(runtime.trap)

// Returning from the signal restores every register, so none is saved.
FUNCTION(runtime.signalEntry)
	ldr	x28, [x2, #16]	// the alternate stack, whose lowest word is its g
	ldr	x28, [x28]
	mov	x29, #0
	b	runtime.handleSignal
END(runtime.signalEntry)

FUNCTION(runtime.signalReturn)
	mov	x8, #139	// rt_sigreturn
	svc	#0
END(runtime.signalReturn)

	.section .note.GNU-stack, "", %progbits

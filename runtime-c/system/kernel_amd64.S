// Where Go code enters the kernel, and where signals enter Go. The Go declarations, in
// runtime-go/system/os.go, say what each function does.
#include "asm.h"

	.text

FUNCTION(runtime.syscall6)
	mov	%rdi, %rdx
	mov	%rbx, %rdi
	mov	%rsi, %r10
	mov	%rcx, %rsi
	// a5 and a6 are already in r8 and r9.
	syscall
	mov	%rdx, %rbx
	ret
END(runtime.syscall6)

// func(trap, a1, a2, a3 uintptr) (r1 uintptr, err Errno). The child runs first, on this stack, and
// overwrites the return address, so that waits in a register.
FUNCTION(syscall.rawVforkSyscall)
	mov	%rdi, %rdx
	mov	%rbx, %rdi
	mov	%rcx, %rsi
	xor	%r10d, %r10d
	xor	%r8d, %r8d
	pop	%r9
	syscall
	push	%r9
	xor	%ebx, %ebx
	cmp	$-4095, %rax
	jb	1f
	sub	%rax, %rbx
	mov	$-1, %rax
1:	ret
END(syscall.rawVforkSyscall)

FUNCTION(runtime.entersyscall)
	mov	%rsp, G_SP(%r14)
	mov	%rbp, G_CALL+CALL_RECORD_FP(%r14)
	mov	%r12, G_CALL+CALL_RECORD_REGISTERS(%r14)
	mov	%r13, G_CALL+CALL_RECORD_REGISTERS+8(%r14)
	mov	%r15, G_CALL+CALL_RECORD_REGISTERS+16(%r14)
	jmp	runtime.finishEntering
END(runtime.entersyscall)

FUNCTION(runtime.entersyscallblock)
	jmp	runtime.entersyscall
END(runtime.entersyscallblock)

FUNCTION(runtime.cloneThread)
	mov	%rax, %r9
	mov	$THREAD_FLAGS, %edi
	mov	%rbx, %rsi
	mov	%rcx, %rdx
	mov	%rcx, %r10
	mov	$56, %eax	// clone
	syscall
	test	%rax, %rax
	jz	1f
	ret
1:	mov	%r9, %r14
	xor	%ebp, %ebp
	call	runtime.threadMain
	ud2
END(runtime.cloneThread)

FUNCTION(runtime.exitThread)
	mov	%rax, %rdi
	mov	%rbx, %rsi
	mov	$11, %eax	// munmap, whose failure would only leave the stack behind
	syscall
	xor	%edi, %edi
	mov	$60, %eax	// exit
	syscall
	ud2
END(runtime.exitThread)

FUNCTION(runtime.trap)
	push	%rbp
	mov	%rsp, %rbp
	int3
	pop	%rbp
	ret
END(runtime.trap)

// Returning from the signal restores every register, so none is saved.
FUNCTION(runtime.signalEntry)
	mov	16(%rdx), %r14	// the alternate stack, whose lowest word is its g
	mov	(%r14), %r14
	mov	%edi, %eax
	mov	%rsi, %rbx
	mov	%rdx, %rcx
	xor	%ebp, %ebp
	jmp	runtime.handleSignal
END(runtime.signalEntry)

FUNCTION(runtime.signalReturn)
	mov	$15, %rax	// rt_sigreturn, in the encoding that debuggers look for
	syscall
END(runtime.signalReturn)

	.section .note.GNU-stack, "", %progbits

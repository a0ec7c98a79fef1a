// Calls whose signature is known only at run time: from package reflect into any function, and from any caller into
// package reflect. Arguments in registers cross as an abi.RegArgs.

#include "records.h"

#define REGS_FLOATS 72
#define REGS_PTRS 192
#define REGS_RETURN_IS_PTR 264
#define REGS_SIZE 272

// These exist only in programs that reach the stubs below.
  .weak reflect.callReflect, reflect.callMethod, reflect.moveMakeFuncArgPtrs

.macro STORE_REGISTERS base
  .set .Loffset, 0
  .irp register, rax, rbx, rcx, rdi, rsi, r8, r9, r10, r11
  movq %\register, .Loffset(\base)
  .set .Loffset, .Loffset + 8
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  movq %xmm\n, REGS_FLOATS + 8 * \n(\base)
  .endr
.endm

.macro LOAD_REGISTERS base
  .set .Loffset, 0
  .irp register, rax, rbx, rcx, rdi, rsi, r8, r9, r10, r11
  movq .Loffset(\base), %\register
  .set .Loffset, .Loffset + 8
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  movq REGS_FLOATS + 8 * \n(\base), %xmm\n
  .endr
.endm

  .text

// func reflectcall(_ *abi.Type, fn, stackArgs unsafe.Pointer, size, resultOffset, _ uint32, regs *abi.RegArgs)
#define CALL_FN -8(%rbp)
#define CALL_ARGS -16(%rbp)
#define CALL_SIZE -24(%rbp)
#define CALL_RESULT_OFFSET -32(%rbp)
#define CALL_REGS -40(%rbp)
#define CALL_LOCALS 48
  .globl runtime.reflectcall
  .hidden runtime.reflectcall
  .type runtime.reflectcall, @function
  .balign 16
runtime.reflectcall:
  movl %edi, %edi
  movl %esi, %esi
  leaq CALL_LOCALS + 15(%rdi), %r10
  andq $-16, %r10
  movq %rsp, %r11
  subq %r10, %r11
  jb .Lmore_stack
  cmpq G_STACK_LIMIT(%r14), %r11
  jbe .Lmore_stack

  pushq %rbp
  movq %rsp, %rbp
  subq %r10, %rsp
  movq %rbx, CALL_FN
  movq %rcx, CALL_ARGS
  movq %rdi, CALL_SIZE
  movq %rsi, CALL_RESULT_OFFSET
  movq %r9, CALL_REGS
  movq %rsi, %rdx
  movq %rcx, %rsi
  movq %rsp, %rdi
  call fv_memmove

  movq CALL_REGS, %rdx
  LOAD_REGISTERS %rdx
  movq CALL_FN, %rdx
  call *(%rdx)
  movq CALL_REGS, %rdx
  STORE_REGISTERS %rdx

  // Package reflect reads the results that are pointers from Ptrs.
  movzwl REGS_RETURN_IS_PTR(%rdx), %eax
1:
  bsfl %eax, %ecx
  jz 2f
  btrl %ecx, %eax
  movq (%rdx,%rcx,8), %rsi
  movq %rsi, REGS_PTRS(%rdx,%rcx,8)
  jmp 1b
2:
  movq CALL_RESULT_OFFSET, %rax
  movq CALL_ARGS, %rdi
  addq %rax, %rdi
  leaq (%rsp,%rax), %rsi
  movq CALL_SIZE, %rdx
  subq %rax, %rdx
  call fv_move_pointers
  leave
  ret

  // fv_morestack takes the frame's size as a constant, so there is a call for each power of two. No stack can hold
  // the last.
.Lmore_stack:
  .irp bits, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
  .if \bits < 30
  cmpq $1 << \bits, %r10
  ja 1f
  .endif
  call fv_morestack
  .long 1 << \bits, 0
  jmp runtime.reflectcall
1:
  .endr
  END_WRAPPER runtime.reflectcall, 0

// The code of a funcval that reflect made. It calls target(funcval, stack arguments, &resultsValid, &regs). There is no
// stack check, as the size of the stack arguments is unknown: target makes one, and reaches them by their address.
#define STUB_FUNCVAL -8(%rbp)
#define STUB_RESULTS_VALID -16(%rbp)
.macro STUB name, target
  .globl \name
  .hidden \name
  .type \name, @function
  .balign 16
\name:
  pushq %rbp
  movq %rsp, %rbp
  subq $REGS_SIZE + 16, %rsp
  STORE_REGISTERS %rsp
  movq $0, REGS_RETURN_IS_PTR(%rsp)
  movq $0, STUB_RESULTS_VALID
  movq %rdx, STUB_FUNCVAL
  movq %rdx, %rax
  movq %rsp, %rbx
  call reflect.moveMakeFuncArgPtrs
  movq STUB_FUNCVAL, %rax
  leaq 16(%rbp), %rbx
  leaq STUB_RESULTS_VALID, %rcx
  movq %rsp, %rdi
  call \target
  LOAD_REGISTERS %rsp
  leave
  ret
  END_WRAPPER \name, SCOPE_IS_NO_SPLIT
.endm

  STUB reflect.makeFuncStub, reflect.callReflect
  STUB reflect.methodValueCall, reflect.callMethod

  .section .note.GNU-stack, "", @progbits

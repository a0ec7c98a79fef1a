// Calls whose signature is known only at run time: from package reflect into any function, and from any caller into
// package reflect. Arguments in registers cross as an abi.RegArgs.

#include "records.h"

#define REGS_FLOATS 128
#define REGS_PTRS 256
#define REGS_RETURN_IS_PTR 384
#define REGS_SIZE 400 // rounded up to 16

// These exist only in programs that reach the stubs below.
  .weak reflect.callReflect, reflect.callMethod, reflect.moveMakeFuncArgPtrs

.macro TRANSFER_PAIR op, base, first, second
  \op x\first, x\second, [\base, 8 * \first]
  \op d\first, d\second, [\base, REGS_FLOATS + 8 * \first]
.endm

// Stores (stp) or loads (ldp) every argument register.
.macro TRANSFER_REGISTERS op, base
  TRANSFER_PAIR \op, \base, 0, 1
  TRANSFER_PAIR \op, \base, 2, 3
  TRANSFER_PAIR \op, \base, 4, 5
  TRANSFER_PAIR \op, \base, 6, 7
  TRANSFER_PAIR \op, \base, 8, 9
  TRANSFER_PAIR \op, \base, 10, 11
  TRANSFER_PAIR \op, \base, 12, 13
  TRANSFER_PAIR \op, \base, 14, 15
.endm

  .text

// func reflectcall(_ *abi.Type, fn, stackArgs unsafe.Pointer, size, resultOffset, _ uint32, regs *abi.RegArgs)
#define CALL_FN [x29, -8]
#define CALL_ARGS [x29, -16]
#define CALL_SIZE [x29, -24]
#define CALL_RESULT_OFFSET [x29, -32]
#define CALL_REGS [x29, -40]
#define CALL_LOCALS 48
  .globl runtime.reflectcall
  .hidden runtime.reflectcall
  .type runtime.reflectcall, %function
  .balign 16
runtime.reflectcall:
  mov w3, w3
  mov w4, w4
  add x7, x3, CALL_LOCALS + 15
  and x7, x7, -16
  subs x8, sp, x7
  b.lo .Lmore_stack
  ldr x9, [x28, G_STACK_LIMIT]
  cmp x8, x9
  b.ls .Lmore_stack

  stp x29, x30, [sp, -16]!
  mov x29, sp
  sub sp, sp, x7
  str x1, CALL_FN
  str x2, CALL_ARGS
  str x3, CALL_SIZE
  str x4, CALL_RESULT_OFFSET
  str x6, CALL_REGS
  mov x0, sp
  mov x1, x2
  mov x2, x4
  bl fv_memmove

  ldr x16, CALL_REGS
  TRANSFER_REGISTERS ldp, x16
  ldr x26, CALL_FN
  ldr x16, [x26]
  blr x16
  ldr x16, CALL_REGS
  TRANSFER_REGISTERS stp, x16

  // Package reflect reads the results that are pointers from Ptrs.
  ldrh w0, [x16, REGS_RETURN_IS_PTR]
1:
  tbz w0, 0, 2f
  ldr x1, [x16]
  str x1, [x16, REGS_PTRS]
2:
  add x16, x16, 8
  lsr w0, w0, 1
  cbnz w0, 1b

  ldr x3, CALL_RESULT_OFFSET
  ldr x0, CALL_ARGS
  add x0, x0, x3
  add x1, sp, x3
  ldr x2, CALL_SIZE
  sub x2, x2, x3
  bl fv_move_pointers
  mov sp, x29
  ldp x29, x30, [sp], 16
  ret

  // fv_morestack takes the frame's size as a constant, so there is a call for each power of two. No stack can hold
  // the last.
.Lmore_stack:
  mov x17, x30
  .irp bits, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
  .if \bits < 30
  lsr x8, x7, \bits
  cbnz x8, 1f
  .endif
  bl fv_morestack
  .word 1 << \bits, 0
  b runtime.reflectcall
1:
  .endr
  END_WRAPPER runtime.reflectcall, 0

// The code of a funcval that reflect made. It calls target(funcval, stack arguments, &resultsValid, &regs). There is no
// stack check, as the size of the stack arguments is unknown: target makes one, and reaches them by their address.
#define STUB_FUNCVAL -8
#define STUB_RESULTS_VALID -16
.macro STUB name, target
  .globl \name
  .hidden \name
  .type \name, %function
  .balign 16
\name:
  stp x29, x30, [sp, -16]!
  mov x29, sp
  sub sp, sp, REGS_SIZE + 16
  TRANSFER_REGISTERS stp, sp
  str xzr, [sp, REGS_RETURN_IS_PTR]
  str xzr, [x29, STUB_RESULTS_VALID]
  str x26, [x29, STUB_FUNCVAL]
  mov x0, x26
  mov x1, sp
  bl reflect.moveMakeFuncArgPtrs
  ldr x0, [x29, STUB_FUNCVAL]
  add x1, x29, 16
  add x2, x29, STUB_RESULTS_VALID
  mov x3, sp
  bl \target
  TRANSFER_REGISTERS ldp, sp
  mov sp, x29
  ldp x29, x30, [sp], 16
  ret
  END_WRAPPER \name, SCOPE_IS_NO_SPLIT
.endm

  STUB reflect.makeFuncStub, reflect.callReflect
  STUB reflect.methodValueCall, reflect.callMethod

  .section .note.GNU-stack, "", %progbits

// Shared by the assembly files. The G_ and SCOPE_ macros come from abi/runtime.ts.

// CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID.
#define THREAD_FLAGS 0x350f00

#define FUNCTION(name) .globl name; .hidden name; .type name, %function; .p2align 4; name:
#define END(name) .size name, . - name

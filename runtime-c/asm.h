// Shared by the assembly files. The offsets are those of g in runtime-go/scheduler/goroutine.go.
#define G_SP 0
#define G_ON_THREAD 8
#define G_SYSCALL_FP 32
#define G_SYSCALL_REGISTERS 40

// CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID.
#define THREAD_FLAGS 0x350f00

#define FUNCTION(name) .globl name; .type name, %function; .p2align 4; name:
#define END(name) .size name, . - name

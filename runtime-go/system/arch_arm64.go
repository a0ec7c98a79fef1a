// What differs on arm64: system call numbers, and the layout of saved registers.

package runtime

import "unsafe"

const (
	sysEventfd          = 19
	sysEpollCreate      = 20
	sysEpollCtl         = 21
	sysEpollPwait       = 22
	sysFcntl            = 25
	sysOpenat           = 56
	sysClose            = 57
	sysRead             = 63
	sysWrite            = 64
	sysPread            = 67
	sysExitGroup        = 94
	sysSetitimer        = 103
	sysSchedGetaffinity = 123
	sysPrlimit          = 261
	sysSchedYield       = 124
	sysTgkill           = 131
	sysSigaltstack      = 132
	sysSigaction        = 134
	sysSigprocmask      = 135
	sysGetpid           = 172
	sysGettid           = 178
)

// savedContext is what the suspend macro of context_arm64.S leaves on a stack.
type savedContext struct {
	calleeSaved [calleeSavedCount]uintptr
	_           uintptr
	fp, pc      uintptr
}

const calleeSavedCount = 7

// register counts as frame maps do.
func (c *savedContext) register(i int) *uintptr { return &c.calleeSaved[i] }

type epollEvent struct {
	events uint32
	_      uint32
	data   [2]uint32
}

// signalContext is the kernel's ucontext_t.
type signalContext struct {
	_              [23 + 18]uintptr
	x18            uintptr
	_              [9]uintptr
	g, fp, lr      uintptr
	sp, pc, pstate uintptr
}

// linkFrame gives a frame to an interrupted function that has none.
func (c *signalContext) linkFrame() {
	c.sp -= 16
	*(*[2]uintptr)(unsafe.Pointer(c.sp)) = [2]uintptr{c.fp, c.lr}
	c.fp = c.sp
}

// callInstead makes the faulting instruction look like a call of target.
func (c *signalContext) callInstead(target uintptr) {
	c.lr = c.pc + 4
	c.pc = target
}

// detour has target run, and then the interrupted instruction.
func (c *signalContext) detour(target uintptr) {
	c.x18 = c.pc
	c.pc = target
}

// callerAt gives the return address and the caller's stack pointer of assembly that has gone this deep.
func (c *signalContext) callerAt(sp, depth uintptr) (pc, callerSP uintptr) {
	if depth == 0 {
		return c.lr, sp
	}
	return *(*uintptr)(unsafe.Pointer(sp)), sp + depth
}

// setThreadPointer has nothing to do, as assembly keeps its goroutine in R28.
func setThreadPointer(*m) {}

// unframedCaller gives the return address of an interrupted function that has no frame, or else 0. With a frame, the link
// register is the same as the frame's, or is left from a call that the function has made.
func (c *signalContext) unframedCaller() uintptr {
	if c.fp < c.sp || !getg().m.current.segment.contains(c.fp+8) || c.lr == returnAddress(c.fp) || findFunction(c.lr) == findFunction(c.pc) {
		return 0
	}
	return c.lr
}

// What differs on amd64: system call numbers, and the layout of saved registers.

package runtime

import "unsafe"

const (
	sysRead             = 0
	sysWrite            = 1
	sysClose            = 3
	sysSigaction        = 13
	sysSigprocmask      = 14
	sysPread            = 17
	sysSchedYield       = 24
	sysSetitimer        = 38
	sysGetpid           = 39
	sysFcntl            = 72
	sysSigaltstack      = 131
	sysGettid           = 186
	sysSchedGetaffinity = 204
	sysPrlimit          = 302
	sysExitGroup        = 231
	sysEpollCtl         = 233
	sysTgkill           = 234
	sysOpenat           = 257
	sysEpollPwait       = 281
	sysEventfd          = 290
	sysEpollCreate      = 291
)

// savedContext is what the suspend macro of context_amd64.S leaves on a stack.
type savedContext struct {
	calleeSaved [calleeSavedCount]uintptr
	fp, pc      uintptr
}

const calleeSavedCount = 3

// register counts as frame maps do.
func (c *savedContext) register(i int) *uintptr { return &c.calleeSaved[calleeSavedCount-1-i] }

type epollEvent struct {
	events uint32
	data   [2]uint32
}

// signalContext is the kernel's ucontext_t.
type signalContext struct {
	_  [11]uintptr
	g  uintptr
	_  [3]uintptr
	fp uintptr
	_  [4]uintptr
	sp uintptr
	pc uintptr
}

func (c *signalContext) push(word uintptr) {
	c.sp -= 8
	*(*uintptr)(unsafe.Pointer(c.sp)) = word
}

// linkFrame gives a frame to an interrupted function that has none.
func (c *signalContext) linkFrame() {
	c.push(c.fp)
	c.fp = c.sp
}

// callInstead makes the faulting instruction look like a call of target.
func (c *signalContext) callInstead(target uintptr) {
	c.sp &^= 15
	c.push(c.pc + 1)
	c.pc = target
}

// detour has target run, and then the interrupted instruction.
func (c *signalContext) detour(target uintptr) {
	c.push(c.pc)
	c.pc = target
}

//go:linkname syscallGettimeofday syscall.gettimeofday
func syscallGettimeofday(value *[2]int64) uintptr {
	now := readClock(clockRealtime)
	*value = [2]int64{now / 1e9, now % 1e9 / 1e3}
	return 0
}

// callerAt gives the return address and the caller's stack pointer of assembly that has gone this deep.
func (c *signalContext) callerAt(sp, depth uintptr) (pc, callerSP uintptr) {
	return *(*uintptr)(unsafe.Pointer(sp + depth)), sp + depth + 8
}

// setThreadPointer lets assembly find its goroutine when it has used R14 for something else.
func setThreadPointer(mp *m) {
	const sysArchPrctl, setFS = 158, 0x1002
	if systemCall(sysArchPrctl, setFS, addressOf(&mp.self)+8, 0, 0) < 0 {
		throw("runtime: cannot set the thread pointer")
	}
}

// unframedCaller gives the return address of an interrupted function that seems to have no frame, or else 0. The tables
// are sure of that only where an instruction can fault.
func (c *signalContext) unframedCaller() uintptr {
	const directCall = 0xe8
	pc, f := *(*uintptr)(unsafe.Pointer(c.sp)), findFunction(c.pc)
	if c.sp == c.fp || findFunction(pc-5) == nil {
		return 0
	}
	if f == nil || !f.hasRows() || lacksFrame(c.pc) {
		return pc
	}
	if call := uint32(pc - 5 - imageBase); *at[byte](call) == directCall && call+5+*at[uint32](call + 1) == f.entry {
		return pc
	}
	return 0
}

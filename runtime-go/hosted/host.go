// A program with C of its own is hosted: libc starts it and its threads. runtime-c/hosted has the other half.

package runtime

import "unsafe"

// hostTable has the addresses of C functions.
type hostTable struct {
	startThread, endThread, offerRecord uintptr
	spareRecord                         *uintptr
	signalEntry, forwardSignal          uintptr
	lendSignal                          uintptr
	releaseLoader                       uintptr // 0 unless this is a library
	callLibc                            unsafe.Pointer
	setenv, unsetenv, clearenv          unsafe.Pointer
	credentials                         [9]unsafe.Pointer
}

var (
	// host is nil in a program without libc, which then links little of this.
	host           *hostTable
	afterInitTasks func()
	// isLibrary holds if a C program has taken this one in. Its main does not run then.
	isLibrary bool
)

// callC runs a brief function on this stack.
//
//funcval:c fv_call
func callC(fn, a, b, c uintptr) int

// Package syscall changes credentials through libc if these are set, since only libc knows every thread.
//
//go:linkname libcSetegid syscall.cgo_libc_setegid
//go:linkname libcSeteuid syscall.cgo_libc_seteuid
//go:linkname libcSetgid syscall.cgo_libc_setgid
//go:linkname libcSetgroups syscall.cgo_libc_setgroups
//go:linkname libcSetregid syscall.cgo_libc_setregid
//go:linkname libcSetresgid syscall.cgo_libc_setresgid
//go:linkname libcSetresuid syscall.cgo_libc_setresuid
//go:linkname libcSetreuid syscall.cgo_libc_setreuid
//go:linkname libcSetuid syscall.cgo_libc_setuid
var libcSetegid, libcSeteuid, libcSetgid, libcSetgroups, libcSetregid, libcSetresgid, libcSetresuid, libcSetreuid, libcSetuid unsafe.Pointer

func bootHosted(stack *uintptr, table *hostTable) {
	host, iscgo, afterInitTasks = table, true, offerSpareThread
	isLibrary = table.releaseLoader != 0
	c := &table.credentials
	libcSetegid, libcSeteuid, libcSetgid, libcSetgroups, libcSetregid = c[0], c[1], c[2], c[3], c[4]
	libcSetresgid, libcSetresuid, libcSetreuid, libcSetuid = c[5], c[6], c[7], c[8]
	boot(stack)
}

// callLibc gives errno if the function gives -1.
//
//go:linkname callLibc syscall.cgocaller
func callLibc(fn unsafe.Pointer, arguments ...uintptr) uintptr {
	words := [4]uintptr{uintptr(fn)}
	copy(words[1:], arguments)
	return uintptr(cgocall(host.callLibc, unsafe.Pointer(onStack(&words))))
}

// changeHostEnvironment calls setenv, unsetenv or clearenv, each of which ignores what it does not take.
func changeHostEnvironment(fn unsafe.Pointer, key, value string) {
	both := []byte(key + "\x00" + value + "\x00")
	callLibc(fn, addressOf(&both[0]), addressOf(&both[len(key)+1]), 1)
	KeepAlive(both)
}

// neverLent is the processor that an adopted thread seems to have had before its first call.
var neverLent p

// offerSpareThread prepares for a thread of C's, which can allocate nothing until it has a processor. Its goroutine
// seems to be in a call of C whenever it is not in a call from C.
func offerSpareThread() {
	gp := newGoroutine()
	gp.setStack(takeStack(largeStackSize), largeStackSize)
	mp := (*m)(permanent(unsafe.Sizeof(m{})))
	mp.init()
	mp.current, mp.lockedG, mp.lent, mp.isAdopted, mp.stacks = gp, gp, &neverLent, true, reserve(signalStackSize)
	gp.prepare(pin().p, nil)
	raceStart(gp, 0)
	gp.m, gp.lockedTo, gp.locks, gp.isSystem, gp.onThread = mp, mp, threadLocks{byRuntime: 1}, true, 1
	gp.status, gp.callSP = gInSyscall, gp.sp
	unpin()
	callC(host.offerRecord, addressOf(mp), 0, 0)
}

// adoptThread runs on a thread of C's before its first call of Go.
func adoptThread() {
	mp := getg().m
	mp.bindToThread()
	mp.installSignalStack(mp.stacks)
	setSignalMask(setSignalMask(allSignals) &^ (errorSignals | signalBit(sigURG)))
}

// The names that gc keeps for packages which schedule, wait, tell the time or draw random numbers themselves.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// These describe 32-bit ARM, and a program with C in it.
//
//go:linkname goarm
//go:linkname goarmsoftfp
//go:linkname iscgo
var (
	goarm, goarmsoftfp uint8
	iscgo              bool
)

// overrideWrite, if set, takes what the runtime prints.
//
//go:linkname overrideWrite
var overrideWrite func(fd uintptr, p unsafe.Pointer, n int32) int32

// gopark blocks until goready, unless commit returns false. A goready may come as soon as commit has begun.
//
//go:linkname gopark
func gopark(commit func(*g, unsafe.Pointer) bool, argument unsafe.Pointer, reason, _ uint8, _ int) {
	self := getg()
	beginWait(numberedWaitReason(reason), false)
	if commit != nil && !commit(self, argument) {
		self.m.admit(self)
		traceEvent(tracedRun, self, "")
		unpin()
		return
	}
	finishWait()
}

// numberedWaitReason knows those of gc's numbers that libraries pass.
func numberedWaitReason(number uint8) string {
	known := [...]string{2: "IO wait", 13: "semacquire", 14: "sleep", 18: "select", 19: "chan receive", 20: "chan send"}
	if int(number) < len(known) && known[number] != "" {
		return known[number]
	}
	return "waiting"
}

//go:linkname goready
func goready(gp *g, _ int) { ready(gp) }

//go:linkname goyield
func goyield() { Gosched() }

//go:linkname wakep
func wakep() { wakeProcessor() }

//go:linkname getm
func getm() uintptr { return addressOf(getg().m) }

//go:linkname lockedOSThread
func lockedOSThread() bool { return getg().lockedTo != nil }

// entersyscallblock is entersyscall under another name.
//
//go:linkname entersyscallblock
func entersyscallblock()

// systemstack has no need of another stack, as this one never moves. What is left is that fn is not preempted.
//
//go:linkname systemstack
func systemstack(fn func()) {
	pin()
	fn()
	unpin()
}

//go:linkname procyield
func procyield(cycles uint32) { pause(int32(cycles)) }

//go:linkname keptCanSpin sync.runtime_canSpin
func keptCanSpin(round int) bool { return syncCanSpin(round) }

//go:linkname keptSpin sync.runtime_doSpin
func keptSpin() { syncSpin() }

//go:linkname keptYieldThread runtime.osyield
func keptYieldThread() { systemCall(sysSchedYield, 0, 0, 0, 0) }

//go:linkname keptSleepThread runtime.usleep
func keptSleepThread(microseconds uint32) { sleepThread(int64(microseconds) * 1e3) }

//go:linkname keptThreadID runtime.gettid
func keptThreadID() uint32 { return uint32(systemCall(sysGettid, 0, 0, 0, 0)) }

//go:linkname keptProcessID runtime.getpid
func keptProcessID() int { return systemCall(sysGetpid, 0, 0, 0, 0) }

var barrierWord atomic.Uint32

//go:linkname publicationBarrier
func publicationBarrier() { barrierWord.Add(1) }

//go:linkname cgroupThrow internal/runtime/cgroup.throw
func cgroupThrow(message string) { throw(message) }

//go:linkname blockUntilEmptyFinalizerQueue
func blockUntilEmptyFinalizerQueue(timeout int64) bool { return dueFinalizers.await(timeout) }

// cputicks counts nanoseconds, which is the rate that package runtime/pprof is told.
//
//go:linkname cputicks
func cputicks() int64 { return nanotime() }

//go:linkname nanotime1
func nanotime1() int64 { return nanotime() }

//go:linkname walltime
func walltime() (seconds int64, nanoseconds int32) {
	seconds, nanoseconds, _ = timeNow()
	return seconds, nanoseconds
}

//go:linkname fastrand
func fastrand() uint32 { return uint32(rand()) }

//go:linkname fastrand64
func fastrand64() uint64 { return rand() }

//go:linkname bootstrapRand
func bootstrapRand() uint64 { return rand() }

//go:linkname fastrandn
func fastrandn(n uint32) uint32 { return randn(n) }

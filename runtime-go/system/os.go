// System calls, clocks, futexes and the runtime's own lock.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// syscall6 gives the kernel's raw result, a negated errno on failure.
func syscall6(number, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr)

//funcval:c fv_futex_wait
func futexWait(word *uint32, value uint32, nanoseconds int64)

//funcval:c fv_futex_wake
func futexWake(word *uint32, threads int32)

//funcval:c fv_pause
func pause(times int32)

//funcval:c fv_wait_for_lock
func lockContended(word *uint32)

//funcval:c fv_clock
func readClock(clock int32) int64

//funcval:c fv_reserve
func reserve(size uintptr) uintptr

//funcval:c fv_unmap
func unmap(address, size uintptr)

// discard gives a bool of C's, in the lowest byte.
//
//funcval:c fv_discard
func discard(address, size uintptr) int32

//funcval:c fv_avoid_huge_pages
func avoidHugePages()

// permanent gives zeroed memory that is never freed, and that the collector does not scan.
//
//funcval:c fv_permanent
func permanent(size uintptr) unsafe.Pointer

const (
	clockRealtime  = 0
	clockMonotonic = 1

	forever = -1

	errInterrupted, errBadDescriptor, errAgain = 4, 9, 11
)

//go:nosplit
func systemCall(number, a1, a2, a3, a4 uintptr) int {
	result, _ := syscall6(number, a1, a2, a3, a4, 0, 0)
	return int(result)
}

// restartedCall is for calls that a signal can interrupt even though its handler asks for a restart.
func restartedCall(number, a1, a2, a3, a4 uintptr) int {
	for {
		if result := systemCall(number, a1, a2, a3, a4); result != -errInterrupted {
			return result
		}
	}
}

// yieldThread cannot fail on Linux.
func yieldThread() { systemCall(sysSchedYield, 0, 0, 0, 0) }

func addressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// onStack hides a pointer from escape analysis. Stacks never move, so others may use it while its frame lasts.
func onStack[T any](p *T) *T { return (*T)(abi.NoEscape(unsafe.Pointer(p))) }

func nanotime() int64 { return readClock(clockMonotonic) }

func exit(code int) {
	for reportHolds(); ; {
		systemCall(sysExitGroup, uintptr(code), 0, 0, 0)
	}
}

func write(fd uintptr, p unsafe.Pointer, n int32) int32 {
	return int32(systemCall(sysWrite, fd, uintptr(p), uintptr(n), 0))
}

// sleepThread may return early.
func sleepThread(nanoseconds int64) {
	var word uint32
	futexWait(&word, 0, nanoseconds)
}

// A mutex blocks the thread, and its holder is not preempted. The states are those of runtime-c/system/os.h.
type mutex struct {
	state uint32
}

const (
	unlocked = iota
	locked
	contended
)

//go:nosplit
func lock(l *mutex) {
	getg().m.locks++
	threadTime := beforeHold()
	if perturb(); !atomic.CompareAndSwapUint32(&l.state, unlocked, locked) {
		lockContended(&l.state)
	}
	beginHold(&l.state, threadTime)
}

func tryLock(l *mutex) bool {
	if pin(); atomic.CompareAndSwapUint32(&l.state, unlocked, locked) {
		beginHold(&l.state, beforeHold())
		return true
	}
	unpin()
	return false
}

//go:nosplit
func unlock(l *mutex) {
	if endHold(&l.state); atomic.SwapUint32(&l.state, unlocked) == contended {
		futexWake(&l.state, 1)
	}
	perturb()
	unpin()
}

// An event wakes one sleeper, once for each time that it is set.
type event struct {
	isSet uint32
}

func (e *event) set() {
	atomic.StoreUint32(&e.isSet, 1)
	perturb()
	futexWake(&e.isSet, 1)
}

func (e *event) wait() {
	for atomic.SwapUint32(&e.isSet, 0) == 0 {
		futexWait(&e.isSet, 0, forever)
	}
}

// waitAtMost may return early.
func (e *event) waitAtMost(nanoseconds int64) {
	futexWait(&e.isSet, 0, nanoseconds)
	atomic.StoreUint32(&e.isSet, 0)
}

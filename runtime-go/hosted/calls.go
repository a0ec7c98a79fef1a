// Calls of C, and calls back from it. C runs on the thread's own stack, and to the scheduler it is a system call.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// callOnThreadStack calls a C function below sp, with the registers that Go keeps left on this stack.
//
//go:noescape
func callOnThreadStack(fn, argument unsafe.Pointer, sp uintptr) int32

// schedulerEntry is where a fresh system context resumes. It calls scheduleForever.
func schedulerEntry()

//go:linkname cgocall
//go:nosplit
//go:noinline
func cgocall(fn, argument unsafe.Pointer) int32 {
	if host == nil {
		throw("cgocall unavailable")
	}
	mp := getg().m
	mp.p.callsOfC++
	raceSync(getg(), raceMerge, &raceThroughC)
	entersyscall()
	result := callOnThreadStack(fn, argument, mp.system.sp)
	exitsyscall()
	followTiming(getg())
	raceSync(getg(), raceAcquire, &raceThroughC)
	return result
}

// callback runs on the goroutine's stack. The thread's system context lies above C's frames, which end at threadSP, so
// until it returns the scheduler has another below them. Afterwards the goroutine is again in the call of C that it was in.
//
//go:nosplit
func callback(code uintptr, arguments unsafe.Pointer, threadSP uintptr) {
	self := getg()
	mp := self.m
	sp, call, callSP, outer := self.sp, self.call, self.callSP, mp.system.sp
	mp.system.sp = threadSP&^15 - unsafe.Sizeof(savedContext{})
	*(*savedContext)(unsafe.Pointer(mp.system.sp)) = savedContext{pc: abi.FuncPCABIInternal(schedulerEntry)}
	self.changeLocks(0, 1)
	timingOfC := borrowTiming(self)
	exitsyscall()
	raceSync(self, raceAcquire, &raceThroughC)
	runCallback(code, arguments, outer)
	raceSync(self, raceMerge, &raceThroughC)
	if self.m != mp {
		fatal("iter.Pull resumed a call from C on another thread")
	}
	self.changeLocks(0, -1)
	timingOfC.restore(self)
	self.sp, self.call, self.callSP, mp.system.sp = sp, call, callSP, outer
	self.lendProcessor()
}

//go:noinline
func runCallback(code uintptr, arguments unsafe.Pointer, outer uintptr) {
	self := getg()
	if self.forbidsCallbacks {
		panic("runtime: function marked with #cgo nocallback called back into Go")
	}
	isOutermost := self.isSystem && self.m.isAdopted
	if isOutermost {
		self.showAsUser(true)
		if atomic.LoadUintptr(host.spareRecord) == 0 {
			offerSpareThread()
		}
	}
	returned := false
	defer func() {
		switch {
		case returned:
		case !isOutermost:
			// C's frames are abandoned.
			self.m.system.sp = outer
			self.changeLocks(0, -1)
		case self.panic.isGoexit:
			throw("runtime.Goexit called in a thread that was not created by the Go runtime")
		}
	}()
	funcval := onStack(&code)
	(*(*func(unsafe.Pointer))(unsafe.Pointer(&funcval)))(arguments)
	returned = true
	if isOutermost {
		self.showAsUser(false)
	}
}

// NumCgoCall returns the number of calls of C that the process has made.
func NumCgoCall() (count int64) {
	for _, pp := range processors[:sched.everMade] {
		count += pp.callsOfC
	}
	return count
}

// cgo's output mentions each argument under cgoAlwaysFalse, to keep it alive or to send it to the heap.
//
//go:linkname cgoAlwaysFalse
var cgoAlwaysFalse bool

var usedByC any

//go:linkname cgoUse
//go:noinline
func cgoUse(value any) { usedByC = value }

//go:linkname cgoKeepAlive
//go:noinline
func cgoKeepAlive(value any) { KeepAlive(value) }

//go:linkname cgoNoCallback
func cgoNoCallback(forbids bool) { getg().forbidsCallbacks = forbids }

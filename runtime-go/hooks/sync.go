// What packages sync, internal/sync and sync/atomic ask of the runtime.

package runtime

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

//go:linkname syncSemacquire sync.runtime_Semacquire
func syncSemacquire(s *uint32) { semacquire(s) }

//go:linkname syncAwaitGroup sync.runtime_SemacquireWaitGroup
func syncAwaitGroup(s *uint32, isDurable bool) {
	acquireSemaphore(s, false, "sync.WaitGroup.Wait", isDurable)
}

//go:linkname syncAwaitReadLock sync.runtime_SemacquireRWMutexR
func syncAwaitReadLock(s *uint32, goesFirst bool, _ int) {
	acquireLock(s, goesFirst, "sync.RWMutex.RLock")
}

//go:linkname syncAwaitWriteLock sync.runtime_SemacquireRWMutex
func syncAwaitWriteLock(s *uint32, goesFirst bool, _ int) {
	acquireLock(s, goesFirst, "sync.RWMutex.Lock")
}

//go:linkname syncAwaitMutex internal/sync.runtime_SemacquireMutex
func syncAwaitMutex(s *uint32, goesFirst bool, _ int) {
	acquireLock(s, goesFirst, "sync.Mutex.Lock")
}

//go:linkname syncSemrelease sync.runtime_Semrelease
func syncSemrelease(s *uint32, handsOff bool, skipped int) { syncReleaseMutex(s, handsOff, skipped) }

//go:linkname syncReleaseMutex internal/sync.runtime_Semrelease
func syncReleaseMutex(s *uint32, handsOff bool, _ int) {
	if releaseSemaphore(s, handsOff) && getg().m.locks == 0 {
		Gosched()
	}
}

//go:linkname syncCanSpin internal/sync.runtime_canSpin
func syncCanSpin(round int) bool {
	othersRun := sched.count > atomic.LoadInt32(&sched.idleCount)+atomic.LoadInt32(&sched.spinning)+1
	return round < 4 && cpuCount > 1 && othersRun && !getg().m.p.hasWork()
}

//go:linkname syncSpin internal/sync.runtime_doSpin
func syncSpin() { pause(30) }

//go:linkname syncNanotime internal/sync.runtime_nanotime
func syncNanotime() int64 { return nanotime() }

//go:linkname syncThrow sync.throw
func syncThrow(message string) { throw(message) }

//go:linkname syncFatal sync.fatal
func syncFatal(message string) { fatal(message) }

//go:linkname internalSyncThrow internal/sync.throw
func internalSyncThrow(message string) { throw(message) }

//go:linkname internalSyncFatal internal/sync.fatal
func internalSyncFatal(message string) { fatal(message) }

//go:linkname syncPin sync.runtime_procPin
func syncPin() int { return procPin() }

//go:linkname syncUnpin sync.runtime_procUnpin
func syncUnpin() { procUnpin() }

//go:linkname atomicPin sync/atomic.runtime_procPin
func atomicPin() int { return procPin() }

//go:linkname atomicUnpin sync/atomic.runtime_procUnpin
func atomicUnpin() { procUnpin() }

func procPin() int { return pin().p.id }
func procUnpin()   { unpin() }

// Processors: the right to run goroutines, of which there are GOMAXPROCS. Stopping the world means taking them all.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

type p struct {
	status   uint32
	switches uint32
	syscalls uint32
	isWaking uint32 // its thread is waking another
	id       int
	m        *m
	cache    unsafe.Pointer
	first    unsafe.Pointer // *g
	runnable runQueue
	nextIdle *p

	touched touchedList
	marker  *marker

	kernelRandom kernelRandomState

	dead            deadGoroutines
	spareStacks     struct{ next, end, size uintptr }
	nextID, idLimit uint64
	goroutinesMade  uint64
	waitedForLocks  int64 // nanoseconds
	callsOfC        int64
	goroutineCount  int // started here less ended here

	seen struct { // by the monitor
		switches, syscalls uint32
		since              int64
	}
	_ [64]byte
}

const (
	pIdle = iota
	pRunning
	pInSyscall
	pStopped
)

const maxProcessors = 1024

var processors [maxProcessors]*p

var sched struct {
	lock        mutex
	isStopping  uint32
	count       int32
	everMade    int32
	idleCount   int32
	spinning    int32
	unattended  int32 // threads without a processor that may yet wake a goroutine
	idle        *p
	idleThreads *m
	threads     *m
	threadCount int
	runnable    runQueue
	unstopped   int32 // processors, while the world is being stopped
	stopped     event

	unbornThreads, endedThreads *m
	lastThreadNumber            int

	_      [64]byte
	urgent atomic.Pointer[g] // read at every switch
	_      [56]byte
}

// toWake has the threads that have been given a processor. To wake one is a system call, which is not made under sched.lock.
var toWake struct {
	lock mutex
	head *m
}

// wakeThreads is called by whoever has added to the list, and by each that wakes, so that many start sooner than in turn.
// A goroutine calls it pinned.
func wakeThreads() {
	for atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&toWake.head))) != nil {
		lock(&toWake.lock)
		mp := toWake.head
		if mp != nil {
			toWake.head = mp.nextIdle
		}
		if unlock(&toWake.lock); mp != nil {
			mp.wake.set()
		}
	}
}

// takeIdleProcessor, putIdleProcessor, passOn and startProcessor need sched.lock. After the last two comes wakeThreads.
func takeIdleProcessor() *p {
	pp := sched.idle
	if pp != nil {
		sched.idle = pp.nextIdle
		atomic.AddInt32(&sched.idleCount, -1)
		if monitoring.isAsleep {
			monitoring.isAsleep = false
			monitoring.wake.set()
		}
	}
	return pp
}

func putIdleProcessor(pp *p) {
	pp.m = nil
	if sched.isStopping != 0 {
		atomic.StoreUint32(&pp.status, pStopped)
		if sched.unstopped--; sched.unstopped == 0 {
			sched.stopped.set()
		}
		return
	}
	atomic.StoreUint32(&pp.status, pIdle)
	pp.nextIdle, sched.idle = sched.idle, pp
	atomic.AddInt32(&sched.idleCount, 1)
}

// passOn finds another thread for a processor, which also notices timers and deadlock.
func passOn(pp *p) {
	if sched.isStopping != 0 {
		putIdleProcessor(pp)
	} else {
		startProcessor(pp, false)
	}
}

func startProcessor(pp *p, isSpinning bool) {
	mp := sched.idleThreads
	if mp == nil {
		startThread(scheduleForever, pp, isSpinning)
		return
	}
	sched.idleThreads = mp.nextIdle
	mp.isSpinning = isSpinning
	mp.acquire(pp)
	lock(&toWake.lock)
	mp.nextIdle, toWake.head = toWake.head, mp
	unlock(&toWake.lock)
}

// wakeProcessor starts an idle processor, unless one is already looking for work.
func wakeProcessor() {
	if atomic.LoadInt32(&sched.idleCount) > 0 && atomic.LoadInt32(&sched.spinning) == 0 {
		startSpinner()
	}
}

func startSpinner() {
	own := pin().p
	if own != nil {
		own.isWaking = 1
	}
	lock(&sched.lock)
	if sched.idle != nil && atomic.CompareAndSwapInt32(&sched.spinning, 0, 1) {
		startProcessor(takeIdleProcessor(), true)
	}
	unlock(&sched.lock)
	if wakeThreads(); own != nil {
		own.isWaking = 0
	}
	unpin()
}

// activeProcessors is for threads without a processor, beside which the count may change.
func activeProcessors() []*p { return processors[:atomic.LoadInt32(&sched.count)] }

func anyWork() bool {
	for _, pp := range activeProcessors() {
		if pp.hasWork() {
			return true
		}
	}
	return !sched.runnable.isEmpty() || sched.urgent.Load() != nil
}

var worldSemaphore uint32 = 1

// stopTheWorld returns, pinned, when no other goroutine runs. The caller holds worldSemaphore.
func stopTheWorld() {
	own := pin().p
	beginPause()
	lock(&sched.lock)
	atomic.StoreUint32(&sched.isStopping, 1)
	sched.unstopped = sched.count - sched.idleCount - 1
	for pp := takeIdleProcessor(); pp != nil; pp = takeIdleProcessor() {
		pp.status = pStopped
	}
	unlock(&sched.lock)
	perturb()
	// A thread that is only waiting for a core needs no signal, so those come further and further apart.
	const patience, longestBetweenSignals = 50e3, 32
	for round := 1 - spinRounds; askToStop(own, round > 0 && (round&(round-1) == 0 || round%longestBetweenSignals == 0)); round++ {
		if round <= 0 {
			pause(spinPauses)
		} else {
			sched.stopped.waitAtMost(patience)
		}
	}
}

// askToStop tells whether any other processor has not stopped yet.
func askToStop(own *p, withSignal bool) (isAnyLeft bool) {
	for _, pp := range processors[:sched.count] {
		if pp == own {
			continue
		}
		if pp.retake(); atomic.LoadUint32(&pp.status) != pStopped {
			requestYield(pp, withSignal)
			isAnyLeft = true
		}
	}
	return isAnyLeft
}

func startTheWorld(count int32) {
	mp := getg().m
	for _, pp := range processors[min(count, sched.count):sched.count] {
		if gp := pp.swapFirst(nil); gp != nil {
			sched.runnable.put(gp)
		}
		sched.runnable.putAll(pp.runnable.takeAll())
	}
	lock(&sched.lock)
	atomic.StoreUint32(&sched.isStopping, 0)
	setProcessorCount(count)
	getg().cache = mp.p.cache
	startBusyProcessors()
	unlock(&sched.lock)
	endPause()
	wakeThreads()
	if perturb(); anyWork() || needsWatcher() && atomic.LoadUint32(&watcher.isActive) == 0 {
		wakeProcessor()
	}
	unpin()
}

// startBusyProcessors needs sched.lock. To leave it to spinners would start them one by one.
func startBusyProcessors() {
	for link := &sched.idle; *link != nil; {
		if pp := *link; pp.hasWork() {
			*link = pp.nextIdle
			atomic.AddInt32(&sched.idleCount, -1)
			startProcessor(pp, false)
		} else {
			link = &pp.nextIdle
		}
	}
}

// setProcessorCount leaves this thread with a processor and the others idle.
func setProcessorCount(count int32) {
	for ; sched.everMade < count; sched.everMade++ {
		pp := (*p)(permanent(unsafe.Sizeof(p{})))
		pp.id, pp.cache = int(sched.everMade), newCache()
		processors[pp.id] = pp
	}
	atomic.StoreInt32(&sched.count, count)
	mp := getg().m
	if mp.p == nil || mp.p.id >= int(count) {
		mp.acquire(processors[0])
	}
	for _, pp := range processors[:count] {
		if pp != mp.p {
			putIdleProcessor(pp)
		}
	}
}

func withWorldStopped(fn func()) {
	semacquire(&worldSemaphore)
	stopTheWorld()
	fn()
	startTheWorld(sched.count)
	semrelease(&worldSemaphore)
}

// How threads begin and end, and how a goroutine keeps one to itself. A new thread inherits the namespaces, priority,
// affinity and filters of the one that makes it, so a locked thread, which may have changed those, has the monitor do it.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// A thread has one mapping, with the signal stack below the system stack.
const (
	signalStackSize = 64 << 10
	threadStackSize = signalStackSize + 256<<10
)

var maxThreads = 10000

// startThread needs sched.lock.
func startThread(run func(), pp *p, isSpinning bool) {
	sched.threadCount++
	checkThreadCount()
	mp := newThreadRecord()
	sched.lastThreadNumber++
	mp.init()
	mp.number, mp.run, mp.isSpinning = sched.lastThreadNumber, run, isSpinning
	mp.acquire(pp)
	mp.nextThread, sched.threads = sched.threads, mp
	// Until there is a monitor, the program has locked no thread.
	if getg().m.lockedG == nil || !monitoring.isRunning {
		mp.clone()
		return
	}
	mp.nextIdle, sched.unbornThreads = sched.unbornThreads, mp
	monitoring.hasThreadsToStart.Store(true)
	monitoring.wake.set()
}

func checkThreadCount() {
	if sched.threadCount > maxThreads {
		print("runtime: program exceeds ", maxThreads, "-thread limit\n")
		throw("thread exhaustion")
	}
}

// newThreadRecord uses that of an ended thread if it can. The kernel clears the id when the thread is gone.
func newThreadRecord() *m {
	for link := &sched.endedThreads; *link != nil; link = &(*link).nextIdle {
		if mp := *link; atomic.LoadUint32(&mp.id) == 0 {
			*link = mp.nextIdle
			*mp = m{}
			return mp
		}
	}
	return (*m)(permanent(unsafe.Sizeof(m{})))
}

// clone needs sched.lock, so that a system call on all threads misses none. It waits a little at the limit on
// processes, as others may be about to end.
func (mp *m) clone() {
	const mostTries = 20
	mp.stacks = reserve(threadStackSize)
	for try := int64(1); ; try++ {
		old := setSignalMask(allSignals)
		var result int
		if host != nil {
			result = callC(host.startThread, addressOf(mp), 0, 0)
		} else {
			result = cloneThread(mp.system, mp.stacks+threadStackSize, &mp.id)
		}
		setSignalMask(old)
		if result >= 0 {
			return
		}
		if result != -errAgain || try == mostTries {
			print("runtime: failed to create new OS thread (have ", sched.threadCount-1, " already; errno=", -result, ")\n")
			if result == -errAgain {
				print("runtime: may need to increase max user processes (ulimit -u)\n")
			}
			throw("newosproc")
		}
		sleepThread(try * 1e6)
	}
}

func startUnbornThreads() {
	lock(&sched.lock)
	for mp := sched.unbornThreads; mp != nil; mp = sched.unbornThreads {
		sched.unbornThreads = mp.nextIdle
		mp.clone()
	}
	unlock(&sched.lock)
}

func threadMain() {
	mp := getg().m
	mp.bindToThread()
	mp.installSignalStack(mp.stacks)
	setSignalMask(usualSignalMask)
	mp.run()
}

func (mp *m) bindToThread() {
	atomic.StoreUint32(&mp.id, uint32(systemCall(sysGettid, 0, 0, 0, 0)))
	if host == nil {
		setThreadPointer(mp)
	}
}

// retire ends the thread, which has no processor. The first one only sleeps, as /proc would show the process as a
// zombie without it.
func (mp *m) retire() {
	for mp == &firstThread {
		sleepThread(forever)
	}
	lock(&sched.lock)
	link := &sched.threads
	for *link != mp {
		link = &(*link).nextThread
	}
	*link = mp.nextThread
	sched.threadCount--
	mp.nextIdle, sched.endedThreads = sched.endedThreads, mp
	unlock(&sched.lock)
	setSignalMask(allSignals)
	if host != nil {
		const disable = 2
		none := [3]uintptr{0, disable, 0}
		systemCall(sysSigaltstack, addressOf(&none), 0, 0, 0)
		unmap(mp.stacks, threadStackSize)
		// The record is free from here on, and nothing below looks at it.
		end := host.endThread
		atomic.StoreUint32(&mp.id, 0)
		callC(end, 0, 0, 0)
	}
	exitThread(mp.stacks, threadStackSize)
}

// threadLocks counts the reasons for which a goroutine stays on its thread. The program can undo only its own.
type threadLocks struct {
	byProgram, byRuntime int32
}

// LockOSThread binds the goroutine to its thread, which runs no other, until as many calls of UnlockOSThread.
func LockOSThread() {
	pin()
	startMonitor()
	getg().changeLocks(1, 0)
	unpin()
}

// UnlockOSThread undoes one call of LockOSThread.
func UnlockOSThread() { getg().changeLocks(-1, 0) }

// changeLocks keeps the goroutine and its thread bound to each other for as long as there is a reason.
//
//go:nosplit
func (self *g) changeLocks(byProgram, byRuntime int32) {
	mp := pin()
	self.locks = threadLocks{max(self.locks.byProgram+byProgram, 0), max(self.locks.byRuntime+byRuntime, 0)}
	if self.locks == (threadLocks{}) {
		self.lockedTo, mp.lockedG = nil, nil
	} else {
		self.lockedTo, mp.lockedG = mp, self
	}
	unpin()
}

//go:linkname setMaxThreads runtime/debug.setMaxThreads
func setMaxThreads(count int) (old int) {
	lock(&sched.lock)
	old, maxThreads = maxThreads, min(count, 1<<31-1)
	checkThreadCount()
	unlock(&sched.lock)
	return old
}

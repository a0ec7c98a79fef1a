// Threads, and the loop in which each one looks for work. A thread needs a processor to run goroutines. One that finds
// nothing spins for a while, gives its processor back, and then either sleeps or, as the one watcher, waits for
// timers and the network.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// An m is a thread. It is outside the heap, like its two contexts and the processors.
type m struct {
	self                    *m // on amd64 without libc, FS points just after this
	current, system, signal *g
	nextIdle                *m // or the next that is to be woken, is unborn, has ended, or waits for a thread of C's

	locks     int32 // while positive, the goroutine is not preempted
	id        uint32
	p         *p
	lent      *p // the processor that it had before its system call
	lockedG   *g
	chosen    *g // for the system context to run
	returning *g // back from a system call, without a processor

	run        func() // static, as the collector does not see it
	wake       event
	nextThread *m
	isSpinning bool
	isRetiring bool
	isAdopted  bool // C started it
	printDepth int
	crashDepth int
	signalMask uint64 // saved around a fork

	number      int // in the order of creation, for reports
	stacks      uintptr
	owesSyscall atomic.Bool // the one in everyThread

	systemContext, signalContext g
	random                       generators
}

const (
	spinRounds = 20
	spinPauses = 60
)

var (
	firstSystemG g
	firstThread  m
)

func (mp *m) init() {
	mp.self, mp.system, mp.signal = mp, &mp.systemContext, &mp.signalContext
	mp.system.m, mp.signal.m = mp, mp
}

// acquire is how a thread gets a processor, other than the one that it has lent. Whoever calls it has the processor to
// give: from the idle list, from a system call, or as its last holder.
func (mp *m) acquire(pp *p) {
	if mp.p = pp; pp != nil {
		pp.m = mp
		atomic.StoreUint32(&pp.status, pRunning)
	}
}

func scheduleForever() {
	mp := getg().m
	for {
		mp.current = nil
		next := mp.nextGoroutine()
		for spins := 0; atomic.LoadUint32(&next.onThread) != 0; spins++ {
			if pause(4); spins > 100 {
				yieldThread()
			}
		}
		mp.locks = 1
		switchTo(mp, next)
	}
}

func (mp *m) nextGoroutine() *g {
	if gp := mp.returning; gp != nil {
		mp.returning = nil
		if mp.resumeAfterSyscall(gp) {
			return gp
		}
		// From here on, a processor in mp.p comes from the thread that took gp off the queue, and is for running it.
	} else if mp.lockedG != nil {
		mp.handOff()
		if mp.isRetiring {
			mp.retire()
		}
	}
	if mp.lockedG != nil {
		mp.wake.wait()
		return mp.lockedG
	}
	for {
		gp := mp.chosen
		if mp.chosen = nil; gp == nil {
			gp = mp.findWork()
		}
		if mp.isSpinning {
			// There may be more where that came from.
			mp.stopSpinning()
			wakeProcessor()
		}
		owner := gp.lockedTo
		if owner == nil {
			return gp
		}
		// The owner may not have given up its old processor yet.
		for atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&owner.p))) != nil {
			yieldThread()
		}
		pp := mp.p
		mp.p = nil
		owner.acquire(pp)
		perturb()
		owner.wake.set()
	}
}

func (mp *m) handOff() {
	if pp := mp.p; pp != nil {
		atomic.StorePointer((*unsafe.Pointer)(unsafe.Pointer(&mp.p)), nil)
		lock(&sched.lock)
		passOn(pp)
		unlock(&sched.lock)
		wakeThreads()
	}
}

func (mp *m) stopSpinning() {
	mp.isSpinning = false
	atomic.AddInt32(&sched.spinning, -1)
}

func (mp *m) findWork() *g {
	for {
		if mp.p == nil {
			mp.rest()
			continue
		}
		if atomic.LoadUint32(&sched.isStopping) == 0 {
			if gp := mp.search(); gp != nil {
				return gp
			}
		}
		perturb()
		lock(&sched.lock)
		putIdleProcessor(mp.p)
		mp.p = nil
		unlock(&sched.lock)
		if perturb(); mp.isSpinning {
			mp.stopSpinning()
		}
	}
}

func (mp *m) search() *g {
	pp := mp.p
	wakeTimersIfDue()
	if gp := pp.takeLocal(); gp != nil {
		return gp
	}
	if hasPollWaiters() && atomic.LoadUint32(&watcher.isActive) == 0 {
		pollNetwork(0)
		if gp := pp.takeLocal(); gp != nil {
			return gp
		}
	}
	busy := sched.count - atomic.LoadInt32(&sched.idleCount)
	if !mp.isSpinning && 2*atomic.LoadInt32(&sched.spinning) < busy-1 {
		mp.isSpinning = true
		atomic.AddInt32(&sched.spinning, 1)
	}
	for round := 0; mp.isSpinning && round < spinRounds && atomic.LoadUint32(&sched.isStopping) == 0; round++ {
		if gp := pp.steal(); gp != nil {
			return gp
		}
		if sched.count-atomic.LoadInt32(&sched.idleCount) <= 1 {
			break
		}
		pause(spinPauses)
	}
	return nil
}

// rest waits without a processor, and may come back with one.
func (mp *m) rest() {
	lock(&sched.lock)
	// Whoever queued work while this thread was spinning woke nobody.
	if sched.idleCount > 0 && atomic.LoadInt32(&sched.spinning) == 0 && anyWork() {
		mp.acquire(takeIdleProcessor())
		mp.isSpinning = true
		atomic.AddInt32(&sched.spinning, 1)
		unlock(&sched.lock)
		return
	}
	if watcher.suspectsDeadlock {
		// Timers that nobody waits for need a watcher, but will wake nothing.
		if watcher.suspectsDeadlock = false; isAtRest() && !hasPollWaiters() && !hasWatchedTimers() {
			checkDeadlock()
		}
	}
	if watcher.isActive == 0 && needsWatcher() {
		atomic.StoreUint32(&watcher.isActive, 1)
		unlock(&sched.lock)
		mp.watch()
		return
	}
	checkDeadlock()
	mp.nextIdle, sched.idleThreads = sched.idleThreads, mp
	unlock(&sched.lock)
	mp.wake.wait()
	wakeThreads()
}

var watcher struct {
	isActive uint32
	until    int64 // when it wakes at the latest; 0 for never
	wake     event

	suspectsDeadlock bool // set by the monitor, under sched.lock
}

func needsWatcher() bool { return nextTimer() != 0 || hasPollWaiters() }

func (mp *m) watch() {
	until := nextTimer()
	perturb()
	atomic.StoreInt64(&watcher.until, until)
	delay := int64(forever)
	if until != 0 {
		delay = max(until-nanotime(), 0)
	}
	// The goroutines that this thread wakes are for it to run, so no other thread need start.
	mp.isSpinning = true
	var woken queue
	if nextTimer() == until {
		if poller.isOpen.Load() {
			woken = collectEvents(delay)
		} else {
			watcher.wake.waitAtMost(delay)
		}
	}
	atomic.AddInt32(&sched.spinning, 1)
	readyAll(woken)
	wakeTimersIfDue()
	perturb()
	lock(&sched.lock)
	atomic.StoreUint32(&watcher.isActive, 0)
	mp.stopSpinning()
	unlock(&sched.lock)
}

// alertWatcher makes sure that some thread will notice the time when, or with 0 a new wait for the network.
func alertWatcher(when int64) {
	if atomic.LoadUint32(&watcher.isActive) == 0 {
		wakeProcessor()
	} else if until := atomic.LoadInt64(&watcher.until); when != 0 && (until == 0 || when < until) {
		interruptWatcher()
	}
}

func interruptWatcher() {
	watcher.wake.set()
	interruptPoll()
}

// isAtRest needs sched.lock. While that is held and this is true, no thread touches a goroutine or a timer.
func isAtRest() bool {
	return sched.idleCount == sched.count && sched.unattended == 0 && watcher.isActive == 0 && !anyWork()
}

// checkDeadlock needs sched.lock. A thread of C's may call Go at any time.
func checkDeadlock() {
	if host != nil || !isAtRest() {
		return
	}
	for _, gp := range goroutines.all {
		if gp.status != gDead && !gp.isSystem {
			fatal("all goroutines are asleep - deadlock!")
		}
	}
	fatal("no goroutines (main called runtime.Goexit) - deadlock!")
}

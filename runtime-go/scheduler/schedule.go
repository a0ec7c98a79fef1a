// The scheduler as goroutines see it. A goroutine that blocks switches straight to the next one in its processor's
// queue; only when there is none does the thread go to its system context, in threads.go.
//
// Every switch happens with the thread pinned once, and the goroutine that resumes undoes that.

package runtime

import "sync/atomic"

// pin keeps the goroutine on its thread and processor.
//
//go:nosplit
func pin() *m {
	mp := getg().m
	mp.locks++
	return mp
}

//go:nosplit
func unpin() {
	self := getg()
	self.m.locks--
	if self.preempt != 0 && self.m.locks == 0 {
		self.stackLimit = askToYield
	}
}

// admit is the only way in which a goroutine begins to run, so a running goroutine's stack is always touched, and it
// allocates from its processor's cache. The thread is pinned, and has a processor.
//
//funcval:inline
func (mp *m) admit(gp *g) {
	gp.touch()
	gp.profileIfDue()
	gp.m, gp.cache, gp.status = mp, mp.p.cache, gRunning
}

func switchTo(mp *m, next *g) {
	if perturb(); !next.hasStack() {
		mp.p.giveStack(next)
	}
	mp.admit(next)
	traceEvent(tracedRun, next, "")
	next.onThread, next.preempt = 1, 0
	next.noteRunning()
	next.useSegment(next.segment)
	mp.current = next
	followTiming(next)
	switchContext(next)
}

// reschedule runs something else. The caller has put self where it will be found again.
func reschedule(self *g) {
	mp := self.m
	var next *g
	if perturb(); mp.lockedG == nil && atomic.LoadUint32(&sched.isStopping) == 0 {
		next = mp.p.takeLocal()
	}
	switch {
	case next == self:
		mp.admit(self)
		self.preempt = 0
		self.noteRunning()
		traceEvent(tracedRun, self, "")
	case next != nil && next.lockedTo == nil && atomic.LoadUint32(&next.onThread) == 0:
		switchTo(mp, next)
	default:
		// Waiting here for another thread to leave next could deadlock, as that thread may be waiting for self.
		mp.chosen = next
		switchContext(mp.system)
	}
}

// beginWait must come before anything that lets another goroutine call ready. Only a goroutine of the same synctest
// bubble can end a durable wait.
func beginWait(reason string, isDurable bool) {
	self := getg()
	pin()
	traceEvent(tracedBlock, self, reason)
	self.status, self.waitReason, self.waitingSince = gWaiting, reason, 0
	if isDurable && self.bubble != nil {
		self.bubble.block(self)
	}
}

func finishWait() {
	reschedule(getg())
	unpin()
}

// park releases the lock, which may be nil, and blocks until ready.
func park(reason string, isDurable bool, held *mutex) {
	beginWait(reason, isDurable)
	if held != nil {
		unlock(held)
	}
	finishWait()
}

// ready makes a waiting goroutine runnable. Any thread may call it.
func ready(gp *g) {
	pp := pin().p
	gp.unblock()
	getg().noteWaking(gp)
	traceEvent(tracedReady, gp, "")
	gp.status = gRunnable
	if gp.isUrgent {
		sched.urgent.Store(gp)
	} else if pp == nil {
		sched.runnable.put(gp)
	} else if displaced := pp.swapFirst(gp); displaced != nil {
		pp.runnable.put(displaced)
	}
	perturb()
	wakeProcessor()
	unpin()
}

// Gosched lets other goroutines run before this one goes on.
func Gosched() {
	self := getg()
	pin()
	wakeTimersIfDue()
	self.noteWaking(self)
	traceEvent(tracedYield, self, "yield")
	if self.status = gRunnable; self.isUrgent {
		sched.urgent.Store(self)
	} else {
		sched.runnable.put(self)
	}
	if self.m.p.hasWork() || sched.runnable.length > 1 {
		wakeProcessor()
	}
	finishWait()
}

//go:nosplit
func yieldIfAsked() {
	if self := getg(); (self.preempt != 0 || toss()) && self.m.locks == 0 && self.status == gRunning && !self.drivesCollector {
		Gosched()
		linger()
	}
}

// requestYield uses a signal too if asked, which reaches a loop that makes no calls.
func requestYield(pp *p, withSignal bool) {
	mp := pp.m
	if mp == nil {
		return
	}
	if gp := mp.current; gp != nil {
		atomic.StoreUint32(&gp.preempt, 1)
		atomic.StoreUintptr(&gp.stackLimit, askToYield)
		if withSignal {
			signalThread(mp, sigURG)
		}
	}
}

// A goroutine in a system call, or in C, lends its processor. The world can stop without it, and its stack is scanned
// while it goes on.

package runtime

import "sync/atomic"

// A callRecord is where a goroutine stood when it lent its processor. abi/runtime.ts has the offsets. All that its
// frames need is in those registers or above sp, and stays there until exitsyscall has touched the stack.
type callRecord struct {
	fp        uintptr
	registers [7]uintptr
	pc        uintptr
}

// isInCall also holds while the goroutine waits for a processor afterwards.
func (gp *g) isInCall() bool { return gp.callSP != 0 }

// finishEntering is the second half of entersyscall, and returns to its caller.
//
//go:nosplit
func finishEntering() {
	self := getg()
	self.call.pc, self.callSP = returnAddress(getfp()), self.sp
	self.lendProcessor()
}

// lendProcessor comes when the call's record is complete, since the collector may read that at once.
//
//go:nosplit
//funcval:inline
func (self *g) lendProcessor() {
	mp := self.m
	pp := mp.p
	self.status = gInSyscall
	mp.p, mp.lent = nil, pp
	pp.syscalls++
	atomic.StoreUint32(&pp.status, pInSyscall)
	perturb()
}

// exitsyscall may find its processor in a system call that is not its own: the processor may have been taken away, gone
// through any number of pauses, and been lent by another thread. So the goroutine is admitted like any other.
//
//go:nosplit
func exitsyscall() {
	self := getg()
	mp := pin()
	perturb()
	if pp := mp.lent; atomic.CompareAndSwapUint32(&pp.status, pInSyscall, pRunning) {
		hasStrayed := pp.m != mp
		mp.p, pp.m = pp, mp
		if mp.admit(self); hasStrayed {
			traceEvent(tracedRun, self, "")
		}
	} else {
		mp.returning = self
		switchContext(mp.system)
	}
	self.callSP = 0
	unpin()
}

// retake takes a processor from a thread that is in a system call.
func (pp *p) retake() {
	if atomic.LoadUint32(&pp.status) != pInSyscall {
		return
	}
	lock(&sched.lock)
	if atomic.CompareAndSwapUint32(&pp.status, pInSyscall, pRunning) {
		sched.unattended++
		traceEvent(tracedRetake, pp.m.current, "")
		passOn(pp)
	}
	unlock(&sched.lock)
	wakeThreads()
}

// resumeAfterSyscall finds a processor for the goroutine, or else queues it.
func (mp *m) resumeAfterSyscall(gp *g) bool {
	lock(&sched.lock)
	sched.unattended--
	mp.acquire(takeIdleProcessor())
	found := mp.p != nil
	if !found {
		gp.status = gRunnable
		sched.runnable.put(gp)
	}
	unlock(&sched.lock)
	return found
}

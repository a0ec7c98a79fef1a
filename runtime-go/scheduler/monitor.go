// The monitor thread takes processors from long system calls, preempts goroutines that keep others waiting, and
// looks at timers and the network when every processor is too busy to. It also starts threads for locked ones. A program
// that has one goroutine and locks no thread has no monitor.

package runtime

import "sync/atomic"

const (
	timeSlice            = 10e6
	shortestMonitorSleep = 20e3
	longestMonitorSleep  = 5e6
	idleBeforeDeepSleep  = 10e6
	countReviewInterval  = 1e9
)

var monitoring struct {
	isWanted            atomic.Bool
	isRunning, isAsleep bool // under sched.lock
	hasThreadsToStart   atomic.Bool
	wake                event
}

// startMonitor is called pinned.
func startMonitor() {
	if !monitoring.isWanted.Load() && !monitoring.isWanted.Swap(true) {
		spawnCountUpdater()
		lock(&sched.lock)
		startThread(monitor, nil, false)
		monitoring.isRunning = true
		unlock(&sched.lock)
	}
}

func monitor() {
	sleep := int64(shortestMonitorSleep)
	busyAt, reviewedAt := nanotime(), startTime
	for {
		if monitoring.hasThreadsToStart.Swap(false) {
			startUnbornThreads()
		}
		if nanotime()-reviewedAt >= countReviewInterval {
			reviewProcessorCount()
			reviewedAt = nanotime()
		}
		monitoring.wake.waitAtMost(sleep)
		sleep = min(sleep+sleep/4, longestMonitorSleep)
		now := nanotime()
		if atomic.LoadInt32(&sched.idleCount) == sched.count {
			if now-busyAt >= idleBeforeDeepSleep {
				sleepWhileIdle()
				busyAt = nanotime()
			}
			continue
		}
		busyAt = now
		if atomic.LoadUint32(&watcher.isActive) == 0 && needsWatcher() {
			watchForBusyProcessors()
		}
		all := activeProcessors()
		if sched.urgent.Load() != nil && atomic.LoadInt32(&sched.idleCount)+atomic.LoadInt32(&sched.spinning) == 0 {
			pp := all[cheaprandn(uint32(len(all)))]
			requestYield(pp, atomic.LoadUint32(&pp.status) == pRunning)
		}
		hasRetaken, isCallInTheWay := inspectAll(now)
		// Calls that block for less than the present sleep would never be seen twice.
		if !hasRetaken && isCallInTheWay && sleep > 4*shortestMonitorSleep {
			monitoring.wake.waitAtMost(shortestMonitorSleep)
			hasRetaken, _ = inspectAll(nanotime())
		}
		if hasRetaken {
			sleep = shortestMonitorSleep
		}
	}
}

// inspectAll also tells whether goroutines wait for a processor that is in a system call.
func inspectAll(now int64) (hasRetaken, isCallInTheWay bool) {
	for _, pp := range activeProcessors() {
		hasRetaken = pp.inspect(now) || hasRetaken
		isCallInTheWay = isCallInTheWay || atomic.LoadUint32(&pp.status) == pInSyscall && (pp.hasWork() || !sched.runnable.isEmpty())
	}
	return hasRetaken, isCallInTheWay
}

// sleepWhileIdle first has the watcher look again, as what it waits for may be gone or of use to nobody.
func sleepWhileIdle() {
	lock(&sched.lock)
	isIdle := sched.idleCount == sched.count
	if monitoring.isAsleep = isIdle; isIdle && sched.unattended == 0 && !hasPollWaiters() {
		if watcher.suspectsDeadlock = true; watcher.isActive != 0 {
			interruptWatcher()
		}
	}
	unlock(&sched.lock)
	if isIdle {
		monitoring.wake.wait()
	}
}

func watchForBusyProcessors() {
	lock(&sched.lock)
	sched.unattended++
	unlock(&sched.lock)
	wakeTimersIfDue()
	if hasPollWaiters() {
		pollNetwork(0)
	}
	lock(&sched.lock)
	sched.unattended--
	if !needsWatcher() {
		checkDeadlock()
	}
	unlock(&sched.lock)
}

// inspect reports whether it took the processor from a system call.
func (pp *p) inspect(now int64) bool {
	switches, syscalls := atomic.LoadUint32(&pp.switches), atomic.LoadUint32(&pp.syscalls)
	isSameCall := syscalls == pp.seen.syscalls
	if switches != pp.seen.switches {
		pp.seen.since = now
	}
	pp.seen.switches, pp.seen.syscalls = switches, syscalls
	status := atomic.LoadUint32(&pp.status)
	if status == pInSyscall && isSameCall {
		pp.retake()
		return true
	}
	if (status == pRunning || status == pInSyscall) && now-pp.seen.since >= timeSlice && (pp.hasWork() || !sched.runnable.isEmpty()) {
		requestYield(pp, status == pRunning)
	}
	return false
}

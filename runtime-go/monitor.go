// The monitor thread takes processors from long system calls, preempts goroutines that keep others waiting, and
// looks at timers and the network when every processor is too busy to. A program with one goroutine has none.

package runtime

import "sync/atomic"

const (
	timeSlice            = 10e6
	shortestMonitorSleep = 50e3
	longestMonitorSleep  = 5e6
)

var monitorStarted uint32

func startMonitor() {
	if atomic.LoadUint32(&monitorStarted) == 0 && atomic.SwapUint32(&monitorStarted, 1) == 0 {
		lock(&sched.lock)
		startThread(monitor, nil, false)
		unlock(&sched.lock)
	}
}

func monitor() {
	sleep := int64(shortestMonitorSleep)
	for {
		sleepThread(sleep)
		sleep = min(sleep+sleep/4, longestMonitorSleep)
		if atomic.LoadInt32(&sched.idleCount) == sched.count {
			continue
		}
		now := nanotime()
		if atomic.LoadUint32(&watcher.isActive) == 0 && needsWatcher() {
			watchForBusyProcessors()
		}
		for _, pp := range processors[:sched.count] {
			if pp.inspect(now) {
				sleep = shortestMonitorSleep
			}
		}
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

// Where the time goes, for package runtime/metrics: pauses, waits for a processor, and classes of CPU time.

package runtime

// pauseTimes are both counted from the decision to stop the world.
type pauseTimes struct {
	stopping, total durations
}

var (
	collectorPauses, otherPauses pauseTimes
	queueTimes                   durations
)

// pauseWorld is withWorldStopped, counted among otherPauses.
func pauseWorld(fn func()) {
	semacquire(&worldSemaphore)
	start := nanotime()
	stopTheWorld()
	otherPauses.stopping.add(nanotime() - start)
	fn()
	otherPauses.total.add(nanotime() - start)
	startTheWorld(sched.count)
	semrelease(&worldSemaphore)
}

// Reading the clock twice costs about as much as a switch, so a goroutine times only one in this many of its wakings.
const wakingsPerSample = 64

// noteWaking comes before gp is queued.
func (self *g) noteWaking(gp *g) {
	if self.wakings++; self.wakings%wakingsPerSample == 1 {
		gp.startQueueTime()
	}
}

func (gp *g) noteRunning() {
	if gp.queuedAt != 0 {
		gp.endQueueTime()
	}
}

//go:noinline
func (gp *g) startQueueTime() { gp.queuedAt = nanotime() }

//go:noinline
func (gp *g) endQueueTime() {
	queueTimes.add(nanotime() - gp.queuedAt)
	gp.queuedAt = 0
}

// cpuClasses divide the time of all processors, in nanoseconds.
type cpuClasses struct {
	paused, assisting, background, releasing, user, idle int64
}

func (c cpuClasses) collecting() int64 { return c.paused + c.assisting + c.background }

var cpuAccount struct {
	lock mutex
	cpuClasses
	// At the last reading.
	elapsed, used, pauseTotal int64
}

// readCPUClasses shares out the time since the last reading. What the kernel charged to the process, less the collector's
// share, counts as the program's own, so the scheduler need not read a clock whenever a processor falls idle.
func readCPUClasses() cpuClasses {
	const clockProcessCPU = 2
	a := &cpuAccount
	lock(&a.lock)
	elapsed, used := nanotime()-startTime, readClock(clockProcessCPU)
	pauseTotal, paused := int64(history.pauseTotal), history.pausedProcessorTime
	now := cpuClasses{paused: paused, assisting: history.assistTime.Load(), background: history.backgroundTime.Load(), releasing: history.releaseTime.Load()}
	worked := now.collecting() + now.releasing - a.collecting() - a.releasing
	available := max((elapsed-a.elapsed)*int64(sched.count)-worked, 0)
	user := min(max(used-a.used-(worked-(paused-a.paused))-(pauseTotal-a.pauseTotal), 0), available)
	now.user, now.idle = a.user+user, a.idle+available-user
	a.cpuClasses = now
	a.elapsed, a.used, a.pauseTotal = elapsed, used, pauseTotal
	classes := a.cpuClasses
	unlock(&a.lock)
	return classes
}

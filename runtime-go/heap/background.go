// The collector's own threads. They have no processor, and work only while one is idle, so they never take a core from
// the program. What needs a goroutine they leave to the next that allocates, or after a while to one of their own.

package runtime

import "sync/atomic"

const (
	backgroundSliceTime = 1e6
	sharingPatience     = 40e3
	starvedSleep        = 50e3
	crowdedSleep        = 500e3
	goroutinePatience   = 1e6
	// As with gc, even a program that allocates little has its garbage collected this often.
	longestRest = 120e9
)

var background struct {
	wakings           uint32 // a futex
	threads           int32
	started, sleepers atomic.Int32

	lock      mutex
	goroutine *g
	isWaiting bool
	isOverdue atomic.Bool
}

// startBackground is called pinned. A small heap is marked sooner than a second thread wakes.
func startBackground() {
	wanted := int32(1)
	if pacer.old > smallHeap {
		wanted = min(sched.count-1, int32(cpuCount-1), int32(min(pacer.old/smallHeap+2, maxProcessors)))
	}
	if background.goroutine == nil {
		background.goroutine, background.isWaiting = spawn(serveCollector, 0, true), true
		background.goroutine.waitReason = "GC worker (idle)"
	}
	for ; background.threads < wanted; background.threads++ {
		lock(&sched.lock)
		startThread(workInBackground, nil, false)
		unlock(&sched.lock)
	}
}

func wakeBackground() {
	if atomic.AddUint32(&background.wakings, 1); background.sleepers.Load() > 0 {
		futexWake(&background.wakings, maxProcessors)
	}
}

//funcval:c fv_prepare_pages
func preparePages()

// The allocator's C sets heap.wantsPrepared to the first, and clears it.
const pagesAreWanted, pagesWereAskedFor = 1, 2

//funcval:inline
func preparePagesIfDue() {
	if atomic.LoadUint32(&heap.wantsPrepared) == pagesAreWanted && atomic.CompareAndSwapUint32(&heap.wantsPrepared, pagesAreWanted, pagesWereAskedFor) {
		wakeBackground()
	}
}

func hasSpareCore(rank int32) bool {
	busy := sched.count - atomic.LoadInt32(&sched.idleCount) - atomic.LoadInt32(&sched.spinning)
	if atomic.LoadUint32(&sched.isStopping) != 0 {
		busy = 1
	}
	return busy+rank <= min(sched.count, int32(cpuCount))
}

func needsGoroutine() bool {
	return hasDueSpecials.Load() || collector.phase.Load() == phaseMarking && wantsPause()
}

func workInBackground() {
	m := newMarker()
	m.rank = background.started.Add(1)
	var neededSince int64
	for {
		seen, now := atomic.LoadUint32(&background.wakings), nanotime()
		if m.rank == 1 && atomic.LoadUint32(&heap.wantsPrepared) != 0 && hasSpareCore(m.rank) {
			preparePages()
			continue
		}
		phase, sleep := collector.phase.Load(), int64(starvedSleep)
		if !needsGoroutine() {
			neededSince = 0
		} else if neededSince == 0 {
			neededSince = now
		} else if now-neededSince >= goroutinePatience && m.rank == 1 {
			neededSince = 0
			readyCollector()
		}
		switch m.deadline = now + backgroundSliceTime; {
		case neededSince != 0 && (phase == phaseResting || phase == phaseMarking && isRoundOver() != 0):
			sleep = goroutinePatience
		case phase == phaseResting || phase != phaseMarking && m.rank > 1:
			sleep = m.rest(now)
		case !hasSpareCore(m.rank):
			sleep = crowdedSleep * int64(m.rank)
		case phase != phaseMarking && m.tidy():
			continue
		case phase == phaseMarking && m.markOnceShared():
			continue
		}
		background.sleepers.Add(1)
		futexWait(&background.wakings, seen, sleep)
		background.sleepers.Add(-1)
	}
}

// markOnceShared waits a little for work. A marker that is asked shares after its present step, and would take the share
// back before a sleeper woke.
func (m *marker) markOnceShared() bool {
	now := nanotime()
	for end := now + sharingPatience; now < end && isRoundOver() == 0; now = nanotime() {
		if m.mark() {
			history.backgroundTime.Add(nanotime() - now)
			return true
		}
		pause(spinPauses)
	}
	return false
}

// rest gives how long to sleep.
func (m *marker) rest(now int64) int64 {
	left := max(history.majorBeganAt, startTime) + longestRest - now
	switch {
	case m.rank > 1:
		return forever
	case hasDueSpecials.Load():
		return goroutinePatience
	case left > 0 && peaks.areWatched.Load():
		return watchPeaks(now)
	case left > 0:
		return left
	case pacer.percent >= 0:
		background.isOverdue.Store(true)
		readyCollector()
	}
	return longestRest
}

func readyCollector() {
	lock(&background.lock)
	if background.isWaiting {
		background.isWaiting = false
		ready(background.goroutine)
	}
	unlock(&background.lock)
}

func serveCollector() {
	getg().drivesCollector = true
	for {
		if background.isOverdue.Swap(false) {
			collectFully()
		}
		for ; needsGoroutine(); yieldBetweenSlices() {
			if wakeFinalizers(); collector.phase.Load() == phaseMarking {
				advance()
			}
		}
		wakeBackground()
		lock(&background.lock)
		background.isWaiting = true
		park("GC worker (idle)", false, &background.lock)
	}
}

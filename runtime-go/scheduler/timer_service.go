// One system goroutine fires the real timers, and goes before all that wait to run. The timers are in several heaps, so that processors do not wait for each other
// to set and stop them, which programs do far more often than a timer fires.

package runtime

import "sync/atomic"

var realTimers [16]struct {
	timerHeap
	_ [64]byte
}

var timerService struct {
	// No timer is due before this, which is 0 if there is none. It is too early once the first has been stopped.
	wakeAt    atomic.Int64
	isStarted atomic.Bool
	isIdle    atomic.Bool
	_         [48]byte

	lock mutex
	g    *g
}

// ownTimers gives the heap for a new timer, which stays there.
func ownTimers() *timerHeap { return &realTimers[getg().m.p.id%len(realTimers)].timerHeap }

func isSooner(when, other int64) bool { return when != 0 && (other == 0 || when < other) }

// wakeBy comes after a heap has published that time. So if the service misses it here, it finds it there.
func wakeBy(when int64) {
	service := &timerService
	for old := service.wakeAt.Load(); isSooner(when, old); old = service.wakeAt.Load() {
		if !service.wakeAt.CompareAndSwap(old, when) {
			continue
		}
		if !service.isStarted.Load() {
			startTimerService()
		}
		if service.isIdle.Load() {
			alertWatcher(when)
		}
	}
}

func startTimerService() {
	if lock(&timerService.lock); timerService.g == nil {
		timerService.g = spawn(serveTimers, 0, true)
		timerService.g.isUrgent = true
		timerService.isIdle.Store(true)
		timerService.isStarted.Store(true)
	}
	unlock(&timerService.lock)
}

// nextTimer gives 0 while the service is awake.
func nextTimer() int64 {
	if !timerService.isIdle.Load() {
		return 0
	}
	return timerService.wakeAt.Load()
}

func wakeTimersIfDue() {
	if when := nextTimer(); when == 0 || when > nanotime() {
		return
	}
	if lock(&timerService.lock); timerService.isIdle.Load() {
		timerService.isIdle.Store(false)
		ready(timerService.g)
	}
	unlock(&timerService.lock)
}

func soonestTimers() (soonest *timerHeap, when int64) {
	for i := range realTimers {
		if first := atomic.LoadInt64(&realTimers[i].first); isSooner(first, when) {
			soonest, when = &realTimers[i].timerHeap, first
		}
	}
	return soonest, when
}

// The clock is read once for each turn, so that a ticker which is always due cannot keep the processor.
func serveTimers() {
	for {
		now := nanotime()
		for h, when := soonestTimers(); h != nil && when <= now; h, when = soonestTimers() {
			lock(&h.lock)
			h.fireFirst(now)
			h.release()
			yieldIfAsked()
		}
		timerService.wakeAt.Store(0)
		_, when := soonestTimers()
		perturb()
		wakeBy(when)
		lock(&timerService.lock)
		timerService.isIdle.Store(true)
		if when = nextTimer(); when != 0 {
			alertWatcher(when)
		}
		park("timer wait", false, &timerService.lock)
	}
}

// hasWatchedTimers needs every goroutine to be at rest.
func hasWatchedTimers() bool {
	for i := range realTimers {
		if realTimers[i].earliestWatched() != 0 {
			return true
		}
	}
	return false
}

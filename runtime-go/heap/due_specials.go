// The goroutines that run finalizers and cleanups.

package runtime

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

// A dueList has goroutines of its own, so that a finalizer which blocks holds up no cleanup. It needs specials.lock.
type dueList struct {
	toDo             *special
	queued, executed atomic.Uint64
	runners          []*g
	waiting          queue
}

var (
	dueFinalizers, dueCleanups dueList
	hasDueSpecials             atomic.Bool // whose goroutines are still to be woken
)

func (l *dueList) add(s *special) {
	s.pushTo(&l.toDo)
	l.queued.Add(1)
	examined.hasQueued = true
}

func (l *dueList) isFinished() bool { return l.executed.Load() == l.queued.Load() }

func wakeFinalizers() {
	if !hasDueSpecials.Load() || !hasDueSpecials.Swap(false) {
		return
	}
	lock(&specials.lock)
	// Finalizers run one at a time, as their documentation promises.
	dueFinalizers.wake(runFinalizers, 1)
	dueCleanups.wake(runCleanups, max(int(sched.count)/processorsPerCleaner, 1))
	unlock(&specials.lock)
}

const processorsPerCleaner, specialsPerRunner = 4, 64

func (l *dueList) wake(run func(), most int) {
	if l.toDo == nil {
		return
	}
	for range min(most, 1+int(l.queued.Load()-l.executed.Load())/specialsPerRunner) {
		if gp := l.waiting.pop(); gp != nil {
			ready(gp)
		} else if len(l.runners) < most {
			l.runners = append(l.runners, spawn(run, 0, true))
			ready(l.runners[len(l.runners)-1])
		}
	}
}

// awaitFinalizers lets those that are due run, unless one blocks or takes long: whoever calls GC often looks for their
// effects next. One yield is too little, since another thread may take them and be stopped by the next collection.
func awaitFinalizers() {
	const patience, interval = 10e6, 20e3
	for end := nanotime() + patience; !(dueFinalizers.isFinished() && dueCleanups.isFinished()) && nanotime() < end; {
		if Gosched(); !dueFinalizers.isAdvancing() && !dueCleanups.isAdvancing() {
			return
		}
		sleepThread(interval)
	}
}

func (l *dueList) isAdvancing() bool {
	var isAnyRunning bool
	lock(&specials.lock)
	for _, runner := range l.runners {
		isAnyRunning = isAnyRunning || runner != getg() && atomic.LoadUint32(&runner.status) != gWaiting
	}
	unlock(&specials.lock)
	return isAnyRunning && !l.isFinished()
}

func runFinalizers() { dueFinalizers.serve("finalizer wait") }
func runCleanups()   { dueCleanups.serve("cleanup wait") }

func (l *dueList) serve(waitReason string) {
	for {
		for l.runOne() {
		}
		// The object's address must not linger where the collector would see it.
		scrub()
		lock(&specials.lock)
		if l.toDo != nil {
			unlock(&specials.lock)
			continue
		}
		l.waiting.push(getg())
		park(waitReason, false, &specials.lock)
	}
}

//go:noinline
func (l *dueList) runOne() bool {
	lock(&specials.lock)
	s := l.toDo
	if s != nil {
		l.toDo = s.next
	}
	unlock(&specials.lock)
	if s != nil {
		raceEvent(raceFinalizing)
		getg().showAsUser(true)
		s.run(s.object)
		getg().showAsUser(false)
		*s = special{}
		l.executed.Add(1)
	}
	return s != nil
}

// await is for the standard library's tests.
func (l *dueList) await(timeout int64) bool {
	for end := nanotime() + timeout; !l.isFinished() && nanotime() < end; {
		Gosched()
	}
	return l.isFinished()
}

//go:linkname syncAwaitCleanups sync_test.runtime_blockUntilEmptyCleanupQueue
func syncAwaitCleanups(timeout int64) bool { return dueCleanups.await(timeout) }

//go:linkname uniqueAwaitCleanups unique.runtime_blockUntilEmptyCleanupQueue
func uniqueAwaitCleanups(timeout int64) bool { return dueCleanups.await(timeout) }

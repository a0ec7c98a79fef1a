// Decides when free pages go back to the system. Those that were in use a moment ago would only be faulted in again, so
// they stay beyond the heap's goal until that peak is forgotten.

package runtime

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

//funcval:c fv_plan_trim
func planTrim()

//funcval:c fv_plan_hollowing
func planHollowing(systemPageSize uintptr, isPressed int32)

//funcval:c fv_hollow_some
func hollowSome() int32

//funcval:c fv_trim_some
func trimSome() int32

const (
	// A peak is remembered for between one and two stretches of so many nanoseconds.
	peakTime     = 500e6
	mostKeptGaps = 16 << 20
)

// They change with collector.lock held.
var peaks struct {
	current, last uintptr // the most bytes in use, in this stretch and the one before
	since         int64
	retakenBefore uintptr
	areWatched    atomic.Bool // by the first background thread, which forgets them if no collection does
}

// notePeak comes at the end of marking, when the most pages are in use.
func notePeak() {
	retaken := heap.retaken - peaks.retakenBefore
	if peaks.retakenBefore += retaken; collector.isForced {
		peaks.current, peaks.last = 0, 0
		return
	}
	agePeaks(nanotime())
	needed := less(heap.inSpans, heap.hollow)
	// The gaps between large objects are needed too, which shows when they are faulted in again.
	if retaken != 0 {
		most := max(needed, heap.residentGoal) + mostKeptGaps
		needed = max(needed, min(max(heap.residentGoal, heap.recentNeed)+retaken, most))
	}
	peaks.current = max(peaks.current, needed)
}

func agePeaks(now int64) (haveAged bool) {
	if haveAged = now-peaks.since >= peakTime; haveAged {
		peaks.current, peaks.last, peaks.since = 0, peaks.current, now
	}
	return haveAged
}

func setRecentNeed() {
	heap.recentNeed = min(max(peaks.current, peaks.last), less(roomUnderLimit(), stackMemory.Load()))
	if heap.recentNeed > heap.residentGoal && !peaks.areWatched.Swap(true) {
		wakeBackground()
	}
}

// watchPeaks takes one step between collections, and gives the time until the next.
func watchPeaks(now int64) (wait int64) {
	if !tryLock(&collector.lock) {
		return crowdedSleep
	}
	if agePeaks(now) {
		setRecentNeed()
		planTrim()
	}
	if !releaseSome() {
		peaks.areWatched.Store(heap.recentNeed > heap.residentGoal)
		wait = peaks.since + peakTime - now
	}
	unlock(&collector.lock)
	return wait
}

func planRelease() {
	planTrim()
	var isPressed int32
	if collector.isForced || heap.inSpans > uintptr(pacer.memoryLimit)/4*3 {
		isPressed = 1
	}
	planHollowing(pageSize, isPressed)
}

func releaseSome() (hasMore bool) {
	start := nanotime()
	// A marker would take a stack that is held for one that is being scanned.
	phase := collector.phase.Load()
	hasMore = phase != phaseMarking && shrinkSomeStacks() || trimSome() != 0 || phase != phaseSweeping && hollowSome() != 0
	history.releaseTime.Add(nanotime() - start)
	return hasMore
}

//go:linkname freeOSMemory runtime/debug.freeOSMemory
func freeOSMemory() {
	GC()
	for hasMore, isFirst := true, true; hasMore; isFirst = false {
		lock(&collector.lock)
		goal, need := heap.residentGoal, heap.recentNeed
		if heap.residentGoal, heap.recentNeed = 0, 0; isFirst {
			planRelease()
		}
		hasMore = releaseSome()
		heap.residentGoal, heap.recentNeed = goal, need
		unlock(&collector.lock)
	}
}

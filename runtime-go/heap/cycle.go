// The phases of a collection, and who advances them. All work is done in short slices: by threads in the background while
// a processor is idle, and by the goroutines that allocate whenever the collector is behind. docs/collector.md has the design.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

//funcval:c fv_empty_cache
func emptyCache(cache unsafe.Pointer)

//funcval:c fv_start_sweep
func startSweep()

//funcval:c fv_sweep_some
func sweepSpans(poisons int32) int32

// The outcomes of sweepSome, as runtime-c/heap/heap.h has them. The third is that only others are still at work.
const sweepIsOver, sweptSome = 0, 1

func sweepSome() int32 { return sweepSpans(int32(min(pacer.stressInterval, 1))) }

const (
	phaseResting   = iota
	phaseMarking   // begins and ends with the world stopped
	phaseExamining // finalizers, weak pointers and the like learn whether their objects are dead
	phaseSweeping
	phaseReleasing // memory goes back to the system
)

const (
	// A goroutine works for the collector for so many nanoseconds at a time.
	sliceTime = 100e3
	// After marking, it does so once for this many bytes that are allocated.
	bytesPerSlice = 64 << 10
)

var collector struct {
	phase   atomic.Uint32
	trigger atomic.Uintptr // the collector wants a turn when so many bytes have ever been allocated
	lock    mutex          // held in each pause, and for each slice after marking

	isPausing                atomic.Bool
	isMinor, isForced        bool
	majorsBegun, majorsEnded atomic.Uint32
	poolCleanup              func()
}

func allocatedBytes() uintptr { return atomic.LoadUintptr(&heap.allocatedBytes) }

// collectIfDue comes before an allocation, which may be of extra bytes more than usual.
func collectIfDue(extra uintptr) {
	if allocatedBytes()+extra >= collector.trigger.Load() && getg().m.locks == 0 {
		assist(extra)
	}
}

// assist does a slice of work if one is due. A large allocation pays for all of its size, up to the end of a collection.
func assist(extra uintptr) {
	for cycles := history.cycles.Load(); ; {
		phase, hasMarked := collector.phase.Load(), history.cycles.Load() != cycles
		switch {
		case phase == phaseResting && !hasMarked && isCollectionDue(extra):
			pauseToMark(false, extra)
		case phase == phaseResting, phase == phaseReleasing && (hasMarked || extra > bytesPerSlice && !isCollectionDue(extra)), phase == phaseMarking && !isMarkingBehind(extra):
			return
		default:
			advance()
		}
		// The first slice after marking often finishes a small collection.
		if extra < bytesPerSlice && (phase > phaseMarking || collector.phase.Load() <= phaseMarking) {
			return
		}
	}
}

// advance does the next slice of the collection that is under way, on a goroutine.
func advance() {
	if collector.phase.Load() == phaseMarking && wantsPause() {
		pauseToMark(false, 0)
	} else {
		workOnSlice()
	}
}

// workOnSlice never blocks.
func workOnSlice() {
	mp := pin()
	traceEvent(tracedAssistBegin, mp.current, "")
	callOnStackOf(mp.system, workForSlice)
	traceEvent(tracedAssistEnd, mp.current, "")
	unpin()
	wakeFinalizers()
}

func (pp *p) ownMarker() *marker {
	if pp.marker == nil {
		pp.marker = newMarker()
	}
	return pp.marker
}

func workForSlice() {
	m, start := getg().m.p.ownMarker(), nanotime()
	m.deadline = start + sliceTime
	if collector.phase.Load() == phaseMarking {
		markOrWait(m)
		history.assistTime.Add(nanotime() - start)
	} else if !m.sweepToDeadline() && !m.tidy() {
		leaveTidying()
	} else if collector.phase.Load() != phaseResting {
		wakeBackground()
	}
}

// GC collects garbage now. All the registers of a preempted goroutine count as pointers, and this one's hold its caller's
// dead values and what the collector last looked at. So it yields only by calls, whose frame maps leave those out.
func GC() {
	// With gc the caller blocks, so a goroutine that has only to end does so first, and lets go of what it holds.
	Gosched()
	self := getg()
	self.drivesCollector = true
	scrub()
	collectFully()
	awaitFinalizers()
	scrub()
	self.drivesCollector = false
}

// collectFully returns after a major collection that began later than the call.
func collectFully() {
	for begun := collector.majorsBegun.Load(); int32(collector.majorsEnded.Load()-begun) <= 0; yieldBetweenSlices() {
		if collector.phase.Load() == phaseResting {
			pauseToMark(true, 0)
		} else {
			advance()
		}
	}
	wakeFinalizers()
}

func yieldBetweenSlices() {
	if atomic.LoadUint32(&getg().preempt) != 0 {
		Gosched()
	}
}

// pauseToMark begins a collection or its next round, unless another goroutine has just done so.
func pauseToMark(isForced bool, extra uintptr) {
	if collector.isPausing.Swap(true) {
		Gosched()
		return
	}
	semacquire(&worldSemaphore)
	phase := collector.phase.Load()
	if phase == phaseResting && (isForced || isCollectionDue(extra)) || phase == phaseMarking && wantsPause() {
		pin()
		startBackground()
		unpin()
		start := nanotime()
		stopTheWorld()
		self := getg()
		traceEvent(tracedPauseBegin, self, "GC mark termination")
		collectorPauses.stopping.add(nanotime() - start)
		if lock(&collector.lock); phase == phaseResting {
			beginCycle(isForced, start)
			traceEvent(tracedCycleBegin, self, "")
		}
		callOnStackOf(self.m.system, markInPause)
		if recordPause(start); collector.phase.Load() != phaseMarking {
			traceEvent(tracedCycleEnd, self, "")
		}
		traceEvent(tracedPauseEnd, self, "")
		unlock(&collector.lock)
		startTheWorld(sched.count)
		if collector.phase.Load() == phaseMarking {
			wakeBackground()
		}
		self.shrinkOwnStack()
	}
	collector.isPausing.Store(false)
	semrelease(&worldSemaphore)
}

func beginCycle(isForced bool, now int64) {
	collector.isMinor, collector.isForced = pacer.nextIsMinor && !isForced, isForced
	if heap.sticky, heap.spared = 0, 0; collector.isMinor {
		heap.sticky = ^uint64(0)
	} else {
		collector.majorsBegun.Add(1)
		forgetUnpinned()
	}
	if collector.poolCleanup != nil && isPoolCleanupDue() {
		collector.poolCleanup()
	}
	recordStart(now)
	marking.rounds = 0
	collector.trigger.Store(0)
	collector.phase.Store(phaseMarking)
}

// endMarking runs with the world stopped.
func (m *marker) endMarking() {
	if pacer.checksMarks {
		m.checkStacks()
		checkHeap()
	}
	for _, pp := range processors[:sched.everMade] {
		emptyCache(pp.cache)
	}
	forgetUnpinned()
	startSweep()
	beginExamining()
	pacer.allocatedAtEnd = allocatedBytes()
	notePeak()
	recordEndOfMarking()
	collector.phase.Store(phaseExamining)
}

// tidy works on the phases after marking until the deadline. It gives false if another thread is at it.
func (m *marker) tidy() bool {
	if !tryLock(&collector.lock) {
		return false
	}
	for m.tidySome() && nanotime() < m.deadline {
		perturb()
	}
	unlock(&collector.lock)
	return true
}

// leaveTidying is for a goroutine that finds another thread at it. The next collection has to wait for that one.
func leaveTidying() {
	trigger := collector.trigger.Load()
	if collector.phase.Load() == phaseReleasing && !isCollectionDue(bytesPerSlice) {
		collector.trigger.CompareAndSwap(trigger, allocatedBytes()+bytesPerSlice)
	} else {
		yieldThread()
	}
}

// sweepToDeadline tells whether there may be more to sweep. It needs no lock, as the caller has a processor, so no pause
// comes meanwhile. It leaves the work to a thread that is tidying, unless that is falling behind.
func (m *marker) sweepToDeadline() bool {
	isLeft := atomic.LoadUint32(&collector.lock.state) != unlocked && allocatedBytes()-pacer.allocatedAtEnd < headroom()/16 && !toss()
	for trigger := collector.trigger.Load(); !isLeft && collector.phase.Load() == phaseSweeping && sweepSome() == sweptSome; {
		if nanotime() >= m.deadline {
			collector.trigger.CompareAndSwap(trigger, allocatedBytes()+bytesPerSlice)
			return true
		}
	}
	return false
}

// tidySome tells whether there is more to do.
func (m *marker) tidySome() bool {
	switch collector.phase.Load() {
	case phaseExamining:
		if !m.examineSome() {
			if pacer.checksMarks && examined.hasMarked {
				checkHeap()
			}
			// The reader of a weak pointer may be looking at marks.
			lock(&specials.lock)
			collector.phase.Store(phaseSweeping)
			unlock(&specials.lock)
		}
	case phaseSweeping:
		if outcome := sweepSome(); outcome == sweepIsOver {
			endSweep()
		} else if outcome != sweptSome {
			return false
		}
	case phaseReleasing:
		// What is left waits for the end of the next collection.
		if !releaseSome() || isCollectionDue(0) {
			collector.trigger.Store(pacer.startAt)
			collector.phase.Store(phaseResting)
			return false
		}
	default:
		return false
	}
	collector.trigger.Store(allocatedBytes() + bytesPerSlice)
	return true
}

func endSweep() {
	learnFromCycle()
	printCycle()
	// Programs tune the collector from a finalizer, which must therefore see the new goal.
	if examined.hasQueued {
		examined.hasQueued = false
		hasDueSpecials.Store(true)
	}
	collector.phase.Store(phaseReleasing)
	if !collector.isMinor {
		planRelease()
		planShrinking()
		collector.majorsEnded.Add(1)
	}
}

//go:linkname registerPoolCleanup sync.runtime_registerPoolCleanup
func registerPoolCleanup(cleanup func()) { collector.poolCleanup = cleanup }

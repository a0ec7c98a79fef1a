// Decides when to collect, whether in full, and how fast marking must go. Its clock is the number of bytes ever allocated.

package runtime

import (
	"internal/strconv"
	"sync/atomic"
	_ "unsafe" // for go:linkname
)

const (
	smallHeap = 4 << 20
	// Each processor holds runs of free objects, which count as allocated, and each makes a pause longer.
	roomPerProcessor = 1 << 20
	noLimit          = 1<<63 - 1
	// Minor collections are so far apart that they cost about one unit of effort for this many bytes.
	bytesPerMinorEffort = 512
)

type cycleCost struct {
	effort, allocated uintptr
	helped            float64 // the share of the marking that was done in the background
}

// The pacer changes with collector.lock held.
var pacer struct {
	percent                    int32
	memoryLimit                int64
	stressInterval             uintptr
	stopsTheWorld, checksMarks bool

	live        uintptr // after the last major collection
	old         uintptr // after the last of either kind
	goal        uintptr // the heap is to stay below this
	globalsSize uintptr
	stacksSize  atomic.Uintptr // in use, when each was last scanned

	nextIsMinor     bool
	startAt, runway uintptr
	beganAt         uintptr
	expected        uintptr // the effort of the collection under way
	survival        float64 // the share of the young objects that outlived the last one

	allocatedAtEnd, allocatedAtLastEnd uintptr // of marking
	poolsCleanedAt                     uintptr
	minor, major                       cycleCost // the last of each, with what was allocated while it marked
	sinceMajor                         cycleCost // that one and the minor ones after it, with all that was allocated
	majorsInARow, backoff              int
}

func initCollector() {
	pacer.percent, pacer.memoryLimit = 100, parseMemoryLimit(getenv("GOMEMLIMIT"))
	if percent, err := strconv.Atoi(getenv("GOGC")); err == nil {
		pacer.percent = int32(percent)
	} else if getenv("GOGC") == "off" {
		pacer.percent = -1
	}
	pacer.stressInterval = uintptr(max(debugNumber("gcstress", 0), 0))
	pacer.stopsTheWorld, pacer.checksMarks = debugNumber("gcstoptheworld", 0) != 0, debugNumber("gccheckmark", 0) != 0
	history.isTraced = debugNumber("gctrace", 0) != 0
	planFirstCycle()
}

func planFirstCycle() {
	planNextCycle()
	collector.trigger.Store(pacer.startAt)
}

func parseMemoryLimit(text string) int64 {
	if text == "" || text == "off" {
		return noLimit
	}
	shift := 0
	for i, unit := range [...]string{"TiB", "GiB", "MiB", "KiB", "B"} {
		if n := len(text) - len(unit); n > 0 && text[n:] == unit {
			text, shift = text[:n], 10*(4-i)
			break
		}
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 || count > noLimit>>shift {
		fatal("malformed GOMEMLIMIT; see `go doc runtime/debug.SetMemoryLimit`")
	}
	return int64(count) << shift
}

func less(a, b uintptr) uintptr { return a - min(a, b) }

func smallestHeapGoal() uintptr { return max(smallHeap, uintptr(sched.count)*roomPerProcessor) }

func roomUnderLimit() uintptr { return uintptr(pacer.memoryLimit) / 100 * 95 }

func setHeapGoal() {
	live := pacer.live
	goal := uintptr(noLimit)
	if percent := uintptr(pacer.percent); pacer.percent >= 0 {
		// gc takes what was allocated while it marked to be alive. A small heap needs that room, or it is marked too often.
		counted := live + min(2*pacer.major.allocated, live/4, smallHeap/2)
		goal = max(counted+(counted+pacer.globalsSize+pacer.stacksSize.Load())/100*percent, smallestHeapGoal()/100*percent)
	}
	// Even beyond the limit, the program gets to allocate a little between collections.
	room := roomUnderLimit()
	pacer.goal = max(min(goal, less(room, stackMemory.Load())), live+live/16+64<<10)
	heap.residentGoal = max(min(pacer.goal+pacer.goal/8, room), pacer.goal)
	setRecentNeed()
}

// headroom is what gc would allocate between two collections.
func headroom() uintptr { return pacer.goal - pacer.live }

func planNextCycle() {
	setHeapGoal()
	room := max(less(pacer.goal, pacer.old), headroom()/8)
	last, nursery := pacer.major, room
	if pacer.nextIsMinor {
		last, nursery = pacer.minor, max(smallestHeapGoal(), headroom()/8, pacer.minor.effort*bytesPerMinorEffort)
	}
	// A long runway lets idle cores do the work. Without them it only means more to scan again.
	runway := room / 3
	if last.helped > 0.2 {
		runway = min(max(uintptr(1.5*float64(last.allocated)/last.helped), room/8), room/8*7)
	} else if last.allocated == 0 {
		runway = room / 16
	}
	start := min(nursery, room-runway/8*7)
	if pacer.stopsTheWorld {
		start = room
	} else if pacer.stressInterval != 0 {
		start = max(pacer.stressInterval, pacer.old/16)
	}
	pacer.startAt, pacer.runway = pacer.allocatedAtEnd+start, max(runway, less(room, start))
}

func isCollectionDue(extra uintptr) bool { return allocatedBytes()+extra >= pacer.startAt }

// beginPacing gives the effort that the collection is likely to take, of which its roots are a part.
func beginPacing(roots uintptr) uintptr {
	const bytesPerObject = 48
	pacer.beganAt = allocatedBytes()
	switch young := pacer.beganAt - pacer.allocatedAtEnd; {
	case collector.isMinor:
		pacer.expected = max(roots, pacer.minor.effort)
	case pacer.live == 0:
		pacer.expected = roots + young/bytesPerObject/4
	default:
		growth := float64(pacer.old+uintptr(float64(young)*pacer.survival)) / float64(pacer.live)
		pacer.expected = max(roots, uintptr(float64(pacer.major.effort)*growth))
	}
	return pacer.expected
}

// allowedBy gives how far allocation may have got, for this much marking. However wrong the estimate, it hardly passes
// the end of the runway.
func allowedBy(effort uintptr) uintptr {
	progress := float64(effort) / float64(pacer.expected+1)
	share := 0.1 + 0.7*progress
	if progress > 1 {
		share = 1.1 - 0.3/progress
	}
	return pacer.beganAt + uintptr(float64(min(pacer.runway, maxAlloc))*share) + effort
}

// isPoolCleanupDue empties a sync.Pool no more often than gc would.
func isPoolCleanupDue() bool {
	if collector.isMinor && allocatedBytes()-pacer.poolsCleanedAt < headroom()/4*3 {
		return false
	}
	pacer.poolsCleanedAt = allocatedBytes()
	return true
}

// learnFromCycle comes after the sweep.
func learnFromCycle() {
	cost := cycleCost{marking.effort.Load(), pacer.allocatedAtEnd - pacer.beganAt, backgroundShare()}
	young, old := pacer.allocatedAtEnd-pacer.allocatedAtLastEnd, pacer.allocatedAtEnd-heap.freedBytes
	pacer.survival = float64(less(old, pacer.old)) / float64(young+1)
	pacer.allocatedAtLastEnd, pacer.old = pacer.allocatedAtEnd, old
	if collector.isMinor {
		pacer.minor, pacer.nextIsMinor = cost, isAnotherMinorWorthwhile(cycleCost{effort: cost.effort, allocated: young})
	} else {
		pacer.major, pacer.sinceMajor, pacer.live = cost, cycleCost{effort: cost.effort}, less(old, examined.deadBytes+floatingGarbage(cost, old))
		// In a heap that is growing, a minor collection would only mark what the next major one marks again.
		pacer.nextIsMinor = pacer.survival < 0.25 && pacer.majorsInARow == 0
		pacer.majorsInARow = max(pacer.majorsInARow-1, 0)
	}
	if pacer.stressInterval != 0 {
		pacer.nextIsMinor = history.cycles.Load()%4 != 0
	}
	pacer.nextIsMinor = pacer.nextIsMinor && !pacer.stopsTheWorld
	planNextCycle()
	if pacer.goal+stackMemory.Load() > uintptr(pacer.memoryLimit) && pacer.memoryLimit != noLimit {
		history.lastOverLimit = history.cycles.Load()
	}
}

// floatingGarbage estimates how much died while it was being marked. What the later rounds marked is mostly new, and the
// heap's growth shows how much of that has taken the place of something else.
func floatingGarbage(cost cycleCost, marked uintptr) uintptr {
	effort := less(cost.effort, cardEffort())
	late := uintptr(float64(marked) * float64(less(effort, marking.firstEffort)) / float64(effort+1))
	replacing := less(min(late, cost.allocated), uintptr(pacer.survival*float64(cost.allocated)))
	// The estimate is rough, and one that is too high brings needless collections.
	return min(less(replacing, marked/8), marked/2)
}

func (c cycleCost) rate() float64 { return float64(c.effort) / float64(c.allocated+1) }

// isAnotherMinorWorthwhile holds while the last one lowered the mean cost of a byte. Old garbage does not wait for ever.
func isAnotherMinorWorthwhile(last cycleCost) bool {
	const mostHeadrooms, longestBackoff, mostPromoted = 8, 7, 128
	pacer.sinceMajor.effort += last.effort
	pacer.sinceMajor.allocated += last.allocated
	room := less(pacer.goal, pacer.old)
	couldWaitLonger := last.allocated < room/2
	if !couldWaitLonger && (pacer.survival > 0.45 || last.rate() > (cycleCost{effort: pacer.major.effort, allocated: headroom()}).rate()) {
		pacer.majorsInARow, pacer.backoff = pacer.backoff, min(2*pacer.backoff+1, longestBackoff)
		return false
	}
	if !couldWaitLonger {
		pacer.backoff = 0
	}
	// Those may hold descriptors, which must not wait much longer than they would with gc.
	if examined.promoted > mostPromoted && pacer.sinceMajor.allocated >= headroom() {
		return false
	}
	isCheap := couldWaitLonger || last.rate() <= pacer.sinceMajor.rate()
	return isCheap && room > headroom()/5*2 && pacer.sinceMajor.allocated/mostHeadrooms < headroom()
}

// changePace takes effect at once, unless marking has begun.
func changePace(change func()) {
	pauseWorld(func() {
		lock(&collector.lock)
		change()
		if phase := collector.phase.Load(); phase == phaseResting || phase == phaseReleasing {
			// Minor collections cannot bring the heap down to a lower goal.
			goal := pacer.goal
			setHeapGoal()
			pacer.nextIsMinor = pacer.nextIsMinor && pacer.goal >= goal
			planNextCycle()
			if phase == phaseResting {
				collector.trigger.Store(pacer.startAt)
			}
		} else {
			setHeapGoal()
		}
		unlock(&collector.lock)
	})
}

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) (old int32) {
	changePace(func() { old, pacer.percent = pacer.percent, max(percent, -1) })
	// As with gc, no collection is under way once they are turned off.
	for percent < 0 && collector.phase.Load() != phaseResting && pacer.memoryLimit == noLimit && pacer.percent < 0 {
		advance()
	}
	return old
}

//go:linkname setMemoryLimit runtime/debug.setMemoryLimit
func setMemoryLimit(limit int64) (old int64) {
	changePace(func() {
		if old = pacer.memoryLimit; limit >= 0 {
			pacer.memoryLimit = limit
		}
	})
	return old
}

// Marking goes in rounds. Each starts with the world stopped, from the cards that have become dirty and the stacks of the
// goroutines that have run, and goes on beside the program. Marking is over when a round ends within its own pause.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

type root struct {
	address unsafe.Pointer
	layout  *layout
}

//funcval:c fv_root_table
func rootTable() *root

//funcval:c fv_root_table_size
func rootTableSize() uintptr

// globalRoots are the variables that can hold pointers.
func globalRoots() []root {
	return unsafe.Slice(rootTable(), rootTableSize()/unsafe.Sizeof(root{}))
}

//funcval:c fv_map_globals
func mapGlobals() uintptr

//funcval:c fv_harvest_cards
func harvestCards(isFirstRound int32) uintptr

//funcval:c fv_exposed_cards
func exposedCards() uintptr

//funcval:c fv_settle_cache
func settleCache(cache unsafe.Pointer)

//funcval:c fv_new_marker
func newNativeMarker() uintptr

//funcval:c fv_open_round
func openRound()

//funcval:c fv_is_round_over
func isRoundOver() int32

//funcval:c fv_enter_round
func enterRound(marker uintptr) int32

//funcval:c fv_leave_round
func leaveRound(marker uintptr, hasStacks int32)

//funcval:c fv_mark_some
func markSome(marker uintptr) uintptr

//funcval:c fv_card_effort
func cardEffort() uintptr

//funcval:c fv_mark_range
func markRange(marker, low, high uintptr)

//funcval:c fv_mark_children
func markChildren(marker, address uintptr)

//funcval:c fv_is_marked
func isMarked(address uintptr) int32

// Efforts are in units of about one small object, or 10 ns. Times are in nanoseconds.
const (
	effortPerCard  = 8
	effortPerStack = 60
	// A pause tries to finish its round only if it expects no more than this.
	mostEffortInPause = 40_000
	finishingTime     = 500e3
	// Otherwise it has only the time to scan the stacks of the busiest goroutines, which would never be still later.
	startingTime = 60e3

	firstThrottledRound, usualRounds = 3, 6
	largeHeap, manyProcessors        = 128 << 20, 8
)

// If the program makes work about as fast as it is done, marking goes on in pauses, with short gaps between them. Each
// round that leaves nearly as much as it had moves on to the next of these. The first is for a program that runs freely.
var throttles = [...]struct{ pause, gap int64 }{{pause: 1e6}, {1e6, 200e3}, {2e6, 50e3}, {8e6, 50e3}, {32e6, 50e3}, {noLimit / 2, 0}}

// A marker belongs to a processor or to a background thread, and is outside the heap.
type marker struct {
	native     uintptr
	deadline   int64
	rank       int32 // of a background thread, from 1
	isChecking bool
	sites      [512]callSite
}

var marking struct {
	rounds      int // in this collection
	throttle    int // an index of throttles
	pausedUntil int64

	expected        uintptr // the effort of this round
	allocatedBefore uintptr // when it began
	effortBefore    uintptr
	firstEffort     uintptr // of the first round
	bytesPerEffort  float64 // what the program may allocate for the round to take half as much as the one before

	_      [64]byte
	effort atomic.Uintptr // in this collection
}

func newMarker() *marker {
	m := (*marker)(permanent(unsafe.Sizeof(marker{})))
	m.native = newNativeMarker()
	return m
}

func wantsPause() bool {
	return isRoundOver() != 0 || marking.throttle > 0 && nanotime() >= marking.pausedUntil+throttles[marking.throttle].gap
}

// isMarkingBehind keeps the collection within its runway, and makes each round shorter than the last.
func isMarkingBehind(extra uintptr) bool {
	allocated, effort := allocatedBytes()+extra, marking.effort.Load()
	if wantsPause() || allocated > allowedBy(effort) {
		return true
	}
	allowed := float64(effort-marking.effortBefore)*marking.bytesPerEffort + 2*bytesPerSlice
	return marking.rounds > 1 && float64(allocated-marking.allocatedBefore) > allowed
}

func beginRound() {
	for _, pp := range processors[:sched.everMade] {
		settleCache(pp.cache)
	}
	pacer.globalsSize = mapGlobals()
	markSampledLabels()
	var isFirst int32
	if marking.rounds == 0 {
		isFirst = 1
	}
	expected := harvestCards(isFirst)*effortPerCard + harvestStacks(isFirst != 0 && !collector.isMinor)*effortPerStack + 1
	if marking.rounds++; marking.rounds == 1 {
		marking.effort.Store(0)
		expected, marking.firstEffort = beginPacing(expected), noLimit
	} else if marking.rounds == 2 {
		marking.firstEffort = marking.effort.Load()
	}
	switch {
	case (marking.rounds > 1 || collector.isMinor) && exposedCards()*effortPerCard > max(expected/2, mostEffortInPause):
		// No later round would be much shorter.
		marking.throttle = len(throttles) - 1
	case marking.rounds < firstThrottledRound, sched.count > manyProcessors && marking.rounds <= usualRounds:
		marking.throttle = 0
	case expected > max(marking.expected/4*3, mostEffortInPause) || toss():
		marking.throttle = min(marking.throttle+1, len(throttles)-1)
	}
	marking.bytesPerEffort = max(float64(allocatedBytes()-marking.allocatedBefore)/2/float64(expected), 1)
	marking.expected, marking.allocatedBefore, marking.effortBefore = expected, allocatedBytes(), marking.effort.Load()
	openRound()
}

// markInPause runs on the system stack.
func markInPause() {
	mp := getg().m
	m := mp.p.ownMarker()
	if isRoundOver() == 0 {
		m.deadline = nanotime() + throttles[marking.throttle].pause
		m.markToDeadline()
	}
	if isRoundOver() != 0 {
		beginRound()
		for enterRound(m.native) == 0 && isRoundOver() == 0 {
			pause(spinPauses)
		}
		budget := pauseBudget()
		if isRoundOver() == 0 {
			marking.effort.Add(m.scanStack(mp.current))
			for m.deadline = nanotime() + startingTime; budget == 0 && atomic.LoadUintptr(&toScan.next) != 0 && nanotime() < m.deadline; {
				marking.effort.Add(m.scanSomeStacks())
			}
			leaveRound(m.native, hasStacksToScan())
		}
		m.deadline = nanotime() + budget
		if m.markToDeadline(); isRoundOver() != 0 {
			m.endMarking()
		}
	}
	// Another marker may be at its stack, which must not change meanwhile.
	mp.admit(mp.current)
	marking.pausedUntil = nanotime()
}

// pauseBudget is the time in which to finish the round, or 0. It grows with the rounds, so that marking ends on the slowest machine.
func pauseBudget() int64 {
	eighths := 8 << min(marking.rounds/usualRounds, 20)
	// Another round costs little beside the marking of a large heap, or beside keeping many processors waiting.
	if (pacer.old > largeHeap || sched.count > manyProcessors) && marking.rounds < usualRounds {
		eighths = 2
	}
	switch {
	case pacer.stopsTheWorld:
		wakeBackground()
		return noLimit / 2
	case pacer.stressInterval != 0 && marking.rounds == 1 && history.cycles.Load()%3 == 0, marking.rounds < 4 && toss():
		return -1
	case marking.throttle > 0:
		return max(throttles[marking.throttle].pause, finishingTime/8*int64(eighths))
	case marking.expected <= mostEffortInPause/8*uintptr(eighths):
		return finishingTime / 8 * int64(eighths)
	}
	return 0
}

func (m *marker) markToDeadline() {
	for isRoundOver() == 0 && nanotime() < m.deadline {
		if !m.mark() {
			pause(spinPauses)
		}
	}
}

// markOrWait waits only if the runway is used up. The work may all be in the hands of others, as for a linked list.
func markOrWait(m *marker) {
	if !m.mark() {
		if allocatedBytes() > pacer.beganAt+pacer.runway {
			m.markToDeadline()
		}
		yieldThread()
	}
}

// mark works until the deadline, and tells whether it found anything to do.
func (m *marker) mark() (hasWorked bool) {
	if enterRound(m.native) == 0 {
		return false
	}
	for {
		effort := m.scanSomeStacks() + markSome(m.native)
		if effort == 0 {
			break
		}
		marking.effort.Add(effort)
		perturb()
		if hasWorked = true; nanotime() >= m.deadline || m.rank != 0 && !hasSpareCore(m.rank) {
			break
		}
	}
	leaveRound(m.native, hasStacksToScan())
	return hasWorked
}

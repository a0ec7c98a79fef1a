// What the collector has done and how long that took, for the statistics and for GODEBUG=gctrace=1.

package runtime

import "sync/atomic"

var history struct {
	cycles        atomic.Uint32
	forcedCycles  uint32
	lastOverLimit uint32 // the last cycle after which the goal had to exceed the memory limit
	isTraced      bool

	// A cycle's pauses count as one here.
	pauses, pauseEnds                       [256]uint64
	pauseTotal                              uint64
	pausedProcessorTime                     int64
	assistTime, backgroundTime, releaseTime atomic.Int64

	beganAt, majorBeganAt          int64
	paused, lastPause, markedUntil int64 // in this cycle
	assistBefore, backgroundBefore int64
	heapAtStart, heapAtEnd, goal   uintptr
}

func heapBytes() uintptr { return allocatedBytes() - atomic.LoadUintptr(&heap.freedBytes) }

func recordStart(now int64) {
	if history.beganAt, history.paused = now, 0; !collector.isMinor {
		history.majorBeganAt = now
	}
	history.assistBefore, history.backgroundBefore = history.assistTime.Load(), history.backgroundTime.Load()
	history.heapAtStart, history.goal = heapBytes(), pacer.goal
}

func recordEndOfMarking() {
	if history.cycles.Add(1); collector.isForced {
		history.forcedCycles++
	}
	history.heapAtEnd = heapBytes()
}

// recordPause comes just before the world starts again.
func recordPause(start int64) {
	now := nanotime()
	pause := now - start
	collectorPauses.total.add(pause)
	history.paused, history.lastPause, history.markedUntil = history.paused+pause, pause, now
	history.pausedProcessorTime += pause * int64(sched.count)
	if collector.phase.Load() != phaseMarking {
		slot := uint8(history.cycles.Load() - 1)
		history.pauses[slot], history.pauseEnds[slot] = uint64(history.paused), uint64(readClock(clockRealtime))
		history.pauseTotal += uint64(history.paused)
	}
}

// backgroundShare is of the time that marking took in this cycle, outside its pauses.
func backgroundShare() float64 {
	assisting, helped := history.assistTime.Load()-history.assistBefore, history.backgroundTime.Load()-history.backgroundBefore
	return float64(helped) / float64(assisting+helped+1)
}

// collectorShare is of the time of all processors.
func collectorShare() float64 {
	spent := history.pausedProcessorTime + history.assistTime.Load() + history.backgroundTime.Load()
	return min(float64(spent)/float64((nanotime()-startTime)*int64(sched.count)), 1)
}

func printThousandths(nanoseconds, unit int64, suffix string) {
	n := nanoseconds / (unit / 1000)
	print(n/1000, ".", n/100%10, n/10%10, n%10, suffix)
}

// printCycle has gc's format. Its first pause stands for all but the last.
func printCycle() {
	const millisecond, second, megabyte = 1e6, 1e9, 1 << 20
	if !history.isTraced {
		return
	}
	h, count := &history, int64(sched.count)
	printlock()
	print("gc ", h.cycles.Load(), " @")
	printThousandths(h.beganAt-startTime, second, "s ")
	print(int(100*collectorShare()), "%: ")
	printThousandths(h.paused-h.lastPause, millisecond, "+")
	printThousandths(max(h.markedUntil-h.beganAt-h.paused, 0), millisecond, "+")
	printThousandths(h.lastPause, millisecond, " ms clock, ")
	printThousandths((h.paused-h.lastPause)*count, millisecond, "+")
	printThousandths(h.assistTime.Load()-h.assistBefore, millisecond, "/0/")
	printThousandths(h.backgroundTime.Load()-h.backgroundBefore, millisecond, "+")
	printThousandths(h.lastPause*count, millisecond, " ms cpu, ")
	print(h.heapAtStart/megabyte, "->", h.heapAtEnd/megabyte, "->", pacer.old/megabyte, " MB, ", h.goal/megabyte, " MB goal, ")
	print(pacer.stacksSize.Load()/megabyte, " MB stacks, ", pacer.globalsSize/megabyte, " MB globals, ", count, " P")
	if collector.isForced {
		print(" (forced)")
	} else if collector.isMinor {
		print(" (minor)")
	}
	print("\n")
	printunlock()
}

// Runs the collector: decides when, stops the world, and hands the roots to runtime-c/heap/mark.c.

package runtime

import (
	"internal/strconv"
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

//funcval:c fv_mark_globals
func markGlobals(roots *root, count int, helpers int32) uintptr

//funcval:c fv_mark_range
func markRange(low, high uintptr)

//funcval:c fv_mark_object
func markObject(address uintptr)

//funcval:c fv_mark_children
func markChildren(address uintptr)

//funcval:c fv_mark_finish
func finishMarking()

//funcval:c fv_is_marked
func isMarked(address uintptr) int32

//funcval:c fv_mark_helper
func markForever()

//funcval:c fv_empty_cache
func emptyCache(cache unsafe.Pointer)

//funcval:c fv_settle_cache
func settleCache(cache unsafe.Pointer)

//funcval:c fv_poison_dead
func poisonDead()

//funcval:c fv_sweep
func sweep()

//funcval:c fv_trim_heap
func trimHeap()

//funcval:c fv_scrub_stack
func scrubStack()

const (
	smallestHeapGoal = 4 << 20
	// A smaller live heap is marked sooner than another thread wakes.
	smallestSharedHeap = 1 << 20
	mostHelpers        = 15
	noLimit            = 1<<63 - 1
)

var collector struct {
	goal           uintptr // collect when the heap holds this much
	percent        int32
	memoryLimit    int64
	live, rootSize uintptr
	stackSize      uintptr
	helpers        int32
	stressInterval uintptr
	poolCleanup    func()

	cycles, forcedCycles uint32
	lastOverLimit        uint32 // the last cycle after which the goal had to exceed the memory limit
	pauseTotal           uint64
	pausedProcessorTime  int64
	pauses, pauseEnds    [256]uint64
}

func initCollector() {
	collector.percent, collector.memoryLimit = 100, parseMemoryLimit(getenv("GOMEMLIMIT"))
	if percent, err := strconv.Atoi(getenv("GOGC")); err == nil {
		collector.percent = int32(percent)
	} else if getenv("GOGC") == "off" {
		collector.percent = -1
	}
	interval, _ := strconv.Atoi(debugSetting("gcstress"))
	collector.stressInterval = uintptr(max(interval, 0))
	setHeapGoal()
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

func setHeapGoal() {
	live := collector.live
	goal := uintptr(noLimit)
	if percent := uintptr(collector.percent); collector.percent >= 0 {
		goal = max(live+(live+collector.rootSize)/100*percent, smallestHeapGoal/100*percent)
	}
	// Even beyond the limit, the program gets to allocate a little between collections.
	room := uintptr(collector.memoryLimit) / 100 * 95
	goal = max(min(goal, room-min(room, collector.stackSize)), live+live/16+64<<10)
	heap.residentGoal = max(min(goal+goal/8, room), goal)
	if collector.stressInterval != 0 {
		goal = live + max(collector.stressInterval, live/16)
	}
	atomic.StoreUintptr(&collector.goal, goal)
}

func isCollectionDue(extra uintptr) bool {
	return atomic.LoadUintptr(&heap.bytes)+extra >= atomic.LoadUintptr(&collector.goal)
}

// collectIfDue comes before an allocation, which may be of extra bytes more than usual.
func collectIfDue(extra uintptr) {
	if isCollectionDue(extra) && getg().m.locks == 0 {
		collect(extra, false)
	}
}

// GC collects garbage now.
func GC() {
	scrubStack()
	collect(0, true)
	awaitFinalizers()
}

func collect(extra uintptr, isForced bool) {
	cycle := atomic.LoadUint32(&collector.cycles)
	semacquire(&worldSemaphore)
	if isForced || cycle == collector.cycles && isCollectionDue(extra) {
		start := nanotime()
		stopTheWorld()
		collectorPauses.stopping.add(nanotime() - start)
		if collector.poolCleanup != nil {
			collector.poolCleanup()
		}
		callOnStackOf(getg().m.system, markAndSweep)
		recordCycle(uint64(nanotime()-start), isForced)
		startTheWorld(sched.count)
	}
	semrelease(&worldSemaphore)
	wakeFinalizers()
}

func recordCycle(pause uint64, isForced bool) {
	slot := collector.cycles % uint32(len(collector.pauses))
	collector.pauses[slot], collector.pauseEnds[slot] = pause, uint64(readClock(clockRealtime))
	collector.pauseTotal += pause
	collector.pausedProcessorTime += int64(pause) * int64(sched.count)
	collectorPauses.total.add(int64(pause))
	atomic.AddUint32(&collector.cycles, 1)
	if collector.goal+collector.stackSize > uintptr(collector.memoryLimit) && collector.memoryLimit != noLimit {
		collector.lastOverLimit = collector.cycles
	}
	if isForced {
		collector.forcedCycles++
	}
}

func markAndSweep() {
	for _, pp := range processors[:sched.everMade] {
		emptyCache(pp.cache)
	}
	timers := realTimers.hideUnwatched()
	globals := markGlobals(rootTable(), len(globalRoots()), startHelpers())
	collector.stackSize = markStacks()
	collector.rootSize = globals + collector.stackSize
	finishMarking()
	findUnreachableSpecials()
	settleMemoryProfile()
	realTimers.restoreMarked(timers)
	if collector.stressInterval != 0 {
		poisonDead()
	}
	sweep()
	collector.live = heap.bytes
	setHeapGoal()
	trimHeap()
}

func markStacks() (size uintptr) {
	now := nanotime()
	for _, gp := range goroutines.all {
		status := atomic.LoadUint32(&gp.status)
		if status == gWaiting && gp.waitingSince == 0 {
			gp.waitingSince = now
		}
		if status == gInSyscall {
			markRange(addressOf(&gp.syscallRegisters), addressOf(&gp.syscallRegisters)+unsafe.Sizeof(gp.syscallRegisters))
		} else {
			gp.segment.releaseLater()
		}
		if status != gDead {
			size += gp.markStack(status == gInSyscall)
		}
	}
	return size
}

func startHelpers() int32 {
	wanted := min(sched.count-1, int32(cpuCount-1), mostHelpers)
	if collector.live+collector.rootSize < smallestSharedHeap {
		return 0
	}
	lock(&sched.lock)
	for ; collector.helpers < wanted; collector.helpers++ {
		startThread(markForever, nil, false)
	}
	unlock(&sched.lock)
	return wanted
}

//go:linkname registerPoolCleanup sync.runtime_registerPoolCleanup
func registerPoolCleanup(cleanup func()) { collector.poolCleanup = cleanup }

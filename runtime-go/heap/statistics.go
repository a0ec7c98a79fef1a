// Memory statistics, and the controls of package runtime/debug.

package runtime

import _ "unsafe" // for go:linkname

//funcval:c fv_permanent_bytes
func permanentBytes() uintptr

// MemStats has gc's fields. Those that describe parts which this allocator lacks are zero.
type MemStats struct {
	Alloc, TotalAlloc, Sys, Lookups, Mallocs, Frees                    uint64
	HeapAlloc, HeapSys, HeapIdle, HeapInuse, HeapReleased, HeapObjects uint64
	StackInuse, StackSys, MSpanInuse, MSpanSys, MCacheInuse, MCacheSys uint64
	BuckHashSys, GCSys, OtherSys, NextGC, LastGC, PauseTotalNs         uint64
	PauseNs, PauseEnd                                                  [256]uint64
	NumGC, NumForcedGC                                                 uint32
	GCCPUFraction                                                      float64
	EnableGC, DebugGC                                                  bool
	BySize                                                             [61]struct {
		Size           uint32
		Mallocs, Frees uint64
	}
}

// heapCensus and classCensus are the structs of those names in runtime-c/heap/heap.h.
type heapCensus struct {
	classes, scannable, cacheSize, spanRecords, spareSpanRecords uintptr
}

type classCensus struct {
	size, allocated, freed uintptr
}

//funcval:c fv_heap_census
func takeHeapCensus(census *heapCensus)

//funcval:c fv_class_census
func takeClassCensus(class uintptr, census *classCensus)

// memoryFigures are what both MemStats and the metrics are made of.
type memoryFigures struct {
	// Together these are all that the runtime has, in bytes.
	objectBytes, unused, free, released, stacks         uint64
	caches, spanRecords, spareSpanRecords, otherRecords uint64

	objects, freedObjects, freedBytes        uint64
	scannable, scannedGlobals, scannedStacks uint64
	cycles, forcedCycles                     uint64
	allocatedBySize, freedBySize             sizeCounts
}

func (f *memoryFigures) total() uint64 {
	return f.objectBytes + f.unused + f.free + f.released + f.stacks + f.caches + f.spanRecords + f.spareSpanRecords + f.otherRecords
}

// read needs the world stopped.
func (f *memoryFigures) read() {
	for _, pp := range processors[:sched.everMade] {
		settleCache(pp.cache)
	}
	var census heapCensus
	takeHeapCensus(&census)
	*f = memoryFigures{
		objectBytes: uint64(heap.bytes),
		unused:      uint64(heap.inSpans - heap.bytes),
		free:        uint64(heap.idleResident),
		released:    uint64(heap.mapped - heap.inSpans - heap.idleResident),
		// A stack is only address space until it is touched, and its first page always is.
		stacks:           uint64(collector.stackSize + uintptr(len(goroutines.all))*pageSize),
		caches:           uint64(census.cacheSize) * uint64(sched.everMade),
		spanRecords:      uint64(census.spanRecords),
		spareSpanRecords: uint64(census.spareSpanRecords),
		otherRecords:     uint64(permanentBytes() - census.spanRecords - census.spareSpanRecords + heap.mapped/heapPageSize*8),
		objects:          uint64(heap.objects),
		freedObjects:     uint64(heap.freedObjects),
		freedBytes:       uint64(heap.freedBytes),
		scannable:        uint64(census.scannable),
		scannedStacks:    uint64(collector.stackSize),
		cycles:           uint64(collector.cycles),
		forcedCycles:     uint64(collector.forcedCycles),
	}
	if f.scannedGlobals = uint64(collector.rootSize - collector.stackSize); f.cycles == 0 {
		for _, global := range globalRoots() {
			f.scannedGlobals += uint64(global.layout.size)
		}
	}
	const large = len(classSizes)
	f.allocatedBySize[large], f.freedBySize[large] = f.objects+f.freedObjects, f.freedObjects
	for index := range census.classes {
		var class classCensus
		takeClassCensus(index, &class)
		f.allocatedBySize[classOf(class.size)] += uint64(class.allocated)
		f.allocatedBySize[large] -= uint64(class.allocated)
		f.freedBySize[classOf(class.size)] += uint64(class.freed)
		f.freedBySize[large] -= uint64(class.freed)
	}
}

// ReadMemStats stops the world, so its counts are exact.
func ReadMemStats(m *MemStats) {
	pauseWorld(func() {
		var f memoryFigures
		f.read()
		*m = MemStats{
			Alloc:         f.objectBytes,
			TotalAlloc:    f.objectBytes + f.freedBytes,
			Sys:           f.total(),
			Mallocs:       f.objects + f.freedObjects,
			Frees:         f.freedObjects,
			HeapAlloc:     f.objectBytes,
			HeapSys:       f.objectBytes + f.unused + f.free + f.released,
			HeapIdle:      f.free + f.released,
			HeapInuse:     f.objectBytes + f.unused,
			HeapReleased:  f.released,
			HeapObjects:   f.objects,
			StackInuse:    f.stacks,
			StackSys:      f.stacks,
			MSpanInuse:    f.spanRecords,
			MSpanSys:      f.spanRecords + f.spareSpanRecords,
			MCacheInuse:   f.caches,
			MCacheSys:     f.caches,
			GCSys:         f.otherRecords,
			NextGC:        uint64(collector.goal),
			LastGC:        collector.pauseEnds[uint8(collector.cycles-1)],
			PauseTotalNs:  collector.pauseTotal,
			PauseNs:       collector.pauses,
			PauseEnd:      collector.pauseEnds,
			NumGC:         collector.cycles,
			NumForcedGC:   collector.forcedCycles,
			GCCPUFraction: float64(collector.pauseTotal) / float64(nanotime()-startTime),
			EnableGC:      true,
		}
		// The first element stands for no class.
		for class := range len(m.BySize) - 1 {
			entry := &m.BySize[1+class]
			entry.Size, entry.Mallocs, entry.Frees = uint32(classSizes[class]), f.allocatedBySize[class], f.freedBySize[class]
		}
	})
}

// readGCStats gives the latest pauses, then when each ended, and then three totals.
//
//go:linkname readGCStats runtime/debug.readGCStats
func readGCStats(result *[]uint64) {
	words := (*result)[:0]
	pauseWorld(func() {
		for _, ring := range [...]*[256]uint64{&collector.pauses, &collector.pauseEnds} {
			for age := range min(collector.cycles, uint32(len(ring))) {
				words = append(words, ring[uint8(collector.cycles-1-age)])
			}
		}
		*result = append(words, collector.pauseEnds[uint8(collector.cycles-1)], uint64(collector.cycles), collector.pauseTotal)
	})
}

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) (old int32) {
	pauseWorld(func() {
		old, collector.percent = collector.percent, max(percent, -1)
		setHeapGoal()
	})
	return old
}

//go:linkname setMemoryLimit runtime/debug.setMemoryLimit
func setMemoryLimit(limit int64) (old int64) {
	pauseWorld(func() {
		if old = collector.memoryLimit; limit >= 0 {
			collector.memoryLimit = limit
		}
		setHeapGoal()
	})
	return old
}

//go:linkname freeOSMemory runtime/debug.freeOSMemory
func freeOSMemory() {
	GC()
	pauseWorld(func() {
		heap.residentGoal = 0
		trimHeap()
		setHeapGoal()
	})
}

//go:linkname setPanicOnFault runtime/debug.setPanicOnFault
func setPanicOnFault(isOn bool) (old bool) {
	old, getg().panicOnFault = getg().panicOnFault, isOn
	return old
}

//go:linkname debugModinfo runtime/debug.modinfo
func debugModinfo() string { return modinfo }

//go:linkname writeHeapDump runtime/debug.WriteHeapDump
func writeHeapDump(uintptr) { panic(plainError("runtime/debug: funcval cannot write heap dumps")) }

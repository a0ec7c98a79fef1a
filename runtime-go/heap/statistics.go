// Memory statistics, and the controls of package runtime/debug.

package runtime

import _ "unsafe" // for go:linkname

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

// heapCensus is the struct of that name in runtime-c/heap/heap.h.
type heapCensus struct {
	totals                                                            heapTotals
	scannable, cacheSize, spanRecords, spareSpanRecords, otherRecords uintptr
}

// takeHeapCensus adds to the counts of each size class, which the table gives by the size in words. The last count is of large objects.
//
//funcval:c fv_heap_census
func takeHeapCensus(census *heapCensus, classes *uint8, allocated, freed *uint64, large int)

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

// read lets the program run. Its figures agree with each other, and are exact if nothing is allocating.
func (f *memoryFigures) read() {
	var census heapCensus
	var allocated, freed sizeCounts
	pin()
	defer unpin()
	takeHeapCensus(&census, &classesBySize[0], &allocated[0], &freed[0], len(classSizes))
	heap := &census.totals
	bytes := heap.allocatedBytes - heap.freedBytes
	*f = memoryFigures{
		objectBytes:      uint64(bytes),
		unused:           uint64(heap.inSpans - bytes),
		free:             uint64(heap.idleResident),
		released:         uint64(heap.mapped - heap.inSpans - heap.idleResident),
		stacks:           uint64(stackMemory.Load()),
		caches:           uint64(census.cacheSize) * uint64(sched.everMade),
		spanRecords:      uint64(census.spanRecords),
		spareSpanRecords: uint64(census.spareSpanRecords),
		otherRecords:     uint64(census.otherRecords + heap.mapped/heapPageSize*8 + heap.mapped/cardSize),
		objects:          uint64(heap.allocatedObjects - heap.freedObjects),
		freedObjects:     uint64(heap.freedObjects),
		freedBytes:       uint64(heap.freedBytes),
		scannable:        uint64(census.scannable),
		scannedStacks:    uint64(pacer.stacksSize.Load()),
		cycles:           uint64(history.cycles.Load()),
		forcedCycles:     uint64(history.forcedCycles),
		allocatedBySize:  allocated,
		freedBySize:      freed,
	}
	if f.scannedGlobals = uint64(pacer.globalsSize); f.scannedGlobals == 0 {
		for _, global := range globalRoots() {
			f.scannedGlobals += uint64(global.layout.size)
		}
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
			NextGC:        uint64(pacer.goal),
			LastGC:        history.pauseEnds[uint8(history.cycles.Load()-1)],
			PauseTotalNs:  history.pauseTotal,
			PauseNs:       history.pauses,
			PauseEnd:      history.pauseEnds,
			NumGC:         history.cycles.Load(),
			NumForcedGC:   history.forcedCycles,
			GCCPUFraction: collectorShare(),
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
	// They change only in a pause.
	systemstack(func() {
		for _, ring := range [...]*[256]uint64{&history.pauses, &history.pauseEnds} {
			for age := range min(history.cycles.Load(), uint32(len(ring))) {
				words = append(words, ring[uint8(history.cycles.Load()-1-age)])
			}
		}
		*result = append(words, history.pauseEnds[uint8(history.cycles.Load()-1)], uint64(history.cycles.Load()), history.pauseTotal)
	})
}

//go:linkname setPanicOnFault runtime/debug.setPanicOnFault
func setPanicOnFault(isOn bool) (old bool) {
	old, getg().panicOnFault = getg().panicOnFault, isOn
	return old
}

//go:linkname debugModinfo runtime/debug.modinfo
func debugModinfo() string { return modinfo }

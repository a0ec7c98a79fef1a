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

// ReadMemStats stops the world, so its counts are exact.
func ReadMemStats(m *MemStats) {
	withWorldStopped(func() {
		for _, pp := range processors[:sched.everMade] {
			settleCache(pp.cache)
		}
		*m = MemStats{
			Alloc:         uint64(heap.bytes),
			TotalAlloc:    uint64(heap.bytes + heap.freedBytes),
			Sys:           uint64(heap.mapped + collector.stackSize + permanentBytes()),
			Mallocs:       uint64(heap.objects + heap.freedObjects),
			Frees:         uint64(heap.freedObjects),
			HeapAlloc:     uint64(heap.bytes),
			HeapSys:       uint64(heap.mapped),
			HeapIdle:      uint64(heap.mapped - heap.inSpans),
			HeapInuse:     uint64(heap.inSpans),
			HeapReleased:  uint64(heap.mapped - heap.inSpans - heap.idleResident),
			HeapObjects:   uint64(heap.objects),
			StackInuse:    uint64(collector.stackSize),
			StackSys:      uint64(collector.stackSize),
			GCSys:         uint64(permanentBytes()),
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
	})
}

// readGCStats gives the latest pauses, then when each ended, and then three totals.
//
//go:linkname readGCStats runtime/debug.readGCStats
func readGCStats(result *[]uint64) {
	words := (*result)[:0]
	withWorldStopped(func() {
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
	withWorldStopped(func() {
		old, collector.percent = collector.percent, max(percent, -1)
		setHeapGoal()
	})
	return old
}

//go:linkname setMemoryLimit runtime/debug.setMemoryLimit
func setMemoryLimit(limit int64) (old int64) {
	withWorldStopped(func() {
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
	withWorldStopped(func() {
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

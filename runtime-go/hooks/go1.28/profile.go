// The profiles, as Go 1.28 asks for them.

package runtime

import (
	"internal/profilerecord"
	"internal/strconv"
	_ "unsafe" // for go:linkname
)

func memoryRecord(size, allocated, freed int64, stack []uintptr) profilerecord.MemProfileRecord {
	return profilerecord.MemProfileRecord{ObjectSize: size, AllocObjects: allocated, FreeObjects: freed, Stack: stack}
}

func objectSizeOf(r profilerecord.MemProfileRecord) int64 { return r.ObjectSize }

//go:linkname pprofMemProfile runtime/pprof.pprof_memProfileInternal
func pprofMemProfile(p []profilerecord.MemProfileRecord, inuseZero bool, metrics *profilerecord.MemProfileMetrics) (n int, ok bool) {
	if metrics != nil {
		*metrics = processMemory()
	}
	return wholeMemoryRecords(p, inuseZero)
}

//go:linkname procmemIsEnabled runtime/pprof.pprof_procmemProfileEnabled
func procmemIsEnabled() bool { return debugNumber("procmemprofile", 1) != 0 }

// processMemory gives the figures of the procmem profile as they are now.
func processMemory() profilerecord.MemProfileMetrics {
	var f memoryFigures
	f.read()
	m := profilerecord.MemProfileMetrics{
		HeapLive:                         min(uint64(pacer.old), f.objectBytes),
		MemoryClassesHeapFree:            f.free,
		MemoryClassesHeapObjects:         f.objectBytes,
		MemoryClassesHeapReleased:        f.released,
		MemoryClassesHeapStacks:          f.stacks,
		MemoryClassesHeapUnused:          f.unused,
		MemoryClassesMetadataMCacheInuse: f.caches,
		MemoryClassesMetadataMSpanFree:   f.spareSpanRecords,
		MemoryClassesMetadataMSpanInuse:  f.spanRecords,
		MemoryClassesMetadataOther:       f.otherRecords,
		MemoryClassesTotal:               f.total(),
	}
	eachLine("/proc/self/status", func(line string) (goesOn bool) {
		switch name, figure := cut(line, ':'); name {
		case "VmRSS":
			m.RSS = kilobytesIn(figure)
		case "RssFile", "RssShmem":
			m.RSSShared, m.RSSHasShared = m.RSSShared+kilobytesIn(figure), true
		}
		return true
	})
	return m
}

// kilobytesIn reads a text such as "  12 kB", and gives bytes.
func kilobytesIn(text string) uint64 {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	digits, _ := cut(text, ' ')
	n, _ := strconv.Atoi(digits)
	return uint64(n) << 10
}

//go:linkname pprof_setCPUProfileRate
func pprof_setCPUProfileRate(hz int) { setCPUProfileRate(hz, false) }

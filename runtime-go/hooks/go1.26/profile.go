// A record of the memory profile, as Go 1.26 has it.

package runtime

import (
	"internal/profilerecord"
	_ "unsafe" // for go:linkname
)

func memoryRecord(size, allocated, freed int64, stack []uintptr) profilerecord.MemProfileRecord {
	return profilerecord.MemProfileRecord{
		AllocBytes: size * allocated, FreeBytes: size * freed, AllocObjects: allocated, FreeObjects: freed, Stack: stack,
	}
}

func objectSizeOf(r profilerecord.MemProfileRecord) int64 {
	return r.AllocBytes / max(r.AllocObjects, 1)
}

//go:linkname pprof_memProfileInternal
func pprof_memProfileInternal(p []profilerecord.MemProfileRecord, inuseZero bool) (n int, ok bool) {
	return wholeMemoryRecords(p, inuseZero)
}

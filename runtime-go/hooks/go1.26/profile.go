// A record of the memory profile, as Go 1.26 has it.

package runtime

import "internal/profilerecord"

func memoryRecord(size, allocated, freed int64, stack []uintptr) profilerecord.MemProfileRecord {
	return profilerecord.MemProfileRecord{
		AllocBytes: size * allocated, FreeBytes: size * freed, AllocObjects: allocated, FreeObjects: freed, Stack: stack,
	}
}

func objectSizeOf(r profilerecord.MemProfileRecord) int64 {
	return r.AllocBytes / max(r.AllocObjects, 1)
}

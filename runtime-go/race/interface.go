// What packages may tell the race detector. Only a build with -race has this folder.

package runtime

import "unsafe"

// RaceRead notes a read of the byte at p.
func RaceRead(p unsafe.Pointer) { raceRead(p, 1) }

//go:linkname internalRaceRead internal/race.Read
func internalRaceRead(p unsafe.Pointer) { raceRead(p, 1) }

// RaceWrite notes a write of the byte at p.
func RaceWrite(p unsafe.Pointer) { raceWrite(p, 1) }

//go:linkname internalRaceWrite internal/race.Write
func internalRaceWrite(p unsafe.Pointer) { raceWrite(p, 1) }

// RaceReadRange notes a read of n bytes.
func RaceReadRange(p unsafe.Pointer, n int) { raceRead(p, uintptr(n)) }

//go:linkname internalRaceReadRange internal/race.ReadRange
func internalRaceReadRange(p unsafe.Pointer, n int) { raceRead(p, uintptr(n)) }

// RaceWriteRange notes a write of n bytes.
func RaceWriteRange(p unsafe.Pointer, n int) { raceWrite(p, uintptr(n)) }

//go:linkname internalRaceWriteRange internal/race.WriteRange
func internalRaceWriteRange(p unsafe.Pointer, n int) { raceWrite(p, uintptr(n)) }

// RaceAcquire puts the caller after the releases of p.
func RaceAcquire(p unsafe.Pointer) { detectorSync(getg(), p, raceAcquire) }

//go:linkname internalRaceAcquire internal/race.Acquire
func internalRaceAcquire(p unsafe.Pointer) { detectorSync(getg(), p, raceAcquire) }

// RaceRelease replaces the earlier releases of p.
func RaceRelease(p unsafe.Pointer) { detectorSync(getg(), p, raceRelease) }

//go:linkname internalRaceRelease internal/race.Release
func internalRaceRelease(p unsafe.Pointer) { detectorSync(getg(), p, raceRelease) }

// RaceReleaseMerge adds to the earlier releases of p.
func RaceReleaseMerge(p unsafe.Pointer) { detectorSync(getg(), p, raceMerge) }

//go:linkname internalRaceReleaseMerge internal/race.ReleaseMerge
func internalRaceReleaseMerge(p unsafe.Pointer) { detectorSync(getg(), p, raceMerge) }

// RaceDisable has the goroutine's synchronisation ignored, until RaceEnable.
func RaceDisable() { detectorEvent(raceDisable) }

//go:linkname internalRaceDisable internal/race.Disable
func internalRaceDisable() { detectorEvent(raceDisable) }

// RaceEnable undoes one RaceDisable.
func RaceEnable() { detectorEvent(raceEnable) }

//go:linkname internalRaceEnable internal/race.Enable
func internalRaceEnable() { detectorEvent(raceEnable) }

// RaceErrors counts the races that have been reported.
func RaceErrors() int { return int(detectorEvent(raceCount)) }

//go:linkname internalRaceErrors internal/race.Errors
func internalRaceErrors() int { return int(detectorEvent(raceCount)) }

// accessIn is for the function that starts at entry. The detector takes every place for a return address.
func accessIn(p unsafe.Pointer, size uintptr, writes int32, caller, entry uintptr) {
	const instruction = 4
	// The runtime's own maps are under locks that the detector does not see.
	if getg().m.locks == 0 {
		detectorAccess(p, size, writes, &[2]uintptr{caller, entry + instruction})
	}
}

//go:linkname internalRaceReadPC internal/race.ReadPC
func internalRaceReadPC(p unsafe.Pointer, caller, entry uintptr) { accessIn(p, 1, 0, caller, entry) }

//go:linkname internalRaceWritePC internal/race.WritePC
func internalRaceWritePC(p unsafe.Pointer, caller, entry uintptr) { accessIn(p, 1, 1, caller, entry) }

//go:linkname internalRaceReadObjectPC internal/race.ReadObjectPC
func internalRaceReadObjectPC(t *_type, p unsafe.Pointer, caller, entry uintptr) {
	accessIn(p, t.Size_, 0, caller, entry)
}

//go:linkname internalRaceWriteObjectPC internal/race.WriteObjectPC
func internalRaceWriteObjectPC(t *_type, p unsafe.Pointer, caller, entry uintptr) {
	accessIn(p, t.Size_, 1, caller, entry)
}

//go:linkname sysCallerPC internal/runtime/sys.GetCallerPC
func sysCallerPC() uintptr { return returnAddress(callerFrame(getfp())) }

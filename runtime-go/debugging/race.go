// What the runtime tells the race detector. Without -race it all compiles to nothing.

package runtime

import (
	"internal/race"
	"unsafe"
)

const raceEnabled = race.Enabled

// Mirrored in runtime-c/race/race.c.
const (
	raceAcquire = iota
	raceRelease
	raceMerge    // a release that keeps the earlier ones
	raceExchange // acquires the last release, and takes its place
)

const (
	raceGoroutineEnd = iota
	raceFinalizing
	raceDisable
	raceEnable
	raceCount
	raceProgramEnd
)

//funcval:c fv_race_sync
func detectorSync(gp *g, p unsafe.Pointer, how int32)

//funcval:c fv_race_access_from
func detectorAccess(p unsafe.Pointer, size uintptr, writes int32, places *[2]uintptr)

//funcval:c fv_race_allocated
func detectorAllocated(p unsafe.Pointer, size uintptr)

//funcval:c fv_race_start
func detectorStart(child *g, createdAt uintptr)

//funcval:c fv_race_event
func detectorEvent(event int32) uint64

// These stand for an order that the runtime keeps between all who use the one thing.
var raceThroughC, raceThroughLabels byte

func raceSync[T any](gp *g, how int32, p *T) {
	if raceEnabled {
		detectorSync(gp, unsafe.Pointer(p), how)
	}
}

func raceEvent(event int32) {
	if raceEnabled {
		detectorEvent(event)
	}
}

func raceStart(child *g, createdAt uintptr) {
	if raceEnabled {
		detectorStart(child, createdAt)
	}
}

// raceNew forgets the earlier uses of an object's memory.
//
//go:nosplit
func raceNew(p unsafe.Pointer, size uintptr) unsafe.Pointer {
	if raceEnabled {
		detectorAllocated(p, size)
	}
	return p
}

func raceRead(p unsafe.Pointer, size uintptr) {
	if raceEnabled {
		raceAccess(p, size, 0)
	}
}

func raceWrite(p unsafe.Pointer, size uintptr) {
	if raceEnabled {
		raceAccess(p, size, 1)
	}
}

//go:noinline
func raceAccess(p unsafe.Pointer, size uintptr, writes int32) {
	fp := getfp()
	detectorAccess(p, size, writes, &[2]uintptr{returnAddress(callerFrame(fp)), returnAddress(fp)})
}

// raceKey is what a send reads and closing writes.
func (c *hchan) raceKey() *uint32 { return &c.closed }

// raceMeet orders the two sides of an unbuffered channel both ways.
func (c *hchan) raceMeet(partner *g) {
	raceSync(getg(), raceRelease, &c.count)
	raceSync(partner, raceExchange, &c.count)
	raceSync(getg(), raceAcquire, &c.count)
}

// raceSlot orders the uses of one place in the buffer. Empty elements have no places, so they are all in one order.
func (c *hchan) raceSlot(gp *g, index int) {
	if raceEnabled && c.elemSize == 0 {
		raceSync(gp, raceAcquire, &c.count)
		raceSync(gp, raceRelease, &c.count)
	} else if raceEnabled {
		raceSync(gp, raceExchange, (*byte)(c.slot(index)))
	}
}

// raceHandOver makes it seem that a value went through the buffer, if there is one.
func (c *hchan) raceHandOver(receiver *g) {
	if raceEnabled && c.size == 0 {
		c.raceMeet(receiver)
	} else if raceEnabled {
		c.raceSlot(getg(), c.oldest)
		c.raceSlot(receiver, c.oldest)
		c.oldest = (c.oldest + 1) % c.size
	}
}

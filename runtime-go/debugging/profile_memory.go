// The memory profile. The allocator ends a run of free objects just before each one that is to be sampled, so the usual
// path has no test. As with gc, the profile is that of the last collection.

package runtime

import (
	"internal/profilerecord"
	"unsafe"
)

const usualMemProfileRate = 512 * 1024

// MemProfileRate is the mean number of bytes between samples. With 1 every object is sampled, and with 0 none.
var MemProfileRate = usualMemProfileRate

// The link step sets the first if the program has runtime/pprof, and the second if it can read this profile.
var profileReader, memoryProfileReader string

// bytesUntilSample draws from the exponential distribution.
//
//funcval:c fv_bytes_until_sample
func bytesUntilSample(cache unsafe.Pointer, rate int) uintptr

// samplingRate is 0 for a program that shows no interest.
//
//funcval:inline
func samplingRate() int {
	if memoryProfileReader == "" && MemProfileRate == usualMemProfileRate {
		return 0
	}
	return max(MemProfileRate, 0)
}

type sampledObject struct {
	next      *sampledObject
	address   uintptr
	stack     *stackCount
	isCounted bool
}

// A record counts the objects that were allocated, and has as its amount those that were freed.
var memoryProfile struct {
	stackCounts
	live, waiting, spare *sampledObject
}

// sampleIfMarked takes what the allocator's C gives, in which the lowest bit asks for a sample.
func sampleIfMarked(p unsafe.Pointer) unsafe.Pointer {
	if uintptr(p)&1 == 0 {
		return p
	}
	return sample(unsafe.Add(p, -1))
}

func sampleIfDue(p unsafe.Pointer, size uintptr) unsafe.Pointer {
	if rate := samplingRate(); rate == 0 || bytesUntilSample(getg().cache, rate) >= size {
		return p
	}
	return sample(p)
}

// `explain --bench` sets this while a benchmark's timer is stopped.
//
//go:linkname memProfilePaused
var memProfilePaused bool

//go:noinline
func sample(p unsafe.Pointer) unsafe.Pointer {
	if memProfilePaused {
		return p
	}
	profile := &memoryProfile
	lock(&profile.lock)
	object := profile.spare
	if object == nil {
		object = (*sampledObject)(permanent(unsafe.Sizeof(*object)))
	}
	profile.spare = object.next
	*object = sampledObject{profile.live, uintptr(p), profile.here(spanOf(uintptr(p)).size), false}
	profile.live = object
	object.stack.pending++
	unlock(&profile.lock)
	return p
}

// beginExaminingSamples runs with the world stopped.
func beginExaminingSamples() { memoryProfile.waiting, memoryProfile.live = memoryProfile.live, nil }

// examineSomeSamples tells whether there were any left.
func examineSomeSamples() bool {
	profile := &memoryProfile
	if profile.waiting == nil {
		return false
	}
	lock(&profile.lock)
	for i := 0; i < examinedAtOnce && profile.waiting != nil; i++ {
		object, list := profile.waiting, &profile.live
		if !object.isCounted {
			object.isCounted = true
			object.stack.count++
			object.stack.pending--
		}
		if isMarked(object.address) == 0 {
			object.stack.amount++
			list = &profile.spare
		}
		profile.waiting, object.next, *list = object.next, *list, object
	}
	unlock(&profile.lock)
	return true
}

func memoryRecords(hasFreedToo bool) (records []profilerecord.MemProfileRecord) {
	memoryProfile.each(func(c stackCount) {
		if history.cycles.Load() == 0 {
			c.count = c.pending
		}
		if hasFreedToo || c.count != c.amount {
			records = append(records, memoryRecord(int64(c.size), c.count, c.amount, withoutInsides(c.stack.frames(), 2)))
		}
	})
	return records
}

// A MemProfileRecord describes the sampled objects of one size that one stack allocated.
type MemProfileRecord struct {
	AllocBytes, FreeBytes, AllocObjects, FreeObjects int64
	Stack0                                           [32]uintptr
}

func (r *MemProfileRecord) Stack() []uintptr    { return untilZero(r.Stack0[:]) }
func (r *MemProfileRecord) InUseBytes() int64   { return r.AllocBytes - r.FreeBytes }
func (r *MemProfileRecord) InUseObjects() int64 { return r.AllocObjects - r.FreeObjects }

// MemProfile fills p if there is room, and returns how many records there are.
func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool) {
	return deliver(memoryRecords(inuseZero), p, func(r profilerecord.MemProfileRecord) MemProfileRecord {
		size := objectSizeOf(r)
		return MemProfileRecord{size * r.AllocObjects, size * r.FreeObjects, r.AllocObjects, r.FreeObjects, shortStack(r.Stack)}
	})
}

func wholeMemoryRecords(p []profilerecord.MemProfileRecord, inuseZero bool) (n int, ok bool) {
	return deliver(memoryRecords(inuseZero), p, func(r profilerecord.MemProfileRecord) profilerecord.MemProfileRecord { return r })
}

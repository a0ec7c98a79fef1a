// The block profile counts a wait against the goroutine that waited, and the mutex profile against the one that unlocked.

package runtime

import (
	"internal/profilerecord"
	"internal/stringslite"
	"sync/atomic"
	"unsafe"
)

var (
	blockProfile, mutexProfile             stackCounts
	blockProfileRate, mutexProfileFraction atomic.Int64
)

// SetBlockProfileRate asks for one sample for each so many nanoseconds of waiting, or with 0 for none.
func SetBlockProfileRate(rate int) { blockProfileRate.Store(int64(max(rate, 0))) }

// SetMutexProfileFraction asks for one contended unlock in so many. It returns the earlier setting, and leaves that if
// the rate is negative.
func SetMutexProfileFraction(rate int) int {
	if rate < 0 {
		return int(mutexProfileFraction.Load())
	}
	return int(mutexProfileFraction.Swap(int64(rate)))
}

// A blockedSince is 0 if the wait is not timed.
type blockedSince int64

func startBlocking() blockedSince {
	if blockProfileRate.Load() == 0 {
		return 0
	}
	return blockedSince(nanotime())
}

func (start blockedSince) finish() {
	if start != 0 {
		noteBlocking(max(nanotime()-int64(start), 1))
	}
}

// noteBlocking lets a short wait that is sampled stand for those that are not.
func noteBlocking(waited int64) {
	if rate := blockProfileRate.Load(); rate > 0 && cheaprand64()%rate < waited {
		blockProfile.note(max(rate/waited, 1), max(rate, waited))
	}
}

// blockevent is gc's name for it, which the tests of runtime/pprof use.
func blockevent(nanoseconds int64, _ int) { noteBlocking(max(nanoseconds, 1)) }

func noteContention(since int64) {
	if rate := mutexProfileFraction.Load(); rate > 0 && cheaprand64()%rate == 0 {
		mutexProfile.note(rate, rate*(nanotime()-since))
	}
}

//go:noinline
func (t *stackCounts) note(count, nanoseconds int64) {
	lock(&t.lock)
	c := t.here(0)
	c.count, c.amount = c.count+count, c.amount+nanoseconds
	unlock(&t.lock)
}

// withoutInsides drops the first frames while they are the runtime's or those of sync's and maps' insides. Of those that are named
// for the runtime, and not its hooks for other packages, it keeps the last few.
func withoutInsides(pcs []uintptr, kept int) []uintptr {
	first, named := 0, 0
	for ; first < len(pcs)-1; first++ {
		s, _ := findScope(pcs[first] - 1)
		if _, folder, _ := s.fileParts(); stringslite.HasPrefix(s.symbol(), "runtime.") {
			named++
		} else if folder != "" || stringslite.HasPrefix(s.symbol(), "internal/sync.") || stringslite.HasPrefix(s.symbol(), "internal/runtime/") {
			named = 0
		} else {
			break
		}
	}
	return pcs[first-min(named, kept) : min(first+profiledFrames, len(pcs))]
}

// waits joins the stacks that differ only in their insides.
func (t *stackCounts) waits() (records []profilerecord.BlockProfileRecord) {
	places := map[string]int{}
	t.each(func(c stackCount) {
		stack := withoutInsides(c.stack.frames(), 1)
		key := stringAt(unsafe.Pointer(unsafe.SliceData(stack)), 8*len(stack))
		place, isKnown := places[key]
		if !isKnown {
			place, places[key] = len(records), len(records)
			records = append(records, profilerecord.BlockProfileRecord{Stack: stack})
		}
		records[place].Count += c.count
		records[place].Cycles += c.amount
	})
	return records
}

// A BlockProfileRecord describes the waits of one stack. A cycle is a nanosecond.
type BlockProfileRecord struct {
	Count, Cycles int64
	StackRecord
}

func publicWait(r profilerecord.BlockProfileRecord) BlockProfileRecord {
	return BlockProfileRecord{r.Count, r.Cycles, StackRecord{shortStack(r.Stack)}}
}

func sameWait(r profilerecord.BlockProfileRecord) profilerecord.BlockProfileRecord { return r }

// BlockProfile fills p if there is room, and returns how many records there are.
func BlockProfile(p []BlockProfileRecord) (n int, ok bool) {
	return deliver(blockProfile.waits(), p, publicWait)
}

// MutexProfile fills p if there is room, and returns how many records there are.
func MutexProfile(p []BlockProfileRecord) (n int, ok bool) {
	return deliver(mutexProfile.waits(), p, publicWait)
}

func pprof_blockProfileInternal(p []profilerecord.BlockProfileRecord) (int, bool) {
	return deliver(blockProfile.waits(), p, sameWait)
}

func pprof_mutexProfileInternal(p []profilerecord.BlockProfileRecord) (int, bool) {
	return deliver(mutexProfile.waits(), p, sameWait)
}

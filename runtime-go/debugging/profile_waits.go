// The block profile counts a wait against the goroutine that waited, and the mutex profile against the one that unlocked.

package runtime

import (
	"internal/profilerecord"
	"sync/atomic"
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
	if rate := blockProfileRate.Load(); rate > 0 && int64(rand()>>1)%rate < waited {
		blockProfile.note(max(rate/waited, 1), max(rate, waited))
	}
}

func noteContention(since int64) {
	if rate := mutexProfileFraction.Load(); rate > 0 && int64(rand()>>1)%rate == 0 {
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

// withoutRuntime drops the frames of the runtime's insides. It keeps the function that the program called, unless that
// is one of the hooks of another package.
func withoutRuntime(pcs []uintptr) []uintptr {
	const own = "runtime."
	inside := func(pc uintptr) (isInside, isOwn bool) {
		s, _ := findScope(pc - 1)
		name := s.symbol()
		_, folder, _ := s.fileParts()
		isOwn = len(name) > len(own) && name[:len(own)] == own
		return isOwn || folder != "", isOwn
	}
	for len(pcs) > 1 {
		isInside, isOwn := inside(pcs[0])
		if isNextInside, _ := inside(pcs[1]); !isInside || isOwn && !isNextInside {
			break
		}
		pcs = pcs[1:]
	}
	return pcs
}

func (t *stackCounts) waits() (records []profilerecord.BlockProfileRecord) {
	t.each(func(c stackCount) {
		records = append(records, profilerecord.BlockProfileRecord{Count: c.count, Cycles: c.amount, Stack: withoutRuntime(c.stack.frames())})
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

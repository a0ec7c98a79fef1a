// The goroutine profile. It shows the instant of a short pause. Afterwards each goroutine's stack is copied before it
// runs again: by the profile's taker, or by the thread that admits it.

package runtime

import (
	"internal/abi"
	"internal/profilerecord"
	"internal/stringslite"
	"sync/atomic"
	"unsafe"
)

// In a goroutine's profiledIn, beside the number of the last profile that has dealt with it.
const isBeingProfiled = 1

// goroutineProfile changes only with the world stopped, or once every goroutine is dealt with.
var goroutineProfile struct {
	number uint32   // even
	copy   func(*g) // nil unless one is being taken

	labels            []unsafe.Pointer
	pcs               []uintptr   // outside the heap, since a thread's system context cannot allocate
	stacks            [][2]uint32 // where each starts and ends in those
	nextStack, nextPC atomic.Uint32
}

var goroutineProfileSemaphore uint32 = 1

// GoroutineProfile fills p with every goroutine's stack if there is room, and returns how many there are.
func GoroutineProfile(p []StackRecord) (n int, ok bool) {
	records := make([]profilerecord.StackRecord, len(p))
	if n, ok = pprof_goroutineProfileWithLabels(records, nil); ok {
		for i, record := range records[:n] {
			p[i] = StackRecord{shortStack(record.Stack)}
		}
	}
	return n, ok
}

func pprof_goroutineProfileWithLabels(records []profilerecord.StackRecord, labels []unsafe.Pointer) (n int, ok bool) {
	if n = NumGoroutine(); n > len(records) {
		return n, false
	}
	return recordGoroutines(records, labels, stackAbove(getfp()), false)
}

func recordGoroutines(records []profilerecord.StackRecord, labels []unsafe.Pointer, own callStack, onlyLeaked bool) (n int, ok bool) {
	self, profile := getg(), &goroutineProfile
	semacquire(&goroutineProfileSemaphore)
	words := uintptr(len(records)+1) * deepestProfiledStack
	pcs := reserve(8 * words)
	profile.labels, profile.pcs, profile.stacks = labels, unsafe.Slice((*uintptr)(unsafe.Pointer(pcs)), words), make([][2]uint32, len(records))
	profile.nextStack.Store(0)
	profile.nextPC.Store(0)
	copier := profileGoroutine
	if onlyLeaked {
		copier = profileIfLeaked
	}
	var all []*g
	pauseWorld(func() {
		profile.number, profile.copy, all = profile.number+2, copier, goroutines.all
		if self.profiledIn.Store(profile.number); !onlyLeaked {
			keepStack(self, own)
		}
	})
	for _, gp := range all {
		pin()
		gp.joinProfile(copier)
		unpin()
	}
	profile.copy = nil
	if n = int(profile.nextStack.Load()); n <= len(records) {
		expandStacks(records[:n])
	}
	profile.labels, profile.pcs, profile.stacks = nil, nil, nil
	unmap(pcs, 8*words)
	semrelease(&goroutineProfileSemaphore)
	raceSync(self, raceAcquire, &raceThroughLabels)
	return n, n <= len(records)
}

// profileIfDue comes before anything changes the goroutine's stack.
func (gp *g) profileIfDue() {
	if copier := goroutineProfile.copy; copier != nil {
		gp.joinProfile(copier)
	}
}

// joinProfile returns when the goroutine is dealt with. The caller is pinned.
//
//go:noinline
func (gp *g) joinProfile(copier func(*g)) {
	number := goroutineProfile.number
	for state := gp.profiledIn.Load(); state != number; state = gp.profiledIn.Load() {
		if state&isBeingProfiled != 0 || !gp.profiledIn.CompareAndSwap(state, state|isBeingProfiled) {
			yieldThread()
			continue
		}
		perturb()
		copier(gp)
		gp.profiledIn.Store(number)
	}
}

func profileGoroutine(gp *g) {
	if gp.status != gDead && !gp.isSystem {
		keepStack(gp, gp.suspendedStack())
	}
}

func profileIfLeaked(gp *g) {
	if gp.hasLeaked {
		profileGoroutine(gp)
	}
}

func keepStack(gp *g, top callStack) {
	profile := &goroutineProfile
	index := int(profile.nextStack.Add(1) - 1)
	if index >= len(profile.stacks) {
		return
	}
	if index < len(profile.labels) {
		profile.labels[index] = gp.labels
	}
	var stack rawStack
	stack.add(top.pc)
	stack.addCallers(gp, top.fp)
	end := profile.nextPC.Add(uint32(stack.depth))
	start := end - uint32(stack.depth)
	copy(profile.pcs[start:end], stack.pcs[:])
	profile.stacks[index] = [2]uint32{start, end}
}

// expandStacks looks each up once, as most goroutines stand where many others do.
func expandStacks(records []profilerecord.StackRecord) {
	known := map[string][]uintptr{}
	for i := range records {
		extent := goroutineProfile.stacks[i]
		pcs := goroutineProfile.pcs[extent[0]:extent[1]]
		key := stringAt(unsafe.Pointer(&pcs[0]), 8*len(pcs))
		frames, isKnown := known[key]
		if !isKnown {
			stack := rawStack{depth: len(pcs)}
			copy(stack.pcs[:], pcs)
			frames = withoutSwitching(stack.frames())
			known[key] = frames
		}
		records[i].Stack = frames
	}
}

// withoutSwitching shows what tools expect of gc: gopark at the top of a goroutine that waits, and the program's own frame
// at the top of one that was preempted.
func withoutSwitching(frames []uintptr) []uintptr {
	var inside int
	var waits bool
	for i, pc := range frames {
		s, _ := findScope(pc - 1)
		if !stringslite.HasPrefix(s.symbol(), "runtime.") {
			break
		}
		switch s.symbol() {
		case "runtime.finishWait", "runtime.park", "runtime.gopark":
			inside, waits = i, true
		case "runtime.stackCheckFailed", "runtime.yieldWhenInterrupted":
			inside, waits = i+1, false
		}
	}
	if frames = frames[inside:]; waits {
		frames[0] = abi.FuncPCABIInternal(gopark) + 1
	}
	shown := min(len(frames), profiledFrames)
	return frames[:shown:shown]
}

// The CPU profile. The kernel sends SIGPROF as the process uses time, the handler leaves a stack in a free slot, and
// runtime/pprof collects the slots now and then.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

const (
	slotFree = iota
	slotFilling
	slotFull
)

const cpuSlotCount = 2048

type cpuSample struct {
	state atomic.Uint32
	stack rawStack
}

var cpuProfile struct {
	lock       mutex
	slots      *[cpuSlotCount]cpuSample
	labels     *[cpuSlotCount]unsafe.Pointer // of each slot
	sampler    func(*g, *signalContext)
	take       atomic.Pointer[func(*g, *signalContext)] // the sampler, or nil while there is no profile
	next, lost atomic.Uint64
	unreadRate int
	isUnread   bool // runtime/pprof has not seen its end
}

// SetCPUProfileRate starts taking so many samples for each second of processor time, or with 0 stops.
func SetCPUProfileRate(hz int) { setCPUProfileRate(hz, true) }

func setCPUProfileRate(hz int, warns bool) {
	const profilingTimer, microseconds = 2, 1_000_000
	hz = min(max(hz, 0), microseconds)
	profile := &cpuProfile
	lock(&profile.lock)
	defer unlock(&profile.lock)
	var timer [4]int
	if hz == 0 {
		profile.take.Store(nil)
	} else if profile.isUnread {
		if warns {
			print("runtime: cannot set cpu profile rate until previous profile has finished.\n")
		}
		return
	} else {
		if profile.slots == nil {
			profile.slots, profile.labels, profile.sampler = new([cpuSlotCount]cpuSample), new([cpuSlotCount]unsafe.Pointer), takeCPUSample
		}
		if !signals.isHandled[sigPROF] {
			handle(sigPROF)
		}
		profile.unreadRate, profile.isUnread = hz, true
		profile.take.Store(&profile.sampler)
		seconds, rest := 1/hz, microseconds/hz%microseconds
		timer = [4]int{seconds, rest, seconds, rest}
	}
	// It fails only for a bad address or a bad time.
	systemCall(sysSetitimer, profilingTimer, addressOf(&timer), 0, 0)
}

// CPUProfile panics, as it has in gc since Go 1.9.
//
// Deprecated: Use package runtime/pprof.
func CPUProfile() []byte { panic("CPUProfile no longer available") }

// These name the time that is spent outside any goroutine.
func _System()       { _System() }
func _ExternalCode() { _ExternalCode() }

// markSampledLabels comes before each round of marking. The handler may run without a processor, and so even while
// the cards are being cleaned.
func markSampledLabels() {
	if labels := cpuProfile.labels; labels != nil {
		markCards(unsafe.Pointer(labels), unsafe.Sizeof(*labels))
	}
}

// takeCPUSample runs in the signal's handler. gp is the goroutine whose stack was in use, if any.
func takeCPUSample(gp *g, context *signalContext) {
	profile := &cpuProfile
	index := profile.next.Add(1) % cpuSlotCount
	slot, labels := &profile.slots[index], &profile.labels[index]
	if !slot.state.CompareAndSwap(slotFree, slotFilling) {
		profile.lost.Add(1)
		return
	}
	stack, current := &slot.stack, getg().m.current
	stack.depth, *labels = 0, nil
	switch {
	case current != nil && current.status == gInSyscall:
		if *labels = current.labels; gp == nil {
			stack.add(abi.FuncPCABIInternal(_ExternalCode) + 1)
		}
		stack.add(current.call.pc)
		stack.addCallers(current, current.call.fp)
	case gp != nil:
		*labels = gp.labels
		stack.add(context.pc + 1)
		if pc, fp, isAssembly := context.callerOfAssembly(gp); isAssembly {
			stack.add(pc)
			stack.addCallers(gp, fp)
			break
		}
		if pc := context.unframedCaller(); findFunction(pc-1) != nil {
			stack.add(pc)
		}
		stack.addCallers(gp, context.fp)
	default:
		stack.add(context.pc + 1)
		stack.add(abi.FuncPCABIInternal(_System) + 1)
	}
	slot.state.Store(slotFull)
}

// pprofRead waits for records. Each is its length, a time, a count and a stack, and the first has the rate instead.
//
//go:linkname pprofRead runtime/pprof.readProfile
func pprofRead() (data []uint64, tags []unsafe.Pointer, eof bool) {
	const patience = 20e6
	profile := &cpuProfile
	defer raceSync(getg(), raceAcquire, &raceThroughLabels)
	add := func(labels unsafe.Pointer, count uint64, pcs ...uintptr) {
		data, tags = append(data, uint64(3+len(pcs)), 0, count), append(tags, labels)
		for _, pc := range pcs {
			data = append(data, uint64(pc))
		}
	}
	if profile.unreadRate != 0 {
		add(nil, uint64(profile.unreadRate))
		profile.unreadRate = 0
	}
	for len(data) == 0 && !eof {
		if eof = profile.take.Load() == nil; !eof {
			timeSleep(patience)
		}
		for i := range profile.slots {
			if slot := &profile.slots[i]; slot.state.Load() == slotFull {
				add(profile.labels[i], 1, slot.stack.frames()...)
				profile.labels[i] = nil
				slot.state.Store(slotFree)
			}
		}
		if lost := profile.lost.Swap(0); lost > 0 {
			add(nil, 0, uintptr(lost))
		}
	}
	lock(&profile.lock)
	profile.isUnread = !eof
	unlock(&profile.lock)
	return data, tags, eof
}

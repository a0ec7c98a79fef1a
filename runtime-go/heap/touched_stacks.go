// Which stacks a round of marking scans. A stack is touched when its goroutine runs, or when a channel writes to it. One
// that is untouched since its last scan points only to marked objects, and while it stays so any thread may scan it.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// In a goroutine's stackState, beside the period in which it was last touched.
const stackIsHeld = 1

// period is even, and changes with each round, which makes every stack untouched at once.
var period uint32 = 2

// A touchedList is in the order of touching. The goroutines have two links, for this period and for the one before.
type touchedList struct {
	head, tail uintptr
	length     uintptr
}

var toScan struct {
	lock mutex
	next uintptr // the rest of the lists
	all  []*g    // and then these
}

func (gp *g) link(period uint32) *uintptr { return &gp.nextTouched[period/2%2] }

func goroutineAt(address uintptr) *g { return (*g)(unsafe.Pointer(address)) }

// beginUntouched is for a new goroutine. Zero would not do, as the period comes round to that.
func (gp *g) beginUntouched() { gp.stackState, gp.scannedIn = period-2, period-2 }

// touch needs the caller pinned to a processor.
func (gp *g) touch() {
	if atomic.LoadUint32(&gp.stackState) != period {
		gp.touchFirst()
	}
}

//go:noinline
func (gp *g) touchFirst() {
	for spins := 0; !atomic.CompareAndSwapUint32(&gp.stackState, atomic.LoadUint32(&gp.stackState)&^stackIsHeld, period); spins++ {
		if pause(4); spins > 100 {
			yieldThread()
		}
	}
	perturb()
	*gp.link(period) = 0
	getg().m.p.touched.append(touchedList{addressOf(gp), addressOf(gp), 1})
}

func (l *touchedList) append(other touchedList) {
	if other.head == 0 {
		return
	}
	if l.head == 0 {
		l.head = other.head
	} else {
		*goroutineAt(l.tail).link(period) = other.head
	}
	l.tail, l.length = other.tail, l.length+other.length
}

// holdStack keeps the goroutine from running. It fails if that is touched, or held already.
func (gp *g) holdStack() bool {
	state := atomic.LoadUint32(&gp.stackState)
	return state != period && atomic.CompareAndSwapUint32(&gp.stackState, state&^stackIsHeld, state|stackIsHeld)
}

func (gp *g) releaseStack() { atomic.StoreUint32(&gp.stackState, period-2) }

// harvestStacks runs with the world stopped, and gives their number.
func harvestStacks(takesAll bool) uintptr {
	var touched touchedList
	for _, pp := range processors[:sched.everMade] {
		touched.append(pp.touched)
		pp.touched = touchedList{}
	}
	period += 2
	if toScan.next = touched.head; takesAll {
		toScan.all = goroutines.all
	}
	return max(touched.length, uintptr(len(toScan.all)))
}

func hasStacksToScan() int32 {
	if atomic.LoadUintptr(&toScan.next) != 0 || len(toScan.all) != 0 {
		return 1
	}
	return 0
}

func (m *marker) scanSomeStacks() (effort uintptr) {
	if hasStacksToScan() == 0 {
		return 0
	}
	var batch [8]*g
	count := 0
	lock(&toScan.lock)
	for ; count < len(batch) && toScan.next != 0; count++ {
		batch[count] = goroutineAt(toScan.next)
		atomic.StoreUintptr(&toScan.next, *batch[count].link(period - 2))
	}
	for ; count < len(batch) && len(toScan.all) > 0; count++ {
		last := len(toScan.all) - 1
		if batch[count], toScan.all = toScan.all[last], toScan.all[:last]; last == 0 {
			toScan.all = nil
		}
	}
	unlock(&toScan.lock)
	for _, gp := range batch[:count] {
		effort += m.scanStack(gp)
	}
	return effort
}

// scanStack leaves one that is touched to the next round.
func (m *marker) scanStack(gp *g) (effort uintptr) {
	const deepStack = 32 << 10
	if !gp.holdStack() {
		return 1
	}
	var size uintptr
	if gp.scannedIn != period {
		status := atomic.LoadUint32(&gp.status)
		if status == gWaiting && gp.waitingSince == 0 {
			gp.waitingSince = history.beganAt
		}
		if perturb(); status != gDead {
			gp.strays = 0
			size = m.scanFrames(gp)
		}
		if uint32(size) != gp.scannedSize {
			pacer.stacksSize.Add(size - uintptr(gp.scannedSize))
		}
		gp.scannedIn, gp.scannedSize = period, uint32(size)
	}
	gp.releaseStack()
	// A running goroutine's stack can only be scanned in a pause, so that must have the time for it.
	if size > deepStack {
		m.deadline += int64(size / 2)
	}
	return min(size, effortPerStack) + size/32 + 1
}

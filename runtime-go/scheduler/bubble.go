// The bubbles of testing/synctest. The goroutine that made a bubble waits until all its members are durably blocked,
// and then wakes the caller of Wait, or else moves the bubble's clock to the next timer that one waits for.

package runtime

import "unsafe"

type bubble struct {
	lock       mutex
	members    int
	active     int // members that are not durably blocked
	root, main *g
	isRootIdle bool
	waiter     *g
	isDone     bool // main has ended
	now        int64
	timers     timerHeap
}

// bubbleEpoch is midnight UTC on 2000-01-01.
const bubbleEpoch = 946684800 * 1e9

func (b *bubble) adjust(members, active int) {
	lock(&b.lock)
	b.members += members
	b.active += active
	wakesRoot := b.active == 0 && b.isRootIdle
	if wakesRoot {
		b.isRootIdle = false
	}
	unlock(&b.lock)
	if wakesRoot {
		ready(b.root)
	}
}

func (b *bubble) join(gp *g) {
	gp.bubble = b
	b.adjust(1, 1)
}

func (b *bubble) leave(gp *g) {
	raceSync(gp, raceMerge, b)
	gp.bubble = nil
	if gp == b.main {
		b.isDone = true
	}
	b.adjust(-1, -1)
}

func (b *bubble) block(gp *g) {
	raceSync(gp, raceMerge, b)
	gp.isDurable = true
	b.adjust(0, -1)
}

func (gp *g) unblock() {
	if gp.isDurable {
		gp.endDurableWait()
	}
}

// endDurableWait checks the one kind that neither a channel nor package sync guards.
func (gp *g) endDurableWait() {
	if gp.waitReason == "sync.Cond.Wait" && gp.bubble != getg().bubble {
		print("semaphore wake of synctest goroutine ", gp.id, " from outside bubble\n")
		fatal("semaphore wake of synctest goroutine from outside bubble")
	}
	gp.isDurable = false
	gp.bubble.adjust(0, 1)
}

// step runs when no member is active, and reports whether anything more can happen. Timers that the clock has jumped
// over fire late, as they do for a busy program.
func (b *bubble) step() bool {
	fired := false
	for lock(&b.timers.lock); b.timers.fireFirst(b.now); lock(&b.timers.lock) {
		unlock(&b.timers.lock)
		fired = true
	}
	next := int64(0)
	if !fired {
		next = b.timers.earliestWatched()
	}
	unlock(&b.timers.lock)
	switch {
	case fired:
	case b.waiter != nil:
		waiter := b.waiter
		b.waiter = nil
		ready(waiter)
	case next != 0 && !b.isDone:
		b.now = next
	default:
		return false
	}
	return true
}

// A bubbleDeadlock that ends the program has the bubble's goroutines printed.
type bubbleDeadlock struct {
	text   string
	bubble uintptr // a pointer would link the descriptors of most of the runtime's types
}

func (d bubbleDeadlock) Error() string { return d.text }

//go:linkname synctestRun internal/synctest.Run
func synctestRun(fn func()) {
	self := getg()
	if hasAsyncTimers.Load() {
		panic("synctest.Run not supported with asynctimerchan!=0")
	}
	if self.bubble != nil {
		panic("synctest.Run called from within a synctest bubble")
	}
	announceBubbles()
	b := &bubble{root: self, now: bubbleEpoch}
	b.timers.bubble = b
	// The root is no member, but what its timers start must be.
	self.bubble = b
	pin()
	b.main = spawn(fn, returnAddress(getfp()), false)
	ready(b.main)
	unpin()
	for goesOn := true; goesOn; {
		if lock(&b.lock); b.active > 0 {
			b.isRootIdle = true
			park("synctest.Run", false, &b.lock)
		} else {
			unlock(&b.lock)
			goesOn = b.step()
		}
	}
	self.bubble = nil
	raceSync(self, raceAcquire, b)
	if b.members > 0 && b.isDone {
		panic(bubbleDeadlock{"deadlock: main bubble goroutine has exited but blocked goroutines remain", addressOf(b)})
	} else if b.members > 0 {
		panic(bubbleDeadlock{"deadlock: all goroutines in bubble are blocked", addressOf(b)})
	}
}

//go:linkname synctestWait internal/synctest.Wait
func synctestWait() {
	self := getg()
	b := self.bubble
	if b == nil {
		panic("goroutine is not in a bubble")
	}
	lock(&b.lock)
	isTaken := b.waiter != nil
	if !isTaken {
		b.waiter = self
	}
	unlock(&b.lock)
	if isTaken {
		panic("wait already in progress")
	}
	park("synctest.Wait", true, nil)
	raceSync(self, raceAcquire, b)
}

// associations gives the bubble of each WaitGroup that is in use in one.
var associations struct {
	lock    mutex
	bubbles map[unsafe.Pointer]*bubble
}

//go:linkname synctestAssociate internal/synctest.associate
func synctestAssociate(p unsafe.Pointer) int {
	const noBubble, currentBubble, otherBubble = 0, 1, 2
	// A package's variable may serve one bubble after another.
	if !inHeap(uintptr(p)) {
		return noBubble
	}
	lock(&associations.lock)
	if associations.bubbles == nil {
		associations.bubbles = map[unsafe.Pointer]*bubble{}
	}
	if associations.bubbles[p] == nil {
		associations.bubbles[p] = getg().bubble
	}
	unlock(&associations.lock)
	if synctestIsAssociated(p) {
		return currentBubble
	}
	return otherBubble
}

//go:linkname synctestDisassociate internal/synctest.disassociate
func synctestDisassociate(p unsafe.Pointer) {
	lock(&associations.lock)
	delete(associations.bubbles, p)
	unlock(&associations.lock)
}

//go:linkname synctestIsAssociated internal/synctest.isAssociated
func synctestIsAssociated(p unsafe.Pointer) bool {
	lock(&associations.lock)
	b := associations.bubbles[p]
	unlock(&associations.lock)
	return b != nil && b == getg().bubble
}

// Goroutines: their records, and how they begin and end.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// A g is a goroutine, or the system or signal context of a thread. abi/runtime.ts has some of the offsets.
type g struct {
	sp         uintptr // while suspended, and where a call back from C starts
	onThread   uint32  // its registers are not saved yet, so no other thread may resume it
	status     uint32
	stackLimit uintptr
	deferFrame *deferFrame
	call       callRecord

	cache    unsafe.Pointer // that of the processor that runs it
	m        *m
	next     *g // in a run queue or a free list
	segment  *segment
	lockedTo *m
	panic    *panicRecord
	id       uint64  // where gc has it, for the packages that read it in assembly
	race     uintptr // the detector's context

	panicOnFault                      bool // vector loops test it
	fipsIndicator                     uint8
	bypassesFIPS, wantsConstantTiming bool
	preempt                           uint32

	stack                 segment // the first segment
	stackState, scannedIn uint32  // see touched_stacks.go
	queuedAt              int64   // if this wait for a processor is being timed
	locks                 threadLocks
	callSP                uintptr // see system_calls.go

	nextTouched [2]uintptr
	scannedSize uint32
	profiledIn  atomic.Uint32 // see profile_goroutines.go
	strays      uint64        // see check.go

	parentID         uint64
	createdAt        uintptr
	start            func()
	waitReason       string
	awaited          uintptr // the channel or the lock, or the address of the slice of a select's cases
	waitingSince     int64   // the first collection during this wait, or 0
	contendsSince    int64   // if its wait for a lock is timed for the mutex profile
	isSystem         bool
	contends         bool // it waits for a lock, or will need one, which its waker will often want again at once
	isUrgent         bool // it waits in sched.urgent, which has room for one
	hasOutgrownStack bool
	drivesCollector  bool // it is not preempted: see GC
	hasLeaked        bool // when the profile of leaks was last taken
	isDurable        bool // its bubble counts it as blocked
	forbidsCallbacks bool

	selectDone atomic.Bool // some case of its select has been chosen
	wakings    uint8       // of any goroutine by this one

	faultSignal, faultCode uint8
	faultAddress, faultPC  uintptr

	wokenBy    *waiter
	sleepTimer *timer
	bubble     *bubble
	coroutine  *coro
	capture    *[]byte // takes what it prints, for Stack

	traced tracedGoroutine

	labels    unsafe.Pointer
	restingPC uintptr // where a debugger begins to unwind it
}

// A larger record would take a quarter more room, and be slower to allocate and to scan.
const _ uintptr = maxMaskedSize - unsafe.Sizeof(g{})

// These are the numbers that debuggers know.
const (
	gRunnable  = 1
	gRunning   = 2
	gInSyscall = 3
	gWaiting   = 4
	gDead      = 6
)

// goroutines holds every g that was ever made. Dead ones are used again.
var goroutines struct {
	all    []*g // first, for debuggers
	lock   mutex
	dead   deadGoroutines
	lastID uint64
}

// The dead keep their stacks, until a goroutine that has none begins to run.
type deadGoroutines struct {
	withStacks, bare queue
}

// A processor keeps this many dead goroutines of each kind and ids for itself.
const goroutineBatch = 32

// newGoroutine gives one without a stack.
func newGoroutine() *g {
	gp := new(g)
	gp.status, gp.restingPC = gDead, abi.FuncPCABIInternal(suspended)+4
	gp.beginUntouched()
	lock(&goroutines.lock)
	goroutines.all = append(goroutines.all, gp)
	unlock(&goroutines.lock)
	return gp
}

// takeDead takes from a processor's list, or else from the shared one. It may give nil.
func takeDead(own, shared *queue) *g {
	if own.head == nil && shared.head != nil {
		lock(&goroutines.lock)
		for own.length < goroutineBatch && shared.head != nil {
			own.pushFront(shared.pop())
		}
		unlock(&goroutines.lock)
	}
	return own.pop()
}

func putDead(own, shared *queue, gp *g) {
	if own.length >= 2*goroutineBatch {
		lock(&goroutines.lock)
		for own.length > goroutineBatch {
			shared.pushFront(own.pop())
		}
		unlock(&goroutines.lock)
	}
	own.pushFront(gp)
}

func (pp *p) takeGoroutine() *g {
	if gp := takeDead(&pp.dead.withStacks, &goroutines.dead.withStacks); gp != nil {
		return gp
	}
	if gp := takeDead(&pp.dead.bare, &goroutines.dead.bare); gp != nil {
		return gp
	}
	return newGoroutine()
}

// giveStack is for a goroutine that is about to begin. So those that wait in a long queue need only a few between them.
//
//go:noinline
func (pp *p) giveStack(gp *g) {
	own := &pp.dead.withStacks
	gp.profileIfDue()
	gp.touch()
	// The caller may have just died, and is still on its stack.
	var caller *g
	if own.head == getg() {
		caller = own.pop()
	}
	if donor := takeDead(own, &goroutines.dead.withStacks); donor != nil {
		donor.touch()
		gp.takeStackOf(donor)
		putDead(&pp.dead.bare, &goroutines.dead.bare, donor)
	} else {
		gp.setStack(pp.newStack())
	}
	if perturb(); caller != nil {
		own.pushFront(caller)
	}
	gp.prepareStack()
}

func (gp *g) prepareStack() {
	if gp.hasOutgrownStack {
		gp.enlargeStack()
	} else if gp.stack.reach == 0 {
		gp.stack.setReach(firstReach)
	}
	// Its last life may have ended on any segment.
	gp.segment = &gp.stack
	gp.sp = gp.stack.high - unsafe.Sizeof(savedContext{})
	zeroedAt[savedContext](gp.sp).pc = abi.FuncPCABIInternal(goroutineEntry)
}

// prepare makes the goroutine resume by calling fn.
func (gp *g) prepare(pp *p, fn func()) {
	gp.profileIfDue()
	if gp.touch(); gp.hasStack() {
		gp.prepareStack()
	}
	if pp.nextID == pp.idLimit {
		pp.idLimit = atomic.AddUint64(&goroutines.lastID, goroutineBatch) + 1
		pp.nextID = pp.idLimit - goroutineBatch
	}
	gp.id = pp.nextID
	pp.nextID++
	pp.goroutinesMade++
	gp.start = fn
	gp.status = gWaiting
}

// spawn makes a waiting goroutine. The caller is pinned.
func spawn(fn func(), createdAt uintptr, isSystem bool) *g {
	self := getg()
	gp := self.m.p.takeGoroutine()
	gp.prepare(self.m.p, fn)
	raceStart(gp, createdAt)
	gp.parentID, gp.createdAt, gp.isSystem = self.id, createdAt, isSystem
	if createdAt == 0 {
		// Debuggers tell the runtime's goroutines by this.
		gp.createdAt = returnAddress(getfp())
	}
	if self.isSystem {
		gp.parentID = 0
	}
	if !isSystem {
		self.m.p.goroutineCount++
		gp.labels, gp.bypassesFIPS, gp.wantsConstantTiming = self.labels, self.bypassesFIPS, self.wantsConstantTiming
		if self.bubble != nil {
			self.bubble.join(gp)
		}
	}
	traceEvent(tracedCreate, gp, "")
	startMonitor()
	return gp
}

func newproc(fn func()) {
	if fn == nil {
		fatal("go of nil func value")
	}
	pin().p.setBacklogAside()
	ready(spawn(fn, returnAddress(getfp()), false))
	unpin()
}

// goexit is the outermost frame of every goroutine.
func goexit() {
	unpin()
	self := getg()
	fn := self.start
	self.start = nil
	fn()
	exitGoroutine()
}

func exitGoroutine() {
	self := getg()
	mp := pin()
	c := self.coroutine
	self.coroutine = nil
	if c != nil {
		passThread(self, c.other)
		c.other.unblock()
	}
	if self.bubble != nil {
		self.bubble.leave(self)
	}
	traceEvent(tracedExit, self, "")
	raceEvent(raceGoroutineEnd)
	self.status = gDead
	self.panic, self.deferFrame, self.labels, self.panicOnFault = nil, nil, nil, false
	if !self.isSystem {
		mp.p.goroutineCount--
	}
	if self.lockedTo != nil {
		// The thread may be in a state that no other goroutine expects, so it ends too.
		self.lockedTo, self.locks = nil, threadLocks{}
		mp.isRetiring = true
	}
	putDead(&mp.p.dead.withStacks, &goroutines.dead.withStacks, self)
	perturb()
	if c != nil {
		switchTo(mp, c.other)
	}
	reschedule(self)
}

// NumGoroutine returns the number of goroutines that exist.
func NumGoroutine() int {
	count := 0
	for _, pp := range processors[:sched.everMade] {
		count += pp.goroutineCount
	}
	return max(count, 1)
}

func goroutinesCreated() (count uint64) {
	for _, pp := range processors[:sched.everMade] {
		count += pp.goroutinesMade
	}
	return count
}

// showAsUser counts one of the runtime's goroutines as the program's, while it runs the program's code.
func (gp *g) showAsUser(isShown bool) {
	pp := pin().p
	if gp.isSystem = !isShown; isShown {
		pp.goroutineCount++
	} else {
		pp.goroutineCount--
	}
	unpin()
}

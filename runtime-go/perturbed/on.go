// The perturbed build, which -tags funcval_perturb asks for. It brings about orders of events that are otherwise rare:
// threads are held up at changes of state, and at random times goroutines are preempted, processors are taken from
// system calls, and collections begin. A seed chooses which places suffer, and how much.

package runtime

import "sync/atomic"

// perturb may spin, yield the thread or sleep. Each place that calls it has a temper of its own.
//
//funcval:c fv_perturb
func perturb()

//funcval:c fv_seed_perturbing
func seedPerturbing(seed uint64)

//funcval:c fv_perturbed_number
func perturbedNumber() uint64

var perturbing struct {
	seed            int
	longestCalm     uint64 // nanoseconds between two disturbances
	collector       *g
	isCollectorIdle bool
	isLingering     atomic.Bool // some goroutine is, whose own yields must not start it again
	nextCollection  atomic.Int64
	lock            mutex
}

// toss decides for a path that is always right, but seldom taken.
func toss() bool { return perturbedNumber()%2 == 0 }

// initPerturbing turns the collector's stress and checking modes on, unless GODEBUG speaks of them.
func initPerturbing() {
	perturbing.seed = debugNumber("perturb", int(rand()>>34))
	seedPerturbing(uint64(perturbing.seed))
	perturbing.longestCalm = 200e3 << (perturbedNumber() % 6)
	pacer.stressInterval = uintptr(max(debugNumber("gcstress", 64<<10<<(perturbedNumber()%5)), 0))
	pacer.checksMarks = debugNumber("gccheckmark", 1) != 0
	planFirstCycle()
}

func startPerturbing() {
	pin()
	perturbing.collector, perturbing.isCollectorIdle = spawn(collectWhenAsked, 0, true), true
	lock(&sched.lock)
	startThread(disturb, nil, false)
	unlock(&sched.lock)
	unpin()
}

// disturb leaves an idle program alone, so as to hide no lost wake-up.
func disturb() {
	for {
		sleepThread(int64(perturbedNumber() % perturbing.longestCalm))
		all := activeProcessors()
		pp := all[perturbedNumber()%uint64(len(all))]
		switch status := atomic.LoadUint32(&pp.status); {
		case status == pInSyscall:
			pp.retake()
		case status != pRunning:
		case toss() && takeTurnToCollect():
			askForCollection()
		default:
			requestYield(pp, toss())
		}
	}
}

// takeTurnToCollect leaves the program most of the time.
func takeTurnToCollect() bool {
	now, due := nanotime(), perturbing.nextCollection.Load()
	return pacer.percent >= 0 && now >= due && perturbing.nextCollection.CompareAndSwap(due, now+4*history.paused+1e6)
}

func askForCollection() {
	if lock(&perturbing.lock); perturbing.isCollectorIdle {
		perturbing.isCollectorIdle = false
		ready(perturbing.collector)
	}
	unlock(&perturbing.lock)
}

// linger is for a place where the goroutine may yield. At times it stays there until marking has ended. It never blocks,
// as it may hold what a collection needs.
func linger() {
	const mostYields = 200
	if !toss() || !takeTurnToCollect() || perturbing.isLingering.Swap(true) {
		return
	}
	start := nanotime()
	for cycles, yields := history.cycles.Load(), 0; history.cycles.Load() == cycles && yields < mostYields; yields++ {
		askForCollection()
		Gosched()
	}
	perturbing.nextCollection.Store(2*nanotime() - start)
	perturbing.isLingering.Store(false)
}

func collectWhenAsked() {
	getg().drivesCollector = true
	for {
		if collector.phase.Load() == phaseResting {
			pauseToMark(false, maxAlloc)
		} else {
			advance()
		}
		wakeBackground()
		lock(&perturbing.lock)
		perturbing.isCollectorIdle = true
		park("GC worker (idle)", false, &perturbing.lock)
	}
}

// reportPerturbing ends the report of a crash.
func reportPerturbing() { print("\nperturbed with GODEBUG=perturb=", perturbing.seed, "\n") }

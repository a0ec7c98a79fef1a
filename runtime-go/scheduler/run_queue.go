// Queues of goroutines. Each processor has one, with a slot in front of it for the goroutine that it woke last, which
// probably wants the data that is in its cache.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

type queue struct {
	head, tail *g
	length     int32
}

func (q *queue) push(gp *g) {
	gp.next = nil
	if q.head == nil {
		q.head = gp
	} else {
		q.tail.next = gp
	}
	q.tail = gp
	q.length++
}

func (q *queue) pushFront(gp *g) {
	if gp.next = q.head; q.head == nil {
		q.tail = gp
	}
	q.head = gp
	q.length++
}

func (q *queue) pop() *g {
	gp := q.head
	if gp != nil {
		q.head = gp.next
		q.length--
	}
	return gp
}

func (q *queue) pushAll(other queue) {
	if other.head == nil {
		return
	}
	if q.head == nil {
		q.head = other.head
	} else {
		q.tail.next = other.head
	}
	q.tail = other.tail
	q.length += other.length
}

type runQueue struct {
	lock mutex
	queue
}

func (q *runQueue) isEmpty() bool { return atomic.LoadInt32(&q.length) == 0 }

func (q *runQueue) put(gp *g) {
	lock(&q.lock)
	q.push(gp)
	unlock(&q.lock)
}

func (q *runQueue) putAll(batch queue) {
	lock(&q.lock)
	q.pushAll(batch)
	unlock(&q.lock)
}

func (q *runQueue) get() *g {
	if q.isEmpty() {
		return nil
	}
	lock(&q.lock)
	gp := q.pop()
	unlock(&q.lock)
	return gp
}

func (q *runQueue) takeAll() (all queue) {
	lock(&q.lock)
	all, q.queue = q.queue, queue{}
	unlock(&q.lock)
	return all
}

// stealFrom takes up to half of the other queue, and gives one of those to run.
func (q *runQueue) stealFrom(other *runQueue) *g {
	const mostStolen = 64
	if other.isEmpty() {
		return nil
	}
	var batch queue
	lock(&other.lock)
	for n := min((other.length+1)/2, mostStolen); n > 0; n-- {
		batch.push(other.pop())
	}
	unlock(&other.lock)
	gp := batch.pop()
	if batch.head != nil {
		q.putAll(batch)
	}
	return gp
}

func (pp *p) swapFirst(gp *g) *g {
	return (*g)(atomic.SwapPointer(&pp.first, unsafe.Pointer(gp)))
}

// setBacklogAside comes before a go statement. Where goroutines start others and wait for them, the newest then run first,
// and end, before the old ones start still more.
func (pp *p) setBacklogAside() {
	const longest = 256
	if atomic.LoadInt32(&pp.runnable.length) >= longest {
		sched.runnable.putAll(pp.runnable.takeAll())
	}
}

func (pp *p) hasWork() bool {
	return atomic.LoadPointer(&pp.first) != nil || !pp.runnable.isEmpty()
}

func takeUrgent() *g {
	if sched.urgent.Load() == nil {
		return nil
	}
	return sched.urgent.Swap(nil)
}

// takeLocal now and then looks further back, so that goroutines that wake each other starve no others.
func (pp *p) takeLocal() *g {
	const fairnessInterval = 61
	if pp.switches++; pp.switches%fairnessInterval == 0 {
		wakeTimersIfDue()
		if gp := sched.runnable.get(); gp != nil {
			pp.runnable.put(gp)
		}
		if gp := pp.runnable.get(); gp != nil {
			return gp
		}
	}
	if gp := takeUrgent(); gp != nil {
		return gp
	}
	if atomic.LoadPointer(&pp.first) != nil {
		if gp := pp.swapFirst(nil); gp != nil {
			return gp
		}
	}
	if gp := pp.runnable.get(); gp != nil {
		return gp
	}
	return pp.runnable.stealFrom(&sched.runnable)
}

// isPassingLock tells whether the processor is going quickly through goroutines that need one lock, as after a broadcast.
// A thief would only fight it for that. Finding out takes a while.
func (pp *p) isPassingLock() bool {
	const leastSwitches = 64 // in the shortest sleep, of about 50 µs
	next := (*g)(atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&pp.runnable.head))))
	if next == nil || !next.contends || atomic.LoadInt32(&pp.runnable.length) > 2*leastSwitches {
		return false
	}
	switches := atomic.LoadUint32(&pp.switches)
	if pause(spinPauses); atomic.LoadUint32(&pp.switches) == switches {
		return false
	}
	sleepThread(1)
	return atomic.LoadUint32(&pp.switches)-switches >= leastSwitches
}

// steal leaves a victim some time to run its first goroutine itself.
func (pp *p) steal() *g {
	if gp := takeUrgent(); gp != nil {
		return gp
	}
	count := uint32(sched.count)
	start := cheaprand()
	for i := range count {
		victim := processors[(start+i)%count]
		if victim == pp {
			continue
		}
		if victim.isPassingLock() {
			continue
		}
		if gp := pp.runnable.stealFrom(&victim.runnable); gp != nil {
			return gp
		}
		if first := atomic.LoadPointer(&victim.first); first != nil {
			switches := atomic.LoadUint32(&victim.switches)
			// On a shared core, this thread has put the victim off it by waking. And two goroutines that fight for a lock
			// from two cores get less done than one alone.
			if pause(spinPauses); atomic.LoadUint32(&victim.isWaking) != 0 || (*g)(first).contends {
				sleepThread(1)
			}
			if switches == atomic.LoadUint32(&victim.switches) && atomic.CompareAndSwapPointer(&victim.first, first, nil) {
				return (*g)(first)
			}
		}
	}
	return pp.runnable.stealFrom(&sched.runnable)
}

// Semaphores and notification lists, on which package sync is built.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

// A semaphoreWaiter is on its goroutine's stack. The first for each semaphore is a node of its bucket's tree, in which
// the bits of a hash say which way to go. So no search grows with the count of waiters by more than its logarithm.
type semaphoreWaiter struct {
	g          *g
	semaphore  *uint32
	next, last *semaphoreWaiter // for the same semaphore; only a node knows the last
	children   [2]*semaphoreWaiter
	isGranted  bool // its waker has acquired the semaphore for it
}

type semaphoreBucket struct {
	lock  mutex
	count atomic.Int32
	root  *semaphoreWaiter
}

// Each step in a tree is to another stack, and so to another page. Many buckets keep the trees shallow.
const semaphoreBucketBits = 13

var semaphoreBuckets [1 << semaphoreBucketBits]semaphoreBucket

func bucketOf(s *uint32) *semaphoreBucket {
	return &semaphoreBuckets[addressOf(s)*goldenRatio>>(64-semaphoreBucketBits)]
}

func tryAcquire(s *uint32) bool {
	for value := atomic.LoadUint32(s); value > 0; value = atomic.LoadUint32(s) {
		if atomic.CompareAndSwapUint32(s, value, value-1) {
			return true
		}
	}
	return false
}

// find gives the place of the semaphore's node, or the empty one where that belongs.
func (b *semaphoreBucket) find(s *uint32) **semaphoreWaiter {
	place := &b.root
	for way := addressOf(s) * goldenRatio << semaphoreBucketBits; *place != nil && (*place).semaphore != s; way <<= 1 {
		place = &(*place).children[way>>63]
	}
	return place
}

func (b *semaphoreBucket) add(w *semaphoreWaiter, goesFirst bool) {
	place := b.find(w.semaphore)
	switch node := *place; {
	case node == nil:
		*place, w.last = w, w
	case goesFirst:
		*place, w.next, w.last, w.children = w, node, node.last, node.children
	default:
		node.last.next, node.last = w, w
	}
}

// removeWaiter puts the next for the same semaphore in its place, or else any leaf below it.
func removeWaiter(place **semaphoreWaiter) {
	node := *place
	heir := node.next
	if heir != nil {
		heir.last = node.last
	} else {
		leaf := place
		for below := node.children; below != [2]*semaphoreWaiter{}; below = (*leaf).children {
			if below[0] != nil {
				leaf = &(*leaf).children[0]
			} else {
				leaf = &(*leaf).children[1]
			}
		}
		if heir, *leaf = *leaf, nil; heir == node {
			return
		}
	}
	*place, heir.children = heir, node.children
}

func acquireSemaphore(s *uint32, goesFirst bool, reason string, isDurable bool) {
	// One that is woken and then overtaken keeps its place.
	for !tryAcquire(s) && !awaitSemaphore(s, goesFirst, reason, isDurable) {
		goesFirst = true
	}
}

// awaitSemaphore tells whether it has acquired it.
func awaitSemaphore(s *uint32, goesFirst bool, reason string, isDurable bool) bool {
	perturb()
	bucket := bucketOf(s)
	lock(&bucket.lock)
	// Counting first makes sure that a release either is seen here or sees this waiter.
	bucket.count.Add(1)
	if tryAcquire(s) {
		bucket.count.Add(-1)
		unlock(&bucket.lock)
		return true
	}
	w := onStack(&semaphoreWaiter{g: getg(), semaphore: s})
	if w.g.contendsSince = 0; isLock(reason) && mutexProfileFraction.Load() > 0 {
		w.g.contendsSince = nanotime()
	}
	w.g.awaited = addressOf(s)
	bucket.add(w, goesFirst)
	start := startBlocking()
	w.g.contends = s != &worldSemaphore
	park(reason, isDurable, &bucket.lock)
	if w.g.contends = false; s != &worldSemaphore {
		start.finish()
	}
	return w.isGranted
}

func isLock(reason string) bool { return reason[max(len(reason)-len("Lock"), 0):] == "Lock" }

// acquireLock waits for a sync.Mutex or a sync.RWMutex.
func acquireLock(s *uint32, goesFirst bool, reason string) {
	if !tryAcquire(s) {
		start := nanotime()
		acquireSemaphore(s, goesFirst, reason, false)
		atomic.AddInt64(&getg().m.p.waitedForLocks, nanotime()-start)
	}
}

func timeWaitedForLocks() (total int64) {
	for _, pp := range processors[:sched.everMade] {
		total += atomic.LoadInt64(&pp.waitedForLocks)
	}
	return total
}

// releaseSemaphore wakes a waiter. Unless it hands the semaphore to that one, which it reports, a goroutine that is
// running may get there first, and so spare two switches.
func releaseSemaphore(s *uint32, handsOff bool) bool {
	atomic.AddUint32(s, 1)
	perturb()
	bucket := bucketOf(s)
	if bucket.count.Load() == 0 {
		return false
	}
	lock(&bucket.lock)
	place := bucket.find(s)
	w := *place
	if w == nil {
		unlock(&bucket.lock)
		return false
	}
	isGranted := handsOff && tryAcquire(s)
	w.isGranted = isGranted
	removeWaiter(place)
	bucket.count.Add(-1)
	unlock(&bucket.lock)
	if w.g.contendsSince != 0 {
		noteContention(w.g.contendsSince)
	}
	ready(w.g)
	return isGranted
}

func semacquire(s *uint32) { acquireSemaphore(s, false, "semacquire", false) }
func semrelease(s *uint32) { releaseSemaphore(s, s == &worldSemaphore) }

// notifyList has the size of sync's own declaration. A waiter's value points at its ticket.
type notifyList struct {
	issued, notified uint32
	lock             mutex
	_                uint32
	waiters          waitList
}

//go:linkname notifyListAdd sync.runtime_notifyListAdd
func notifyListAdd(l *notifyList) uint32 { return atomic.AddUint32(&l.issued, 1) - 1 }

//go:linkname notifyListWait sync.runtime_notifyListWait
func notifyListWait(l *notifyList, ticket uint32) {
	lock(&l.lock)
	if int32(ticket-l.notified) < 0 {
		unlock(&l.lock)
		return
	}
	l.waiters.add(onStack(&waiter{g: getg(), value: unsafe.Pointer(&ticket)}))
	getg().awaited = addressOf(l)
	start := startBlocking()
	getg().contends = true
	park("sync.Cond.Wait", true, &l.lock)
	getg().contends = false
	start.finish()
}

// notify wakes the holders of at most count more tickets.
func (l *notifyList) notify(count uint32) {
	if atomic.LoadUint32(&l.issued) == atomic.LoadUint32(&l.notified) {
		return
	}
	var woken queue
	lock(&l.lock)
	count = min(count, atomic.LoadUint32(&l.issued)-l.notified)
	notified := atomic.AddUint32(&l.notified, count)
	for next := l.waiters.first; next != nil && uint32(woken.length) < count; {
		w := next
		if next = w.next; int32(*(*uint32)(w.value)-notified) < 0 {
			l.waiters.remove(w)
			woken.push(w.g)
		}
	}
	unlock(&l.lock)
	readyAll(woken)
}

//go:linkname notifyOne sync.runtime_notifyListNotifyOne
func notifyOne(l *notifyList) { l.notify(1) }

//go:linkname notifyAll sync.runtime_notifyListNotifyAll
func notifyAll(l *notifyList) { l.notify(^uint32(0)) }

//go:linkname notifyListCheck sync.runtime_notifyListCheck
func notifyListCheck(size uintptr) {
	if size != unsafe.Sizeof(notifyList{}) {
		throw("sync.notifyList has an unexpected size")
	}
}

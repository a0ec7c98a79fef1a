// Channels. A blocked goroutine's record is on its own stack, and its partner copies the value straight to or from there.

package runtime

import (
	"internal/abi"
	"sync/atomic"
	"unsafe"
)

// The fields that change have a cache line to themselves, so that an operation takes only that one from another core.
// The heap aligns an object of 128 bytes to its size.
type hchan struct {
	lock               mutex
	closed             uint32
	count, oldest      int
	receivers, senders waitList
	_                  [8]byte

	size        int
	elemSize    uintptr
	buffer      unsafe.Pointer
	timer       *timer
	bubble      *bubble
	hasPointers bool
	_           [23]byte
}

type waiter struct {
	g          *g
	next, prev *waiter
	value      unsafe.Pointer
	inSelect   bool
	isQueued   bool
	succeeded  bool // as opposed to the channel being closed
	// Padding would keep the upper bytes of an old pointer on the stack, and the flags would then spell an address.
	_ uint8
	_ uint32
}

type waitList struct {
	first, last *waiter
}

func (l *waitList) add(w *waiter) {
	w.prev, w.next, w.isQueued = l.last, nil, true
	if l.last == nil {
		l.first = w
	} else {
		l.last.next = w
	}
	l.last = w
}

func (l *waitList) remove(w *waiter) {
	if w.prev == nil {
		l.first = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		l.last = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.prev, w.next, w.isQueued = nil, nil, false
}

// claim takes the first waiter whose select, if it is in one, has not chosen another case.
func (l *waitList) claim() *waiter {
	for w := l.first; w != nil; w = l.first {
		l.remove(w)
		if !w.inSelect || w.g.selectDone.CompareAndSwap(false, true) {
			// The value may be copied to its stack.
			w.g.touch()
			w.g.wokenBy = w
			return w
		}
	}
	return nil
}

func newChannel(elemSize uintptr, hasPointers bool, size int) *hchan {
	if bytes, ok := arraySize(elemSize, size); !ok || bytes > maxAlloc-unsafe.Sizeof(hchan{}) {
		panic(plainError("makechan: size out of range"))
	}
	return &hchan{size: size, elemSize: elemSize, hasPointers: hasPointers, bubble: getg().bubble}
}

func makechan(elem *layout, size int) *hchan {
	c := newChannel(elem.size, elem.ptrWords != 0, size)
	c.buffer = makesliceIn(nil, elem, size, size)
	return c
}

func (c *hchan) slot(index int) unsafe.Pointer {
	if index >= c.size {
		index -= c.size
	}
	return unsafe.Add(c.buffer, uintptr(index)*c.elemSize)
}

// transfer copies an element. A nil destination drops it, and a nil source is zero.
func (c *hchan) transfer(to, from unsafe.Pointer) {
	switch {
	case to == nil:
	case c.elemSize == 8 && from == nil:
		*(*uintptr)(to) = 0
	case c.elemSize == 8:
		if *(*uintptr)(to) = *(*uintptr)(from); c.hasPointers {
			markCard(to)
		}
	case from == nil:
		memclr(to, c.elemSize)
	default:
		copyValues(to, from, c.elemSize, c.hasPointers)
	}
}

// trySend and tryReceive need the lock. They give a goroutine to make ready once that is released.
func (c *hchan) trySend(value unsafe.Pointer) (done bool, partner *g) {
	if w := c.receivers.claim(); w != nil {
		c.raceHandOver(w.g)
		c.transfer(w.value, value)
		w.succeeded = true
		return true, w.g
	}
	if c.count == c.size {
		return false, nil
	}
	c.raceSlot(getg(), c.oldest+c.count)
	c.transfer(c.slot(c.oldest+c.count), value)
	c.count++
	return true, nil
}

func (c *hchan) tryReceive(value unsafe.Pointer) (done, ok bool, partner *g) {
	w := c.senders.claim()
	var sent unsafe.Pointer
	if w != nil {
		sent, partner, w.succeeded = w.value, w.g, true
	}
	if c.count == 0 {
		if w != nil {
			c.raceMeet(partner)
		} else if c.closed != 0 {
			raceSync(getg(), raceAcquire, c.raceKey())
		}
		if w != nil || c.closed != 0 {
			c.transfer(value, sent)
		}
		return w != nil || c.closed != 0, w != nil, partner
	}
	// With a sender waiting the buffer is full, and the slot that is freed becomes the newest.
	slot := c.slot(c.oldest)
	if c.raceSlot(getg(), c.oldest); w != nil {
		c.raceSlot(partner, c.oldest)
	}
	c.transfer(value, slot)
	c.transfer(slot, sent)
	if c.oldest++; c.oldest == c.size {
		c.oldest = 0
	}
	if w == nil {
		c.count--
	}
	return true, true, partner
}

func (l *waitList) isEmpty() bool {
	return atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&l.first))) == nil
}

// These four need no lock.
func (c *hchan) length() int    { return int(atomic.LoadInt64((*int64)(unsafe.Pointer(&c.count)))) }
func (c *hchan) isClosed() bool { return atomic.LoadUint32(&c.closed) != 0 }
func (c *hchan) isEmpty() bool  { return c.length() == 0 && (c.size > 0 || c.senders.isEmpty()) }
func (c *hchan) isFull() bool   { return c.length() == c.size && (c.size > 0 || c.receivers.isEmpty()) }

// receiveIfDrained needs no lock, but the channel must have been seen closed.
func (c *hchan) receiveIfDrained(value unsafe.Pointer) bool {
	if c.length() != 0 {
		return false
	}
	c.transfer(value, nil)
	return true
}

func (c *hchan) release(partner *g) {
	unlock(&c.lock)
	if partner != nil {
		ready(partner)
	}
}

func (c *hchan) block(list *waitList, value unsafe.Pointer, reason string) bool {
	w := waiter{g: getg(), value: abi.NoEscape(value)}
	list.add(onStack(&w))
	w.g.awaited = addressOf(c)
	start := startBlocking()
	park(reason, c.bubble != nil, &c.lock)
	start.finish()
	// Only the channel keeps its timer alive.
	KeepAlive(c)
	return onStack(&w).succeeded
}

//go:noinline
func blockForEver(reason string) {
	getg().awaited = 0
	park(reason, true, nil)
}

func (c *hchan) checkBubble(action string) {
	if c.bubble != nil && c.bubble != getg().bubble {
		fatal(action + " synctest channel from outside bubble")
	}
}

func panicClosedSend() { panic(plainError("send on closed channel")) }

func chansend1(c *hchan, value unsafe.Pointer) {
	if c == nil {
		blockForEver("chan send (nil chan)")
	}
	c.checkBubble("send on")
	raceRead(unsafe.Pointer(c.raceKey()), 1)
	lock(&c.lock)
	if c.closed != 0 {
		unlock(&c.lock)
		panicClosedSend()
	}
	if done, partner := c.trySend(value); done {
		c.release(partner)
	} else if !c.block(&c.senders, value, "chan send") {
		panicClosedSend()
	}
}

// Profiles show these two, and chansend1, as they do with gc.
//
//go:noinline
func chanrecv1(c *hchan, value unsafe.Pointer) { chanrecv(c, value) }

//go:noinline
func chanrecv2(c *hchan, value unsafe.Pointer) bool { return chanrecv(c, value) }

//funcval:inline
func chanrecv(c *hchan, value unsafe.Pointer) bool {
	if c == nil {
		blockForEver("chan receive (nil chan)")
	}
	c.checkBubble("receive on")
	if c.timer != nil {
		c.timer.fireIfDue()
	}
	lock(&c.lock)
	done, ok, partner := c.tryReceive(value)
	if !done {
		return c.block(&c.receivers, value, "chan receive")
	}
	c.release(partner)
	return ok
}

func closechan(c *hchan) {
	if c == nil {
		panic(plainError("close of nil channel"))
	}
	c.checkBubble("close of")
	raceWrite(unsafe.Pointer(c.raceKey()), 1)
	lock(&c.lock)
	if atomic.SwapUint32(&c.closed, 1) != 0 {
		unlock(&c.lock)
		panic(plainError("close of closed channel"))
	}
	raceSync(getg(), raceRelease, c.raceKey())
	var woken queue
	for w := c.receivers.claim(); w != nil; w = c.receivers.claim() {
		c.transfer(w.value, nil)
		raceSync(w.g, raceAcquire, c.raceKey())
		woken.push(w.g)
	}
	for w := c.senders.claim(); w != nil; w = c.senders.claim() {
		raceSync(w.g, raceAcquire, c.raceKey())
		woken.push(w.g)
	}
	unlock(&c.lock)
	readyAll(woken)
}

func readyAll(woken queue) {
	for gp := woken.pop(); gp != nil; gp = woken.pop() {
		ready(gp)
	}
}

// A timer's channel has a buffer, but behaves as if it had none.
func chanlen(c *hchan) int {
	if c == nil || c.timer != nil {
		return 0
	}
	return c.length()
}

func chancap(c *hchan) int {
	if c == nil || c.timer != nil {
		return 0
	}
	return c.size
}

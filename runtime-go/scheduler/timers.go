// Timers, in heaps. A synctest bubble has a heap and a clock of its own.

package runtime

import "unsafe"

type timer struct {
	when, period int64
	nextTick     int64 // of a resting ticker, whose when is later than this; otherwise 0
	position     int   // in the heap, from 1; 0 when it is not there
	fn           func(argument any, sequence uintptr, delay int64)
	argument     any
	channel      *hchan
	heap         *timerHeap
	nextWeak     uintptr // see weak_timers.go
	isListed     bool
}

// A timerHeap's functions run with its lock held, so a timer that has been stopped has also finished.
type timerHeap struct {
	lock   mutex
	timers []timerEntry
	bubble *bubble
	first  int64 // for the service, which reads it without the lock: no timer is due sooner
	weak   weakTimers
}

func (h *timerHeap) now() int64 {
	if h.bubble != nil {
		return h.bubble.now
	}
	return nanotime()
}

// The heap has so many children under each entry, whose keys then share a few cache lines.
const timerArity = 4

func (h *timerHeap) place(entry timerEntry, index int) {
	h.timers[index], entry.timer().position = entry, index+1
}

// settle moves an entry to its rightful place, starting from a hole.
func (h *timerHeap) settle(entry timerEntry, hole int) {
	for hole > 0 && entry.key < h.timers[(hole-1)/timerArity].key {
		h.place(h.timers[(hole-1)/timerArity], hole)
		hole = (hole - 1) / timerArity
	}
	for first := timerArity*hole + 1; first < len(h.timers); first = timerArity*hole + 1 {
		least := first
		for child := first + 1; child < min(first+timerArity, len(h.timers)); child++ {
			if h.timers[child].key < h.timers[least].key {
				least = child
			}
		}
		if entry.key <= h.timers[least].key {
			break
		}
		h.place(h.timers[least], hole)
		hole = least
	}
	h.place(entry, hole)
}

// rekey follows a change of the timer's time.
func (h *timerHeap) rekey(t *timer) {
	entry := h.timers[t.position-1]
	entry.key = t.when
	h.settle(entry, t.position-1)
}

func (h *timerHeap) add(t *timer) {
	entry := timerEntry{key: t.when, address: addressOf(t)}
	if h.listIfWeak(t); !h.holdsWeakly(t) {
		entry.held = t
	}
	h.timers = append(h.timers, entry)
	h.settle(entry, len(h.timers)-1)
}

func (h *timerHeap) remove(t *timer) {
	n := len(h.timers) - 1
	last := h.timers[n]
	h.timers[n] = timerEntry{}
	if h.timers = h.timers[:n]; last.timer() != t {
		h.settle(last, t.position-1)
	}
	t.position = 0
}

// isWatched is false of a timer that only a later receive could notice.
func (t *timer) isWatched() bool { return t.channel == nil || t.channel.receivers.first != nil }

func (h *timerHeap) earliest() int64 {
	if len(h.timers) == 0 {
		return 0
	}
	return h.timers[0].key
}

// earliestWatched gives the first time that can wake or start a goroutine, or 0. None may be running.
func (h *timerHeap) earliestWatched() int64 { return h.soonerWatched(0, 0) }

// soonerWatched looks at and below an index for a time before the best so far.
func (h *timerHeap) soonerWatched(index int, best int64) int64 {
	if index >= len(h.timers) || best != 0 && h.timers[index].key >= best {
		return best
	}
	if t := h.timers[index].timer(); t.isWatched() && isSooner(t.when, best) {
		best = t.when
	}
	for child := range timerArity {
		best = h.soonerWatched(timerArity*index+1+child, best)
	}
	return best
}

// A ticker whose last tick is unread rests until the next receive, so that it costs next to nothing. It does not rest
// for ever, as a receiver may have been just about to block.
const tickerRest = 500e6

func (h *timerHeap) fire(t *timer, now int64) {
	if t.nextTick != 0 {
		t.when, t.nextTick = t.nextTick, 0
	}
	delay := now - t.when
	if t.period == 0 || now == noLimit {
		h.remove(t)
	} else {
		if t.when += t.period * (1 + delay/t.period); t.when < 0 {
			t.when = noLimit
		}
		if h.bubble == nil && t.channel != nil && t.channel.count > 0 && t.when < now+tickerRest {
			t.when, t.nextTick = now+tickerRest, t.when
		}
		h.rekey(t)
	}
	raceSync(getg(), raceAcquire, t)
	t.fn(t.argument, 0, delay)
}

// fireFirst reports whether a key was due. Its timer may have been put off since.
func (h *timerHeap) fireFirst(now int64) bool {
	if len(h.timers) == 0 || h.earliest() > now {
		return false
	}
	if t := h.timers[0].timer(); t.when > h.earliest() {
		h.rekey(t)
	} else {
		h.fire(t, now)
	}
	return true
}

// fireIfDue comes before a receive, which must see a time that has passed.
func (t *timer) fireIfDue() {
	h, self := t.heap, getg()
	now := h.now()
	if t.nextTick == 0 && (t.position == 0 || t.when > now) {
		return
	}
	lock(&h.lock)
	if t.position != 0 && (t.when <= now || t.nextTick != 0 && t.nextTick <= now) {
		// The time that is sent is that of the timer's clock, which a goroutine in a bubble may not share.
		own := self.bubble
		if h.bubble == nil {
			self.bubble = nil
		}
		h.fire(t, now)
		self.bubble = own
	}
	if t.nextTick != 0 {
		t.when, t.nextTick = t.nextTick, 0
		h.rekey(t)
	}
	h.release()
}

// release unlocks the heap after a change.
func (h *timerHeap) release() {
	when := h.earliest()
	h.first = when
	// Unlocking is an atomic exchange, which orders that store before the next load.
	if unlock(&h.lock); h.bubble == nil {
		wakeBy(when)
	}
}

// set stops the timer if when is 0. It reports whether the timer was pending, as one whose time was not received is.
func (t *timer) set(when, period int64) (wasPending bool) {
	h := t.heap
	lock(&h.lock)
	wasPending = t.position != 0
	// Only the holder of the heap's lock fills the channel.
	if c := t.channel; c != nil && c.length() > 0 {
		lock(&c.lock)
		wasPending, c.count = wasPending || c.count > 0, 0
		unlock(&c.lock)
	}
	switch t.when, t.period, t.nextTick = when, period, 0; {
	case t.position == 0 && when != 0:
		h.add(t)
	case t.position == 0:
	case when == 0:
		h.remove(t)
	case when < h.timers[t.position-1].key || h.bubble != nil:
		h.rekey(t)
	default:
		// A deadline is put off again and again, and seldom reached. So its entry stays where it is until its key is due.
		unlock(&h.lock)
		return true
	}
	h.release()
	return wasPending
}

func currentTimers() *timerHeap {
	if b := getg().bubble; b != nil {
		return &b.timers
	}
	return ownTimers()
}

//go:linkname timeSleep time.Sleep
func timeSleep(duration int64) {
	if duration <= 0 {
		return
	}
	self := getg()
	if self.sleepTimer == nil {
		self.sleepTimer = &timer{fn: func(gp any, _ uintptr, _ int64) { ready(gp.(*g)) }, argument: self}
	}
	t := self.sleepTimer
	t.heap = currentTimers()
	when := t.heap.now() + duration
	if when < 0 {
		when = noLimit
	}
	// The timer is there before a bubble can see the goroutine blocked, and cannot fire until the clock has moved.
	if self.bubble != nil {
		t.set(when, 0)
		park("sleep", true, nil)
		return
	}
	beginWait("sleep", false)
	t.set(when, 0)
	finishWait()
}

// A timeTimer starts as time.Timer and time.Ticker do.
type timeTimer struct {
	channel unsafe.Pointer
	proof   uintptr // tells package time that the runtime made it
	timer
}

//go:linkname timeNewTimer time.newTimer
func timeNewTimer(when, period int64, fn func(any, uintptr, int64), argument any, c *hchan) *timeTimer {
	if hasAsyncTimers.Load() {
		c = nil
	}
	t := &timeTimer{timer: timer{fn: fn, argument: argument, channel: c, heap: currentTimers()}}
	t.proof = proofOfTimer(t)
	if c != nil {
		c.timer = &t.timer
	}
	t.start(when, period)
	return t
}

// start fires at once in a bubble if the time has come, as nothing else would until all its goroutines block.
func (t *timeTimer) start(when, period int64) (wasPending bool) {
	raceSync(getg(), raceMerge, &t.timer)
	if wasPending = t.set(when, period); t.heap.bubble != nil && t.heap.bubble == getg().bubble {
		t.fireIfDue()
	}
	return wasPending
}

func (t *timeTimer) checkBubble(action string) {
	if t.heap.bubble != nil && getg().bubble == nil {
		fatal(action + " of synctest timer from outside bubble")
	}
}

//go:linkname timeStopTimer time.stopTimer
func timeStopTimer(t *timeTimer) bool {
	t.checkBubble("stop")
	return t.set(0, 0)
}

//go:linkname timeResetTimer time.resetTimer
func timeResetTimer(t *timeTimer, when, period int64) bool {
	t.checkBubble("reset")
	return t.start(when, period)
}

//go:linkname timeNow time.now
func timeNow() (seconds int64, nanoseconds int32, monotonic int64) {
	now := readClock(clockRealtime)
	return now / 1e9, int32(now % 1e9), nanotime()
}

//go:linkname timeRuntimeNow time.runtimeNow
func timeRuntimeNow() (seconds int64, nanoseconds int32, monotonic int64) {
	if b := getg().bubble; b != nil {
		return b.now / 1e9, int32(b.now % 1e9), 0
	}
	return timeNow()
}

//go:linkname timeRuntimeNano time.runtimeNano
func timeRuntimeNano() int64 {
	if b := getg().bubble; b != nil {
		return b.now
	}
	return nanotime()
}

//go:linkname timeIsBubbled time.runtimeIsBubbled
func timeIsBubbled() bool { return getg().bubble != nil }

// haveHighResSleep is read by the tests of package time.
var haveHighResSleep = true

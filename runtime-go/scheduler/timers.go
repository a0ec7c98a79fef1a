// Timers, in binary heaps. A synctest bubble has a heap and a clock of its own.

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

func (h *timerHeap) place(t *timer, position int) {
	if h.timers[position-1], t.position = (timerEntry{address: addressOf(t)}), position; !h.holdsWeakly(t) {
		h.timers[position-1].held = t
	}
}

// settle moves the timer to its rightful place, starting from a hole.
func (h *timerHeap) settle(t *timer, hole int) {
	for ; hole > 1 && t.when < h.timers[hole/2-1].timer().when; hole /= 2 {
		h.place(h.timers[hole/2-1].timer(), hole)
	}
	for child := 2 * hole; child <= len(h.timers); hole, child = child, 2*child {
		if child < len(h.timers) && h.timers[child].timer().when < h.timers[child-1].timer().when {
			child++
		}
		if t.when <= h.timers[child-1].timer().when {
			break
		}
		h.place(h.timers[child-1].timer(), hole)
	}
	h.place(t, hole)
}

func (h *timerHeap) remove(t *timer) {
	n := len(h.timers) - 1
	last := h.timers[n].timer()
	h.timers[n] = timerEntry{}
	if h.timers = h.timers[:n]; last != t {
		h.settle(last, t.position)
	}
	t.position = 0
}

// isWatched is false of a timer that only a later receive could notice.
func (t *timer) isWatched() bool { return t.channel == nil || t.channel.receivers.first != nil }

func (h *timerHeap) earliest() int64 {
	if len(h.timers) == 0 {
		return 0
	}
	return h.timers[0].timer().when
}

// earliestWatched gives the first time that can wake or start a goroutine, or 0. None may be running.
func (h *timerHeap) earliestWatched() int64 { return h.soonerWatched(1, 0) }

// soonerWatched looks at and below a position for a time before the best so far.
func (h *timerHeap) soonerWatched(position int, best int64) int64 {
	if position > len(h.timers) {
		return best
	}
	t := h.timers[position-1].timer()
	if best != 0 && t.when >= best {
		return best
	}
	if t.isWatched() {
		return t.when
	}
	return h.soonerWatched(2*position+1, h.soonerWatched(2*position, best))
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
		h.settle(t, t.position)
	}
	raceSync(getg(), raceAcquire, t)
	t.fn(t.argument, 0, delay)
}

// fireFirst reports whether a timer was due.
func (h *timerHeap) fireFirst(now int64) bool {
	isDue := len(h.timers) > 0 && h.earliest() <= now
	if isDue {
		h.fire(h.timers[0].timer(), now)
	}
	return isDue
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
		h.settle(t, t.position)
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
	if wasPending = t.position != 0; wasPending {
		h.remove(t)
	}
	if c := t.channel; c != nil {
		lock(&c.lock)
		wasPending, c.count = wasPending || c.count > 0, 0
		unlock(&c.lock)
	}
	if t.when, t.period, t.nextTick = when, period, 0; when != 0 {
		h.listIfWeak(t)
		h.timers = append(h.timers, timerEntry{})
		h.settle(t, len(h.timers))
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
	channel       unsafe.Pointer
	isInitialised bool
	timer
}

//go:linkname timeNewTimer time.newTimer
func timeNewTimer(when, period int64, fn func(any, uintptr, int64), argument any, c *hchan) *timeTimer {
	if hasAsyncTimers.Load() {
		c = nil
	}
	t := &timeTimer{isInitialised: true, timer: timer{fn: fn, argument: argument, channel: c, heap: currentTimers()}}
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

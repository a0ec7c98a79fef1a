// The select statement. It holds the locks of all its channels, taken in address order, while it looks for a case
// that is ready and while it joins or leaves their queues.

package runtime

import (
	"internal/abi"
	"unsafe"
)

type scase struct {
	c     *hchan
	value unsafe.Pointer
	send  uintptr
}

// Up to this many cases need no allocation.
const smallSelect = 8

func (s *scase) list() *waitList {
	if s.send != 0 {
		return &s.c.senders
	}
	return &s.c.receivers
}

// sortChannels is Shell's sort.
func sortChannels(channels []*hchan) {
	for gap := len(channels); gap > 1; {
		gap = max(gap*2/5, 1)
		for i := gap; i < len(channels); i++ {
			for j := i; j >= gap && addressOf(channels[j-gap]) > addressOf(channels[j]); j -= gap {
				channels[j], channels[j-gap] = channels[j-gap], channels[j]
			}
		}
	}
}

func lockAll(channels []*hchan) {
	for i, c := range channels {
		if i == 0 || c != channels[i-1] {
			lock(&c.lock)
		}
	}
}

func unlockAll(channels []*hchan) {
	for i, c := range channels {
		if i == 0 || c != channels[i-1] {
			unlock(&c.lock)
		}
	}
}

// glance answers without the lock for a case beside a default, as when many goroutines poll one context. A channel
// that is open was so when it was seen to be full or empty.
func (s *scase) glance() (chosen int, isKnown bool) {
	switch c := s.c; {
	case c == nil:
		return -1, true
	case c.timer != nil || c.bubble != nil || raceEnabled:
		return 0, false
	case s.send != 0:
		return -1, c.isFull() && !c.isClosed()
	case !c.isEmpty():
		return 0, false
	case !c.isClosed():
		return -1, true
	default:
		return 0, c.receiveIfDrained(s.value)
	}
}

func selectgo(first *scase, n int, block bool) (chosen int, ok bool) {
	if n == 1 && !block {
		if chosen, isKnown := first.glance(); isKnown {
			return chosen, false
		}
	}
	cases := unsafe.Slice(first, n)
	var channelSpace [smallSelect]*hchan
	var orderSpace [smallSelect]int32
	channels, order := channelSpace[:0], orderSpace[:0]
	isDurable := true
	for i, s := range cases {
		if s.c == nil {
			continue
		}
		if s.c.timer != nil && s.send == 0 {
			s.c.timer.fireIfDue()
		}
		if s.send != 0 {
			raceRead(unsafe.Pointer(s.c.raceKey()), 1)
		}
		s.c.checkBubble("select on")
		isDurable = isDurable && s.c.bubble != nil
		channels, order = append(channels, s.c), append(order, int32(i))
		if last := len(order) - 1; last > 0 {
			j := cheaprandn(uint32(len(order)))
			order[last], order[j] = order[j], order[last]
		}
	}
	sortChannels(channels)
	lockAll(channels)
	for _, i := range order {
		var done bool
		var partner *g
		if s := &cases[i]; s.send == 0 {
			done, ok, partner = s.c.tryReceive(s.value)
		} else if s.c.closed == 0 {
			done, partner = s.c.trySend(s.value)
		} else {
			unlockAll(channels)
			panicClosedSend()
		}
		if done {
			if unlockAll(channels); partner != nil {
				ready(partner)
			}
			return int(i), ok
		}
	}
	if !block {
		unlockAll(channels)
		return -1, false
	}
	return awaitCase(cases, channels, isDurable)
}

// awaitCase starts with the channels locked.
func awaitCase(cases []scase, channels []*hchan, isDurable bool) (chosen int, ok bool) {
	self := getg()
	var space [smallSelect]waiter
	waiters := onStack(&space)[:]
	if len(cases) > len(space) {
		waiters = make([]waiter, len(cases))
	}
	self.selectDone.Store(false)
	self.awaited = addressOf(&cases)
	for i := range cases {
		if s := &cases[i]; s.c != nil {
			waiters[i] = waiter{g: self, value: abi.NoEscape(s.value), inSelect: true}
			s.list().add(&waiters[i])
		}
	}
	if len(cases) == 0 {
		beginWait("select (no cases)", true)
	} else {
		beginWait("select", isDurable)
	}
	unlockAll(channels)
	start := startBlocking()
	finishWait()
	start.finish()
	KeepAlive(&cases)

	lockAll(channels)
	for i := range cases {
		if w := &waiters[i]; w.isQueued {
			cases[i].list().remove(w)
		} else if w == self.wokenBy {
			chosen, ok = i, w.succeeded
		}
	}
	self.wokenBy = nil
	unlockAll(channels)
	if cases[chosen].send != 0 && !ok {
		panicClosedSend()
	}
	return chosen, ok
}

// A timer with a channel is of no use once nothing can receive from that. The channel points to its timer, and the heap of
// timers keeps only its address, so the collector finds such a timer dead and takes it out.

package runtime

import "unsafe"

type timerEntry struct {
	key     int64 // no later than the timer's time
	address uintptr
	held    *timer // nil for a weak one
}

func (e timerEntry) timer() *timer { return (*timer)(unsafe.Pointer(e.address)) }

// These lists hold each weak timer that may be in the heap, by its address. Its lock guards them.
type weakTimers struct {
	young, old uintptr
	waiting    [2]uintptr
}

func (h *timerHeap) holdsWeakly(t *timer) bool { return t.channel != nil && h.bubble == nil }

func (t *timer) pushTo(list *uintptr) { t.nextWeak, *list, t.isListed = *list, addressOf(t), true }

func (h *timerHeap) listIfWeak(t *timer) {
	if !t.isListed && h.holdsWeakly(t) {
		t.pushTo(&h.weak.young)
	}
}

// beginExaminingTimers runs with the world stopped.
func beginExaminingTimers() {
	for i := range realTimers {
		w := &realTimers[i].weak
		if w.waiting[0], w.young = w.young, 0; !collector.isMinor {
			w.waiting[1], w.old = w.old, 0
		}
	}
}

// examineSomeTimers tells whether there were any left. The time to wake may be too early afterwards, which does no harm.
func examineSomeTimers() bool {
	for i := range realTimers {
		if realTimers[i].examineSome() {
			return true
		}
	}
	return false
}

func (h *timerHeap) examineSome() bool {
	list := &h.weak.waiting[0]
	if *list == 0 {
		list = &h.weak.waiting[1]
	}
	if *list == 0 {
		return false
	}
	lock(&h.lock)
	for i := 0; i < examinedAtOnce && *list != 0; i++ {
		t := (*timer)(unsafe.Pointer(*list))
		switch *list, t.isListed = t.nextWeak, false; {
		case t.position == 0:
		case isMarked(addressOf(t)) != 0:
			t.pushTo(&h.weak.old)
		default:
			h.remove(t)
		}
	}
	unlock(&h.lock)
	return true
}

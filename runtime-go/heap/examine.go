// Between marking and sweeping, all that names an object without keeping it alive learns whether it is dead. The program
// runs meanwhile. It can reach a dead object only through a weak pointer, and those check for themselves.

package runtime

import "unsafe"

// So many are looked at in one step.
const examinedAtOnce = 64

// Each special passes down these lists until its fate is known. collector.lock guards them.
var examined struct {
	waiting  [2]*special
	unmarked *special
	doomed   *special // still unmarked when all that finalizable objects point to is marked
	revived  *special // those, once their weak pointers are cleared and the finalizable objects marked

	hasQueued bool // some finalizers or cleanups, which wait for the sweep
}

func (s *special) pushTo(list **special) { s.next, *list = *list, s }

// takeSome removes a few from the list, and hands each to fn.
func takeSome(list **special, fn func(*special)) {
	for range examinedAtOnce {
		if s := *list; s != nil {
			*list, s.next = s.next, nil
			fn(s)
		}
	}
}

// beginExamining runs with the world stopped. A minor collection frees nothing that has been examined before.
func beginExamining() {
	if examined.waiting[0], specials.young = specials.young, nil; !collector.isMinor {
		examined.waiting[1], specials.old = specials.old, nil
	}
	beginExaminingTimers()
	beginExaminingSamples()
}

// examineSome tells whether there is more to do. What a finalizable object points to lives on, so finalizers run in the
// order of their dependencies.
func (m *marker) examineSome() bool {
	e := &examined
	switch {
	case isRoundOver() == 0:
		m.mark()
	case e.waiting[0] != nil:
		m.whileMarking(&e.waiting[0], (*marker).sortSpecial)
	case e.waiting[1] != nil:
		m.whileMarking(&e.waiting[1], (*marker).sortSpecial)
	case e.unmarked != nil:
		lock(&specials.lock)
		takeSome(&e.unmarked, condemnSpecial)
		unlock(&specials.lock)
	case e.doomed != nil:
		m.whileMarking(&e.doomed, (*marker).reviveSpecial)
	case e.revived != nil:
		lock(&specials.lock)
		takeSome(&e.revived, queueSpecial)
		unlock(&specials.lock)
	default:
		return examineSomeTimers() || examineSomeSamples()
	}
	return true
}

func (m *marker) whileMarking(list **special, fn func(*marker, *special)) {
	// A background thread that is late for the last round may slip in.
	for openRound(); enterRound(m.native) == 0; openRound() {
		yieldThread()
	}
	lock(&specials.lock)
	takeSome(list, func(s *special) { fn(m, s) })
	unlock(&specials.lock)
	leaveRound(m.native, 0)
}

func (m *marker) sortSpecial(s *special) {
	switch {
	case s.kind == specialIsCancelled:
	case isMarked(s.address) != 0 && s.target == s.address:
		s.pushTo(&specials.old)
	default:
		if s.pushTo(&examined.unmarked); s.kind == specialIsFinalizer {
			markChildren(m.native, s.address)
		}
	}
}

func condemnSpecial(s *special) {
	switch {
	case s.kind == specialIsWeak && (s.target == 0 || isMarked(s.address) == 0):
		if s.target = 0; specials.weak[s.address] == s {
			delete(specials.weak, s.address)
		}
	case isMarked(s.address) != 0:
		s.pushTo(&specials.old)
	default:
		s.pushTo(&examined.doomed)
	}
}

func (m *marker) reviveSpecial(s *special) {
	if s.pushTo(&examined.revived); s.kind == specialIsFinalizer {
		s.object = unsafe.Pointer(s.address)
		markRange(m.native, addressOf(&s.address), addressOf(&s.address)+8)
	}
}

func queueSpecial(s *special) {
	switch {
	case s.kind == specialIsFinalizer:
		delete(specials.finalizers, s.address)
		dueFinalizers.add(s)
	case s.kind == specialIsCleanup && isMarked(s.address) == 0:
		delete(specials.cleanups, s.id)
		dueCleanups.add(s)
	case s.kind == specialIsCleanup:
		s.pushTo(&specials.old)
	}
}

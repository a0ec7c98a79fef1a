// Between marking and sweeping, all that names an object without keeping it alive learns whether it is dead. The program
// runs meanwhile. It can reach a dead object only through a weak pointer, and those check for themselves.

package runtime

import "unsafe"

// So many are looked at in one step.
const examinedAtOnce = 64

// A finalizer or a cleanup has about as much again in closures.
const bytesPerSpecial = unsafe.Sizeof(special{})

// Each special passes down these lists until its fate is known. collector.lock guards them.
var examined struct {
	young, old specialLists
	unmarked   *special // finalizers, whose objects' children are being marked
	doomed     *special // still unmarked when all that finalizable objects point to is marked
	revived    *special // those, once their weak pointers are cleared and the finalizable objects marked

	isTraced  bool // all that finalizable objects point to is marked; it changes under specials.lock
	hasMarked bool
	deadBytes uintptr // of the specials whose objects are dead, which the marks count as alive
	promoted  int     // finalizers and cleanups whose objects have grown old, since the last major collection began
	hasQueued bool    // some finalizers or cleanups, which wait for the sweep
}

type specialLists struct {
	finalizers, others *special
}

func (l *specialLists) add(s *special) {
	if s.kind == specialIsFinalizer {
		s.pushTo(&l.finalizers)
	} else {
		s.pushTo(&l.others)
	}
}

func (s *special) growOld() {
	if specials.old.add(s); collector.isMinor && s.kind != specialIsWeak {
		examined.promoted++
	}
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

// takeSomeLocked is takeSome for a function that touches the table.
func takeSomeLocked(list **special, fn func(*special)) {
	lock(&specials.lock)
	takeSome(list, fn)
	unlock(&specials.lock)
}

// beginExamining runs with the world stopped. A minor collection frees nothing that has been examined before.
func beginExamining() {
	e := &examined
	if e.young, specials.young = specials.young, (specialLists{}); !collector.isMinor {
		e.old, specials.old, e.promoted = specials.old, specialLists{}, 0
	}
	e.deadBytes = 0
	e.isTraced, e.hasMarked = e.young.finalizers == nil && e.old.finalizers == nil, false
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
	case e.young.finalizers != nil:
		m.whileMarking(&e.young.finalizers, (*marker).sortFinalizer)
	case e.old.finalizers != nil:
		m.whileMarking(&e.old.finalizers, (*marker).sortFinalizer)
	case !e.isTraced:
		lock(&specials.lock)
		e.isTraced = true
		unlock(&specials.lock)
	case e.young.others != nil:
		takeSomeLocked(&e.young.others, condemnSpecial)
	case e.old.others != nil:
		takeSomeLocked(&e.old.others, condemnSpecial)
	case e.unmarked != nil:
		takeSomeLocked(&e.unmarked, condemnSpecial)
	case e.doomed != nil:
		m.whileMarking(&e.doomed, (*marker).reviveSpecial)
	case e.revived != nil:
		takeSomeLocked(&e.revived, queueSpecial)
	default:
		return examineSomeTimers() || examineSomeSamples()
	}
	return true
}

// isReadable tells whether the program may have a weak pointer's target now, and clears one that is dead. No round of
// cards and stacks follows examining, so the program must get no object until all that it reaches is marked.
// The caller is pinned.
func (s *special) isReadable() bool {
	if collector.phase.Load() != phaseExamining {
		return true
	}
	lock(&specials.lock)
	isKnown := true
	switch {
	case collector.phase.Load() != phaseExamining || s.target == 0:
	case !examined.isTraced:
		isKnown = isMarked(s.target) != 0 && isRoundOver() != 0
	case isMarked(s.target) == 0:
		s.target = 0
	}
	unlock(&specials.lock)
	return isKnown
}

func (m *marker) whileMarking(list **special, fn func(*marker, *special)) {
	// A background thread that is late for the last round may slip in.
	for openRound(); enterRound(m.native) == 0; openRound() {
		yieldThread()
	}
	takeSomeLocked(list, func(s *special) { fn(m, s) })
	leaveRound(m.native, 0)
}

func (m *marker) sortFinalizer(s *special) {
	switch {
	case s.kind == specialIsCancelled:
	case isMarked(s.address) != 0:
		s.growOld()
	default:
		s.pushTo(&examined.unmarked)
		markChildren(m.native, s.address)
		examined.hasMarked = true
	}
}

func condemnSpecial(s *special) {
	switch {
	case s.kind == specialIsCancelled:
	case s.kind == specialIsWeak && (s.target == 0 || isMarked(s.address) == 0):
		s.target = 0
		specials.table.remove(s)
		examined.deadBytes += bytesPerSpecial
	case isMarked(s.address) != 0:
		s.growOld()
	default:
		examined.deadBytes += 2 * bytesPerSpecial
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
		specials.table.remove(s)
		dueFinalizers.add(s)
	case s.kind == specialIsCleanup && isMarked(s.address) == 0:
		specials.table.remove(s)
		dueCleanups.add(s)
	case s.kind == specialIsCleanup:
		s.growOld()
	}
}

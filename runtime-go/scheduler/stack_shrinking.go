// Gives back the stacks of dead goroutines, and the parts of others that were once used and are now idle, after a major collection.

package runtime

import "sync/atomic"

const (
	// A stack that is used again pays for its pages again, so this is not done in every collection.
	shrinkingInterval   = 1e9
	smallestShrunkReach = 16 << 10
	shrunkAtOnce        = 32
)

var shrinking struct {
	left      int // in goroutines.all; guarded by collector.lock
	plannedAt int64
}

func isShrinkingDue() bool {
	return !collector.isMinor && (collector.isForced || toss() || history.beganAt-shrinking.plannedAt >= shrinkingInterval)
}

func planShrinking() {
	if isShrinkingDue() {
		lock(&goroutines.lock)
		shrinking.left, shrinking.plannedAt = len(goroutines.all), history.beganAt
		unlock(&goroutines.lock)
	}
}

// shrinkSomeStacks tells whether there were any left. It passes over those that have run since the last pause.
func shrinkSomeStacks() bool {
	if shrinking.left == 0 {
		return false
	}
	lock(&goroutines.lock)
	batch := goroutines.all[max(shrinking.left-shrunkAtOnce, 0):shrinking.left]
	unlock(&goroutines.lock)
	shrinking.left -= len(batch)
	var dead deadStacks
	for _, gp := range batch {
		isDead := atomic.LoadUint32(&gp.status) == gDead
		if gp.stack.reach == 0 || !isDead && gp.stack.reach < smallestShrunkReach && gp.stack.next == nil || !gp.holdStack() {
			continue
		}
		if perturb(); atomic.LoadUint32(&gp.status) == gDead {
			dead.add(gp)
			continue
		}
		if !gp.isInCall() {
			gp.shrinkStack(gp.sp)
		}
		gp.releaseStack()
	}
	dead.flush()
	return true
}

// deadStacks are held, and lie side by side, so that one system call gives them all back.
type deadStacks struct {
	owners [shrunkAtOnce]*g
	count  int
	end    uintptr
}

func (d *deadStacks) add(gp *g) {
	if gp.stack.low != d.end {
		d.flush()
	}
	gp.segment = &gp.stack
	gp.stack.releaseLater()
	d.owners[d.count], d.end = gp, gp.stack.low+gp.stack.total
	d.count++
}

func (d *deadStacks) flush() {
	if d.count > 0 {
		discard(d.owners[0].stack.low, d.end-d.owners[0].stack.low)
	}
	for _, gp := range d.owners[:d.count] {
		gp.stack.setReach(0)
		gp.releaseStack()
	}
	d.count = 0
}

// shrinkOwnStack is for the goroutine that has paused the world, which may never be still for long.
func (self *g) shrinkOwnStack() {
	const roomForCalls = 4 << 10
	if pin(); isShrinkingDue() && marking.rounds == 1 {
		self.shrinkStack(getfp() - roomForCalls)
	}
	unpin()
}

// shrinkStack has no stack check, which could take the caller to another segment.
//
//go:nosplit
func (gp *g) shrinkStack(sp uintptr) {
	s := gp.segment
	s.releaseLater()
	if reach := max(2*(s.high-sp), firstReach); s.reach >= max(2*reach, smallestShrunkReach) {
		s.shrinkTo(reach)
		gp.useSegment(s)
	}
}

// shrinkTo has no effect on locked memory, which does no harm.
//
//go:nosplit
func (s *segment) shrinkTo(reach uintptr) {
	low := (max(s.low, s.high-s.reach-stackSlack) + pageSize - 1) &^ (pageSize - 1)
	if high := (s.high - reach) &^ (pageSize - 1); low < high {
		discard(low, high-low)
	}
	s.setReach(reach)
}

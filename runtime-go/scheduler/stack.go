// Stacks never move. A goroutine starts on a small one, and a call that does not fit goes on in a larger segment,
// which is kept until a collection finds it idle. Untouched pages cost nothing.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

const (
	goroutineStackSize = 256 << 10
	mainStackSize      = 64 << 20
	stackSlabSize      = 16 << 20
	// stackSlack lies below the limit, for small frames, nosplit functions and C.
	stackSlack = 16 << 10
	// A later segment keeps its own record at its top.
	segmentRecordSize = 64
	// A goroutine may go this much deeper than it was when the maximum was set.
	stackGrace = 32 << 10
	// No setting lets a stack grow beyond this.
	stackCeiling = 2e9
	// askToYield, as a limit, fails every stack check.
	askToYield = ^uintptr(0)
)

type segment struct {
	low, high  uintptr
	limit      uintptr // for stack checks
	outerSP    uintptr // how far the previous segment is in use
	prev, next *segment
	total      uintptr // the size of this one and all before it
}

var (
	maxStackSetting         = int(1e9)
	maxStackSize    uintptr = 1e9
	stackSlab       struct{ next, end uintptr }
)

func (s *segment) contains(address uintptr) bool { return s.low <= address && address <= s.high }

// carveStack needs goroutines.lock.
func carveStack(size uintptr) uintptr {
	if stackSlab.end-stackSlab.next < size {
		length := max(size, stackSlabSize)
		stackSlab.next = reserve(length)
		stackSlab.end = stackSlab.next + length
	}
	stackSlab.next += size
	return stackSlab.next - size
}

func (gp *g) setStack(low, size uintptr) {
	// Staggered tops keep the busy ends of many stacks from falling into the same cache sets.
	stagger := low / goroutineStackSize % 16 * 64
	gp.stack = segment{low: low, high: low + size - stagger, total: size}
	gp.stack.setLimit(gp.stack.high)
	gp.useSegment(&gp.stack)
}

// setLimit keeps back the part of the segment that lies beyond the maximum, but not what is in use above sp.
//
//go:nosplit
func (s *segment) setLimit(sp uintptr) {
	excess := s.total - min(s.total, maxStackSize)
	s.limit = max(s.low+stackSlack, min(s.low+excess, sp-stackGrace))
}

//go:nosplit
func (gp *g) useSegment(s *segment) {
	gp.segment = s
	gp.stackLimit = s.limit
}

// stackCheckFailed is called by fv_morestack. It gives 0 to have the function tried again, or else a stack pointer
// on another segment.
//
//go:nosplit
func stackCheckFailed(frameSize, argumentSize, sp uintptr) uintptr {
	self := getg()
	if atomic.LoadUintptr(&self.stackLimit) == askToYield {
		self.useSegment(self.segment)
		yieldIfAsked()
		return 0
	}
	current := self.segment
	needed := frameSize + argumentSize + 4*stackSlack
	if current.total+needed > maxStackSize {
		current.limit, self.stackLimit = 0, 0
		stackOverflow()
	}
	if current.next != nil && current.next.high-current.next.low < needed {
		current.releaseLater()
	}
	if current.next == nil {
		size := (min(max(16*current.total, 2*needed), maxStackSize-current.total) + 0xffff) &^ 0xffff
		low := reserve(size)
		record := low + size - segmentRecordSize
		fresh := (*segment)(unsafe.Pointer(record))
		*fresh = segment{low: low, high: record, prev: current, total: current.total + size}
		fresh.setLimit(record)
		current.next = fresh
	}
	current.next.outerSP = sp
	self.useSegment(current.next)
	return (current.next.high - argumentSize) &^ 15
}

//go:nosplit
func leaveSegment() {
	self := getg()
	self.useSegment(self.segment.prev)
}

// releaseLater frees the segments after this one.
//
//go:nosplit
func (s *segment) releaseLater() {
	idle := s.next
	s.next = nil
	for idle != nil {
		low, size, next := idle.low, idle.high+segmentRecordSize-idle.low, idle.next
		unmap(low, size)
		idle = next
	}
}

func stackOverflow() {
	print("runtime: goroutine stack exceeds ", maxStackSize, "-byte limit\n")
	throw("stack overflow")
}

//go:linkname setMaxStack runtime/debug.setMaxStack
func setMaxStack(size int) (old int) {
	self := getg()
	withWorldStopped(func() {
		old, maxStackSetting, maxStackSize = maxStackSetting, size, min(uintptr(size), stackCeiling)
		self.sp = getfp()
		for _, gp := range goroutines.all {
			gp.applyMaxStack()
		}
		self.useSegment(self.segment)
	})
	return old
}

func (gp *g) applyMaxStack() {
	isInUse := gp.status != gDead
	for s := &gp.stack; s != nil; s = s.next {
		switch {
		case !isInUse:
			s.setLimit(s.high)
		case s == gp.segment:
			s.setLimit(gp.sp)
			isInUse = false
		case s.next != nil:
			s.setLimit(s.next.outerSP)
		}
	}
}

// Stacks never move. A goroutine starts on a small one, and a call that does not fit goes on in a larger segment.
// Untouched pages cost nothing. A segment's limit starts near its top and is lowered as needed, which shows how much of it
// has been used. stack_shrinking.go gives that back.

package runtime

import (
	"sync/atomic"
	"unsafe"
)

const (
	// The first so many goroutines get a large stack, in which few programs ever cross to another segment. The rest get a
	// small one, to spare addresses and page tables, and a large one when they are used again after outgrowing it.
	largeStackSize    = 256 << 10
	smallStackSize    = 64 << 10
	smallestStackSize = 32 << 10 // where a limit counts even the pages that are never touched
	mostLargeAtFirst  = 512
	firstReach        = 4 << 10
	// Functions that call nothing use the stack a little below its limit.
	reachMargin   = 1 << 10
	mainStackSize = 64 << 20
	// stackSlack lies below the limit, for small frames, nosplit functions and C.
	stackSlack = 16 << 10
	// At most edgeReserve lies between that and the usual floor. See isEdgeMoved.
	edgeReserve = 8 << 10
	// A later segment keeps its own record at its top.
	segmentRecordSize = 96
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
	floor      uintptr // the lowest that the limit may go
	reach      uintptr // how much has been in use, rounded up
	outerSP    uintptr // how far the previous segment is in use
	prev, next *segment
	total      uintptr // the size of this one and all before it

	crossings   int // to the next segment, since this time
	countedFrom int64
}

//funcval:c fv_stack_size
func stackSizeFor(wanted uintptr) uintptr

//funcval:c fv_take_stack
func takeStack(size uintptr) uintptr

//funcval:c fv_free_stack
func freeStack(low, size uintptr)

var (
	maxStackSetting             = int(1e9)
	maxStackSize        uintptr = 1e9
	areAddressesLimited bool
	stackMemory         atomic.Uintptr // the reach of all segments
)

// zeroedAt is for a page that may be untouched. The read of a nil check would map the system's page of zeros first, and
// to replace that interrupts every core.
//
//go:nosplit
func zeroedAt[T any](address uintptr) (p *T) {
	memclr(unsafe.Pointer(address), unsafe.Sizeof(*p))
	return (*T)(unsafe.Pointer(address))
}

func (s *segment) contains(address uintptr) bool { return s.low <= address && address <= s.high }

var stacksMade atomic.Int64

// newStack takes small ones in a row, so that they can be given back together. The program may set itself a limit at
// any time.
func (pp *p) newStack() (low, size uintptr) {
	const inRow, reviewInterval = 32, 8
	spare := &pp.spareStacks
	if spare.next == spare.end {
		count := stacksMade.Add(1)
		if count <= mostLargeAtFirst {
			return takeStack(largeStackSize), largeStackSize
		}
		if count%reviewInterval == 1 {
			areAddressesLimited = hasLimit(limitOnData) || hasLimit(limitOnAddresses)
		}
		if spare.size = smallStackSize; areAddressesLimited {
			spare.size = smallestStackSize
		}
		spare.next = takeStack(inRow * spare.size)
		spare.end = spare.next + inRow*spare.size
	}
	spare.next += spare.size
	return spare.next - spare.size, spare.size
}

const limitOnData, limitOnAddresses = 2, 9

// hasLimit holds too if a filter refuses the call.
func hasLimit(resource uintptr) bool {
	var limits [2]uint64
	systemCall(sysPrlimit, 0, resource, 0, addressOf(&limits))
	return limits[0] != ^uint64(0)
}

func (gp *g) hasStack() bool { return gp.stack.high != 0 }

// takeStackOf needs both touched, and the donor dead.
func (gp *g) takeStackOf(donor *g) {
	gp.stack, gp.hasOutgrownStack = donor.stack, donor.hasOutgrownStack
	donor.stack, donor.hasOutgrownStack, donor.segment = segment{}, false, nil
	if next := gp.stack.next; next != nil {
		next.prev = &gp.stack
	}
}

func (gp *g) setStack(low, size uintptr) {
	// Staggered tops keep the busy ends of many stacks from falling into the same cache sets.
	stagger := low / size % 8 * 64
	gp.stack = segment{low: low, high: low + size - stagger, total: size}
	gp.stack.setLimit(gp.stack.high)
	gp.stack.setReach(firstReach)
	gp.useSegment(&gp.stack)
}

// enlargeStack is for a goroutine that has not begun.
func (gp *g) enlargeStack() {
	gp.hasOutgrownStack = false
	gp.stack.releaseLater()
	gp.stack.setReach(0)
	freeStack(gp.stack.low, gp.stack.total)
	gp.setStack(takeStack(largeStackSize), largeStackSize)
}

//go:nosplit
func (s *segment) setReach(reach uintptr) {
	stackMemory.Add(reach - s.reach)
	s.reach, s.limit = reach, max(s.floor, s.high-reach+reachMargin)
}

// setLimit keeps back the part of the segment that lies beyond the maximum, but not what is in use above sp.
//
//go:nosplit
func (s *segment) setLimit(sp uintptr) {
	excess := s.total - min(s.total, maxStackSize)
	s.floor = max(s.low+stackSlack+min(edgeReserve, s.total/16), min(s.low+excess, sp-stackGrace))
	s.limit = max(s.floor, s.high-s.reach+reachMargin)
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
	if current.limit > current.floor {
		current.setReach(min(max(2*current.reach, current.high-sp+frameSize), current.high-current.low))
		self.useSegment(current)
		return 0
	}
	if current.isEdgeMoved(sp - frameSize) {
		self.useSegment(current)
		return 0
	}
	self.hasOutgrownStack = self.stack.total < largeStackSize
	needed := frameSize + argumentSize + 4*stackSlack
	if current.total+needed > maxStackSize {
		current.limit, current.floor, self.stackLimit = 0, 0, 0
		stackOverflow()
	}
	if current.next != nil && current.next.high-current.next.low < needed {
		current.releaseLater()
	}
	if current.next == nil {
		size := stackSizeFor(min(max(16*current.total, 2*needed), maxStackSize-current.total))
		low := takeStack(size)
		record := low + size - segmentRecordSize
		fresh := zeroedAt[segment](record)
		*fresh = segment{low: low, high: record, prev: current, total: current.total + size}
		fresh.setLimit(record)
		fresh.setReach(firstReach)
		current.next = fresh
	}
	current.next.outerSP = sp
	self.useSegment(current.next)
	return (current.next.high - argumentSize) &^ 15
}

// isEdgeMoved notices a loop whose calls just fail to fit, and so cross to the next segment and back each time. It lowers
// the floor into the reserve, so that they do fit. Once that is used up it raises the floor again, so that the next
// descent crosses before it reaches the loop.
//
//go:nosplit
func (s *segment) isEdgeMoved(needed uintptr) bool {
	const batch, hotTime, margin = 64, 64e3, 512
	if s.crossings++; s.crossings < batch || s.total > maxStackSize {
		return false
	}
	now := nanotime()
	isHot := now-s.countedFrom < hotTime
	s.crossings, s.countedFrom = 0, now
	fits := needed >= s.low+stackSlack+margin && needed-margin < s.floor
	if isHot && fits {
		s.floor = needed - margin
		s.setReach(s.high - s.low)
	} else if isHot {
		s.setLimit(s.high)
	}
	return isHot && fits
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
		idle.setReach(0)
		freeStack(low, size)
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
		// The collector's threads go on shrinking stacks in a pause.
		lock(&collector.lock)
		for _, gp := range goroutines.all {
			gp.applyMaxStack()
		}
		unlock(&collector.lock)
		self.useSegment(self.segment)
	})
	return old
}

func (gp *g) applyMaxStack() {
	isInUse := gp.status != gDead
	for s := &gp.stack; s != nil && gp.hasStack(); s = s.next {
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

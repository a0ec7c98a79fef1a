// The stacks that profiles count. Taking one only follows frame pointers: inlined calls are found when it is read.

package runtime

import "unsafe"

// A profile shows so many frames, after it has dropped the runtime's own.
const (
	profiledFrames       = 128
	deepestProfiledStack = profiledFrames + 16
)

type rawStack struct {
	depth int
	pcs   [deepestProfiledStack]uintptr
}

func (s *rawStack) add(pc uintptr) {
	if s.depth < len(s.pcs) {
		s.pcs[s.depth] = pc
		s.depth++
	}
}

// addCallers trusts a frame pointer only while it is within the goroutine's stack, since a signal can come at any time.
func (s *rawStack) addCallers(gp *g, fp uintptr) {
	for segment := gp.segment; segment != nil && fp%8 == 0 && s.depth < len(s.pcs); {
		if segment.contains(fp) && segment.contains(fp+16) {
			s.add(returnAddress(fp))
			fp = callerFrame(fp)
		} else {
			segment = segment.prev
		}
	}
}

// frames has one for each call, as Callers gives them.
func (s *rawStack) frames() (pcs []uintptr) {
	for _, pc := range s.pcs[:s.depth] {
		for calls := (callStack{pc: pc}); calls.pc != 0; {
			if next := calls.next(); next != 0 {
				pcs = append(pcs, next)
			}
		}
	}
	return pcs
}

// A stackCount is outside the heap, so that the allocator can make one.
type stackCount struct {
	collision, earlier *stackCount
	stack              rawStack
	size               uintptr // of the objects, in the memory profile
	count, amount      int64
	pending            int64
}

type stackCounts struct {
	lock    mutex
	buckets *[4096]*stackCount
	latest  *stackCount
}

// here needs the lock, and gives the record for the caller's stack.
//
//go:noinline
func (t *stackCounts) here(size uintptr) *stackCount {
	var stack rawStack
	stack.addCallers(getg(), callerFrame(getfp()))
	if t.buckets == nil {
		t.buckets = (*[4096]*stackCount)(permanent(unsafe.Sizeof(*t.buckets)))
	}
	bucket := &t.buckets[memhash(unsafe.Pointer(&stack.pcs), size, 8*uintptr(stack.depth))%uintptr(len(t.buckets))]
	for c := *bucket; c != nil; c = c.collision {
		if c.size == size && c.stack == stack {
			return c
		}
	}
	c := (*stackCount)(permanent(unsafe.Sizeof(stackCount{})))
	*c = stackCount{collision: *bucket, earlier: t.latest, stack: stack, size: size}
	*bucket, t.latest = c, c
	return c
}

// each gives a copy of every record, without the lock.
func (t *stackCounts) each(visit func(stackCount)) {
	lock(&t.lock)
	for c := t.latest; c != nil; c = c.earlier {
		copied := *c
		unlock(&t.lock)
		visit(copied)
		lock(&t.lock)
	}
	unlock(&t.lock)
}

// deliver copies the records if there is room for all, and returns how many there are.
func deliver[From, To any](from []From, to []To, convert func(From) To) (n int, ok bool) {
	if len(from) > len(to) {
		return len(from), false
	}
	for i, record := range from {
		to[i] = convert(record)
	}
	return len(from), true
}

func shortStack(pcs []uintptr) (short [32]uintptr) {
	copy(short[:], pcs)
	return short
}

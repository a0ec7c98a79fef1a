// Follows pointers from chosen roots with the world stopped, and leaves the collector's marks alone. Stacks are read
// whole, so it may reach more than the collector would.

package runtime

import "unsafe"

// usedObject gives the start of the object that an address is in, or 0 if none is in use there.
//
//funcval:c fv_used_object
func usedObject(address uintptr) uintptr

//funcval:c fv_heap_base
func heapBase() uintptr

type heapWalk struct {
	seen    []uint64  // a bit for each word of the heap
	reached []uintptr // in the order in which they were found
	next    int       // the first whose pointers have not been followed
	own     uintptr   // how far the walker's own stack is in use
}

// walkHeap defers, and so has saved its callers' registers where the walk finds them.
func walkHeap(use func(*heapWalk)) {
	var memory, size uintptr
	defer func() { unmap(memory, size) }()
	pauseWorld(func() {
		// The collector's threads go on sweeping in a pause.
		lock(&collector.lock)
		defer unlock(&collector.lock)
		words := heap.mapped / 8
		size = (words/64 + words) * 8
		memory = reserve(size)
		all := unsafe.Slice((*uintptr)(unsafe.Pointer(memory)), size/8)
		use(&heapWalk{seen: unsafe.Slice((*uint64)(unsafe.Pointer(memory)), words/64), reached: all[words/64:][:0], own: getfp()})
	})
}

func wordAt(address uintptr) uintptr { return *(*uintptr)(unsafe.Pointer(address)) }

// hasReached holds too for what is not in the heap.
func (w *heapWalk) hasReached(address uintptr) bool {
	object := usedObject(address)
	index := (object - heapBase()) / 8
	return object == 0 || index/64 >= uintptr(len(w.seen)) || w.seen[index/64]>>(index%64)&1 != 0
}

func (w *heapWalk) reach(address uintptr) {
	if !w.hasReached(address) {
		object := usedObject(address)
		index := (object - heapBase()) / 8
		w.seen[index/64] |= 1 << (index % 64)
		w.reached = append(w.reached, object)
	}
}

func (w *heapWalk) follow() {
	for ; w.next < len(w.reached); w.next++ {
		object := w.reached[w.next]
		eachPointerOffset(object, func(offset uintptr) { w.reach(wordAt(object + offset)) })
	}
}

func (w *heapWalk) reachFromGlobals() {
	for _, global := range globalRoots() {
		global.eachPointerOffset(func(offset uintptr) { w.reach(wordAt(uintptr(global.address) + offset)) })
	}
}

func eachPointerOffset(object uintptr, visit func(uintptr)) {
	for word := nextPointerWord(object, 0); word >= 0; word = nextPointerWord(object, word+1) {
		visit(8 * uintptr(word))
	}
}

func (r root) eachPointerOffset(visit func(uintptr)) {
	for start := uintptr(0); start < r.layout.size; start += r.layout.stride {
		for word := range r.layout.ptrWords {
			if *(*byte)(unsafe.Add(unsafe.Pointer(r.layout.mask), word/8))>>(word%8)&1 != 0 {
				visit(start + 8*word)
			}
		}
	}
}

func (w *heapWalk) eachStackWord(gp *g, visit func(uintptr)) {
	sp := gp.sp
	if gp == getg() {
		sp = w.own
	}
	if gp.isInCall() {
		sp = gp.callSP
		for _, word := range gp.call.registers {
			visit(word)
		}
	}
	for s := &gp.stack; gp.hasStack(); s = s.next {
		low := sp
		if !s.contains(sp) {
			low = s.next.outerSP
		}
		for ; low < s.high; low += 8 {
			visit(wordAt(low))
		}
		if s.contains(sp) {
			return
		}
	}
}

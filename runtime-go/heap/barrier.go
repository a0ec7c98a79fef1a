// The runtime's side of the write barrier: copies whose type the compiler does not know, and goroutines that are interrupted.
// See "The write barrier" in docs/runtime-interface.md.

package runtime

import "unsafe"

const (
	cardSize = 512
	copyStep = 256 << 10
)

// markCard is an intrinsic: the barrier for a pointer that has just been stored at p.
func markCard(p unsafe.Pointer)

//funcval:c fv_mark_cards
func markCards(p unsafe.Pointer, n uintptr)

// These three may yield if they are long.

//funcval:c fv_copy
func copyBytes(to, from unsafe.Pointer, n uintptr)

//funcval:c fv_copy_pointers
func copyPointers(to, from unsafe.Pointer, n uintptr)

//funcval:c fv_fill
func fill(p unsafe.Pointer, value int32, n uintptr)

// memmove has a barrier for the sake of libraries that copy pointers with it. Machine code that programs generate calls it
// without a goroutine.
//
//go:nosplit
//funcval:c fv_move_pointers
func memmove(to, from unsafe.Pointer, n uintptr)

func copyValues(to, from unsafe.Pointer, n uintptr, hasPointers bool) {
	if hasPointers {
		copyPointers(to, from, n)
	} else {
		copyBytes(to, from, n)
	}
}

// copyInSteps is called by runtime-c/values/copy_*.S. For a fill, from is the byte.
//
//go:nosplit
func copyInSteps(to, from unsafe.Pointer, n uintptr, kind int32) {
	const ofBytes, ofPointers = 0, 1
	goesDown := kind <= ofPointers && uintptr(to)-uintptr(from) < n
	for done := uintptr(0); done < n; done += copyStep {
		at, size := done, min(n-done, copyStep)
		if goesDown {
			at = n - done - size
		}
		switch kind {
		case ofBytes:
			copyBytes(unsafe.Add(to, at), unsafe.Add(from, at), size)
		case ofPointers:
			copyPointers(unsafe.Add(to, at), unsafe.Add(from, at), size)
		default:
			fill(unsafe.Add(to, at), int32(uintptr(from)), size)
		}
		yieldIfAsked()
	}
}

// markAsNew covers the stores that compiled code makes to a new object without a barrier, in case it is marked already.
//
//go:nosplit
func markAsNew(object unsafe.Pointer) {
	markCard(object)
	markCard(unsafe.Add(object, cardSize-1))
}

// yieldWhenInterrupted is called by preemptEntry, above which lie the registers and the frame of the interrupted function.
// Any of their words may be an object that it is filling in, and which a pause or a stray pointer has had marked meanwhile.
//
//go:nosplit
func yieldWhenInterrupted() {
	before := period
	if yieldIfAsked(); period == before && collector.phase.Load() != phaseMarking {
		return
	}
	low, high := getfp(), stackAbove(stackAbove(getfp()).fp).fp
	if top := getg().segment.high; high <= low || high > top {
		high = top
	}
	for ; low < high; low += 8 {
		if word := *(*uintptr)(unsafe.Pointer(low)); inHeap(word) {
			markAsNew(unsafe.Pointer(word))
		}
	}
}
